rules:
  - id: provider-does-not-match-registry
    component: flux
    crosses: 2.6.0
    match:
      kinds: [source.toolkit.fluxcd.io/OCIRepository, image.toolkit.fluxcd.io/ImageRepository]
      forEach: /spec
      condition: >-
        item.?provider.orValue('generic') != 'generic' &&
        item.?url.or(item.?image).orValue('').matches('^(oci://)?(ghcr[.]io|quay[.]io|(index[.])?docker[.]io|registry[.]k8s[.]io)/')
    status: fail
    message: from 2.6 the controller rejects a spec.provider that is not the provider of the registry
    fix: remove spec.provider
    edits: [{op: remove, path: /provider}]
    source: fluxcd/website content/en/blog/2025-05-29-announcing-flux-v2.6.0/index.md

  - id: stored-versions-removed-in-2.7
    component: flux
    crosses: 2.7.0
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names:
        - gitrepositories.source.toolkit.fluxcd.io
        - ocirepositories.source.toolkit.fluxcd.io
        - helmrepositories.source.toolkit.fluxcd.io
        - helmcharts.source.toolkit.fluxcd.io
        - buckets.source.toolkit.fluxcd.io
        - kustomizations.kustomize.toolkit.fluxcd.io
        - helmreleases.helm.toolkit.fluxcd.io
        - imagerepositories.image.toolkit.fluxcd.io
        - imagepolicies.image.toolkit.fluxcd.io
        - imageupdateautomations.image.toolkit.fluxcd.io
        - alerts.notification.toolkit.fluxcd.io
        - providers.notification.toolkit.fluxcd.io
        - receivers.notification.toolkit.fluxcd.io
      condition: object.?status.?storedVersions.orValue([]).exists(version, version in ['v1beta1', 'v2beta1'])
    status: fail
    message: Flux 2.7 removes a version that status.storedVersions lists, so the API server rejects the new CRD
    fix: run flux migrate before the upgrade
    source: fluxcd/website content/en/blog/2025-09-29-announcing-flux-v2.7.0/index.md

  - id: manifest-versions-removed-in-2.7
    component: flux
    crosses: 2.7.0
    match:
      kinds:
        - source.toolkit.fluxcd.io/GitRepository
        - source.toolkit.fluxcd.io/OCIRepository
        - source.toolkit.fluxcd.io/HelmRepository
        - source.toolkit.fluxcd.io/HelmChart
        - source.toolkit.fluxcd.io/Bucket
        - kustomize.toolkit.fluxcd.io/Kustomization
        - helm.toolkit.fluxcd.io/HelmRelease
        - image.toolkit.fluxcd.io/ImageRepository
        - image.toolkit.fluxcd.io/ImagePolicy
        - image.toolkit.fluxcd.io/ImageUpdateAutomation
        - notification.toolkit.fluxcd.io/Alert
        - notification.toolkit.fluxcd.io/Provider
        - notification.toolkit.fluxcd.io/Receiver
      condition: "!has(object.metadata.uid) && object.apiVersion.split('/')[1] in ['v1beta1', 'v2beta1']"
    status: fail
    message: Flux 2.7 does not serve the manifest's apiVersion
    fix: run flux migrate -f on the repository, and apply the result before the upgrade
    source: fluxcd/website content/en/blog/2025-09-29-announcing-flux-v2.7.0/index.md

  - id: stored-versions-removed-in-2.8
    component: flux
    crosses: 2.8.0
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names:
        - gitrepositories.source.toolkit.fluxcd.io
        - ocirepositories.source.toolkit.fluxcd.io
        - helmrepositories.source.toolkit.fluxcd.io
        - helmcharts.source.toolkit.fluxcd.io
        - buckets.source.toolkit.fluxcd.io
        - kustomizations.kustomize.toolkit.fluxcd.io
        - helmreleases.helm.toolkit.fluxcd.io
      condition: object.?status.?storedVersions.orValue([]).exists(version, version in ['v1beta2', 'v2beta2'])
    status: fail
    message: Flux 2.8 removes a version that status.storedVersions lists, so the API server rejects the new CRD
    fix: run flux migrate before the upgrade
    source: fluxcd/website content/en/blog/2026-02-23-announcing-flux-v2.8.0/index.md

  - id: manifest-versions-removed-in-2.8
    component: flux
    crosses: 2.8.0
    match:
      kinds:
        - source.toolkit.fluxcd.io/GitRepository
        - source.toolkit.fluxcd.io/OCIRepository
        - source.toolkit.fluxcd.io/HelmRepository
        - source.toolkit.fluxcd.io/HelmChart
        - source.toolkit.fluxcd.io/Bucket
        - kustomize.toolkit.fluxcd.io/Kustomization
        - helm.toolkit.fluxcd.io/HelmRelease
      condition: "!has(object.metadata.uid) && object.apiVersion.split('/')[1] in ['v1beta2', 'v2beta2']"
    status: fail
    message: Flux 2.8 does not serve the manifest's apiVersion
    fix: run flux migrate -f on the repository, and apply the result before the upgrade
    source: fluxcd/website content/en/blog/2026-02-23-announcing-flux-v2.8.0/index.md

  - id: stored-versions-removed-in-2.9
    component: flux
    crosses: 2.9.0
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names:
        - imagerepositories.image.toolkit.fluxcd.io
        - imagepolicies.image.toolkit.fluxcd.io
        - imageupdateautomations.image.toolkit.fluxcd.io
        - alerts.notification.toolkit.fluxcd.io
        - providers.notification.toolkit.fluxcd.io
        - receivers.notification.toolkit.fluxcd.io
      condition: object.?status.?storedVersions.orValue([]).exists(version, version in ['v1beta2'])
    status: fail
    message: Flux 2.9 removes a version that status.storedVersions lists, so the API server rejects the new CRD
    fix: run flux migrate before the upgrade
    source: fluxcd/website content/en/blog/2026-06-30-announcing-flux-v2.9.0/index.md

  - id: manifest-versions-removed-in-2.9
    component: flux
    crosses: 2.9.0
    match:
      kinds:
        - image.toolkit.fluxcd.io/ImageRepository
        - image.toolkit.fluxcd.io/ImagePolicy
        - image.toolkit.fluxcd.io/ImageUpdateAutomation
        - notification.toolkit.fluxcd.io/Alert
        - notification.toolkit.fluxcd.io/Provider
        - notification.toolkit.fluxcd.io/Receiver
      condition: "!has(object.metadata.uid) && object.apiVersion.split('/')[1] in ['v1beta2']"
    status: fail
    message: Flux 2.9 does not serve the manifest's apiVersion
    fix: run flux migrate -f on the repository, and apply the result before the upgrade
    source: fluxcd/website content/en/blog/2026-06-30-announcing-flux-v2.9.0/index.md

  - id: gcr-receiver-secret
    component: flux
    crosses: 2.9.0
    match: {kinds: [notification.toolkit.fluxcd.io/Receiver], condition: "object.?spec.?type.orValue('') == 'gcr'"}
    status: warn
    message: from 2.9 a Receiver of type gcr needs the keys email and audience in its Secret
    fix: add email and audience to the Secret that spec.secretRef names, if it lacks them
    source: fluxcd/website content/en/blog/2026-06-30-announcing-flux-v2.9.0/index.md

  - id: token-request-permission
    component: flux
    crosses: 2.10.0
    match:
      kinds:
        - source.toolkit.fluxcd.io/GitRepository
        - source.toolkit.fluxcd.io/OCIRepository
        - source.toolkit.fluxcd.io/Bucket
        - image.toolkit.fluxcd.io/ImageRepository
      forEach: /spec
      condition: item.?serviceAccountName.orValue('') != '' && item.?provider.orValue('') in ['aws', 'azure', 'gcp']
    unless:
      - kinds: [rbac.authorization.k8s.io/ClusterRole]
        condition: >-
          !object.metadata.name.matches('^(system:|crd-controller|(admin|edit)$)') &&
          object.?rules.orValue([]).exists(rule, size(rule.?resources.orValue([])) == 1 && rule.resources[0] == 'serviceaccounts/token')
    status: warn
    message: from 2.10 Flux's default RBAC does not let the controller create a token for spec.serviceAccountName, so authentication fails
    fix: before the upgrade, bind a ClusterRole with create on serviceaccounts/token to the controller's ServiceAccount
    source: fluxcd/source-controller CHANGELOG.md (1.10.0)

  - id: autologin-flags-removed
    component: flux
    versions: [{from: 2.7.0}]
    match:
      images: [fluxcd/image-reflector-controller]
      condition: "['aws-autologin-for-ecr', 'gcp-autologin-for-gcr', 'azure-autologin-for-acr'].exists(name, name in flags)"
    status: fail
    message: from Flux 2.7 image-reflector-controller exits on the autologin flags
    fix: remove the flag, and set spec.provider of each ImageRepository
    source: &blog27 fluxcd/website content/en/blog/2025-09-29-announcing-flux-v2.7.0/index.md

  - id: commit-template-fields-removed
    component: flux
    versions: [{from: 2.7.0}]
    match:
      kinds: [image.toolkit.fluxcd.io/ImageUpdateAutomation]
      condition: object.?spec.?git.?commit.?messageTemplate.orValue('').matches(r'\{\{[^}]*\.(Updated|Changed\.ImageResult)\b')
    status: fail
    message: from Flux 2.7 a commit messageTemplate with .Updated or .Changed.ImageResult fails, so no image update is pushed
    fix: use .Changed.Changes, .Changed.FileChanges or .Changed.Objects in spec.git.commit.messageTemplate
    source: *blog27
