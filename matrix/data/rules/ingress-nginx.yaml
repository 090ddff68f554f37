rules:
  - id: snippet-risk-level
    component: ingress-nginx
    crosses: 1.12.0
    match:
      kinds: &ingresses [networking.k8s.io/Ingress]
      forEach: /metadata/annotations
      condition: >-
        ['configuration', 'server', 'auth', 'modsecurity', 'stream'].exists(name, 'nginx.ingress.kubernetes.io/' + name + '-snippet' in item)
    requires:
      - kinds: [ConfigMap]
        condition: >-
          object.?data[?'allow-snippet-annotations'].orValue('') == 'true' &&
          object.data[?'annotations-risk-level'].orValue('').lowerAscii() != 'critical'
    status: fail
    message: from 1.12 annotations-risk-level defaults to High, so the controller does not serve an Ingress with a snippet annotation
    fix: set annotations-risk-level to Critical in the controller's ConfigMap (Helm value controller.config), or remove the snippet
    source: >-
      kubernetes/ingress-nginx docs/user-guide/nginx-configuration/annotations-risk.md and internal/ingress/controller/config/config.go
      at controller-v1.12.0

  - id: strict-path-validation
    component: ingress-nginx
    crosses: 1.12.0
    match:
      kinds: *ingresses
      forEach: /spec/rules/*/http/paths/*
      condition: >-
        item.?pathType.orValue('') != 'ImplementationSpecific' && !item.?path.orValue('').matches('^(/[[:alnum:]._/-]*)?$') && (
          object.spec.?ingressClassName.or(object.?metadata.?annotations[?'kubernetes.io/ingress.class']).orValue('').contains('nginx') ||
          object.?metadata.?annotations.orValue({}).exists(key, key.startsWith('nginx.ingress.kubernetes.io/')))
    unless: &strictValidationIsSet
      - {kinds: [ConfigMap], condition: "object.?data[?'strict-validate-path-type'].hasValue()"}
    status: fail
    message: from 1.12 the admission webhook rejects every write of an Ingress that has a regular expression in an Exact or Prefix path
    fix: set the path's pathType to ImplementationSpecific
    edits: [{op: set, path: /pathType, value: ImplementationSpecific}]
    source: &inspector kubernetes/ingress-nginx internal/ingress/inspector at controller-v1.12.0, v1.12.6, v1.13.1 and v1.13.2

  - id: strict-path-validation-of-dots
    component: ingress-nginx
    crosses: 1.12.0
    versions: [{from: 1.12.0, before: 1.12.6}, {from: 1.13.0, before: 1.13.2}]
    match:
      kinds: *ingresses
      forEach: /spec/rules/*/http/paths/*
      condition: >-
        item.?pathType.orValue('') != 'ImplementationSpecific' && item.?path.orValue('').matches('^/[[:alnum:]_/-]*[.][[:alnum:]._/-]*$') &&
        object.spec.?ingressClassName.or(object.?metadata.?annotations[?'kubernetes.io/ingress.class']).orValue('').contains('nginx')
    unless: *strictValidationIsSet
    status: fail
    message: the admission webhook of this version rejects every write of an Ingress that has a dot in an Exact or Prefix path
    fix: upgrade to 1.12.6, or to 1.13.2 or later, instead
    source: *inspector

  - id: cross-namespace-reference
    component: ingress-nginx
    crosses: 1.12.0
    match:
      kinds: *ingresses
      condition: >-
        has(object.metadata.namespace) &&
        ['auth-secret', 'auth-tls-secret', 'auth-proxy-set-headers', 'proxy-ssl-secret', 'fastcgi-params-configmap']
          .map(name, object.metadata.?annotations[?'nginx.ingress.kubernetes.io/' + name].orValue(''))
          .exists(reference, reference.contains('/') && !reference.startsWith(object.metadata.namespace + '/'))
    unless:
      - {kinds: [ConfigMap], condition: "object.?data[?'allow-cross-namespace-resources'].hasValue()"}
    status: fail
    message: from 1.12 the controller denies an annotation that refers to a Secret or a ConfigMap in another namespace
    fix: copy the object into the Ingress's namespace, or set allow-cross-namespace-resources to "true" in the controller's ConfigMap
    source: kubernetes/ingress-nginx internal/ingress/annotations (auth, authreq, authtls, fastcgi, proxyssl) at controller-v1.12.0

  - id: global-rate-limit-removed
    component: ingress-nginx
    crosses: 1.12.0
    match: {kinds: *ingresses, forEach: /metadata/annotations, condition: "'nginx.ingress.kubernetes.io/global-rate-limit' in item"}
    status: warn
    message: 1.12 ignores the global-rate-limit annotations, so requests are not limited
    fix: use nginx.ingress.kubernetes.io/limit-rps, which limits each replica separately, or limit requests in front of the controller
    source: &changelog112 kubernetes/ingress-nginx changelog/controller-1.12.0.md

  - id: lua-plugins-removed
    component: ingress-nginx
    crosses: 1.12.0
    match: {chart: ingress-nginx, condition: "values.?controller.?config.?plugins.orValue('') != ''"}
    status: fail
    message: 1.12 does not load the Lua plugins that controller.config.plugins names
    fix: move the plugins' logic to a snippet or to an external authentication service, and remove the value
    source: *changelog112

  - id: metrics-disabled-by-default
    component: ingress-nginx
    crosses: 1.12.0
    match:
      images: [ingress-nginx/controller, ingress-nginx/controller-chroot]
      condition: "!('enable-metrics' in flags) && container.?ports.orValue([]).exists(port, port.?name.orValue('') == 'prometheus')"
    status: warn
    message: from 1.12 --enable-metrics defaults to false, so the container's port prometheus exports no NGINX metrics
    fix: add --enable-metrics=true to the container's args
    source: *changelog112

  - id: snippets-disabled-by-default
    component: ingress-nginx
    crosses: 1.9.0
    match:
      kinds: *ingresses
      forEach: /metadata/annotations
      condition: >-
        ['configuration', 'server', 'auth', 'modsecurity', 'stream'].exists(name, 'nginx.ingress.kubernetes.io/' + name + '-snippet' in item)
    unless:
      - {kinds: [ConfigMap], condition: "object.?data[?'allow-snippet-annotations'].orValue('') == 'true'"}
    status: fail
    message: from 1.9 allow-snippet-annotations defaults to false, so the controller rejects an Ingress with a snippet annotation
    fix: set allow-snippet-annotations to true in the controller's ConfigMap (Helm value controller.allowSnippetAnnotations)
    source: kubernetes/ingress-nginx changelog/controller-1.9.0.md

  - id: opentracing-and-geoip-removed
    component: ingress-nginx
    crosses: 1.10.0
    match:
      kinds: [ConfigMap]
      condition: "['enable-opentracing', 'use-geoip'].exists(key, object.?data[?key].orValue('') == 'true')"
    status: warn
    message: 1.10 has no OpenTracing module and no legacy GeoIP module, and NGINX does not start if a setting uses their variables
    fix: replace enable-opentracing with enable-opentelemetry, and use-geoip with use-geoip2
    source: kubernetes/ingress-nginx changelog/controller-1.10.0.md
