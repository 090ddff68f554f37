exact-challenge-path-on-ingress-nginx:
  - versions: cert-manager=1.17.2..1.18.0 ingress-nginx=1.12.2
    objects: |
      {apiVersion: cert-manager.io/v1, kind: ClusterIssuer, spec: {acme: {solvers: [{http01: {ingress: {ingressClassName: nginx}}}]}}}
      ---
      {apiVersion: v1, kind: ConfigMap, data: {strict-validate-path-type: "true"}}
    container: "{image: quay.io/jetstack/cert-manager-controller, args: [--feature-gates=ACMEHTTP01IngressPathTypeExact=true]}"
    twins: {1.12.2: 1.13.2, "Name: nginx": "Name: traefik", '"true"': '"false"', Exact=true: Exact=false, http01: dns01}

private-key-rotation-default:
  - versions: cert-manager=1.17.4..1.18.0
    objects: "{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: a}, spec: {isCA: true}}"
    twins: {"true": "false", 1.17.4..1.18.0: 1.18.0..1.19.1}

reissue-without-issuer-kind-or-group:
  - versions: cert-manager=1.18.2..1.19.0
    objects: "{apiVersion: cert-manager.io/v1, kind: Certificate, spec: {issuerRef: {name: a, kind: Issuer}}}"
    twins: {1.19.0: 1.19.1, "name: a": "name: a, group: cert-manager.io"}

rotation-gate-has-no-effect:
  - versions: cert-manager=1.19.6..1.20.0
    values: "{config: {featureGates: {DefaultPrivateKeyRotationPolicyAlways: false}}}"
    twins: {"false": "true"}

removed-metrics-values:
  - versions: cert-manager=1.21.0
    values: "{prometheus: {servicemonitor: {targetPort: 9402}}}"
    twins: {targetPort: interval, 1.21.0: 1.20.5}

renamed-metrics-port:
  - versions: cert-manager=1.20.5..1.21.0
    objects: |
      apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata: {name: a}
      spec: {selector: {matchLabels: {app: cert-manager}}, endpoints: [{port: tcp-prometheus-servicemonitor}]}
    twins: {"app: cert-manager": "app: other"}

controller-token-request-role:
  - versions: cert-manager=1.20.5..1.21.0
    objects: |
      apiVersion: cert-manager.io/v1
      kind: ClusterIssuer
      metadata: {name: a}
      spec: {vault: {auth: {kubernetes: {serviceAccountRef: {name: cert-manager}}}}}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: cert-manager-tokenrequest}
      rules: [{resources: [serviceaccounts/token], resourceNames: [cert-manager]}]
    twins: {"{name: cert-manager}": "{name: vault}", cert-manager-tokenrequest: ours}

ecdsa-default-curve:
  - versions: cert-manager=1.21.4..1.22.0
    objects: "{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: a}, spec: {privateKey: {algorithm: ECDSA}}}"
    twins: {ECDSA: RSA}

key-usages-with-external-issuer:
  - versions: cert-manager=1.21.4..1.22.0
    objects: |
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata: {name: a}
      spec: {privateKey: {algorithm: Ed25519}, issuerRef: {group: example.com}}
    twins: {example.com: cert-manager.io, Ed25519: RSA}

duplicate-subject-names:
  - versions: cert-manager=1.21.4..1.22.0
    objects: "{apiVersion: cert-manager.io/v1, kind: Certificate, spec: {dnsNames: [a.test, a.test]}}"
    twins: {"a.test]": "b.test]"}

acme-dns-with-another-provider:
  - versions: cert-manager=1.21.4..1.22.0
    objects: "{apiVersion: cert-manager.io/v1, kind: Issuer, spec: {acme: {solvers: [{dns01: {acmeDNS: {}, route53: {}}}]}}}"
    twins: {"route53: {}": "cnameStrategy: Follow"}

old-solver-image-with-log-format:
  - versions: cert-manager=1.22.0
    container: "{image: cert-manager-controller, args: [--logging-format=json, '--acme-http01-solver-image=acmesolver:v1.21.4']}"
    twins: {v1.21.4: v1.22.0, json: text}

manifest-versions-removed:
  - versions: cert-manager=1.6.3
    objects: "{apiVersion: cert-manager.io/v1alpha2, kind: Issuer, metadata: {name: a}}"
    twins: {v1alpha2: v1, 1.6.3: 1.5.5}

stored-versions-removed:
  - versions: cert-manager=1.6.3..1.7.3
    objects: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: cert-manager.io}, status: {storedVersions: [v1alpha2, v1]}}
    twins: {"v1alpha2, ": "", "group: cert-manager.io": "group: example.test"}

gateway-api-flag:
  - versions: cert-manager=1.15.5
    container: "{image: quay.io/jetstack/cert-manager-controller, args: [--feature-gates=ExperimentalGatewayAPISupport=true]}"
    twins: {"=true": "=true, --enable-gateway-api", 1.15.5: 1.14.7}
