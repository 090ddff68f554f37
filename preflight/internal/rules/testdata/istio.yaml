opencensus-provider-removed:
  - versions: istio=1.24.6..1.25.5
    objects: '{apiVersion: v1, kind: ConfigMap, metadata: {name: istio}, data: {mesh: "extensionProviders:\n- opencensus: {}"}}'
    twins: {opencensus: opentelemetry}

lightstep-provider-removed:
  - versions: istio=1.26.8..1.27.9
    objects: '{apiVersion: v1, kind: ConfigMap, metadata: {name: istio}, data: {mesh: "extensionProviders:\n- lightstep: {}"}}'
    twins: {lightstep: opentelemetry}

alpha-inference-pool:
  - versions: istio=1.27.9..1.28.10
    objects: "{apiVersion: inference.networking.x-k8s.io/v1alpha2, kind: InferencePool}"
    twins: {x-k8s.io/v1alpha2: k8s.io/v1}

metric-rotation-variables-removed:
  - versions: istio=1.27.9..1.28.10
    container: "{image: docker.io/istio/pilot, env: [{name: METRIC_ROTATION_INTERVAL, value: 1h}]}"
    twins: {METRIC_ROTATION: OTHER}

gateway-api-minimum:
  - versions: istio=1.29.10..1.30.10
    objects: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: gateways.gateway.networking.k8s.io, annotations: {gateway.networking.k8s.io/bundle-version: v1.4.1}}
      ---
      {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, spec: {gatewayClassName: istio}}
      ---
      {apiVersion: gateway.networking.k8s.io/v1alpha2, kind: TLSRoute}
    twins: {v1.4.1: v1.5.1, TLSRoute: HTTPRoute, "Name: istio": "Name: cilium"}

images-not-on-gcr:
  - versions: istio=1.31.6
    container: "{image: gcr.io/istio-release/pilot}"
    twins: {gcr.io: mirror.example.test}

upstream-span-variable-removed:
  - versions: istio=1.30.10..1.31.6
    container: "{image: docker.io/istio/pilot, env: [{name: PILOT_SPAWN_UPSTREAM_SPAN_FOR_GATEWAY, value: 'false'}]}"
    twins: {"false": "true"}

gateway-rbac-filter-renamed:
  - versions: istio=1.32.2
    objects: |
      apiVersion: networking.istio.io/v1alpha3
      kind: EnvoyFilter
      spec: {configPatches: [{match: {context: GATEWAY, listener: {filterChain: {filter: {subFilter: {name: envoy.filters.http.rbac}}}}}}]}
    container: "{image: istio/pilot, env: [{name: ENABLE_GATEWAY_API_HTTPROUTE_AUTH, value: 'true'}]}"
    twins: {"true": "false", "context: GATEWAY": "context: SIDECAR_INBOUND"}

stats-compression-annotation-removed:
  - versions: istio=1.28.10..1.29.10
    objects: "{apiVersion: apps/v1, kind: Deployment, spec: {template: {metadata: {annotations: {sidecar.istio.io/statsCompression: gzip}}}}}"
    twins: {statsCompression: logLevel}

backend-tls-policy-v1:
  - versions: istio=1.28.10
    container: "{image: docker.io/istio/pilot, env: [{name: PILOT_ENABLE_ALPHA_GATEWAY_API, value: 'true'}]}"
    objects: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: backendtlspolicies.gateway.networking.k8s.io}
      spec: {versions: [{name: v1alpha3, served: true}]}
      ---
      {apiVersion: gateway.networking.k8s.io/v1alpha3, kind: BackendTLSPolicy}
    twins: {v1alpha3: v1, "'true'": "'false'", 1.28.10: 1.27.9}
