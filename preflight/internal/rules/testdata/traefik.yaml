legacy-api-group:
  - versions: traefik=2.11.2..3.0.4
    objects: |
      {apiVersion: traefik.containo.us/v1alpha1, kind: IngressRoute, metadata: {name: a}}
    twins: {traefik.containo.us: traefik.io, 3.0.4: 2.11.3}

v2-rule-syntax:
  - versions: traefik=3.0.4
    objects: |
      {apiVersion: traefik.io/v1alpha1, kind: IngressRoute, metadata: {name: a}, spec: {routes: [{match: "Host(`a`, `b`)"}]}}
    container: "{image: traefik, args: [--log.level=v2]}"
    twins: {"`a`, `b`": "`a`", 3.0.4: 2.11.2, log.level: core.defaultRuleSyntax}

gateway-api-1.4:
  - versions: traefik=3.6.1
    objects: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gateways.gateway.networking.k8s.io,
       annotations: {gateway.networking.k8s.io/bundle-version: v1.3.1}}}
    container: "{image: traefik, args: [--providers.kubernetesgateway]}"
    twins: {v1.3.1: v1.4.1, 3.6.1: 3.5.6, kubernetesgateway: kubernetescrd}

gateway-api-1.5:
  - versions: traefik=3.7.1
    objects: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gateways.gateway.networking.k8s.io,
       annotations: {gateway.networking.k8s.io/bundle-version: v1.4.1}}}
    container: "{image: traefik, args: [--providers.kubernetesgateway]}"
    twins: {v1.4.1: v1.5.1, 3.7.1: 3.6.25, kubernetesgateway: kubernetescrd}

gateway-api-1.6:
  - versions: traefik=3.8.1
    objects: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gateways.gateway.networking.k8s.io,
       annotations: {gateway.networking.k8s.io/bundle-version: v1.5.1}}}
    container: "{image: traefik, args: [--providers.kubernetesgateway]}"
    twins: {v1.5.1: v1.6.1, 3.8.1: 3.7.23, kubernetesgateway: kubernetescrd}

experimental-channel-without-v1alpha2:
  - versions: traefik=3.7.23
    objects: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: tcproutes.gateway.networking.k8s.io},
       spec: {versions: [{name: v1, served: true}]}}
    container: "{image: traefik, args: [--providers.kubernetesgateway.experimentalchannel=true]}"
    twins: {"name: v1,": "name: v1alpha2,", 3.7.23: 3.8.0, "=true": "=false"}

cross-namespace-chain:
  - versions: traefik=3.6.13..3.6.15
    objects: |
      {apiVersion: traefik.io/v1alpha1, kind: Middleware, metadata: {name: a, namespace: web}, spec: {chain: {middlewares: [{name: b,
       namespace: other}]}}}
    container: "{image: traefik, args: [--providers.kubernetescrd.allowCrossNamespace=false]}"
    twins: {"namespace: other": "namespace: web", "=false": "=true"}

gateway-backend-port-443:
  - versions: traefik=3.7.14..3.7.15
    objects: |
      {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: a}, spec: {rules: [{backendRefs: [{name: b,
       port: 443}]}]}}
    container: "{image: traefik, args: [--providers.kubernetesgateway]}"
    twins: {"443": "80", kubernetesgateway: kubernetescrd}

default-tls-option-on-gateway:
  - versions: traefik=3.7.23..3.8.3
    objects: |
      {apiVersion: traefik.io/v1alpha1, kind: TLSOption, metadata: {name: default}}
    container: "{image: traefik, args: [--providers.kubernetesgateway]}"
    twins: {default: strict, kubernetesgateway: kubernetescrd}

default-tls-option-on-ingress-nginx:
  - versions: traefik=3.7.17..3.7.18
    objects: |
      {apiVersion: traefik.io/v1alpha1, kind: TLSOption, metadata: {name: default}}
    container: "{image: traefik, args: [--providers.kubernetesingressnginx]}"
    twins: {default: strict, kubernetesingressnginx: kubernetesingress}

