rules:
  - id: exact-challenge-path-on-ingress-nginx
    component: cert-manager
    versions: [{from: 1.18.0}]
    with: {ingress-nginx: [{from: 1.12.0, before: 1.12.6}, {from: 1.13.0, before: 1.13.2}]}
    match:
      kinds: &issuers [cert-manager.io/Issuer, cert-manager.io/ClusterIssuer]
      forEach: /spec/acme/solvers/*/http01/ingress
      condition: item.?ingressClassName.or(item.?class).orValue('nginx').contains('nginx')
    unless:
      - kinds: [ConfigMap]
        condition: >-
          object.?data[?'strict-validate-path-type'].orValue('') == 'false' ||
          object.?data[?'config.yaml'].orValue('').contains('ACMEHTTP01IngressPathTypeExact: false')
      - images: &controller [cert-manager-controller, jetstack/cert-manager-controller]
        condition: "!gates.?ACMEHTTP01IngressPathTypeExact.orValue(true)"
    status: warn
    message: >-
      from 1.18 cert-manager writes HTTP-01 challenge paths with pathType Exact, which the admission webhook of this ingress-nginx rejects,
      so no certificate is issued or renewed
    fix: >-
      upgrade ingress-nginx to 1.12.6, or to 1.13.2 or later; or, from cert-manager 1.18.1,
      set the Helm value config.featureGates.ACMEHTTP01IngressPathTypeExact to false
    source: >-
      cert-manager/website content/docs/releases/release-notes/release-notes-1.18.md;
      kubernetes/ingress-nginx internal/ingress/inspector at controller-v1.12.5 and controller-v1.12.6

  - id: private-key-rotation-default
    component: cert-manager
    crosses: 1.18.0
    match:
      kinds: &certificates [cert-manager.io/Certificate]
      # A key is likely to be pinned or to be a trust anchor only in a CA certificate.
      condition: object.?spec.?isCA.orValue(false) && !object.?spec.?privateKey.?rotationPolicy.hasValue()
    status: warn
    message: from 1.18 spec.privateKey.rotationPolicy defaults to Always, so this CA gets a new key at its next renewal
    fix: set spec.privateKey.rotationPolicy to Never to keep the key, or to Always if every client reloads the CA
    edits: [{op: set, path: /spec/privateKey/rotationPolicy, value: Never}]
    source: cert-manager/website content/docs/releases/upgrading/upgrading-1.17-1.18.md

  - id: reissue-without-issuer-kind-or-group
    component: cert-manager
    crosses: 1.19.0
    versions: [{from: 1.19.0, before: 1.19.1}]
    match: {kinds: *certificates, forEach: /spec/issuerRef, condition: "!has(item.kind) || !has(item.group)"}
    status: warn
    message: 1.19.0 reissues a Certificate whose spec.issuerRef omits kind or group, which counts against the issuer's rate limits
    fix: upgrade to 1.19.1 or later instead
    source: cert-manager/website content/docs/releases/release-notes/release-notes-1.19.md (v1.19.1)

  - id: rotation-gate-has-no-effect
    component: cert-manager
    crosses: 1.20.0
    match: {chart: cert-manager, condition: "!values.?config.?featureGates.?DefaultPrivateKeyRotationPolicyAlways.orValue(true)"}
    status: warn
    message: >-
      from 1.20 the feature gate DefaultPrivateKeyRotationPolicyAlways cannot restore the old default, so each renewal replaces the key
    fix: remove the gate, and set spec.privateKey.rotationPolicy to Never in each Certificate that must keep its key
    source: >-
      cert-manager/cert-manager internal/controller/feature/features.go and internal/apis/certmanager/v1/defaults.go at v1.19.1 and
      v1.20.0

  - id: removed-metrics-values
    component: cert-manager
    versions: [{from: 1.21.0}]
    match:
      chart: cert-manager
      forEach: /prometheus
      condition: item.?servicemonitor.?targetPort.or(item.?servicemonitor.?path).or(item.?podmonitor.?path).hasValue()
    status: fail
    message: >-
      from 1.21 the chart's schema rejects the values prometheus.servicemonitor.targetPort, prometheus.servicemonitor.path
      and prometheus.podmonitor.path
    fix: remove these values
    source: &upgrade121 cert-manager/website content/docs/releases/upgrading/upgrading-1.20-1.21.md

  - id: renamed-metrics-port
    component: cert-manager
    crosses: 1.21.0
    match:
      kinds: [monitoring.coreos.com/ServiceMonitor]
      forEach: /spec/endpoints/*
      condition: >-
        item.?port.orValue('') == 'tcp-prometheus-servicemonitor' &&
        object.spec.?selector.?matchLabels.orValue({}).exists(key, value, value == 'cert-manager')
    status: warn
    message: 1.21 renames the metrics port of cert-manager's Service, so this endpoint selects no port
    fix: set the endpoint's port to http-metrics
    edits: [{op: set, path: /port, value: http-metrics}]
    source: *upgrade121

  - id: controller-token-request-role
    component: cert-manager
    crosses: 1.21.0
    match:
      kinds: *issuers
      condition: >-
        ([object.?spec.?vault.?auth.?kubernetes] +
          object.?spec.?acme.?solvers.orValue([]).map(solver, solver.?dns01.?route53.?auth.?kubernetes)
        ).exists(auth, auth.?serviceAccountRef.?name.orValue('') == 'cert-manager') &&
        object.metadata.?namespace.orValue('cert-manager') == 'cert-manager'
    unless:
      - kinds: [rbac.authorization.k8s.io/Role]
        condition: >-
          object.metadata.name != 'cert-manager-tokenrequest' && object.?rules.orValue([]).exists(rule,
            'serviceaccounts/token' in rule.?resources.orValue([]) && 'cert-manager' in rule.?resourceNames.orValue(['cert-manager']))
    status: warn
    message: from 1.21 the chart does not let the controller create tokens for its own ServiceAccount, which this issuer authenticates with
    fix: bind a Role with create on serviceaccounts/token to the controller, or give serviceAccountRef a ServiceAccount with its own Role
    source: *upgrade121

  - id: ecdsa-default-curve
    component: cert-manager
    crosses: 1.22.0
    match: {kinds: *certificates, forEach: /spec/privateKey, condition: "item.?algorithm.orValue('') == 'ECDSA' && !has(item.size)"}
    status: warn
    message: from 1.22 an ECDSA key with no spec.privateKey.size is P-384 in place of P-256, from its next issuance
    fix: set spec.privateKey.size to 256, or to 384 if the issuer and its policies accept that
    edits: [{op: set, path: /size, value: 256}]
    source: &upgrade122 cert-manager/website content/docs/releases/upgrading/upgrading-1.21-1.22.md

  - id: key-usages-with-external-issuer
    component: cert-manager
    crosses: 1.22.0
    match:
      kinds: *certificates
      forEach: /spec
      condition: >-
        item.?privateKey.?algorithm.orValue('') in ['ECDSA', 'Ed25519'] && !has(item.usages) &&
        !(item.?issuerRef.?group.orValue('') in ['', 'cert-manager.io'])
    status: warn
    message: >-
      from 1.22 this Certificate does not request key encipherment, and an external issuer built on an older library rejects the request
    fix: update the external issuer first, or set spec.usages to digital signature and key encipherment
    edits: [{op: set, path: /usages, value: [digital signature, key encipherment]}]
    source: *upgrade122

  - id: duplicate-subject-names
    component: cert-manager
    crosses: 1.22.0
    match:
      kinds: *certificates
      forEach: /spec
      condition: "[item.?dnsNames.orValue([]), item.?ipAddresses.orValue([])].exists(names, size(names.distinct()) < size(names))"
    status: warn
    message: >-
      from 1.22 the webhook rejects duplicates in spec.dnsNames or spec.ipAddresses when the Certificate is created or the field changes
    fix: remove the duplicate entries
    source: *upgrade122

  - id: acme-dns-with-another-provider
    component: cert-manager
    crosses: 1.22.0
    match:
      kinds: *issuers
      forEach: /spec/acme/solvers/*/dns01
      condition: has(item.acmeDNS) && item.exists(key, !(key in ['acmeDNS', 'cnameStrategy', 'nameservers']))
    status: warn
    message: from 1.22 the webhook rejects a DNS-01 solver that sets acmeDNS and another provider, when it is created or changed
    fix: keep one provider in each solver
    source: *upgrade122

  - id: old-solver-image-with-log-format
    component: cert-manager
    versions: [{from: 1.22.0}]
    match:
      images: *controller
      condition: >-
        flags[?'logging-format'].orValue('text') != 'text' &&
        flags[?'acme-http01-solver-image'].orValue('').matches(':v1[.](1?[0-9]|2[01])[.]')
    status: fail
    message: from 1.22 the controller passes --logging-format to HTTP-01 solver pods, and the older solver image exits on that flag
    fix: set --acme-http01-solver-image to an image of 1.22 or later
    source: *upgrade122

  - id: manifest-versions-removed
    component: cert-manager
    versions: [{from: 1.6.0}]
    match:
      kinds: [cert-manager.io/Certificate, cert-manager.io/Issuer, cert-manager.io/ClusterIssuer]
      condition: "!has(object.metadata.uid) && object.apiVersion.split('/')[1] in ['v1alpha2', 'v1alpha3', 'v1beta1']"
    status: fail
    message: from 1.6 only cert-manager.io/v1 is served
    fix: convert the manifest with cmctl convert
    source: cert-manager/website content/docs/releases/upgrading/upgrading-1.5-1.6.md

  - id: stored-versions-removed
    component: cert-manager
    crosses: 1.7.0
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      condition: >-
        object.?spec.?group.orValue('') in ['cert-manager.io', 'acme.cert-manager.io'] &&
        object.?status.?storedVersions.orValue([]).exists(version, version != 'v1')
    status: fail
    message: the CRD of 1.7 has only the version v1, and the API server rejects it while status.storedVersions lists another
    fix: before the upgrade, run cmctl upgrade migrate-api-version
    source: cert-manager/website content/docs/releases/upgrading/upgrading-1.6-1.7.md

  - id: gateway-api-flag
    component: cert-manager
    versions: [{from: 1.15.0}]
    match:
      images: [cert-manager-controller]
      condition: gates[?'ExperimentalGatewayAPISupport'].orValue(false) && !('enable-gateway-api' in flags) && !('config' in flags)
    status: warn
    message: from 1.15 the gate ExperimentalGatewayAPISupport does not enable Gateway API, so no certificate is issued for a Gateway
    fix: add the flag --enable-gateway-api (Helm value extraArgs)
    source: cert-manager/website content/docs/releases/upgrading/upgrading-1.14-1.15.md
