rules:
  - id: opencensus-provider-removed
    component: istio
    crosses: 1.25.0
    match:
      kinds: [ConfigMap]
      names: [istio]
      condition: >-
        object.?data.?mesh.orValue('').matches('(?m)^[ -]*(opencensus|openCensusAgent):')
    status: warn
    message: 1.25 removes OpenCensus tracing, which the mesh configuration uses
    fix: replace the provider with an opentelemetry provider in meshConfig.extensionProviders
    source: istio/istio.io content/en/news/releases/1.25.x/announcing-1.25/upgrade-notes/index.md

  - id: lightstep-provider-removed
    component: istio
    crosses: 1.27.0
    match: {kinds: [ConfigMap], names: [istio], condition: "object.?data.?mesh.orValue('').matches('(?m)^[ -]*lightstep:')"}
    status: warn
    message: 1.27 removes Lightstep tracing, which the mesh configuration uses
    fix: replace the provider with an opentelemetry provider in meshConfig.extensionProviders
    source: istio/istio.io content/en/news/releases/1.27.x/announcing-1.27/upgrade-notes/index.md

  - id: alpha-inference-pool
    component: istio
    crosses: 1.28.0
    match: {kinds: [inference.networking.x-k8s.io/InferencePool]}
    status: fail
    message: 1.28 does not read the alpha InferencePool API
    fix: recreate the pool as inference.networking.k8s.io/v1, with spec.endpointPickerRef.port.number
    source: &notes128 istio/istio.io content/en/news/releases/1.28.x/announcing-1.28/upgrade-notes/index.md

  - id: metric-rotation-variables-removed
    component: istio
    crosses: 1.28.0
    match:
      images: &istiod [istio/pilot, istio-release/pilot]
      condition: container.?env.orValue([]).exists(variable, variable.name in ['METRIC_ROTATION_INTERVAL', 'METRIC_GRACEFUL_DELETION_INTERVAL'])
    status: warn
    message: 1.28 ignores METRIC_ROTATION_INTERVAL and METRIC_GRACEFUL_DELETION_INTERVAL, so proxies keep stale metrics
    fix: set the pod annotation sidecar.istio.io/statsEvictionInterval instead
    source: *notes128

  - id: gateway-api-minimum
    component: istio
    crosses: 1.30.0
    match: {kinds: [gateway.networking.k8s.io/TLSRoute, gateway.networking.k8s.io/ReferenceGrant]}
    requires:
      - kinds: [apiextensions.k8s.io/CustomResourceDefinition]
        names: [gateways.gateway.networking.k8s.io]
        condition: object.metadata.?annotations[?'gateway.networking.k8s.io/bundle-version'].orValue('').matches('^v(0[.]|1[.][0-4][.])')
      - {kinds: [gateway.networking.k8s.io/Gateway], condition: "object.?spec.?gatewayClassName.orValue('').startsWith('istio')"}
    status: fail
    message: from 1.30 istiod reads TLSRoute and ReferenceGrant only as v1, which the installed Gateway API CRDs do not serve
    fix: upgrade the Gateway API CRDs to 1.5 or later first
    source: istio/istio.io content/en/news/releases/1.30.x/announcing-1.30/upgrade-notes/index.md

  - id: images-not-on-gcr
    component: istio
    versions: [{from: 1.31.0}]
    match:
      images: [istio-release/pilot]
      condition: container.image.startsWith('gcr.io/istio-release/')
    status: fail
    message: from 1.31 Istio's images are not published to gcr.io/istio-release
    fix: set the Helm value global.hub to docker.io/istio, or to a mirror of it
    source: &notes131 istio/istio.io content/en/news/releases/1.31.x/announcing-1.31/upgrade-notes/index.md

  - id: upstream-span-variable-removed
    component: istio
    crosses: 1.31.0
    match:
      images: *istiod
      condition: container.?env.orValue([]).exists(v, v.name == 'PILOT_SPAWN_UPSTREAM_SPAN_FOR_GATEWAY' && v.?value.orValue('') == 'false')
    status: warn
    message: 1.31 ignores PILOT_SPAWN_UPSTREAM_SPAN_FOR_GATEWAY, and gateways create a span for each upstream request
    fix: remove the variable, and allow for the additional spans in the tracing backend
    source: *notes131

  - id: gateway-rbac-filter-renamed
    component: istio
    versions: [{from: 1.32.0}]
    match:
      kinds: [networking.istio.io/EnvoyFilter]
      forEach: /spec/configPatches/*/match
      condition: >-
        item.?context.orValue('') == 'GATEWAY' &&
        item.?listener.?filterChain.?filter.?subFilter.?name.orValue('') == 'envoy.filters.http.rbac'
    requires:
      - images: *istiod
        condition: container.?env.orValue([]).exists(v, v.name == 'ENABLE_GATEWAY_API_HTTPROUTE_AUTH' && v.?value.orValue('') == 'true')
    unless:
      - kinds: [networking.istio.io/EnvoyFilter]
        forEach: /spec/configPatches/*/match/listener/filterChain/filter/subFilter
        condition: item.?name.orValue('') == 'istio.authorization.allow'
    status: warn
    message: >-
      with ENABLE_GATEWAY_API_HTTPROUTE_AUTH a gateway's ALLOW filter is named istio.authorization.allow, so this patch does not apply
      to it
    fix: add a patch that matches the subFilter istio.authorization.allow
    source: istio/istio.io content/en/news/releases/1.32.x/announcing-1.32/upgrade-notes/index.md

  - id: stats-compression-annotation-removed
    component: istio
    crosses: 1.29.0
    match:
      kinds: [apps/Deployment, apps/DaemonSet, apps/StatefulSet]
      forEach: /spec/template/metadata/annotations
      condition: "'sidecar.istio.io/statsCompression' in item"
    status: warn
    message: 1.29 ignores the pod annotation sidecar.istio.io/statsCompression, and compresses metrics as the client's request allows
    fix: remove the annotation; statsCompression in the annotation proxy.istio.io/config disables the compression
    source: istio/istio.io content/en/news/releases/1.29.x/announcing-1.29/upgrade-notes/index.md

  - id: backend-tls-policy-v1
    component: istio
    versions: [{from: 1.28.0}]
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [backendtlspolicies.gateway.networking.k8s.io]
      condition: object.?spec.?versions.hasValue() && !object.spec.versions.exists(v, v.name == 'v1' && v.served)
    requires:
      - kinds: [gateway.networking.k8s.io/BackendTLSPolicy]
      - images: *istiod
        condition: container.?env.orValue([]).exists(v, v.name == 'PILOT_ENABLE_ALPHA_GATEWAY_API' && v.?value.orValue('') == 'true')
    status: fail
    message: from 1.28 istiod reads BackendTLSPolicy only as v1, which this CRD does not serve, so it ignores the policies
    fix: upgrade the Gateway API CRDs to 1.4 or later first
    source: *notes128
