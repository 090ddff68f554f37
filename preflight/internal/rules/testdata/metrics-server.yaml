klog-flags-removed:
  - versions: metrics-server=0.7.2
    container: "{image: registry.k8s.io/metrics-server/metrics-server, args: [--logtostderr]}"
    twins: {logtostderr: kubelet-insecure-tls, 0.7.2: 0.6.4}

resolution-below-request-timeout:
  - versions: metrics-server=0.7.2
    container: "{image: registry.k8s.io/metrics-server/metrics-server, args: [--metric-resolution=10s]}"
    twins: {"=10s": "=15s", 0.7.2: 0.6.4, "=10s]": "=10s, --kubelet-request-timeout=9s]"}
