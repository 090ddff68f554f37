rules:
  - id: providers-removed-in-0.15
    component: external-dns
    versions: [{from: 0.15.0}]
    match:
      images: [external-dns]
      condition: flags[?'provider'].orValue('') in ['bluecat', 'dyn', 'infoblox', 'rcodezero', 'safedns', 'vinyldns', 'vultr']
    status: fail
    message: from 0.15 the container exits if --provider is bluecat, dyn, infoblox, rcodezero, safedns, vinyldns or vultr
    fix: run a webhook provider for this DNS service with --provider=webhook, or stay on 0.14.2
    source: kubernetes-sigs/external-dns pkg/apis/externaldns/types.go and provider/ at v0.14.2 and v0.15.0

  - id: providers-removed-in-0.15.1
    component: external-dns
    versions: [{from: 0.15.1}]
    match:
      images: [external-dns]
      condition: flags[?'provider'].orValue('') in ['rdns']
    status: fail
    message: from 0.15.1 the container exits if --provider is rdns
    fix: run a webhook provider for this DNS service with --provider=webhook, or stay on 0.15.0
    source: kubernetes-sigs/external-dns pkg/apis/externaldns/types.go and provider/ at v0.15.0 and v0.15.1

  - id: providers-removed-in-0.17
    component: external-dns
    versions: [{from: 0.17.0}]
    match:
      images: [external-dns]
      condition: flags[?'provider'].orValue('') in ['designate']
    status: fail
    message: from 0.17 the container exits if --provider is designate
    fix: run a webhook provider for this DNS service with --provider=webhook, or stay on 0.16.1
    source: kubernetes-sigs/external-dns pkg/apis/externaldns/types.go and provider/ at v0.16.1 and v0.17.0

  - id: providers-removed-in-0.18
    component: external-dns
    versions: [{from: 0.18.0}]
    match:
      images: [external-dns]
      condition: flags[?'provider'].orValue('') in ['ibmcloud', 'tencentcloud', 'ultradns']
    status: fail
    message: from 0.18 the container exits if --provider is ibmcloud, tencentcloud or ultradns
    fix: run a webhook provider for this DNS service with --provider=webhook, or stay on 0.17.0
    source: kubernetes-sigs/external-dns pkg/apis/externaldns/types.go and provider/ at v0.17.0 and v0.18.0

  - id: providers-removed-in-0.21
    component: external-dns
    versions: [{from: 0.21.0}]
    match:
      images: [external-dns]
      condition: flags[?'provider'].orValue('') in ['digitalocean']
    status: fail
    message: from 0.21 the container exits if --provider is digitalocean
    fix: run a webhook provider for this DNS service with --provider=webhook, or stay on 0.20.0
    source: kubernetes-sigs/external-dns pkg/apis/externaldns/types.go and provider/ at v0.20.0 and v0.21.0

  - id: providers-removed-in-0.22
    component: external-dns
    versions: [{from: 0.22.0}]
    match:
      images: [external-dns]
      condition: flags[?'provider'].orValue('') in ['akamai', 'plural', 'transip']
    status: fail
    message: from 0.22 the container exits if --provider is akamai, plural or transip
    fix: run a webhook provider for this DNS service with --provider=webhook, or stay on 0.21.0
    source: kubernetes-sigs/external-dns pkg/apis/externaldns/types.go and provider/ at v0.21.0 and v0.22.0

  - id: providers-removed-in-0.23
    component: external-dns
    versions: [{from: 0.23.0}]
    match:
      images: [external-dns]
      condition: flags[?'provider'].orValue('') in ['gandi']
    status: fail
    message: from 0.23 the container exits if --provider is gandi
    fix: run a webhook provider for this DNS service with --provider=webhook, or stay on 0.22.0
    source: kubernetes-sigs/external-dns pkg/apis/externaldns/types.go and provider/ at v0.22.0 and v0.23.0

  - id: txt-new-format-only-removed
    component: external-dns
    versions: [{from: 0.18.0}]
    match:
      images: [external-dns]
      condition: "'txt-new-format-only' in flags"
    status: fail
    message: from 0.18 the container exits on the flag --txt-new-format-only
    fix: remove the flag; only the new format is written
    source: kubernetes-sigs/external-dns pkg/apis/externaldns/types.go at v0.17.0 and v0.18.0

  - id: traefik-disable-legacy-removed
    component: external-dns
    versions: [{from: 0.19.0}]
    match:
      images: [external-dns]
      condition: "'traefik-disable-legacy' in flags"
    status: fail
    message: from 0.19 the container exits on the flag --traefik-disable-legacy
    fix: remove the flag; the legacy API group is disabled by default
    source: kubernetes-sigs/external-dns pkg/apis/externaldns/types.go at v0.18.0 and v0.19.0

  - id: rfc2136-create-ptr-removed
    component: external-dns
    versions: [{from: 0.21.0}]
    match:
      images: [external-dns]
      condition: "'rfc2136-create-ptr' in flags"
    status: fail
    message: from 0.21 the container exits on the flag --rfc2136-create-ptr
    fix: replace the flag with --create-ptr
    source: kubernetes-sigs/external-dns pkg/apis/externaldns/types.go at v0.20.0 and v0.21.0

  - id: pihole-api-version-removed
    component: external-dns
    versions: [{from: 0.22.0}]
    match:
      images: [external-dns]
      condition: "'pihole-api-version' in flags"
    status: fail
    message: from 0.22 the container exits on the flag --pihole-api-version
    fix: remove the flag; only the API of Pi-hole 6 is supported
    source: kubernetes-sigs/external-dns pkg/apis/externaldns/types.go at v0.21.0 and v0.22.0

  - id: skipper-routegroup-groupversion-removed
    component: external-dns
    versions: [{from: 0.23.1}]
    match:
      images: [external-dns]
      condition: "'skipper-routegroup-groupversion' in flags"
    status: fail
    message: from 0.23.1 the container exits on the flag --skipper-routegroup-groupversion
    fix: remove the flag
    source: kubernetes-sigs/external-dns pkg/apis/externaldns/types.go at v0.23.0 and v0.23.1

  - id: endpoint-slices-permission
    component: external-dns
    crosses: 0.18.0
    match:
      kinds: [rbac.authorization.k8s.io/ClusterRole, rbac.authorization.k8s.io/Role]
      condition: >-
        object.metadata.name.contains('external-dns') &&
        object.?rules.orValue([]).exists(rule, 'endpoints' in rule.?resources.orValue([])) &&
        !object.rules.exists(rule, rule.?resources.orValue([]).exists(name, name in ['endpointslices', '*']))
    requires:
      - images: [external-dns]
        condition: "'--source=service' in container.?args.orValue([])"
    status: fail
    message: from 0.18 the service source lists EndpointSlices in place of Endpoints, and this role does not allow that
    fix: grant get, list and watch on endpointslices in the API group discovery.k8s.io
    source: kubernetes-sigs/external-dns README.md and source/service.go at v0.18.0

  - id: traefik-legacy-group
    component: external-dns
    crosses: 0.19.0
    match:
      kinds: [traefik.containo.us/IngressRoute, traefik.containo.us/IngressRouteTCP, traefik.containo.us/IngressRouteUDP]
    requires:
      - images: [external-dns]
        condition: "'--source=traefik-proxy' in container.?args.orValue([]) && !('traefik-enable-legacy' in flags)"
    status: fail
    message: >-
      from 0.19 external-dns ignores the API group traefik.containo.us by default, and with --policy=sync deletes this object's
      records
    fix: move the object to traefik.io, or add the flag --traefik-enable-legacy
    source: kubernetes-sigs/external-dns README.md

  - id: policy-required
    component: external-dns
    versions: [{from: 0.22.0}]
    match:
      images: [external-dns]
      condition: "'provider' in flags && !('policy' in flags) && !('EXTERNAL_DNS_POLICY' in env)"
    status: fail
    message: from 0.22 the container exits if --policy is not set
    fix: add --policy=sync, which was the default, or upsert-only or create-only
    source: kubernetes-sigs/external-dns pkg/apis/externaldns/validation/validation.go at v0.22.0

  - id: annotation-prefix
    component: external-dns
    crosses: 0.22.0
    match:
      kinds:
        - Service
        - networking.k8s.io/Ingress
        - gateway.networking.k8s.io/Gateway
        - gateway.networking.k8s.io/HTTPRoute
        - gateway.networking.k8s.io/GRPCRoute
        - traefik.io/IngressRoute
        - networking.istio.io/Gateway
        - networking.istio.io/VirtualService
      forEach: /metadata/annotations
      condition: item.exists(key, key.startsWith('external-dns.alpha.kubernetes.io/') && !(key.replace('.alpha.', '.') in item))
    requires:
      - images: [external-dns]
        condition: >-
          !('annotation-prefix' in flags) && !('enable-legacy-annotation-prefix' in flags) &&
          !('EXTERNAL_DNS_ANNOTATION_PREFIX' in env) && !('EXTERNAL_DNS_ENABLE_LEGACY_ANNOTATION_PREFIX' in env)
    status: fail
    message: >-
      from 0.22 external-dns ignores annotations with the prefix external-dns.alpha.kubernetes.io/, so it can change or delete this
      object's records
    fix: add each annotation with the prefix external-dns.kubernetes.io/, or set --annotation-prefix=external-dns.alpha.kubernetes.io/
    source: kubernetes-sigs/external-dns docs/flags.md at v0.21.0, v0.22.0 and v0.24.0

  - id: tcp-route-v1
    component: external-dns
    versions: [{from: 0.23.1}]
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [tcproutes.gateway.networking.k8s.io]
      condition: object.?spec.?versions.hasValue() && !object.spec.versions.exists(v, v.name == 'v1' && v.served)
    requires:
      - images: [external-dns]
        condition: "'--source=gateway-tcproute' in container.?args.orValue([])"
    status: fail
    message: from 0.23.1 the source gateway-tcproute reads TCPRoute as v1, which this CRD does not serve
    fix: apply the CRDs of Gateway API 1.6 or later first
    source: kubernetes-sigs/external-dns commit c76b50eca

  - id: tls-route-v1
    component: external-dns
    versions: [{from: 0.22.0}]
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [tlsroutes.gateway.networking.k8s.io]
      condition: object.?spec.?versions.hasValue() && !object.spec.versions.exists(v, v.name == 'v1' && v.served)
    requires:
      - images: [external-dns]
        condition: "'--source=gateway-tlsroute' in container.?args.orValue([])"
    status: fail
    message: from 0.22 the source gateway-tlsroute reads TLSRoute as v1, which this CRD does not serve
    fix: apply the CRDs of Gateway API 1.5 or later first
    source: kubernetes-sigs/external-dns source/gateway_tlsroute.go at v0.21.0 and v0.22.0

  - id: ingress-v1beta1
    component: external-dns
    versions: [{before: 0.10.0}]
    with: {kubernetes: [{from: 1.22}]}
    match:
      images: [external-dns]
      condition: "'--source=ingress' in container.?args.orValue([])"
    status: fail
    message: before 0.10 the ingress source lists Ingress as v1beta1, which Kubernetes 1.22 does not serve, so the container exits
    fix: upgrade external-dns to 0.10 or later first
    source: kubernetes-sigs/external-dns README.md at v0.15.0
