snippet-risk-level:
  - versions: ingress-nginx=1.11.8..1.12.0
    objects: |
      {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {annotations: {nginx.ingress.kubernetes.io/server-snippet: x}}}
      ---
      {apiVersion: v1, kind: ConfigMap, data: {allow-snippet-annotations: "true"}}
    twins: {server-snippet: server-alias, "data: {": "data: {annotations-risk-level: Critical, "}

strict-path-validation:
  - versions: ingress-nginx=1.11.8..1.13.9
    objects: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: a}
      spec: {ingressClassName: nginx, rules: [{http: {paths: [{path: /, pathType: Prefix}, {path: "/api(/|$)(.*)", pathType: Prefix}]}}]}
      ---
      {apiVersion: v1, kind: ConfigMap, data: {other: "false"}}
    twins: {"(/|$)(.*)": /v1.0, "Name: nginx": "Name: traefik", other: strict-validate-path-type}

strict-path-validation-of-dots:
  - versions: ingress-nginx=1.11.8..1.12.5
    objects: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      spec: {ingressClassName: nginx, rules: [{http: {paths: [{path: /robots.txt, pathType: Exact}]}}]}
    twins: {1.12.5: 1.12.6, robots.txt: robots, Exact: ImplementationSpecific}

cross-namespace-reference:
  - versions: ingress-nginx=1.11.8..1.12.8
    objects: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {namespace: shop, annotations: {nginx.ingress.kubernetes.io/auth-tls-secret: shared/ca}}
      ---
      {apiVersion: v1, kind: ConfigMap, data: {other: "true"}}
    twins: {shared/ca: shop/ca, other: allow-cross-namespace-resources}

global-rate-limit-removed:
  - versions: ingress-nginx=1.11.8..1.12.8
    objects: "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {annotations: {nginx.ingress.kubernetes.io/global-rate-limit: '9'}}}"
    twins: {global-rate-limit: limit-rps}

lua-plugins-removed:
  - versions: ingress-nginx=1.11.8..1.12.8
    values: "{controller: {config: {plugins: crowdsec}}}"
    twins: {plugins: server-tokens}

metrics-disabled-by-default:
  - versions: ingress-nginx=1.11.8..1.12.8
    container: "{image: registry.k8s.io/ingress-nginx/controller, args: [--v=2], ports: [{name: prometheus, containerPort: 10254}]}"
    twins: {--v=2: --enable-metrics=true, prometheus: http}

snippets-disabled-by-default:
  - versions: ingress-nginx=1.8.4..1.9.6
    objects: |
      {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {annotations: {nginx.ingress.kubernetes.io/server-snippet: a}}}
      ---
      {apiVersion: v1, kind: ConfigMap, data: {allow-snippet-annotations: "false"}}
    twins: {"false": "true", server-snippet: server-alias}

opentracing-and-geoip-removed:
  - versions: ingress-nginx=1.9.6..1.10.6
    objects: "{apiVersion: v1, kind: ConfigMap, data: {enable-opentracing: 'true'}}"
    twins: {opentracing: opentelemetry}
