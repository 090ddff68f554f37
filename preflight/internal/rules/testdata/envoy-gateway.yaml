stored-v1alpha2:
  - versions: envoy-gateway=1.1.4..1.2.8
    objects: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: grpcroutes.gateway.networking.k8s.io},
       status: {storedVersions: [v1alpha2, v1]}}
    twins: {"v1alpha2, ": ""}

empty-alpn-list:
  - versions: envoy-gateway=1.2.8..1.3.3
    objects: |
      {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: ClientTrafficPolicy, metadata: {name: a}, spec: {tls: {alpnProtocols: []}}}
    twins: {"[]": "[h2]"}

oidc-refresh-token:
  - versions: envoy-gateway=1.5.9..1.6.7
    objects: |
      {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: SecurityPolicy, metadata: {name: a}, spec: {oidc: {clientID: a}}}
    twins: {"clientID: a": "refreshToken: true"}

mirror-with-redirect:
  - versions: envoy-gateway=1.6.5..1.7.5
    objects: |
      {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: a}, spec: {rules: [{filters: [{type: RequestMirror},
       {type: RequestRedirect}]}]}}
    twins: {RequestRedirect: URLRewrite}

gateway-api-1.5:
  - versions: envoy-gateway=1.8.6
    objects: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gateways.gateway.networking.k8s.io,
       annotations: {gateway.networking.k8s.io/bundle-version: v1.4.1}}}
    twins: {v1.4.1: v1.5.1, 1.8.6: 1.7.5}

tcp-route-v1:
  - versions: envoy-gateway=1.9.5
    objects: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: tcproutes.gateway.networking.k8s.io},
       spec: {versions: [{name: v1alpha2, served: true}]}}
      ---
      {apiVersion: gateway.networking.k8s.io/v1alpha2, kind: TCPRoute, metadata: {name: a}}
    twins: {"name: v1alpha2": "name: v1", "kind: TCPRoute": "kind: HTTPRoute"}

udp-route-v1:
  - versions: envoy-gateway=1.9.5
    objects: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: udproutes.gateway.networking.k8s.io},
       spec: {versions: [{name: v1alpha2, served: true}]}}
      ---
      {apiVersion: gateway.networking.k8s.io/v1alpha2, kind: UDPRoute, metadata: {name: a}}
    twins: {"name: v1alpha2": "name: v1", "kind: UDPRoute": "kind: HTTPRoute"}

sampling-fraction:
  - versions: envoy-gateway=1.7.5..1.8.6
    objects: |
      {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: EnvoyProxy, metadata: {name: a},
       spec: {telemetry: {tracing: {samplingFraction: {numerator: 1}}}}}
    twins: {samplingFraction: other}

direct-response-percent:
  - versions: envoy-gateway=1.7.5..1.8.6
    objects: |
      {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: HTTPRouteFilter, metadata: {name: a},
       spec: {directResponse: {body: {inline: "width: 100%"}}}}
    twins: {"%": "%%"}

api-key-sources:
  - versions: envoy-gateway=1.8.2
    objects: |
      {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: SecurityPolicy, metadata: {name: a},
       spec: {apiKeyAuth: {extractFrom: [{headers: [a], params: [b]}]}}}
    twins: {"], params": "]}, {params", 1.8.2: 1.8.1}

oidc-http-issuer:
  - versions: envoy-gateway=1.9.1
    objects: |
      {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: SecurityPolicy, metadata: {name: a},
       spec: {oidc: {provider: {issuer: "http://a.example.com"}}}}
    twins: {"http:": "https:", 1.9.1: 1.9.0}

lua-disabled:
  - versions: envoy-gateway=1.8.6..1.9.5
    objects: |
      {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: EnvoyExtensionPolicy, metadata: {name: a}, spec: {lua: [{type: Inline}]}}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: envoy-gateway-config},
       data: {envoy-gateway.yaml: "extensionApis: {enableLua: false}"}}
    twins: {"lua:": "wasm:", "enableLua: false": "enableLua: true"}

empty-client-ip-detection:
  - versions: envoy-gateway=1.9.5
    objects: |
      {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: ClientTrafficPolicy, metadata: {name: a}, spec: {clientIPDetection: {}}}
    twins: {"{}": "{customHeader: {name: a}}"}

merge-type-on-gateway:
  - versions: envoy-gateway=1.9.5
    objects: |
      {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: SecurityPolicy, metadata: {name: a}, spec: {mergeType: JSONMerge,
       targetRefs: [{kind: Gateway}]}}
    twins: {"kind: Gateway": "kind: HTTPRoute"}

session-idle-timeout:
  - versions: envoy-gateway=1.8.6..1.9.5
    objects: |
      {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: a},
       spec: {rules: [{sessionPersistence: {idleTimeout: 1h}}]}}
    twins: {idleTimeout: absoluteTimeout}

undefined-jwt-provider:
  - versions: envoy-gateway=1.10.1
    objects: |
      {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: SecurityPolicy, metadata: {name: a}, spec: {jwt: {providers: [{name: b}]},
       authorization: {rules: [{principal: {jwt: {provider: c}}}]}}}
    twins: {"provider: c": "provider: b"}

optional-client-certificate-matchers:
  - versions: envoy-gateway=1.10.1
    objects: |
      {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: ClientTrafficPolicy, metadata: {name: a},
       spec: {tls: {clientValidation: {mode: VerifyIfGiven, spkiHashes: [a]}}}}
    twins: {VerifyIfGiven: RequireAndVerify}

backend-without-endpoints:
  - versions: envoy-gateway=1.10.1
    objects: |
      {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: Backend, metadata: {name: a}, spec: {type: Endpoints}}
    twins: {Endpoints: DynamicResolver}

zero-health-check-duration:
  - versions: envoy-gateway=1.10.1
    objects: |
      {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: BackendTrafficPolicy, metadata: {name: a},
       spec: {healthCheck: {active: {timeout: 0s}}}}
    twins: {"0s": "1s"}

numeric-zone-label:
  - versions: envoy-gateway=1.4.0
    objects: "{apiVersion: v1, kind: Node, metadata: {labels: {topology.kubernetes.io/zone: '0'}}}"
    twins: {"'0'": eu-west-1a, 1.4.0: 1.4.1}

backend-tls-policy-v1:
  - versions: envoy-gateway=1.6.0
    objects: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: backendtlspolicies.gateway.networking.k8s.io}
      spec: {versions: [{name: v1alpha3, served: true}]}
      ---
      {apiVersion: gateway.networking.k8s.io/v1alpha3, kind: BackendTLSPolicy}
    twins: {v1alpha3: v1, "kind: BackendTLSPolicy": "kind: HTTPRoute", 1.6.0: 1.5.9}
