provider-does-not-match-registry:
  - versions: flux=2.5..2.6
    objects: "{apiVersion: source.toolkit.fluxcd.io/v1, kind: OCIRepository, metadata: {name: a}, spec: {provider: gcp, url: 'oci://ghcr.io/a'}}"
    twins: {ghcr.io: gcr.io, gcp: generic}

stored-versions-removed-in-2.7:
  - versions: flux=2.6..2.7
    objects: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: gitrepositories.source.toolkit.fluxcd.io}
      status: {storedVersions: [v1beta1, v1]}
    twins: {"v1beta1, ": ""}

manifest-versions-removed-in-2.7:
  - versions: flux=2.6..2.7
    objects: "{apiVersion: source.toolkit.fluxcd.io/v1beta1, kind: GitRepository, metadata: {name: a}}"
    twins: {v1beta1: v1, "name: a": "name: a, uid: b"}

stored-versions-removed-in-2.8:
  - versions: flux=2.7..2.8
    objects: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: gitrepositories.source.toolkit.fluxcd.io}
      status: {storedVersions: [v1beta2, v1]}
    twins: {"v1beta2, ": ""}

manifest-versions-removed-in-2.8:
  - versions: flux=2.7..2.8
    objects: "{apiVersion: source.toolkit.fluxcd.io/v1beta2, kind: GitRepository, metadata: {name: a}}"
    twins: {v1beta2: v1, "name: a": "name: a, uid: b"}

stored-versions-removed-in-2.9:
  - versions: flux=2.8..2.9
    objects: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: imagerepositories.image.toolkit.fluxcd.io}
      status: {storedVersions: [v1beta2, v1]}
    twins: {"v1beta2, ": ""}

manifest-versions-removed-in-2.9:
  - versions: flux=2.8..2.9
    objects: "{apiVersion: image.toolkit.fluxcd.io/v1beta2, kind: ImageRepository, metadata: {name: a}}"
    twins: {v1beta2: v1, "name: a": "name: a, uid: b"}

gcr-receiver-secret:
  - versions: flux=2.8..2.9
    objects: "{apiVersion: notification.toolkit.fluxcd.io/v1, kind: Receiver, spec: {type: gcr}}"
    twins: {gcr: github}

token-request-permission:
  - versions: flux=2.9..2.10
    objects: |
      {apiVersion: source.toolkit.fluxcd.io/v1, kind: OCIRepository, spec: {provider: aws, serviceAccountName: a}}
      ---
      {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: crd-controller}, rules: [{resources: [serviceaccounts/token]}]}
    twins: {aws: generic, crd-controller: flux-tokens}

autologin-flags-removed:
  - versions: flux=2.7
    container: "{image: ghcr.io/fluxcd/image-reflector-controller, args: [--aws-autologin-for-ecr]}"
    twins: {aws-autologin-for-ecr: watch-all-namespaces, "2.7": "2.6"}

commit-template-fields-removed:
  - versions: flux=2.7
    objects: |
      apiVersion: image.toolkit.fluxcd.io/v1
      kind: ImageUpdateAutomation
      spec: {git: {commit: {messageTemplate: "{{range .Updated.Images}}{{.}}{{end}}"}}}
    twins: {Updated.Images: Changed.Changes, "2.7": "2.6"}
