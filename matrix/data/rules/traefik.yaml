rules:
  - id: legacy-api-group
    component: traefik
    crosses: 3.0.0
    match:
      kinds:
        - traefik.containo.us/IngressRoute
        - traefik.containo.us/IngressRouteTCP
        - traefik.containo.us/IngressRouteUDP
        - traefik.containo.us/Middleware
        - traefik.containo.us/MiddlewareTCP
        - traefik.containo.us/ServersTransport
        - traefik.containo.us/TLSOption
        - traefik.containo.us/TLSStore
        - traefik.containo.us/TraefikService
    status: fail
    message: Traefik 3 ignores the API group traefik.containo.us
    fix: on 2.10 or 2.11, create the object as traefik.io/v1alpha1, and delete this one
    source: traefik/traefik docs/content/migration/v2-to-v3-details.md at v3.0.4

  - id: v2-rule-syntax
    component: traefik
    versions: [{from: 3.0.0}]
    match:
      kinds: [traefik.io/IngressRoute]
      forEach: /spec/routes/*
      condition: >-
        item.?syntax.orValue('') != 'v2' &&
        item.?match.orValue('').matches(
        r'\b(Headers|HeadersRegexp|HostHeader)\(|\b(Host|Path|PathPrefix|Method|ClientIP)\(`[^`]*`\s*,' +
        r'|\b(HostRegexp|Path|PathPrefix)\(`[^`]*\{[A-Za-z]')
    unless:
      - images: [traefik]
        condition: >-
          flags.exists(name, name.lowerAscii() == 'core.defaultrulesyntax' && flags[name] == 'v2') ||
          flags.exists(name, name.lowerAscii() == 'configfile') ||
          container.?env.orValue([]).exists(variable, variable.name == 'TRAEFIK_CORE_DEFAULTRULESYNTAX')
    status: fail
    message: >-
      the route's match has Traefik 2 syntax (Headers, HostHeader, several values in one matcher, or a {placeholder}), which Traefik 3
      rejects or does not match
    fix: rewrite the match with Header, Host, || and regular expressions, or set syntax to v2 on the route
    edits: [{op: set, path: /syntax, value: v2}]
    source: traefik/traefik docs/content/migration/v2-to-v3-details.md at v3.0.4

  - id: gateway-api-1.4
    component: traefik
    versions: [{from: 3.6.0, before: 3.7.0}]
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [gateways.gateway.networking.k8s.io]
      condition: object.metadata.?annotations[?'gateway.networking.k8s.io/bundle-version'].orValue('').matches('^v(0|1[.][0-3])[.]')
    requires:
      - images: [traefik]
        condition: flags.exists(name, name.lowerAscii().startsWith('providers.kubernetesgateway') && flags[name] != 'false')
    status: fail
    message: Traefik 3.6 watches API versions that the Gateway API CRDs have only from 1.4, so it serves no Gateway
    fix: apply the CRDs of Gateway API 1.4 before you upgrade Traefik
    source: traefik/traefik docs/content/migrate/v3.md and pkg/provider/kubernetes/gateway/client.go

  - id: gateway-api-1.5
    component: traefik
    versions: [{from: 3.7.0, before: 3.8.0}]
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [gateways.gateway.networking.k8s.io]
      condition: object.metadata.?annotations[?'gateway.networking.k8s.io/bundle-version'].orValue('').matches('^v(0|1[.][0-4])[.]')
    requires:
      - images: [traefik]
        condition: flags.exists(name, name.lowerAscii().startsWith('providers.kubernetesgateway') && flags[name] != 'false')
    status: fail
    message: Traefik 3.7 watches API versions that the Gateway API CRDs have only from 1.5, so it serves no Gateway
    fix: apply the CRDs of Gateway API 1.5 before you upgrade Traefik
    source: traefik/traefik docs/content/migrate/v3.md and pkg/provider/kubernetes/gateway/client.go

  - id: gateway-api-1.6
    component: traefik
    versions: [{from: 3.8.0}]
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [gateways.gateway.networking.k8s.io]
      condition: object.metadata.?annotations[?'gateway.networking.k8s.io/bundle-version'].orValue('').matches('^v(0|1[.][0-5])[.]')
    requires:
      - images: [traefik]
        condition: flags.exists(name, name.lowerAscii().startsWith('providers.kubernetesgateway') && flags[name] != 'false')
    status: fail
    message: Traefik 3.8 watches API versions that the Gateway API CRDs have only from 1.6, so it serves no Gateway
    fix: apply the CRDs of Gateway API 1.7 before you upgrade Traefik
    source: traefik/traefik docs/content/migrate/v3.md and pkg/provider/kubernetes/gateway/client.go

  - id: experimental-channel-without-v1alpha2
    component: traefik
    versions: [{from: 3.1.0, before: 3.8.0}]
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [tcproutes.gateway.networking.k8s.io]
      condition: object.?spec.?versions.hasValue() && !object.spec.versions.exists(v, v.name == 'v1alpha2' && v.served)
    requires:
      - images: [traefik]
        condition: flags.exists(name, name.lowerAscii() == 'providers.kubernetesgateway.experimentalchannel' && flags[name] != 'false')
    status: fail
    message: >-
      with experimentalChannel, Traefik before 3.8 waits for TCPRoute v1alpha2, which this CRD does not serve, so it serves no Gateway
    fix: install the experimental channel of the Gateway API CRDs, or set providers.kubernetesGateway.experimentalChannel to false
    source: traefik/traefik docs/content/migrate/v3.md

  - id: cross-namespace-chain
    component: traefik
    crosses: 3.6.14
    match:
      kinds: [traefik.io/Middleware]
      forEach: /spec/chain/middlewares/*
      condition: >-
        item.name.endsWith('@kubernetescrd') || !item.name.contains('@') && has(object.metadata.namespace) &&
        item.?namespace.orValue('') != '' && item.namespace != object.metadata.namespace
    unless:
      - images: [traefik]
        condition: flags.exists(name, name.lowerAscii() == 'providers.kubernetescrd.allowcrossnamespace' && flags[name] != 'false')
    status: fail
    message: >-
      from 3.6.14 Traefik rejects a chain that references another namespace or NAME@kubernetescrd, unless allowCrossNamespace is true
    fix: copy the Middleware to this namespace, or set providers.kubernetesCRD.allowCrossNamespace to true
    source: traefik/traefik docs/content/migrate/v3.md

  - id: gateway-backend-port-443
    component: traefik
    crosses: 3.7.15
    match:
      kinds: [gateway.networking.k8s.io/HTTPRoute]
      forEach: /spec/rules/*/backendRefs/*
      condition: item.?port.orValue(0) == 443 && item.?kind.orValue('Service') == 'Service'
    requires:
      - images: [traefik]
        condition: flags.exists(name, name.lowerAscii().startsWith('providers.kubernetesgateway') && flags[name] != 'false')
    status: warn
    message: >-
      from 3.7.15 port 443 no longer selects HTTPS: Traefik sends plain HTTP unless the Service port's appProtocol or a
      BackendTLSPolicy selects TLS
    fix: set appProtocol to https on the Service's port, or attach a BackendTLSPolicy
    source: traefik/traefik docs/content/migrate/v3.md

  - id: default-tls-option-on-gateway
    component: traefik
    crosses: 3.8.0
    match:
      kinds: [traefik.io/TLSOption]
      names: [default]
    requires:
      - images: [traefik]
        condition: flags.exists(name, name.lowerAscii().startsWith('providers.kubernetesgateway') && flags[name] != 'false')
    status: warn
    message: from 3.8 the TLSOption named default does not apply to the HTTPS listeners of a Gateway
    fix: use 3.8.3 or later, and set traefik.io/tls-min-version and the related keys in each listener's tls.options
    source: traefik/traefik docs/content/migrate/v3.md

  - id: default-tls-option-on-ingress-nginx
    component: traefik
    crosses: 3.7.18
    match:
      kinds: [traefik.io/TLSOption]
      names: [default]
    requires:
      - images: [traefik]
        condition: flags.exists(name, name.lowerAscii() == 'providers.kubernetesingressnginx' && flags[name] != 'false')
    status: warn
    message: from 3.7.18 the TLSOption named default does not apply to the hosts of the Ingress NGINX provider
    fix: check which TLS versions and cipher suites these hosts accept after the upgrade
    source: traefik/traefik docs/content/migrate/v3.md

  - id: gateway-class-with-label-selector
    component: traefik
    versions: [{from: 3.8.0}]
    match:
      images: [traefik]
      condition: >-
        ['gatewayclass', 'labelselector'].all(option, flags.exists(name, name.lowerAscii() == 'providers.kubernetesgateway.' +
        option))
    status: fail
    message: from 3.8 the Gateway provider rejects gatewayClass together with labelSelector
    fix: remove providers.kubernetesGateway.labelSelector
    source: traefik/traefik docs/content/migrate/v3.md

  - id: cert-resolvers-value
    component: traefik
    chartVersions: [{from: 33.0.0}]
    match:
      chart: traefik
      condition: size(values.?certResolvers.orValue({})) > 0
    status: fail
    message: from chart 33 the value certResolvers fails the render
    fix: move each resolver to certificatesResolvers.NAME.acme
    source: traefik/traefik-helm-chart traefik/templates/requirements.yaml at v33.0.0

  - id: redirect-to-value
    component: traefik
    chartVersions: [{from: 34.0.0}]
    match:
      chart: traefik
      condition: values.?ports.orValue({}).exists(name, size(values.ports[name].?redirectTo.orValue({})) > 0)
    status: fail
    message: from chart 34 the value ports.NAME.redirectTo fails the render
    fix: replace it with ports.NAME.redirections.entryPoint, or from chart 39 with ports.NAME.http.redirections.entryPoint
    source: traefik/traefik-helm-chart traefik/templates/_podtemplate.tpl at v34.0.0

  - id: global-arguments-value
    component: traefik
    chartVersions: [{from: 36.0.0}]
    match:
      chart: traefik
      condition: size(values.?globalArguments.orValue([])) > 0
    status: warn
    message: from chart 36 the value globalArguments is not read
    fix: use global.checkNewVersion, global.sendAnonymousUsage and additionalArguments
    source: traefik/traefik-helm-chart traefik/values.schema.json at v36.0.0

  - id: port-http-values
    component: traefik
    chartVersions: [{from: 39.0.0}]
    match:
      chart: traefik
      condition: values.?ports.orValue({}).exists(name, ['redirections', 'tls', 'middlewares'].exists(key, key in values.ports[name]))
    status: fail
    message: from chart 39 the schema rejects redirections, tls and middlewares directly below ports.NAME
    fix: move these values below ports.NAME.http
    source: traefik/traefik-helm-chart traefik/values.schema.json at v39.0.0

  - id: service-type-value
    component: traefik
    chartVersions: [{from: 40.0.0}]
    match:
      chart: traefik
      condition: values.?service.?type.orValue('LoadBalancer') != 'LoadBalancer' && !values.service.?spec.?type.hasValue()
    status: fail
    message: >-
      from chart 40 the value service.type is not read, so the Service becomes a LoadBalancer; from chart 42.3.1 the schema rejects
      the value
    fix: rename the value to service.spec.type
    edits: [{op: move, path: /service/type, to: /service/spec/type}]
    source: traefik/traefik-helm-chart traefik/templates/_service.tpl at v40.0.0

  - id: source-ranges-value
    component: traefik
    chartVersions: [{from: 40.0.0}]
    match:
      chart: traefik
      condition: >-
        size(values.?service.?loadBalancerSourceRanges.orValue([])) > 0 && !values.service.?spec.?loadBalancerSourceRanges.hasValue()
    status: fail
    message: from chart 40 the value service.loadBalancerSourceRanges is not read, so the Service loses spec.loadBalancerSourceRanges
    fix: rename the value to service.spec.loadBalancerSourceRanges
    edits: [{op: move, path: /service/loadBalancerSourceRanges, to: /service/spec/loadBalancerSourceRanges}]
    source: traefik/traefik-helm-chart traefik/templates/_service.tpl at v40.0.0

  - id: external-ips-value
    component: traefik
    chartVersions: [{from: 40.0.0}]
    match:
      chart: traefik
      condition: size(values.?service.?externalIPs.orValue([])) > 0 && !values.service.?spec.?externalIPs.hasValue()
    status: fail
    message: from chart 40 the value service.externalIPs is not read, so the Service loses spec.externalIPs
    fix: rename the value to service.spec.externalIPs
    edits: [{op: move, path: /service/externalIPs, to: /service/spec/externalIPs}]
    source: traefik/traefik-helm-chart traefik/templates/_service.tpl at v40.0.0

  - id: ingress-nginx-value
    component: traefik
    chartVersions: [{from: 40.0.0}]
    match:
      chart: traefik
      condition: values.?providers.?kubernetesIngressNginx.hasValue()
    status: fail
    message: from chart 40 the schema rejects the value providers.kubernetesIngressNginx
    fix: rename the value to providers.kubernetesIngressNGINX
    edits: [{op: move, path: /providers/kubernetesIngressNginx, to: /providers/kubernetesIngressNGINX}]
    source: traefik/traefik-helm-chart traefik/values.schema.json at v40.0.0

  - id: logs-value
    component: traefik
    chartVersions: [{from: 41.0.0}]
    match:
      chart: traefik
      condition: has(values.logs)
    status: fail
    message: from chart 41 the schema rejects the value logs
    fix: move logs.general to log, and logs.access to accessLog
    source: traefik/traefik-helm-chart traefik/values.schema.json at v41.0.0

  - id: file-content-value
    component: traefik
    chartVersions: [{from: 41.0.0}]
    match:
      chart: traefik
      condition: type(values.?providers.?file.?content.orValue({})) == string
    status: fail
    message: from chart 41 the schema rejects a string in providers.file.content
    fix: write the content as a YAML mapping
    source: traefik/traefik-helm-chart traefik/values.schema.json at v41.0.0

  - id: removed-static-options
    component: traefik
    versions: [{from: 3.0.0}]
    match:
      images: [traefik]
      condition: >-
        flags.exists(name, name.lowerAscii().matches(
        r'^(pilot|experimental\.http3|providers\.(marathon|rancher)|providers\.(consul|consulcatalog|nomad)\.namespace' +
        r'|tracing\.(jaeger|zipkin|datadog|instana|haystack|elastic|spannamelimit))($|\.)'))
    status: fail
    message: Traefik 3 exits on the options of Pilot, Marathon, Rancher, experimental.http3 and the tracing backends other than OTLP
    fix: remove these flags; configure tracing with --tracing.otlp, and HTTP/3 on the entry point
    source: traefik/traefik pkg/cli/deprecation.go at v3.3.6

  - id: removed-header-options
    component: traefik
    crosses: 3.0.0
    match:
      kinds: [traefik.io/Middleware]
      forEach: /spec/headers
      condition: item.?sslRedirect.orValue(false) || item.?sslTemporaryRedirect.orValue(false) || item.?featurePolicy.orValue('') != ''
    status: warn
    message: Traefik 3 ignores sslRedirect, sslTemporaryRedirect and featurePolicy of the headers middleware
    fix: redirect with a redirectScheme middleware or on the entry point, and replace featurePolicy with permissionsPolicy
    source: traefik/traefik docs/content/migrate/v2-to-v3-details.md

  - id: ingress-path-placeholder
    component: traefik
    crosses: 3.0.0
    match:
      kinds: [networking.k8s.io/Ingress]
      forEach: /spec/rules/*/http/paths/*
      condition: >-
        item.?path.orValue('').matches(r'\{[A-Za-z]') &&
        object.spec.?ingressClassName.or(object.?metadata.?annotations[?'kubernetes.io/ingress.class']).orValue('').contains('traefik') &&
        !object.?metadata.?annotations.orValue({}).exists(key, key.matches('/router[.](rulesyntax|pathmatcher)$'))
    unless:
      - images: [traefik]
        condition: flags.exists(name, name.lowerAscii() in ['core.defaultrulesyntax', 'configfile'])
    status: fail
    message: Traefik 3 matches an Ingress path literally, so a path with a {placeholder} matches no request
    fix: rewrite the path as a regular expression, and set the annotation traefik.ingress.kubernetes.io/router.pathmatcher to PathRegexp
    source: traefik/traefik docs/content/migrate/v2-to-v3-details.md

  - id: endpoint-slices-permission
    component: traefik
    crosses: 3.1.0
    match:
      kinds: [rbac.authorization.k8s.io/ClusterRole, rbac.authorization.k8s.io/Role]
      condition: >-
        object.metadata.name.contains('traefik') &&
        object.?rules.orValue([]).exists(rule, 'endpoints' in rule.?resources.orValue([])) &&
        !object.rules.exists(rule, rule.?resources.orValue([]).exists(name, name in ['endpointslices', '*']))
    requires:
      - kinds: [apps/Deployment, apps/DaemonSet]
        forEach: /spec/template/spec/containers/*
        condition: item.?image.orValue('').matches('(^|/)traefik:v?(3[.][1-9]|[4-9])')
    status: fail
    message: from 3.1 the Kubernetes providers list EndpointSlices in place of Endpoints, and this role does not allow that
    fix: grant list and watch on endpointslices in the API group discovery.k8s.io
    source: traefik/traefik docs/content/migrate/v3.md

  - id: encoded-characters-rejected
    component: traefik
    versions: [{from: 3.6.4, before: 3.6.7}]
    match:
      images: [traefik]
      condition: "!flags.exists(name, name.lowerAscii().matches('^configfile$|[.]encodedcharacters[.]'))"
    status: warn
    message: 3.6.4 to 3.6.6 answer 400 to a request whose path has an encoded slash, percent sign or other reserved character
    fix: upgrade to 3.6.7 or later instead
    source: traefik/traefik docs/content/migrate/v3.md
