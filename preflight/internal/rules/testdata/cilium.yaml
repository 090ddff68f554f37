metallb-bgp-removed:
  - versions: cilium=1.16.19..1.17.18
    values: "{bgp: {enabled: true}}"
    twins: {bgp: bgpControlPlane, "true": "false"}

wireguard-userspace-fallback-removed:
  - versions: cilium=1.16.19..1.17.18
    values: "{encryption: {wireguard: {userspaceFallback: true}}}"
    twins: {"true": "false"}

invalid-cluster-name:
  - versions: cilium=1.17.18
    objects: "{apiVersion: v1, kind: ConfigMap, metadata: {name: cilium-config}, data: {cluster-name: prod_eu}}"
    twins: {prod_eu: prod-eu, 1.17.18: 1.16.19}

minimum-kernel:
  - versions: cilium=1.17.18..1.18.18
    objects: "{apiVersion: v1, kind: Node, status: {nodeInfo: {kernelVersion: 5.4.0-150}}}"
    twins: {5.4.0: 5.15.0, 5.4.0-150: 4.18.0-553.el8_10}

eni-masquerade-default:
  - versions: cilium=1.17.18..1.18.18
    values: "{eni: {enabled: true}}"
    twins: {"true": "false", "{eni": "{upgradeCompatibility: '1.17', eni"}

external-workloads-removed:
  - versions: cilium=1.17.18..1.18.18
    objects: "{apiVersion: cilium.io/v2, kind: CiliumExternalWorkload}"
    twins: {1.17.18..1.18.18: 1.16.19..1.17.18}

bgp-peering-policy-removed:
  - versions: cilium=1.18.18..1.19.12
    objects: "{apiVersion: cilium.io/v2alpha1, kind: CiliumBGPPeeringPolicy}"
    twins: {PeeringPolicy: ClusterConfig}

policy-requires-removed:
  - versions: cilium=1.18.18..1.19.12
    objects: "{apiVersion: cilium.io/v2, kind: CiliumNetworkPolicy, spec: {ingress: [{fromRequires: [{}]}]}}"
    twins: {fromRequires: fromEndpoints}

dns-double-wildcard:
  - versions: cilium=1.18.18..1.19.12
    objects: "{apiVersion: cilium.io/v2, kind: CiliumNetworkPolicy, specs: [{egress: [{toFQDNs: [{matchPattern: '**.example.test'}]}]}]}"
    twins: {"**": "*"}

mutual-authentication-default:
  - versions: cilium=1.18.18..1.19.12
    objects: "{apiVersion: cilium.io/v2, kind: CiliumNetworkPolicy, spec: {ingress: [{authentication: {mode: required}}]}}"
    values: "{hubble: {enabled: true}}"
    twins: {required: disabled, hubble: authentication}

cluster-mesh-policy-default:
  - versions: cilium=1.18.18..1.19.12
    objects: "{apiVersion: cilium.io/v2, kind: CiliumNetworkPolicy}"
    values: "{clustermesh: {useAPIServer: true}}"
    twins: {"true": "false", CiliumNetworkPolicy: CiliumNode}

node-port-without-kube-proxy-replacement:
  - versions: cilium=1.18.18..1.19.12
    values: "{nodePort: {enabled: true}, kubeProxyReplacement: false}"
    twins: {"false": "true", nodePort: hubble}

kafka-and-proxylib-rules-removed:
  - versions: cilium=1.19.12..1.20.6
    objects: "{apiVersion: cilium.io/v2, kind: CiliumNetworkPolicy, spec: {ingress: [{toPorts: [{rules: {kafka: []}}]}]}}"
    twins: {kafka: http}

node-config-v2alpha1:
  - versions: cilium=1.19.12..1.20.6
    objects: "{apiVersion: cilium.io/v2alpha1, kind: CiliumNodeConfig, metadata: {name: a}}"
    twins: {v2alpha1: v2}

strict-mode-values-moved:
  - versions: cilium=1.19.12..1.20.6
    values: "{encryption: {strictMode: {enabled: true}}}"
    twins: {"enabled: true": "egress: {enabled: true}"}

mcs-api-value-moved:
  - versions: cilium=1.19.12..1.20.6
    values: "{clustermesh: {enableMCSAPISupport: true}}"
    twins: {"true": "false"}

gateway-api-minimum:
  - versions: cilium=1.19.12..1.20.6
    objects: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: gateways.gateway.networking.k8s.io, annotations: {gateway.networking.k8s.io/bundle-version: v1.4.1}}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: cilium-config}, data: {enable-gateway-api: "true"}}
    twins: {v1.4.1: v1.6.1, "true": "false"}

proxy-visibility-annotation-removed:
  - versions: cilium=1.16.19..1.17.18
    objects: "{apiVersion: apps/v1, kind: Deployment, spec: {template: {metadata: {annotations: {policy.cilium.io/proxy-visibility: a}}}}}"
    twins: {proxy-visibility: other}

removed-agent-options:
  - versions: cilium=1.19.12..1.20.6
    values: "{extraArgs: [--node-port-mode=dsr]}"
    twins: {node-port-mode: bpf-lb-mode}

tls-route-v1alpha2:
  - versions: cilium=1.19.12
    objects: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: tlsroutes.gateway.networking.k8s.io}
      spec: {versions: [{name: v1alpha2, served: false}]}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: cilium-config}, data: {enable-gateway-api: "true"}}
    twins: {"served: false": "served: true", '"true"': '"false"', 1.19.12: 1.20.6}
