rules:
  - id: klog-flags-removed
    component: metrics-server
    versions: [{from: 0.7.0}]
    match:
      images: [metrics-server]
      condition: >-
        flags.exists(name, name.replace('_', '-') in ['add-dir-header', 'alsologtostderr', 'log-backtrace-at', 'log-dir', 'log-file',
        'log-file-max-size', 'logtostderr', 'one-output', 'skip-headers', 'skip-log-headers', 'stderrthreshold'])
    status: fail
    message: from 0.7 the container exits on the klog flags for log files and streams, such as --logtostderr and --log_file
    fix: remove these flags (Helm value args); the log goes to standard error
    source: kubernetes-sigs/metrics-server docs/command-line-flags.txt at v0.6.4 and v0.7.2

  - id: resolution-below-request-timeout
    component: metrics-server
    versions: [{from: 0.7.0}]
    match:
      images: [metrics-server]
      condition: >-
        duration(flags[?'metric-resolution'].orValue('60s')).getMilliseconds() * 9 / 10 <
        duration(flags[?'kubelet-request-timeout'].orValue('10s')).getMilliseconds()
    status: fail
    message: from 0.7 the container exits if --kubelet-request-timeout (default 10s) exceeds 90% of --metric-resolution
    fix: raise --metric-resolution, or lower --kubelet-request-timeout
    source: kubernetes-sigs/metrics-server cmd/metrics-server/app/options/options.go and kubelet_client.go at v0.7.0
