minimum-kubernetes:
  - versions: gateway-api=1.5.1 kubernetes=1.30
    twins: {"=1.30": "=1.31", 1.5.1: 1.4.1}

safe-upgrades-policy:
  - versions: gateway-api=1.5.1..1.4.1
    objects: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: safe-upgrades.gateway.networking.k8s.io}
    twins: {1.4.1: 1.6.3, safe-upgrades: other}

safe-upgrades-policy-of-1.6:
  - versions: gateway-api=1.6.3..1.5.1
    objects: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: safe-upgrades.gateway.networking.k8s.io, annotations: {gateway.networking.k8s.io/bundle-version: v1.6.3}}
    twins: {1.5.1: 1.6.0, v1.6.3: v1.5.0}

safe-upgrades-policy-of-1.7:
  - versions: gateway-api=1.7.1..1.6.3
    objects: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: safe-upgrades.gateway.networking.k8s.io, annotations: {gateway.networking.k8s.io/bundle-version: v1.7.1}}
    twins: {1.6.3: 1.7.0, v1.7.1: v1.5.1}

stored-backend-tls-policy-v1alpha2:
  - versions: gateway-api=1.0.0..1.1.1
    objects: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: backendtlspolicies.gateway.networking.k8s.io}
      status: {storedVersions: [v1alpha2]}
    twins: {v1alpha2: v1alpha3}

stored-v1alpha2:
  - versions: gateway-api=1.1.1..1.2.1
    objects: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: grpcroutes.gateway.networking.k8s.io}
      status: {storedVersions: [v1alpha2, v1]}
    twins: {"v1alpha2, ": "", 1.2.1: 1.1.2}

backend-lb-policy-removed:
  - versions: gateway-api=1.2.1..1.3.0
    objects: "{apiVersion: gateway.networking.k8s.io/v1alpha2, kind: BackendLBPolicy}"
    twins: {BackendLBPolicy: TCPRoute}

standard-channel-replaces-tls-route:
  - versions: gateway-api=1.4.1..1.5.1
    objects: &standardWithRoutes |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: gateways.gateway.networking.k8s.io, annotations: {gateway.networking.k8s.io/channel: standard}}
      ---
      {apiVersion: gateway.networking.k8s.io/v1alpha2, kind: TLSRoute}
      ---
      {apiVersion: gateway.networking.k8s.io/v1alpha2, kind: TCPRoute}
    twins: {standard: experimental, TLSRoute: HTTPRoute}

standard-channel-replaces-tcp-route:
  - versions: gateway-api=1.5.1..1.6.3
    objects: *standardWithRoutes
    twins: {standard: experimental, TCPRoute: HTTPRoute}

gateway-tls-fields-moved:
  - versions: gateway-api=1.3.0..1.4.1
    objects: "{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, spec: {listeners: [{tls: {frontendValidation: {}}}]}}"
    twins: {frontendValidation: options}

tls-listener-without-mode:
  - versions: gateway-api=1.4.1..1.5.1
    objects: "{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, spec: {listeners: [{protocol: TLS}]}}"
    twins: {"TLS}": "TLS, tls: {mode: Passthrough}}"}

empty-rules:
  - versions: gateway-api=1.4.1..1.5.1
    objects: "{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, spec: {rules: []}}"
    twins: {"[]": "[{}]"}

cors-wildcards-and-origins:
  - versions: gateway-api=1.3.0..1.5.1
    objects: |
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: {rules: [{filters: [{cors: {allowOrigins: ["https://*.example.test:8443/"]}}]}]}
    twins: {8443/: "8443"}
  - versions: gateway-api=1.4.1..1.5.1
    objects: "{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, spec: {rules: [{filters: [{cors: {allowHeaders: [a, '*']}}]}]}}"
    twins: {"a, ": ""}

tls-route-not-valid-as-v1:
  - versions: gateway-api=1.4.1..1.5.1
    objects: "{apiVersion: gateway.networking.k8s.io/v1alpha2, kind: TLSRoute, spec: {rules: [{}]}}"
    twins: {"rules:": "hostnames: [a.example.test], rules:"}

tcp-route-not-valid-as-v1:
  - versions: gateway-api=1.5.1..1.6.3
    objects: "{apiVersion: gateway.networking.k8s.io/v1alpha2, kind: UDPRoute, spec: {rules: [{}, {}]}}"
    twins: {"{}, ": ""}

session-idle-timeout-removed:
  - versions: gateway-api=1.5.1..1.6.3
    objects: |
      {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: a}, spec: {rules: [{sessionPersistence: {idleTimeout: 1h}}]}}
    twins: {idleTimeout: absoluteTimeout}

session-persistence-fields-moved:
  - versions: gateway-api=1.6.3..1.7.1
    objects: "{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, spec: {rules: [{sessionPersistence: {sessionName: a}}]}}"
    twins: {"sessionName: a": "cookie: {name: a}"}

duplicate-rule-names:
  - versions: gateway-api=1.6.3..1.7.1
    objects: "{apiVersion: gateway.networking.k8s.io/v1, kind: GRPCRoute, spec: {rules: [{name: a}, {}, {name: a, matches: []}]}}"
    twins: {"a, matches": "b, matches"}
