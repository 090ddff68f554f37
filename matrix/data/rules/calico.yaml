rules:
  - id: kubelet-volume-path-moved
    component: calico
    crosses: 3.31.0
    match:
      chart: tigera-operator
      condition: values.?kubeletVolumePluginPath.orValue('None') != 'None' && !values.?installation.?kubeletVolumePluginPath.hasValue()
    status: warn
    message: from 3.31 the chart reads kubeletVolumePluginPath only below installation
    fix: rename the value to installation.kubeletVolumePluginPath
    edits: [{op: move, path: /kubeletVolumePluginPath, to: /installation/kubeletVolumePluginPath}]
    source: projectcalico/calico charts/tigera-operator at v3.30.0 and v3.31.0

  - id: ebpf-minimum-kernel
    component: calico
    crosses: 3.33.0
    match:
      kinds: [Node]
      forEach: /status/nodeInfo
      # The 4.18 kernel of RHEL 8 has backports, so its version does not decide.
      condition: >-
        item.?operatingSystem.orValue('linux') == 'linux' &&
        item.?kernelVersion.orValue('').matches('^([34]|5[.][0-9])[.]') && !item.kernelVersion.contains('.el8')
    requires:
      - {kinds: [crd.projectcalico.org/FelixConfiguration], condition: "object.?spec.?bpfEnabled.orValue(false)"}
    status: fail
    message: from 3.33 the eBPF data plane requires Linux 5.10 or later, and this node's kernel is older
    fix: upgrade the node's kernel first
    source: &notes333 tigera/docs calico_versioned_docs/version-3.33/release-notes/index.mdx

  - id: fips-mode-removed
    component: calico
    crosses: 3.33.0
    match: {kinds: [operator.tigera.io/Installation], condition: "object.?spec.?fipsMode.orValue('') == 'Enabled'"}
    status: fail
    message: 3.33 has no FIPS images, which spec.fipsMode Enabled selects
    fix: set spec.fipsMode to Disabled, or stay on 3.32 if FIPS is required
    source: *notes333

  - id: admin-network-policy-removed
    component: calico
    crosses: 3.32.0
    match:
      kinds: [policy.networking.k8s.io/AdminNetworkPolicy, policy.networking.k8s.io/BaselineAdminNetworkPolicy]
    status: fail
    message: from 3.32 Calico does not enforce AdminNetworkPolicy or BaselineAdminNetworkPolicy
    fix: replace the object with a ClusterNetworkPolicy, and delete it before the upgrade
    source: tigera/docs calico_versioned_docs/version-3.32/release-notes/index.mdx

  - id: tier-renamed
    component: calico
    crosses: 3.32.0
    match:
      kinds:
        - projectcalico.org/NetworkPolicy
        - projectcalico.org/GlobalNetworkPolicy
        - crd.projectcalico.org/NetworkPolicy
        - crd.projectcalico.org/GlobalNetworkPolicy
      condition: >-
        object.?spec.?tier.orValue('') == 'allow-tigera' && size(object.metadata.?ownerReferences.orValue([])) == 0 &&
        !object.metadata.?annotations[?'projectcalico.org/metadata'].orValue('').contains('ownerReferences')
    status: warn
    message: 3.32 renames the tier allow-tigera, which this policy is in, to calico-system
    fix: create the policy in the tier calico-system, and delete this one
    source: tigera/docs calico_versioned_docs/version-3.32/release-notes/index.mdx
