rules:
  - id: metallb-bgp-removed
    component: cilium
    crosses: 1.17.0
    match: {chart: cilium, condition: "values.?bgp.?enabled.orValue(false)"}
    status: fail
    message: 1.17 ignores the value bgp.enabled, so addresses are no longer announced
    fix: move to the BGP control plane (the value bgpControlPlane.enabled) before the upgrade
    source: &upgrade117 cilium/cilium Documentation/operations/upgrade.rst at v1.17.0

  - id: wireguard-userspace-fallback-removed
    component: cilium
    crosses: 1.17.0
    match: {chart: cilium, condition: "values.?encryption.?wireguard.?userspaceFallback.orValue(false)"}
    status: warn
    message: 1.17 has no userspace WireGuard, so encryption needs WireGuard in each node's kernel
    fix: use a kernel with WireGuard on every node, and remove the value encryption.wireguard.userspaceFallback
    source: *upgrade117

  - id: invalid-cluster-name
    component: cilium
    versions: [{from: 1.17.0}]
    match:
      kinds: [ConfigMap]
      names: [cilium-config]
      condition: "!object.?data[?'cluster-name'].orValue('default').matches('^([a-z0-9][-a-z0-9]{0,30})?[a-z0-9]$')"
    status: fail
    message: from 1.17 cluster-name must be at most 32 lowercase letters, digits and hyphens, with no hyphen at either end
    fix: set the Helm value cluster.name to a valid name
    source: *upgrade117

  - id: minimum-kernel
    component: cilium
    crosses: 1.18.0
    match:
      kinds: [Node]
      forEach: /status/nodeInfo
      # The 4.18 kernel of RHEL 8 has the required features as backports.
      condition: >-
        item.?operatingSystem.orValue('linux') == 'linux' &&
        item.?kernelVersion.orValue('').matches('^([34]|5[.][0-9])[.]') && !item.kernelVersion.contains('.el8')
    status: warn
    message: from 1.18 Cilium requires Linux 5.10 or later, and this node's kernel is older
    fix: upgrade the node's kernel first
    source: &upgrade118 cilium/cilium Documentation/operations/upgrade.rst at v1.18.0

  - id: eni-masquerade-default
    component: cilium
    crosses: 1.18.0
    match:
      chart: cilium
      condition: values.?eni.?enabled.orValue(false) && !has(values.enableIPv4Masquerade) && !has(values.upgradeCompatibility)
    status: warn
    message: from 1.18 enableIPv4Masquerade defaults to false with eni.enabled, so traffic from pods keeps the pod's source address
    fix: set the value enableIPv4Masquerade to true to keep masquerading
    edits: [{op: set, path: /enableIPv4Masquerade, value: true}]
    source: *upgrade118

  - id: external-workloads-removed
    component: cilium
    crosses: 1.18.0
    match: {kinds: [cilium.io/CiliumExternalWorkload]}
    status: fail
    message: 1.18 removes external workloads, so this machine is no longer part of the cluster's network
    fix: connect the machine in another way, then delete the CiliumExternalWorkload
    source: *upgrade118

  - id: bgp-peering-policy-removed
    component: cilium
    crosses: 1.19.0
    match: {kinds: [cilium.io/CiliumBGPPeeringPolicy]}
    status: fail
    message: 1.19 does not read CiliumBGPPeeringPolicy, so its BGP sessions end
    fix: replace it with CiliumBGPClusterConfig, CiliumBGPPeerConfig and CiliumBGPAdvertisement before the upgrade
    source: &upgrade119 cilium/cilium Documentation/operations/upgrade.rst at v1.19.0

  - id: policy-requires-removed
    component: cilium
    crosses: 1.19.0
    match:
      kinds: &policies [cilium.io/CiliumNetworkPolicy, cilium.io/CiliumClusterwideNetworkPolicy]
      condition: >-
        (object.?specs.orValue([]) + [object.?spec.orValue({})]).exists(spec,
          ['ingress', 'ingressDeny', 'egress', 'egressDeny'].exists(direction, spec[?direction].orValue([]).exists(rule,
            size(rule.?fromRequires.orValue([])) + size(rule.?toRequires.orValue([])) > 0)))
    status: fail
    message: from 1.19 the CRD rejects a policy with fromRequires or toRequires
    fix: add the required labels to fromEndpoints or toEndpoints, and remove these fields
    source: *upgrade119

  - id: dns-double-wildcard
    component: cilium
    crosses: 1.19.0
    match:
      kinds: *policies
      condition: >-
        (object.?specs.orValue([]) + [object.?spec.orValue({})]).exists(spec, spec.?egress.orValue([]).exists(rule,
          rule.?toFQDNs.orValue([]).exists(name, name.?matchPattern.orValue('').startsWith('**.'))))
    status: warn
    message: from 1.19 a matchPattern that starts with **. allows subdomains of any depth, in place of one level
    fix: write *. to keep allowing one level
    source: *upgrade119

  - id: mutual-authentication-default
    component: cilium
    crosses: 1.19.0
    match:
      kinds: *policies
      condition: >-
        (object.?specs.orValue([]) + [object.?spec.orValue({})]).exists(spec,
          (spec.?ingress.orValue([]) + spec.?egress.orValue([])).exists(rule, rule.?authentication.?mode.orValue('') == 'required'))
    unless:
      - {chart: cilium, condition: "values.?authentication.?enabled.hasValue()"}
    status: warn
    message: from 1.19 mutual authentication is disabled by default, so this policy admits traffic that is not authenticated
    fix: set the Helm value authentication.enabled to true
    source: *upgrade119

  - id: cluster-mesh-policy-default
    component: cilium
    crosses: 1.19.0
    match:
      chart: cilium
      condition: >-
        values.?clustermesh.?useAPIServer.orValue(false) && !has(values.clustermesh.policyDefaultLocalCluster)
    requires:
      - {kinds: [cilium.io/CiliumNetworkPolicy, cilium.io/CiliumClusterwideNetworkPolicy, networking.k8s.io/NetworkPolicy]}
    status: warn
    message: from 1.19 a network policy that names no cluster selects only endpoints of the local cluster
    fix: name the remote clusters in each policy, or set the value clustermesh.policyDefaultLocalCluster to false
    edits: [{op: set, path: /clustermesh/policyDefaultLocalCluster, value: false}]
    source: *upgrade119

  - id: node-port-without-kube-proxy-replacement
    component: cilium
    crosses: 1.19.0
    match:
      chart: cilium
      condition: >-
        ['nodePort', 'hostPort', 'externalIPs'].exists(feature, values[?feature].?enabled.orValue(false)) &&
        string(values.?kubeProxyReplacement.orValue(dyn('false'))) != 'true'
    status: warn
    message: 1.19 ignores nodePort.enabled, hostPort.enabled and externalIPs.enabled, and has these features only with kubeProxyReplacement
    fix: set the value kubeProxyReplacement to true, or let kube-proxy and the portmap plugin provide them
    source: *upgrade119

  - id: kafka-and-proxylib-rules-removed
    component: cilium
    crosses: 1.20.0
    match:
      kinds: *policies
      condition: >-
        (object.?specs.orValue([]) + [object.?spec.orValue({})]).exists(spec,
          (spec.?ingress.orValue([]) + spec.?egress.orValue([])).exists(rule, rule.?toPorts.orValue([]).exists(port,
            port.?rules.orValue({}).exists(key, key in ['kafka', 'l7', 'l7proto']))))
    status: fail
    message: 1.20 does not support kafka, l7 or l7proto in toPorts[].rules
    fix: remove these rules from the policy before the upgrade
    source: &upgrade120 cilium/cilium Documentation/operations/upgrade-current.inc at v1.20.0

  - id: node-config-v2alpha1
    component: cilium
    crosses: 1.20.0
    match: {kinds: [cilium.io/CiliumNodeConfig], condition: "!has(object.metadata.uid) && object.apiVersion == 'cilium.io/v2alpha1'"}
    status: fail
    message: 1.20 does not serve CiliumNodeConfig as cilium.io/v2alpha1
    fix: set apiVersion to cilium.io/v2
    edits: [{op: set, path: /apiVersion, value: cilium.io/v2}]
    source: *upgrade120

  - id: strict-mode-values-moved
    component: cilium
    crosses: 1.20.0
    match:
      chart: cilium
      forEach: /encryption/strictMode
      condition: >-
        item.?enabled.orValue(false) && !item.?egress.?enabled.orValue(false)
    status: warn
    message: 1.20 ignores the value encryption.strictMode.enabled, so unencrypted traffic is no longer dropped
    fix: move the values below encryption.strictMode to encryption.strictMode.egress
    source: *upgrade120

  - id: mcs-api-value-moved
    component: cilium
    crosses: 1.20.0
    match:
      chart: cilium
      forEach: /clustermesh
      condition: >-
        item.?enableMCSAPISupport.orValue(false) && !item.?mcsapi.?enabled.orValue(false)
    status: fail
    message: 1.20 ignores the value clustermesh.enableMCSAPISupport, so exported Services are no longer shared
    fix: rename the value to clustermesh.mcsapi.enabled
    edits: [{op: move, path: /enableMCSAPISupport, to: /mcsapi/enabled}]
    source: *upgrade120

  - id: gateway-api-minimum
    component: cilium
    crosses: 1.20.0
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [gateways.gateway.networking.k8s.io]
      condition: object.metadata.?annotations[?'gateway.networking.k8s.io/bundle-version'].orValue('').matches('^v(0[.]|1[.][0-5][.]|1[.]6[.]0$)')
    requires:
      - {kinds: [ConfigMap], names: [cilium-config], condition: "object.?data[?'enable-gateway-api'].orValue('') == 'true'"}
    status: fail
    message: the Gateway API support of 1.20 needs the CRDs of Gateway API 1.6.1 or later
    fix: upgrade the Gateway API CRDs first; if TLSRoutes exist, back them up and use the experimental channel
    source: *upgrade120

  - id: proxy-visibility-annotation-removed
    component: cilium
    crosses: 1.17.0
    match:
      kinds: [apps/Deployment, apps/DaemonSet, apps/StatefulSet]
      forEach: /spec/template/metadata/annotations
      condition: "'policy.cilium.io/proxy-visibility' in item"
    status: warn
    message: 1.17 ignores the pod annotation policy.cilium.io/proxy-visibility, so Hubble reports no layer 7 flows for these pods
    fix: replace the annotation with a CiliumNetworkPolicy that has layer 7 rules
    source: cilium/cilium Documentation/operations/upgrade.rst at v1.17.0

  - id: removed-agent-options
    component: cilium
    crosses: 1.20.0
    match:
      chart: cilium
      condition: >-
        ['node-port-algorithm', 'node-port-mode', 'k8s-api-server'].exists(name,
          name in values.?extraConfig.orValue({}) || values.?extraArgs.orValue([]).exists(flag, flag.split('=')[0] == '--' + name))
    status: warn
    message: 1.20 does not have the agent options node-port-algorithm, node-port-mode and k8s-api-server
    fix: set the values loadBalancer.algorithm, loadBalancer.mode and k8s.apiServerURLs instead
    source: cilium/cilium Documentation/operations/upgrade-current.inc at v1.20.6

  - id: tls-route-v1alpha2
    component: cilium
    versions: [{from: 1.16.0, before: 1.20.0}]
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [tlsroutes.gateway.networking.k8s.io]
      condition: object.?spec.?versions.orValue([]).exists(v, v.name == 'v1alpha2' && !v.served)
    requires:
      - {kinds: [ConfigMap], names: [cilium-config], condition: "object.?data[?'enable-gateway-api'].orValue('') == 'true'"}
    status: fail
    message: before 1.20 the operator watches TLSRoute as v1alpha2, which this CRD declares and does not serve, so the operator exits
    fix: install the TLSRoute CRD of Gateway API's experimental channel, or upgrade Cilium to 1.20 first
    source: cilium/cilium operator/pkg/gateway-api/cell.go at v1.16.19 and v1.19.12
