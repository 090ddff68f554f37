rules:
  - id: flags-removed-in-1.32
    component: cluster-autoscaler
    versions: [{from: 1.32.0}]
    match: {images: &images [autoscaling/cluster-autoscaler, cluster-autoscaler], condition: "'parallel-drain' in flags"}
    status: fail
    message: from 1.32 the container exits on the flag --parallel-drain
    fix: remove the flag (Helm value extraArgs.parallel-drain)
    source: kubernetes/autoscaler cluster-autoscaler/main.go at cluster-autoscaler-1.31.0 and cluster-autoscaler-1.32.0

  - id: flags-removed-in-1.33
    component: cluster-autoscaler
    versions: [{from: 1.33.0}]
    match:
      images: *images
      condition: >-
        ['max-empty-bulk-delete', 'node-autoprovisioning-enabled', 'max-autoprovisioned-node-group-count',
         'gce-expander-ephemeral-storage-support'].exists(name, name in flags)
    status: fail
    message: >-
      from 1.33 the container exits on the flags --max-empty-bulk-delete, --node-autoprovisioning-enabled,
      --max-autoprovisioned-node-group-count and --gce-expander-ephemeral-storage-support
    fix: remove these flags (Helm value extraArgs); --max-scale-down-parallelism replaces --max-empty-bulk-delete
    source: >-
      kubernetes/autoscaler cluster-autoscaler/main.go and cluster-autoscaler/config at cluster-autoscaler-1.32.7 and
      cluster-autoscaler-1.33.0