gateway-class-with-label-selector:
  - versions: traefik=3.8.3
    container: "{image: traefik, args: [--providers.kubernetesgateway.gatewayClass=a, --providers.kubernetesgateway.labelSelector=b]}"
    twins: {labelSelector: namespaces}

cert-resolvers-value:
  - versions: traefik=3.2.0,33.0.0
    values: "{certResolvers: {a: {email: b}}}"
    twins: {",33.0.0": ",32.0.0", certResolvers: certificatesResolvers}

redirect-to-value:
  - versions: traefik=3.3.1,34.0.0
    values: "{ports: {web: {redirectTo: {port: websecure}}}}"
    twins: {",34.0.0": ",33.0.0", redirectTo: redirections}

global-arguments-value:
  - versions: traefik=3.4.1,36.0.0
    values: "{globalArguments: [--log.level=INFO]}"
    twins: {",36.0.0": ",35.0.0", globalArguments: additionalArguments}

port-http-values:
  - versions: traefik=3.6.7,39.0.0
    values: "{ports: {websecure: {tls: {enabled: true}}}}"
    twins: {",39.0.0": ",38.0.0", "tls: {enabled: true}": "http: {tls: {enabled: true}}"}

service-type-value:
  - versions: traefik=3.7.0,40.0.0
    values: "{service: {type: ClusterIP}}"
    twins: {",40.0.0": ",39.0.0", ClusterIP: LoadBalancer}

source-ranges-value:
  - versions: traefik=3.7.0,40.0.0
    values: "{service: {loadBalancerSourceRanges: [10.0.0.0/8]}}"
    twins: {",40.0.0": ",39.0.0", loadBalancerSourceRanges: other}

external-ips-value:
  - versions: traefik=3.7.0,40.0.0
    values: "{service: {externalIPs: [10.0.0.1]}}"
    twins: {",40.0.0": ",39.0.0", externalIPs: other}

ingress-nginx-value:
  - versions: traefik=3.7.0,40.0.0
    values: "{providers: {kubernetesIngressNginx: {enabled: true}}}"
    twins: {",40.0.0": ",39.0.0", Nginx: NGINX}

logs-value:
  - versions: traefik=3.7.5,41.0.0
    values: "{logs: {general: {level: INFO}}}"
    twins: {",41.0.0": ",40.0.0", logs: log}

file-content-value:
  - versions: traefik=3.7.5,41.0.0
    values: "{providers: {file: {content: text}}}"
    twins: {",41.0.0": ",40.0.0", text: "{http: {}}"}

removed-static-options:
  - versions: traefik=3.0.4
    container: "{image: traefik, args: [--tracing.jaeger.samplingType=const]}"
    twins: {jaeger.samplingType: otlp.http.endpoint, 3.0.4: 2.11.2}

removed-header-options:
  - versions: traefik=2.11.2..3.0.4
    objects: "{apiVersion: traefik.io/v1alpha1, kind: Middleware, spec: {headers: {sslRedirect: true}}}"
    twins: {sslRedirect: frameDeny}

ingress-path-placeholder:
  - versions: traefik=2.11.2..3.0.4
    objects: |
      {apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {ingressClassName: traefik, rules: [{http: {paths: [{path: "/{id:[0-9]+}"}]}}]}}
    twins: {"{id:[0-9]+}": a, "Name: traefik": "Name: nginx"}

endpoint-slices-permission:
  - versions: traefik=3.0.4..3.1.6
    container: "{image: 'traefik:v3.1.6'}"
    objects: "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: traefik}, rules: [{resources: [endpoints]}]}"
    twins: {"[endpoints]": "[endpoints, endpointslices]", v3.1.6: v3.0.4}

encoded-characters-rejected:
  - versions: traefik=3.6.4
    container: "{image: traefik, args: [--ping]}"
    twins: {3.6.4: 3.6.7, --ping: --entryPoints.web.http.encodedCharacters.allowEncodedSlash=true}
