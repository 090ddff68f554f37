flags-removed-in-1.32:
  - versions: cluster-autoscaler=1.32.7
    container: "{image: registry.k8s.io/autoscaling/cluster-autoscaler, command: [./cluster-autoscaler, --parallel-drain=true]}"
    twins: {1.32.7: 1.31.5, parallel-drain: scale-down-enabled}

flags-removed-in-1.33:
  - versions: cluster-autoscaler=1.33.6
    container: "{image: registry.k8s.io/autoscaling/cluster-autoscaler, command: [./cluster-autoscaler, --max-empty-bulk-delete=10]}"
    twins: {1.33.6: 1.32.7, max-empty-bulk-delete: max-scale-down-parallelism}
