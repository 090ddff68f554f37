rules:
  - id: minimum-kubernetes
    component: gateway-api
    versions: [{from: 1.5.0}]
    with: {kubernetes: [{before: 1.31}]}
    status: fail
    message: from 1.5 the TLSRoute CRD calls the CEL function isIP, so an API server before 1.31 rejects it
    fix: upgrade Kubernetes to 1.31 or later first
    source: &notes15 kubernetes-sigs/gateway-api CHANGELOG/1.5-CHANGELOG.md

  - id: safe-upgrades-policy
    component: gateway-api
    versions: [{before: 1.5.0}]
    match:
      kinds: &policies [admissionregistration.k8s.io/ValidatingAdmissionPolicyBinding]
      names: [safe-upgrades.gateway.networking.k8s.io]
    status: fail
    message: the admission policy that Gateway API 1.5 and later install rejects every write of a Gateway API CRD before 1.5
    fix: keep the installed CRDs; to downgrade them, delete this binding first
    source: *notes15

  - id: safe-upgrades-policy-of-1.6
    component: gateway-api
    versions: [{from: 1.5.0, before: 1.6.0}]
    match:
      kinds: *policies
      names: [safe-upgrades.gateway.networking.k8s.io]
      condition: object.metadata.?annotations[?'gateway.networking.k8s.io/bundle-version'].orValue('').startsWith('v1.6.')
    status: fail
    message: the admission policy that Gateway API 1.6 installs rejects every write of a Gateway API CRD before 1.6
    fix: keep the installed CRDs; to downgrade them, delete this binding first
    source: kubernetes-sigs/gateway-api config/crd/standard/gateway.networking.k8s.io_vap_safeupgrades.yaml at v1.6.3

  - id: safe-upgrades-policy-of-1.7
    component: gateway-api
    versions: [{from: 1.5.0, before: 1.7.0}]
    match:
      kinds: *policies
      names: [safe-upgrades.gateway.networking.k8s.io]
      condition: object.metadata.?annotations[?'gateway.networking.k8s.io/bundle-version'].orValue('').startsWith('v1.7.')
    status: fail
    message: the admission policy that Gateway API 1.7 installs rejects every write of a Gateway API CRD before 1.7
    fix: keep the installed CRDs; to downgrade them, delete this binding first
    source: kubernetes-sigs/gateway-api config/crd/standard/gateway.networking.k8s.io_vap_safeupgrades.yaml at v1.7.1

  - id: stored-backend-tls-policy-v1alpha2
    component: gateway-api
    crosses: 1.1.0
    match:
      kinds: &crds [apiextensions.k8s.io/CustomResourceDefinition]
      names: [backendtlspolicies.gateway.networking.k8s.io]
      condition: &storesV1alpha2 "'v1alpha2' in object.?status.?storedVersions.orValue([])"
    status: fail
    message: the CRD of 1.1 has no version v1alpha2, and the API server rejects it while status.storedVersions lists v1alpha2
    fix: export the policies, delete this CRD, upgrade, and create them with spec.targetRefs and spec.validation
    source: &schemas kubernetes-sigs/gateway-api config/crd at each release from v1.0.0 to v1.7.1

  - id: stored-v1alpha2
    component: gateway-api
    crosses: 1.2.0
    match:
      kinds: *crds
      names: [grpcroutes.gateway.networking.k8s.io, referencegrants.gateway.networking.k8s.io]
      condition: *storesV1alpha2
    status: fail
    message: the CRD of 1.2 has no version v1alpha2, and the API server rejects it while status.storedVersions lists v1alpha2
    fix: on 1.1, write every object of this kind back unchanged, then remove v1alpha2 from the CRD's status.storedVersions
    source: kubernetes-sigs/gateway-api CHANGELOG/1.2-CHANGELOG.md

  - id: backend-lb-policy-removed
    component: gateway-api
    crosses: 1.3.0
    match: {kinds: [gateway.networking.k8s.io/BackendLBPolicy]}
    status: warn
    message: 1.3 has no BackendLBPolicy, so a controller that implements 1.3 ignores this object
    fix: replace the object with an XBackendTrafficPolicy of gateway.networking.x-k8s.io
    source: *schemas

  - id: standard-channel-replaces-tls-route
    component: gateway-api
    crosses: 1.5.0
    match: {kinds: [gateway.networking.k8s.io/TLSRoute]}
    requires:
      - &standardChannel
        kinds: *crds
        names: [gateways.gateway.networking.k8s.io]
        condition: object.metadata.?annotations[?'gateway.networking.k8s.io/channel'].orValue('') == 'standard'
    status: warn
    message: >-
      the standard channel of 1.5 replaces the experimental TLSRoute CRD and serves only v1, so a manifest or a controller that uses
      v1alpha2 or v1alpha3 fails
    fix: change the manifest to v1 and upgrade the controller together with the CRDs, or keep the experimental TLSRoute CRD
    source: *schemas

  - id: standard-channel-replaces-tcp-route
    component: gateway-api
    crosses: 1.6.0
    match: {kinds: &layer4Routes [gateway.networking.k8s.io/TCPRoute, gateway.networking.k8s.io/UDPRoute]}
    requires: [*standardChannel]
    status: warn
    message: >-
      the standard channel of 1.6 replaces the experimental TCPRoute and UDPRoute CRDs and serves only v1, so a manifest or a controller
      that uses v1alpha2 fails
    fix: change the manifest to v1 and upgrade the controller together with the CRDs, or keep the experimental CRD
    source: *schemas

  - id: gateway-tls-fields-moved
    component: gateway-api
    crosses: 1.4.0
    match:
      kinds: &gateways [gateway.networking.k8s.io/Gateway]
      condition: >-
        object.?spec.?backendTLS.hasValue() ||
        object.?spec.?listeners.orValue([]).exists(listener, listener.?tls.?frontendValidation.hasValue())
    status: fail
    message: the CRD of 1.4 prunes spec.backendTLS and a listener's tls.frontendValidation, which disables these client certificates
    fix: move them to spec.tls.backend and spec.tls.frontend, together with the upgrade of the controller
    source: *schemas

  - id: tls-listener-without-mode
    component: gateway-api
    crosses: 1.5.0
    match:
      kinds: *gateways
      forEach: /spec/listeners/*
      condition: item.?protocol.orValue('') == 'TLS' && !has(item.tls)
    status: warn
    message: the CRD of 1.5 rejects a listener with the protocol TLS and no tls.mode
    fix: set the listener's tls.mode to Passthrough or Terminate
    source: *schemas

  - id: empty-rules
    component: gateway-api
    crosses: 1.5.0
    match:
      kinds: [gateway.networking.k8s.io/HTTPRoute]
      condition: object.?spec.?rules.hasValue() && size(object.spec.rules) == 0
    status: warn
    message: the CRD of 1.5 rejects an HTTPRoute whose spec.rules is an empty list
    fix: add a rule to spec.rules, or delete the route
    source: *schemas

  - id: cors-wildcards-and-origins
    component: gateway-api
    crosses: 1.5.0
    match:
      kinds: [gateway.networking.k8s.io/HTTPRoute]
      forEach: /spec/rules/*/filters/*/cors
      condition: >-
        ['allowOrigins', 'allowHeaders'].exists(key, key in item && '*' in item[key] && size(item[key]) > 1) ||
        item.?allowOrigins.orValue([]).exists(origin, !origin.matches(r'^(\*|https?://((\*\.)?[a-zA-Z0-9.-]+|\*)(:[0-9]+)?)$'))
    status: warn
    message: the CRD of 1.5 rejects a CORS filter with * beside other origins or headers, or with an origin that is not http(s)://HOST[:PORT]
    fix: correct allowOrigins and allowHeaders of this filter
    source: *schemas

  - id: tls-route-not-valid-as-v1
    component: gateway-api
    crosses: 1.5.0
    match:
      kinds: [gateway.networking.k8s.io/TLSRoute]
      forEach: /spec
      condition: size(item.?hostnames.orValue([])) == 0 || size(item.?rules.orValue([])) > 1
    status: warn
    message: TLSRoute v1, which 1.5 stores, requires spec.hostnames and allows one rule, so this route cannot be created as v1
    fix: set spec.hostnames, and split the route into one for each rule
    source: *schemas

  - id: tcp-route-not-valid-as-v1
    component: gateway-api
    crosses: 1.6.0
    match: {kinds: *layer4Routes, condition: "size(object.?spec.?rules.orValue([])) > 1"}
    status: warn
    message: TCPRoute and UDPRoute v1, which 1.6 stores, allow one rule, so this route cannot be created as v1
    fix: merge the rules' backendRefs into one rule
    source: *schemas

  - id: session-idle-timeout-removed
    component: gateway-api
    crosses: 1.6.0
    match:
      kinds: &httpRoutes [gateway.networking.k8s.io/HTTPRoute, gateway.networking.k8s.io/GRPCRoute]
      forEach: /spec/rules/*/sessionPersistence
      condition: has(item.idleTimeout)
    status: warn
    message: the CRD of 1.6 prunes sessionPersistence.idleTimeout
    fix: remove the field; absoluteTimeout limits the duration of a session
    edits: [{op: remove, path: /idleTimeout}]
    source: kubernetes-sigs/gateway-api CHANGELOG/1.6-CHANGELOG.md

  - id: session-persistence-fields-moved
    component: gateway-api
    crosses: 1.7.0
    match:
      kinds: *httpRoutes
      forEach: /spec/rules/*/sessionPersistence
      condition: "!has(item.cookie) && !has(item.header)"
    status: fail
    message: the CRD of 1.7 prunes sessionName and cookieConfig of sessionPersistence, and requires cookie or header
    fix: rename cookieConfig to cookie, and move sessionName to cookie.name or header.name, together with the upgrade
    source: &notes17 kubernetes-sigs/gateway-api CHANGELOG/1.7-CHANGELOG.md

  - id: duplicate-rule-names
    component: gateway-api
    crosses: 1.7.0
    match:
      kinds: *httpRoutes
      forEach: /spec/rules/*
      condition: has(item.name) && !object.spec.rules.exists_one(rule, rule.?name.orValue('') == item.name)
    status: warn
    message: the standard CRD of 1.7 rejects a route in which two rules have the same name
    fix: give each rule its own name
    source: *notes17
