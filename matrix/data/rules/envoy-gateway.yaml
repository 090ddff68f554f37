rules:
  - id: stored-v1alpha2
    component: envoy-gateway
    crosses: 1.2.0
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [grpcroutes.gateway.networking.k8s.io, referencegrants.gateway.networking.k8s.io]
      condition: "'v1alpha2' in object.?status.?storedVersions.orValue([])"
    status: fail
    message: >-
      Envoy Gateway 1.2 needs Gateway API 1.2, whose CRD has no version v1alpha2, and the API server rejects it while
      status.storedVersions lists v1alpha2
    fix: on Gateway API 1.1, write every object of this kind back unchanged, then remove v1alpha2 from the CRD's status.storedVersions
    source: envoyproxy/gateway release-notes/v1.2.0.yaml

  - id: empty-alpn-list
    component: envoy-gateway
    crosses: 1.3.0
    match:
      kinds: [gateway.envoyproxy.io/ClientTrafficPolicy]
      condition: object.?spec.?tls.?alpnProtocols.hasValue() && size(object.spec.tls.alpnProtocols) == 0
    status: warn
    message: from 1.3 an empty spec.tls.alpnProtocols disables ALPN, and therefore HTTP/2 over TLS
    fix: remove the field to keep the default protocols
    edits: [{op: remove, path: /spec/tls/alpnProtocols}]
    source: envoyproxy/gateway release-notes/v1.3.0.yaml

  - id: oidc-refresh-token
    component: envoy-gateway
    crosses: 1.6.0
    match:
      kinds: [gateway.envoyproxy.io/SecurityPolicy]
      condition: object.?spec.?oidc.hasValue() && !has(object.spec.oidc.refreshToken)
    status: warn
    message: from 1.6 spec.oidc.refreshToken defaults to true, so sessions continue after the access token expires
    fix: set spec.oidc.refreshToken explicitly; false keeps the previous behavior
    edits: [{op: set, path: /spec/oidc/refreshToken, value: false}]
    source: envoyproxy/gateway release-notes/v1.6.0.yaml

  - id: mirror-with-redirect
    component: envoy-gateway
    crosses: 1.6.6
    match:
      kinds: [gateway.networking.k8s.io/HTTPRoute]
      forEach: /spec/rules/*
      condition: "['RequestMirror', 'RequestRedirect'].all(name, item.?filters.orValue([]).exists(filter, filter.type == name))"
    status: warn
    message: from 1.6.6 Envoy Gateway does not accept a rule that has both a RequestMirror and a RequestRedirect filter
    fix: remove one of the two filters
    source: envoyproxy/gateway release-notes/v1.6.6.yaml

  - id: gateway-api-1.5
    component: envoy-gateway
    versions: [{from: 1.8.0}]
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [gateways.gateway.networking.k8s.io]
      condition: object.metadata.?annotations[?'gateway.networking.k8s.io/bundle-version'].orValue('').matches('^v(0|1[.][0-4])[.]')
    status: fail
    message: from 1.8 the controller watches ListenerSet, which the Gateway API CRDs have only from 1.5
    fix: apply the Gateway API CRDs of the new release first; helm upgrade does not update them
    source: envoyproxy/gateway release-notes/v1.8.0.yaml

  - id: tcp-route-v1
    component: envoy-gateway
    versions: [{from: 1.9.0}]
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [tcproutes.gateway.networking.k8s.io]
      condition: object.?spec.?versions.hasValue() && !object.spec.versions.exists(v, v.name == 'v1' && v.served)
    requires:
      - kinds: [gateway.networking.k8s.io/TCPRoute]
    status: fail
    message: from 1.9 the controller reads TCPRoute only as v1, which this CRD does not serve, so it ignores every TCPRoute
    fix: apply the CRDs of Gateway API 1.6 or later first; helm upgrade does not update them
    source: envoyproxy/gateway release-notes/v1.9.0.yaml

  - id: udp-route-v1
    component: envoy-gateway
    versions: [{from: 1.9.0}]
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [udproutes.gateway.networking.k8s.io]
      condition: object.?spec.?versions.hasValue() && !object.spec.versions.exists(v, v.name == 'v1' && v.served)
    requires:
      - kinds: [gateway.networking.k8s.io/UDPRoute]
    status: fail
    message: from 1.9 the controller reads UDPRoute only as v1, which this CRD does not serve, so it ignores every UDPRoute
    fix: apply the CRDs of Gateway API 1.6 or later first; helm upgrade does not update them
    source: envoyproxy/gateway release-notes/v1.9.0.yaml

  - id: sampling-fraction
    component: envoy-gateway
    crosses: 1.8.0
    match:
      kinds: [gateway.envoyproxy.io/EnvoyProxy]
      condition: object.?spec.?telemetry.?tracing.?samplingFraction.hasValue()
    status: warn
    message: from 1.8 the same spec.telemetry.tracing.samplingFraction samples 100 times as many requests
    fix: multiply the denominator by 100 to keep the number of traces
    source: envoyproxy/gateway release-notes/v1.8.0.yaml

  - id: direct-response-percent
    component: envoy-gateway
    crosses: 1.8.0
    match:
      kinds: [gateway.envoyproxy.io/HTTPRouteFilter]
      condition: object.?spec.?directResponse.?body.?inline.orValue('').replace('%%', '').contains('%')
    status: warn
    message: from 1.8 Envoy reads % in spec.directResponse.body as the start of a command operator
    fix: write each literal % as %%
    source: envoyproxy/gateway release-notes/v1.8.0.yaml

  - id: api-key-sources
    component: envoy-gateway
    versions: [{from: 1.8.2}]
    match:
      kinds: [gateway.envoyproxy.io/SecurityPolicy]
      forEach: /spec/apiKeyAuth
      condition: >-
        size(item.?extractFrom.orValue([])) == 0 ||
        item.extractFrom.exists(source, size(['headers', 'params', 'cookies'].filter(key, key in source)) != 1)
    status: fail
    message: from 1.8.2 the CRD requires exactly one of headers, params and cookies in each entry of spec.apiKeyAuth.extractFrom
    fix: write one entry for each source
    source: envoyproxy/gateway release-notes/v1.8.2.yaml

  - id: oidc-http-issuer
    component: envoy-gateway
    versions: [{from: 1.8.4, before: 1.9.0}, {from: 1.9.1}]
    match:
      kinds: [gateway.envoyproxy.io/SecurityPolicy]
      condition: object.?spec.?oidc.?provider.?issuer.orValue('').startsWith('http://')
    status: fail
    message: from 1.8.4 and 1.9.1 spec.oidc.provider.issuer must be an https URL
    fix: serve the issuer over HTTPS, and change the URL
    source: envoyproxy/gateway release-notes/v1.8.4.yaml and v1.9.1.yaml

  - id: lua-disabled
    component: envoy-gateway
    crosses: 1.9.0
    match:
      kinds: [gateway.envoyproxy.io/EnvoyExtensionPolicy]
      condition: size(object.?spec.?lua.orValue([])) > 0
    unless:
      - kinds: [ConfigMap]
        names: [envoy-gateway-config]
        condition: "object.?data[?'envoy-gateway.yaml'].orValue('').matches('enableLua: *true|disableLua: *false')"
    status: fail
    message: from 1.9 Lua extensions are disabled by default
    fix: set the Helm value config.envoyGateway.extensionApis.enableLua to true
    source: envoyproxy/gateway release-notes/v1.9.0.yaml

  - id: empty-client-ip-detection
    component: envoy-gateway
    versions: [{from: 1.9.0}]
    match:
      kinds: [gateway.envoyproxy.io/ClientTrafficPolicy]
      forEach: /spec/clientIPDetection
      condition: size(item) == 0
    status: fail
    message: from 1.9 the CRD rejects an empty spec.clientIPDetection
    fix: remove the field, or set one of xForwardedFor, customHeader and directSourceIP
    source: envoyproxy/gateway release-notes/v1.9.0.yaml

  - id: merge-type-on-gateway
    component: envoy-gateway
    versions: [{from: 1.9.0}]
    match:
      kinds: [gateway.envoyproxy.io/SecurityPolicy, gateway.envoyproxy.io/BackendTrafficPolicy]
      forEach: /spec
      condition: >-
        has(item.mergeType) &&
        (item.?targetRefs.orValue([]) + item.?targetSelectors.orValue([]) + [item.?targetRef.orValue({})]).exists(target,
        target.?kind.orValue('') in ['Gateway', 'ListenerSet'])
    status: fail
    message: from 1.9 the CRD rejects spec.mergeType on a policy that targets a Gateway or a ListenerSet
    fix: remove spec.mergeType
    edits: [{op: remove, path: /mergeType}]
    source: envoyproxy/gateway release-notes/v1.9.0.yaml

  - id: session-idle-timeout
    component: envoy-gateway
    crosses: 1.9.0
    match:
      kinds: [gateway.networking.k8s.io/HTTPRoute]
      forEach: /spec/rules/*
      condition: item.?sessionPersistence.?idleTimeout.hasValue()
    status: warn
    message: Envoy Gateway 1.9 needs Gateway API 1.6, which removes sessionPersistence.idleTimeout
    fix: remove the field before you update the CRDs
    edits: [{op: remove, path: /sessionPersistence/idleTimeout}]
    source: envoyproxy/gateway release-notes/v1.9.0.yaml

  - id: undefined-jwt-provider
    component: envoy-gateway
    versions: [{from: 1.10.0}]
    match:
      kinds: [gateway.envoyproxy.io/SecurityPolicy]
      forEach: /spec/authorization/rules/*
      condition: >-
        !has(object.spec.mergeType) && item.?principal.?jwt.?provider.hasValue() &&
        !object.spec.?jwt.?providers.orValue([]).exists(provider, provider.name == item.principal.jwt.provider)
    status: fail
    message: from 1.10 the routes of a policy return 500 if an authorization rule names a JWT provider that spec.jwt.providers lacks
    fix: correct the rule's principal.jwt.provider, or define the provider
    source: envoyproxy/gateway release-notes/v1.10.0.yaml

  - id: optional-client-certificate-matchers
    component: envoy-gateway
    versions: [{from: 1.10.0}]
    match:
      kinds: [gateway.envoyproxy.io/ClientTrafficPolicy]
      forEach: /spec/tls/clientValidation
      condition: >-
        (item.?mode.orValue('') == 'VerifyIfGiven' || !has(item.mode) && item.?optional.orValue(false)) &&
        ['subjectAltNames', 'certificateHashes', 'spkiHashes'].exists(key, key in item)
    status: fail
    message: from 1.10 subjectAltNames, certificateHashes and spkiHashes are rejected where the client certificate is optional
    fix: set spec.tls.clientValidation.mode to RequireAndVerify, which was already the effect, and remove optional
    source: envoyproxy/gateway release-notes/v1.10.0.yaml

  - id: backend-without-endpoints
    component: envoy-gateway
    versions: [{from: 1.10.0}]
    match:
      kinds: [gateway.envoyproxy.io/Backend]
      forEach: /spec
      condition: item.?type.orValue('Endpoints') == 'Endpoints' && !has(item.endpoints)
    status: fail
    message: from 1.10 the CRD rejects a Backend of type Endpoints that has no spec.endpoints
    fix: add spec.endpoints, or delete the Backend
    source: envoyproxy/gateway release-notes/v1.10.0.yaml

  - id: zero-health-check-duration
    component: envoy-gateway
    versions: [{from: 1.10.0}]
    match:
      kinds: [gateway.envoyproxy.io/BackendTrafficPolicy]
      forEach: /spec/healthCheck
      condition: >-
        [item.?active.?timeout, item.?active.?interval, item.?passive.?interval, item.?passive.?baseEjectionTime].exists(value,
        value.orValue('') == '0s')
    status: fail
    message: from 1.10 the CRD rejects 0s as a timeout, interval or baseEjectionTime of spec.healthCheck
    fix: set a positive duration, or remove the field
    source: envoyproxy/gateway release-notes/v1.10.0.yaml

  - id: numeric-zone-label
    component: envoy-gateway
    versions: [{from: 1.4.0, before: 1.4.1}]
    match:
      kinds: [Node]
      condition: object.metadata.?labels[?'topology.kubernetes.io/zone'].orValue('').matches('^[0-9]+$')
    status: fail
    message: with 1.4.0 an Envoy proxy exits on a node whose label topology.kubernetes.io/zone is a number
    fix: upgrade to 1.4.1 or later instead
    source: envoyproxy/gateway release-notes/v1.4.1.yaml and issue 6117

  - id: backend-tls-policy-v1
    component: envoy-gateway
    versions: [{from: 1.6.0}]
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [backendtlspolicies.gateway.networking.k8s.io]
      condition: object.?spec.?versions.hasValue() && !object.spec.versions.exists(v, v.name == 'v1' && v.served)
    requires:
      - kinds: [gateway.networking.k8s.io/BackendTLSPolicy]
    status: fail
    message: from 1.6 Envoy Gateway reads BackendTLSPolicy only as v1, which this CRD does not serve, so it reaches backends without TLS
    fix: apply the CRDs of Gateway API 1.4 or later first
    source: envoyproxy/gateway internal/provider/kubernetes/controller.go at v1.6.0
