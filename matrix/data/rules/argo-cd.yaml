rules:
  - id: load-balancer-ip-mode
    component: argo-cd
    versions: [{before: 2.12.0}]
    with: {kubernetes: [{from: 1.29}]}
    match:
      kinds: &applications [argoproj.io/Application]
      condition: >-
        'ServerSideApply=true' in object.?spec.?syncPolicy.?syncOptions.orValue([]) &&
        !object.metadata.?annotations[?'argocd.argoproj.io/compare-options'].orValue('').contains('ServerSideDiff=true')
    requires:
      - {kinds: [Service], condition: "object.?spec.?type.orValue('') == 'LoadBalancer'"}
    status: warn
    message: >-
      with ServerSideApply=true, Argo CD before 2.12 cannot compare a LoadBalancer Service whose status has ipMode,
      a field of Kubernetes 1.29 and later
    fix: upgrade Argo CD to 2.12 or later first
    source: argoproj/argo-cd#17548

  - id: repositories-in-config-map
    component: argo-cd
    crosses: 3.0.0
    match:
      kinds: [ConfigMap]
      names: [argocd-cm]
      condition: >-
        ['repositories', 'repository.credentials', 'helm.repositories'].exists(key, !(object.?data[?key].orValue('').trim() in ['', '[]']))
    status: fail
    message: 3.0 does not read repositories, repository.credentials or helm.repositories from argocd-cm, so their credentials are not used
    fix: declare each entry as a Secret with the label argocd.argoproj.io/secret-type, set to repository or repo-creds
    source: &upgrade30 argoproj/argo-cd docs/operator-manual/upgrading/2.14-3.0.md

  - id: logs-rbac-enforced
    component: argo-cd
    crosses: 3.0.0
    match:
      kinds: [ConfigMap]
      names: [argocd-rbac-cm]
      condition: >-
        !(object.?data[?'policy.default'].orValue('') in ['role:readonly', 'role:admin']) &&
        object.?data.orValue({}).exists(key, policy, policy.matches(r'(?m)^\s*p,[^,]+,\s*applications\s*,\s*(get|\*)\s*,.*allow')) &&
        !object.data.exists(key, policy, policy.matches(r'(?m)^\s*p,[^,]+,\s*(logs|\*)\s*,'))
    unless:
      - {kinds: [ConfigMap], names: [argocd-cm], condition: "object.?data[?'server.rbac.log.enforce.enable'].orValue('') == 'true'"}
    status: warn
    message: from 3.0 a role needs the permission logs, get to read pod logs, and no policy grants it
    fix: add "p, ROLE, logs, get, PROJECT/*, allow" to policy.csv for each role that reads logs
    source: *upgrade30

  - id: sub-resource-rbac
    component: argo-cd
    crosses: 3.0.0
    match:
      kinds: [ConfigMap]
      names: [argocd-rbac-cm]
      condition: >-
        object.?data.orValue({}).exists(key, policy, policy.matches(r'(?m)^\s*p,[^,]+,\s*applications\s*,\s*(update|delete)\s*,.*allow')) &&
        !object.data.exists(key, policy, policy.matches(r'applications\s*,\s*(update|delete)/'))
    unless:
      - kinds: [ConfigMap]
        names: [argocd-cm]
        condition: object.?data[?'server.rbac.disableApplicationFineGrainedRBACInheritance'].hasValue()
    status: warn
    message: from 3.0 the actions update and delete apply to an Application only, and no longer to its resources
    fix: add policies for update/* and delete/*, or set server.rbac.disableApplicationFineGrainedRBACInheritance to "false" in argocd-cm
    source: *upgrade30

  - id: dex-subject-in-policy
    component: argo-cd
    crosses: 3.0.0
    match:
      kinds: [ConfigMap]
      names: [argocd-rbac-cm]
      # Dex's sub claim is a base64 protobuf message whose first byte is 0x0a.
      condition: object.?data.orValue({}).exists(key, policy, policy.matches(r'(?m)^\s*[gp],\s*C[g-l][A-Za-z0-9_-]*(Eg|IG|SB)[A-Za-z0-9_-]{5,}\s*,'))
    requires:
      - {kinds: [ConfigMap], names: [argocd-cm], condition: "object.?data[?'dex.config'].orValue('') != ''"}
    status: warn
    message: from 3.0 the RBAC subject of a Dex user is federated_claims.user_id, so a policy for the sub claim matches no user
    fix: replace each sub claim in policy.csv with the user ID that it encodes in base64
    source: *upgrade30

  - id: nested-selectors-applied
    component: argo-cd
    crosses: 3.0.0
    match:
      kinds: [argoproj.io/ApplicationSet]
      forEach: /spec/generators/*
      condition: >-
        !object.spec.?applyNestedSelectors.orValue(false) &&
        item.?matrix.or(item.?merge).?generators.orValue([]).exists(child,
          child.?matrix.or(child.?merge).?generators.orValue([]).exists(nested, has(nested.selector)))
    status: warn
    message: from 3.0 the selectors of nested generators always apply, so the Applications that they exclude are deleted
    fix: remove the nested selector to keep the current Applications
    source: *upgrade30

  - id: tracking-with-apply-out-of-sync-only
    component: argo-cd
    crosses: 3.0.0
    match: {kinds: *applications, condition: "'ApplyOutOfSyncOnly=true' in object.?spec.?syncPolicy.?syncOptions.orValue([])"}
    unless:
      - {kinds: [ConfigMap], names: [argocd-cm], condition: "object.?data[?'application.resourceTrackingMethod'].orValue('') != ''"}
    status: warn
    message: 3.0 tracks resources by annotation, which ApplyOutOfSyncOnly=true does not add to synced resources, so they can be orphaned
    fix: >-
      sync the Application once without ApplyOutOfSyncOnly after the upgrade, or set application.resourceTrackingMethod to label in
      argocd-cm
    source: *upgrade30

  - id: in-cluster-disabled
    component: argo-cd
    crosses: 3.0.0
    match:
      kinds: *applications
      forEach: /spec/destination
      condition: item.?server.orValue('') == 'https://kubernetes.default.svc' || item.?name.orValue('') == 'in-cluster'
    requires:
      - {kinds: [ConfigMap], names: [argocd-cm], condition: "object.?data[?'cluster.inClusterEnabled'].orValue('') == 'false'"}
    status: fail
    message: from 3.0 an Application cannot sync to the local cluster while cluster.inClusterEnabled is false
    fix: set cluster.inClusterEnabled to "true" in argocd-cm, or move the Application to another destination before the upgrade
    source: *upgrade30

  - id: legacy-controller-metrics
    component: argo-cd
    crosses: 3.0.0
    match:
      images: &images [argoproj/argocd]
      condition: >-
        container.?env.orValue([]).exists(v, v.name == 'ARGOCD_LEGACY_CONTROLLER_METRICS' && v.?value.orValue('') == 'true')
    status: warn
    message: 3.0 does not export argocd_app_sync_status, argocd_app_health_status or argocd_app_created_time
    fix: query the labels of argocd_app_info instead, and remove ARGOCD_LEGACY_CONTROLLER_METRICS
    source: *upgrade30

  - id: pkce-redirect-uri
    component: argo-cd
    crosses: 3.1.0
    match:
      kinds: [ConfigMap]
      names: [argocd-cm]
      condition: object.?data[?'oidc.config'].orValue('').matches(r'(?m)^\s*enablePKCEAuthentication:\s*true')
    status: warn
    message: from 3.1 a login with PKCE returns to /auth/callback, and fails unless the identity provider allows that redirect URI
    fix: add Argo CD's URL with the path /auth/callback to the redirect URIs of the OIDC client
    source: argoproj/argo-cd docs/operator-manual/upgrading/3.0-3.1.md

  - id: hydration-to-repository-root
    component: argo-cd
    crosses: 3.2.0
    match: {kinds: *applications, forEach: /spec/sourceHydrator/syncSource, condition: "item.?path.orValue('') in ['', '.', './', '/']"}
    status: fail
    message: from 3.2 the source hydrator does not write to the root of a repository
    fix: set spec.sourceHydrator.syncSource.path to a subdirectory
    source: argoproj/argo-cd docs/operator-manual/upgrading/3.1-3.2.md

  - id: self-managed-without-server-side-apply
    component: argo-cd
    crosses: 3.3.0
    match:
      kinds: *applications
      condition: >-
        !object.?spec.?syncPolicy.?syncOptions.orValue([]).exists(option, option in ['ServerSideApply=true', 'Replace=true']) &&
        object.?spec.?sources.orValue([object.?spec.?source.orValue({})]).exists(source,
          source.?repoURL.orValue('').matches('github.com/argoproj/argo-cd([.]git)?/?$') &&
          source.?path.orValue('').matches('cluster-install|crds'))
    status: fail
    message: from 3.3 the ApplicationSet CRD is too large for client-side apply, so this Application cannot sync Argo CD's manifests
    fix: add ServerSideApply=true to spec.syncPolicy.syncOptions
    source: argoproj/argo-cd docs/operator-manual/upgrading/3.2-3.3.md

  - id: cluster-version-label-format
    component: argo-cd
    crosses: 3.3.3
    match:
      kinds: [argoproj.io/ApplicationSet]
      forEach: /spec/generators/*
      condition: >-
        ([item] + item.?matrix.or(item.?merge).?generators.orValue([])).map(generator, generator.?clusters.?selector.orValue({})).exists(selector,
          selector.?matchLabels[?'argocd.argoproj.io/kubernetes-version'].orValue('').matches('^[0-9]+[.][0-9]+$') ||
          selector.?matchExpressions.orValue([]).exists(expression, expression.key == 'argocd.argoproj.io/kubernetes-version' &&
            expression.?values.orValue([]).exists(value, value.matches('^[0-9]+[.][0-9]+$'))))
    status: fail
    message: >-
      from 3.3.3 the label argocd.argoproj.io/kubernetes-version is vMAJOR.MINOR.PATCH, so a selector for MAJOR.MINOR matches other
      clusters
    fix: list each version in the selector in both formats before the upgrade
    source: argoproj/argo-cd docs/operator-manual/upgrading/3.3-3.4.md

  - id: impersonation-of-server-operations
    component: argo-cd
    crosses: 3.5.0
    match:
      kinds: [ConfigMap]
      names: [argocd-cm]
      condition: >-
        object.?data[?'application.sync.impersonation.enabled'].orValue('') == 'true'
    status: warn
    message: from 3.5 impersonation also applies to logs, events, deletions and resource actions
    fix: grant these operations to the ServiceAccounts in each AppProject's destinationServiceAccounts
    source: &upgrade35 argoproj/argo-cd docs/operator-manual/upgrading/3.4-3.5.md

  - id: signature-keys-deprecated
    component: argo-cd
    crosses: 3.5.0
    match: {kinds: [argoproj.io/AppProject], condition: "size(object.?spec.?signatureKeys.orValue([])) > 0"}
    status: warn
    message: 3.5 deprecates spec.signatureKeys
    fix: move the keys to spec.sourceIntegrity after the upgrade
    source: *upgrade35

  - id: otlp-headers-variable-renamed
    component: argo-cd
    crosses: 3.6.0
    match:
      images: *images
      condition: container.?env.orValue([]).exists(variable, variable.name == 'ARGOCD_REPO_OTLP_HEADERS')
    status: warn
    message: 3.6 does not read ARGOCD_REPO_OTLP_HEADERS, so traces are sent without these headers
    fix: rename the variable to ARGOCD_REPO_SERVER_OTLP_HEADERS
    source: argoproj/argo-cd docs/operator-manual/upgrading/3.5-3.6.md

  - id: config-map-plugins-removed
    component: argo-cd
    crosses: 2.8.0
    match:
      kinds: [ConfigMap]
      names: [argocd-cm]
      condition: "!(object.?data.?configManagementPlugins.orValue('').trim() in ['', '[]'])"
    status: fail
    message: 2.8 does not read configManagementPlugins from argocd-cm, so the Applications that use these plugins are not rendered
    fix: run each plugin as a sidecar of argocd-repo-server
    source: argoproj/argo-cd docs/operator-manual/upgrading/2.7-2.8.md

  - id: cluster-credentials-list
    component: argo-cd
    chartVersions: [{from: 7.0.0}]
    match:
      chart: argo-cd
      condition: type(values.?configs.?clusterCredentials.orValue(dyn({}))) == list && size(values.configs.clusterCredentials) > 0
    status: fail
    message: from chart 7.0 the value configs.clusterCredentials is a map of cluster names, not a list
    fix: make each entry's name its key in configs.clusterCredentials
    source: &chartChangelog argoproj/argo-helm charts/argo-cd/README.md, "Changelog"

  - id: repo-server-token-not-mounted
    component: argo-cd
    chartVersions: [{from: 10.20.0}]
    match:
      chart: argo-cd
      forEach: /repoServer
      condition: >-
        !has(item.automountServiceAccountToken) && size(item.?rbac.orValue([])) == 0 && !item.?clusterRoleRules.?enabled.orValue(false) &&
        item.?extraContainers.orValue([]).exists(sidecar,
          sidecar.?env.orValue([]).exists(variable, variable.name == 'AVP_AUTH_TYPE' && variable.?value.orValue('') == 'k8s'))
    status: fail
    message: from chart 10.20 the repo server mounts no ServiceAccount token, which argocd-vault-plugin needs for AVP_AUTH_TYPE k8s
    fix: set the value repoServer.automountServiceAccountToken to true
    edits: [{op: set, path: /automountServiceAccountToken, value: true}]
    source: *chartChangelog

  - id: preserve-unknown-fields-compared
    component: argo-cd
    crosses: 3.0.0
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      # The server omits the value false, so a live CRD has it only in this annotation.
      condition: >-
        ('app.kubernetes.io/instance' in object.metadata.?labels.orValue({}) ||
         'argocd.argoproj.io/instance' in object.metadata.?labels.orValue({}) ||
         'argocd.argoproj.io/tracking-id' in object.metadata.?annotations.orValue({})) &&
        (!object.?spec.?preserveUnknownFields.orValue(true) ||
         object.metadata.?annotations[?'kubectl.kubernetes.io/last-applied-configuration'].orValue('').contains('"preserveUnknownFields":false'))
    unless:
      - {kinds: [ConfigMap], names: [argocd-cm], condition: "object.?data.orValue({}).exists(key, object.data[key].contains('preserveUnknownFields'))"}
      - kinds: *applications
        forEach: /spec/ignoreDifferences/*
        condition: "'/spec/preserveUnknownFields' in item.?jsonPointers.orValue([])"
    status: warn
    message: 3.0 compares spec.preserveUnknownFields, which the server omits when it is false, so this CRD stays OutOfSync
    fix: remove the field from the manifest, or add /spec/preserveUnknownFields to the Application's ignoreDifferences
    source: *upgrade30
