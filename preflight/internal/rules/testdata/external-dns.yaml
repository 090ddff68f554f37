providers-removed-in-0.15:
  - versions: external-dns=0.15.0
    container: "{image: registry.k8s.io/external-dns/external-dns, args: [--provider=bluecat]}"
    twins: {0.15.0: 0.14.2, "=bluecat": "=webhook"}

providers-removed-in-0.15.1:
  - versions: external-dns=0.15.1
    container: "{image: registry.k8s.io/external-dns/external-dns, args: [--provider=rdns]}"
    twins: {0.15.1: 0.15.0, "=rdns": "=webhook"}

providers-removed-in-0.17:
  - versions: external-dns=0.17.0
    container: "{image: registry.k8s.io/external-dns/external-dns, args: [--provider=designate]}"
    twins: {0.17.0: 0.16.1, "=designate": "=webhook"}

providers-removed-in-0.18:
  - versions: external-dns=0.18.0
    container: "{image: registry.k8s.io/external-dns/external-dns, args: [--provider=ibmcloud]}"
    twins: {0.18.0: 0.17.0, "=ibmcloud": "=webhook"}

providers-removed-in-0.21:
  - versions: external-dns=0.21.0
    container: "{image: registry.k8s.io/external-dns/external-dns, args: [--provider=digitalocean]}"
    twins: {0.21.0: 0.20.0, "=digitalocean": "=webhook"}

providers-removed-in-0.22:
  - versions: external-dns=0.22.0
    container: "{image: registry.k8s.io/external-dns/external-dns, args: [--provider=akamai]}"
    twins: {0.22.0: 0.21.0, "=akamai": "=webhook"}

providers-removed-in-0.23:
  - versions: external-dns=0.23.0
    container: "{image: registry.k8s.io/external-dns/external-dns, args: [--provider=gandi]}"
    twins: {0.23.0: 0.22.0, "=gandi": "=webhook"}

txt-new-format-only-removed:
  - versions: external-dns=0.18.0
    container: "{image: registry.k8s.io/external-dns/external-dns, args: [--txt-new-format-only]}"
    twins: {0.18.0: 0.17.0, txt-new-format-only: dry-run}

traefik-disable-legacy-removed:
  - versions: external-dns=0.19.0
    container: "{image: registry.k8s.io/external-dns/external-dns, args: [--traefik-disable-legacy]}"
    twins: {0.19.0: 0.18.0, traefik-disable-legacy: dry-run}

rfc2136-create-ptr-removed:
  - versions: external-dns=0.21.0
    container: "{image: registry.k8s.io/external-dns/external-dns, args: [--rfc2136-create-ptr]}"
    twins: {0.21.0: 0.20.0, rfc2136-create-ptr: dry-run}

pihole-api-version-removed:
  - versions: external-dns=0.22.0
    container: "{image: registry.k8s.io/external-dns/external-dns, args: [--pihole-api-version]}"
    twins: {0.22.0: 0.21.0, pihole-api-version: dry-run}

skipper-routegroup-groupversion-removed:
  - versions: external-dns=0.23.1
    container: "{image: registry.k8s.io/external-dns/external-dns, args: [--skipper-routegroup-groupversion]}"
    twins: {0.23.1: 0.23.0, skipper-routegroup-groupversion: dry-run}

endpoint-slices-permission:
  - versions: external-dns=0.17.0..0.18.0
    objects: |
      {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: external-dns}, rules: [{resources: [endpoints]}]}
    container: "{image: registry.k8s.io/external-dns/external-dns, args: [--source=service]}"
    twins: {"[endpoints]": "[endpoints, endpointslices]", "=service": "=ingress"}

traefik-legacy-group:
  - versions: external-dns=0.18.0..0.19.0
    objects: |
      {apiVersion: traefik.containo.us/v1alpha1, kind: IngressRoute, metadata: {name: a}}
    container: "{image: registry.k8s.io/external-dns/external-dns, args: [--source=traefik-proxy, --dry-run]}"
    twins: {traefik.containo.us: traefik.io, dry-run: traefik-enable-legacy}

policy-required:
  - versions: external-dns=0.22.0
    container: "{image: registry.k8s.io/external-dns/external-dns, args: [--provider=aws, --dry-run]}"
    twins: {dry-run: "policy=sync", 0.22.0: 0.21.0}

annotation-prefix:
  - versions: external-dns=0.21.0..0.22.0
    objects: |
      {apiVersion: v1, kind: Service, metadata: {name: a, annotations: {external-dns.alpha.kubernetes.io/hostname: a.example.com}}}
    container: "{image: registry.k8s.io/external-dns/external-dns, args: [--dry-run]}"
    twins: {".alpha.": ".", dry-run: "annotation-prefix=external-dns.alpha.kubernetes.io/"}

tcp-route-v1:
  - versions: external-dns=0.24.0
    objects: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: tcproutes.gateway.networking.k8s.io},
       spec: {versions: [{name: v1alpha2, served: true}]}}
    container: "{image: registry.k8s.io/external-dns/external-dns, args: [--source=gateway-tcproute]}"
    twins: {"name: v1alpha2": "name: v1", gateway-tcproute: service}

tls-route-v1:
  - versions: external-dns=0.22.0
    objects: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: tlsroutes.gateway.networking.k8s.io},
       spec: {versions: [{name: v1alpha2, served: true}]}}
    container: "{image: external-dns, args: [--source=gateway-tlsroute]}"
    twins: {"name: v1alpha2": "name: v1", gateway-tlsroute: service}

ingress-v1beta1:
  - versions: external-dns=0.8.0 kubernetes=1.22
    container: "{image: external-dns, args: [--source=ingress]}"
    twins: {0.8.0: 0.10.0, "1.22": "1.21", =ingress: =service}
