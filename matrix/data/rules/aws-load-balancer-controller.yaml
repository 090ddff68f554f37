rules:
  - id: accelerator-gate-renamed
    component: aws-load-balancer-controller
    versions: [{from: 2.17.0}]
    match:
      images: [aws-load-balancer-controller]
      condition: "'AGAController' in gates"
    status: fail
    message: from 2.17 the container exits on the feature gate AGAController
    fix: rename the gate to GlobalAcceleratorController (Helm value controllerConfig.featureGates)
    source: kubernetes-sigs/aws-load-balancer-controller pkg/config/feature_gates.go at v2.16.0 and v2.17.0

  - id: tls-route-v1alpha2
    component: aws-load-balancer-controller
    versions: [{before: 3.2.0}]
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [tlsroutes.gateway.networking.k8s.io]
      condition: object.?spec.?versions.hasValue() && !object.spec.versions.exists(v, v.name == 'v1alpha2' && v.served)
    requires:
      - kinds: [gateway.networking.k8s.io/GatewayClass]
        condition: object.?spec.?controllerName.orValue('') == 'gateway.k8s.aws/nlb'
    status: fail
    message: before 3.2 the controller reads TLSRoute as v1alpha2, which this CRD does not serve, so it does not reconcile NLB Gateways
    fix: upgrade the controller to 3.2 or later together with the Gateway API CRDs
    source: kubernetes-sigs/aws-load-balancer-controller docs/guide/gateway/gateway.md at v3.2.2 and v3.5.0

  - id: tls-route-v1
    component: aws-load-balancer-controller
    versions: [{from: 3.2.0}]
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [tlsroutes.gateway.networking.k8s.io]
      condition: object.?spec.?versions.hasValue() && !object.spec.versions.exists(v, v.name == 'v1' && v.served)
    requires:
      - kinds: [gateway.networking.k8s.io/GatewayClass]
        condition: object.?spec.?controllerName.orValue('') == 'gateway.k8s.aws/nlb'
    status: fail
    message: from 3.2 the controller reads TLSRoute as v1, which this CRD does not serve, so it does not reconcile NLB Gateways
    fix: apply the CRDs of Gateway API 1.5 or later first
    source: kubernetes-sigs/aws-load-balancer-controller docs/guide/gateway/gateway.md at v3.2.2 and v3.5.0

  - id: tcp-route-v1alpha2
    component: aws-load-balancer-controller
    versions: [{before: 3.5.0}]
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [tcproutes.gateway.networking.k8s.io]
      condition: object.?spec.?versions.hasValue() && !object.spec.versions.exists(v, v.name == 'v1alpha2' && v.served)
    requires:
      - kinds: [gateway.networking.k8s.io/GatewayClass]
        condition: object.?spec.?controllerName.orValue('') == 'gateway.k8s.aws/nlb'
    status: fail
    message: before 3.5 the controller reads TCPRoute as v1alpha2, which this CRD does not serve, so it does not reconcile NLB Gateways
    fix: upgrade the controller to 3.5 or later, or install the experimental channel of the Gateway API CRDs
    source: kubernetes-sigs/aws-load-balancer-controller docs/guide/gateway/gateway.md at v3.2.2 and v3.5.0

  - id: tcp-route-v1
    component: aws-load-balancer-controller
    versions: [{from: 3.5.0}]
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [tcproutes.gateway.networking.k8s.io]
      condition: object.?spec.?versions.hasValue() && !object.spec.versions.exists(v, v.name == 'v1' && v.served)
    requires:
      - kinds: [gateway.networking.k8s.io/GatewayClass]
        condition: object.?spec.?controllerName.orValue('') == 'gateway.k8s.aws/nlb'
    status: fail
    message: from 3.5 the controller reads TCPRoute as v1, which this CRD does not serve, so it does not reconcile NLB Gateways
    fix: apply the CRDs of Gateway API 1.6 or later first
    source: kubernetes-sigs/aws-load-balancer-controller docs/guide/gateway/gateway.md at v3.2.2 and v3.5.0
