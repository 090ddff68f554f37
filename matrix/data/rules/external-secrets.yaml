rules:
  - id: stored-v1alpha1
    component: external-secrets
    crosses: 0.16.0
    match:
      kinds: &crds [apiextensions.k8s.io/CustomResourceDefinition]
      names: [externalsecrets.external-secrets.io, secretstores.external-secrets.io, clustersecretstores.external-secrets.io]
      condition: "'v1alpha1' in object.?status.?storedVersions.orValue([])"
    status: fail
    message: the CRD of 0.16 has no version v1alpha1, and the API server rejects it while status.storedVersions lists v1alpha1
    fix: before the upgrade, write every object of this kind back unchanged, then remove v1alpha1 from the CRD's status.storedVersions
    source: external-secrets/external-secrets config/crds/bases at v0.15.1 and v0.16.0

  - id: template-engine-v1
    component: external-secrets
    crosses: 0.16.0
    match:
      kinds: [external-secrets.io/ExternalSecret, external-secrets.io/ClusterExternalSecret]
      forEach: /spec
      condition: item.?externalSecretSpec.orValue(item).?target.?template.?engineVersion.orValue('') == 'v1'
    status: fail
    message: 0.16 removes the template engine v1, so the Secret is no longer updated
    fix: rewrite the template for the engine v2, and set target.template.engineVersion to v2
    source: external-secrets/external-secrets pkg/template/engine.go at v0.15.1 and v0.16.0

  - id: v1beta1-manifest
    component: external-secrets
    crosses: 0.17.0
    match:
      kinds: &v1beta1Kinds
        - external-secrets.io/ExternalSecret
        - external-secrets.io/ClusterExternalSecret
        - external-secrets.io/SecretStore
        - external-secrets.io/ClusterSecretStore
      # A live object has a uid, and has the apiVersion that its reader requested.
      condition: "!has(object.metadata.uid) && object.apiVersion == 'external-secrets.io/v1beta1'"
    unless: &servesV1beta1
      - {chart: external-secrets, condition: "values.?crds.?unsafeServeV1Beta1.orValue(false)"}
    status: fail
    message: from 0.17 external-secrets.io/v1beta1 is not served
    fix: set apiVersion to external-secrets.io/v1, and apply it while 0.16 is installed
    edits: [{op: set, path: /apiVersion, value: external-secrets.io/v1}]
    source: &migration external-secrets/external-secrets docs/guides/migration-3.0.md

  - id: v1beta1-last-applied
    component: external-secrets
    crosses: 0.17.0
    match:
      kinds: *v1beta1Kinds
      condition: >-
        object.metadata.?annotations[?'kubectl.kubernetes.io/last-applied-configuration'].orValue('')
          .startsWith('{"apiVersion":"external-secrets.io/v1beta1"') ||
        object.metadata.?managedFields.orValue([]).exists(entry,
          entry.?operation.orValue('') == 'Apply' && entry.?apiVersion.orValue('') == 'external-secrets.io/v1beta1')
    unless: *servesV1beta1
    status: warn
    message: the object was last applied as external-secrets.io/v1beta1, which is not served from 0.17
    fix: set apiVersion to external-secrets.io/v1 in its manifest, and apply it while 0.16 is installed
    source: *migration

  - id: removed-providers
    component: external-secrets
    crosses: 2.0.0
    match:
      kinds: [external-secrets.io/SecretStore, external-secrets.io/ClusterSecretStore]
      forEach: /spec/provider
      condition: has(item.alibaba) || has(item.device42)
    status: fail
    message: 2.0 removes the providers alibaba and device42, so the Secrets of this store are no longer updated
    fix: move the store's secrets to another provider before the upgrade
    source: external-secrets/external-secrets config/crds/bases/external-secrets.io_secretstores.yaml at v1.3.2 and v2.0.0

  - id: stored-v1beta1
    component: external-secrets
    crosses: 3.0.0
    match:
      kinds: *crds
      names:
        - externalsecrets.external-secrets.io
        - clusterexternalsecrets.external-secrets.io
        - secretstores.external-secrets.io
        - clustersecretstores.external-secrets.io
      condition: "'v1beta1' in object.?status.?storedVersions.orValue([])"
    status: fail
    message: the CRD of 3.0 has no version v1beta1, and the API server rejects it while status.storedVersions lists v1beta1
    fix: on 2.x, write every object of this kind back unchanged, then set the CRD's status.storedVersions to [v1]; do not delete the CRD
    source: *migration

  - id: serve-v1beta1-value
    component: external-secrets
    versions: [{from: 3.0.0}]
    match: {chart: external-secrets, condition: "values.?crds.?unsafeServeV1Beta1.orValue(false)"}
    status: fail
    message: from 3.0 the chart does not render while crds.unsafeServeV1Beta1 is true
    fix: move every manifest to external-secrets.io/v1 on 2.x, then remove the value
    edits: [{op: remove, path: /crds/unsafeServeV1Beta1}]
    source: *migration

  - id: legacy-tls-minimum
    component: external-secrets
    versions: [{from: 3.0.0}]
    match: {images: [external-secrets/external-secrets], condition: "flags[?'tls-min-version'].orValue('') in ['1.0', '1.1']"}
    status: fail
    message: from 3.0 the container exits if --tls-min-version is below 1.2
    fix: remove the flag or set it to 1.2, in the Helm values tls.minVersion and extraArgs of each component
    source: *migration

  - id: edit-role-cannot-write-stores
    component: external-secrets
    crosses: 3.0.0
    match:
      kinds: [rbac.authorization.k8s.io/RoleBinding, rbac.authorization.k8s.io/ClusterRoleBinding]
      condition: object.?roleRef.?name.orValue('').endsWith('external-secrets-edit')
    status: warn
    message: from 3.0 the role that this binding grants cannot create, change or delete stores or generators
    fix: if its subjects manage these kinds, also bind the role whose name ends in external-secrets-platform-admin
    source: external-secrets/external-secrets docs/guides/migration-3.0.md

  - id: crd-without-v1
    component: external-secrets
    versions: [{from: 0.16.0}]
    match:
      kinds: *crds
      names: [externalsecrets.external-secrets.io]
      condition: object.?spec.?versions.hasValue() && !object.spec.versions.exists(v, v.name == 'v1')
    # The image shows that the new version is rendered. A chart that is not rendered may upgrade the CRD.
    requires:
      - images: [external-secrets/external-secrets]
        condition: "!container.image.matches(':v0[.]([0-9]|1[0-5])[.]')"
    status: fail
    message: from 0.16 the controller exits unless external-secrets.io/v1 is served, and this CRD does not have that version
    fix: apply the CRDs of the new release first, or set the Helm value installCRDs to true
    source: external-secrets/external-secrets deploy/crds/bundle.yaml at v0.15.1 and v0.16.0, and issue 4665

  - id: generated-values-replaced
    component: external-secrets
    crosses: 0.16.2
    match:
      kinds: [external-secrets.io/ExternalSecret]
      forEach: /spec
      condition: >-
        item.?dataFrom.orValue([]).exists(entry, entry.?sourceRef.?generatorRef.hasValue()) &&
        (item.?refreshInterval.orValue('').matches('^(0[hms]?)+$') || item.?refreshPolicy.orValue('') in ['CreatedOnce', 'OnChange'])
    status: warn
    message: 0.16.2 changes the hash that detects changes, so it runs this ExternalSecret's generator again and replaces the generated values
    fix: before the upgrade, store the generated values in a provider and read them from there, or prepare their consumers for new values
    source: external-secrets/external-secrets pkg/utils/utils.go at v0.16.1 and v0.16.2, and issue 4756
