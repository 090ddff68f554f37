kubelet-volume-path-moved:
  - versions: calico=3.30.7..3.31.7
    values: "{kubeletVolumePluginPath: /var/lib/k0s/kubelet}"
    twins: {3.30.7..3.31.7: 3.29.7..3.30.7}

ebpf-minimum-kernel:
  - versions: calico=3.32.4..3.33.1
    objects: |
      {apiVersion: v1, kind: Node, status: {nodeInfo: {kernelVersion: 5.4.0-150}}}
      ---
      {apiVersion: crd.projectcalico.org/v1, kind: FelixConfiguration, spec: {bpfEnabled: true}}
    twins: {5.4.0: 5.15.0, "true": "false"}

fips-mode-removed:
  - versions: calico=3.32.4..3.33.1
    objects: "{apiVersion: operator.tigera.io/v1, kind: Installation, spec: {fipsMode: Enabled}}"
    twins: {Enabled: Disabled}

admin-network-policy-removed:
  - versions: calico=3.31.7..3.32.4
    objects: |
      {apiVersion: policy.networking.k8s.io/v1alpha1, kind: AdminNetworkPolicy, metadata: {name: a}}
    twins: {AdminNetworkPolicy: ClusterNetworkPolicy, 3.31.7: 3.32.0}

tier-renamed:
  - versions: calico=3.31.7..3.32.4
    objects: |
      {apiVersion: projectcalico.org/v3, kind: NetworkPolicy, metadata: {name: a}, spec: {tier: allow-tigera}}
    twins: {allow-tigera: default, "name: a": "name: a, ownerReferences: [{kind: Installation}]"}
