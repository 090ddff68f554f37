rules:
  - id: v2-backing-image-format
    component: longhorn
    crosses: 1.8.2
    match:
      kinds: [longhorn.io/BackingImage]
      condition: object.?spec.?dataEngine.orValue('') == 'v2'
    status: fail
    message: from 1.8.2 Longhorn cannot use a V2 backing image that an earlier release created
    fix: >-
      back up and delete the volumes that use the image, and delete the image; after the upgrade, create it again and restore the
      volumes
    source: longhorn/website content/docs/archives/1.8.2/important-notes/_index.md

  - id: stored-v1beta1
    component: longhorn
    crosses: 1.10.0
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      condition: object.metadata.name.endsWith('.longhorn.io') && 'v1beta1' in object.?status.?storedVersions.orValue([])
    status: fail
    message: the CRD of 1.10 has no version v1beta1, and the API server rejects it while status.storedVersions lists v1beta1
    fix: >-
      on 1.9, run the storage version migration of the 1.10 release notes, which rewrites each object and sets status.storedVersions
      to [v1beta2]
    source: longhorn/website content/docs/archives/1.10.2/important-notes/_index.md

  - id: v1beta1-manifest
    component: longhorn
    versions: [{from: 1.9.0}]
    match:
      kinds:
        - longhorn.io/RecurringJob
        - longhorn.io/Volume
        - longhorn.io/BackingImage
        - longhorn.io/BackupTarget
        - longhorn.io/Setting
        - longhorn.io/Node
      condition: "!has(object.metadata.uid) && object.apiVersion == 'longhorn.io/v1beta1'"
    status: fail
    message: from 1.9 longhorn.io/v1beta1 is not served
    fix: set apiVersion to longhorn.io/v1beta2
    edits: [{op: set, path: /apiVersion, value: longhorn.io/v1beta2}]
    source: longhorn/website content/docs/archives/1.9.2/important-notes/_index.md

  - id: share-manager-panic
    component: longhorn
    versions: [{from: 1.10.0, before: 1.10.1}]
    match:
      images: [longhornio/longhorn-manager]
      condition: container.image.matches(':v1[.]10[.]0(@|$)')
    requires:
      - kinds: [longhorn.io/ShareManager]
    status: warn
    message: longhorn-manager 1.10.0 can panic when it creates the share-manager pod of a ReadWriteMany volume
    fix: use Longhorn 1.10.2 or later, or the image tag v1.10.0-hotfix-1
    source: longhorn/website content/docs/archives/1.10.0/important-notes/_index.md

  - id: v2-backing-image-removed
    component: longhorn
    crosses: 1.12.0
    match:
      kinds: [longhorn.io/Volume]
      condition: object.?spec.?dataEngine.orValue('') == 'v2' && object.?spec.?backingImage.orValue('') != ''
    status: fail
    message: 1.12 removes V2 backing images, so this volume can fail to attach
    fix: >-
      before the upgrade, copy the volume to one that has no backing image, then delete it; its own backup does not contain the image
    source: longhorn/website content/docs/1.12.3/important-notes/_index.md

  - id: legacy-linked-clone
    component: longhorn
    crosses: 1.12.1
    match:
      kinds: [longhorn.io/Volume]
      condition: object.?spec.?cloneMode.orValue('') == 'linked-clone'
    status: fail
    message: from 1.12.1 a linked clone that an earlier release created can only be detached or deleted
    fix: after the upgrade, replace it with a new linked clone of the same source volume
    source: longhorn/website content/docs/1.12.3/important-notes/_index.md

  - id: minimum-kubernetes
    component: longhorn
    versions: [{from: 1.13.0}]
    with: {kubernetes: [{before: 1.34}]}
    status: fail
    message: the CSI provisioner of Longhorn 1.13 requires Kubernetes 1.34 or later
    fix: upgrade Kubernetes to 1.34 first, or use Longhorn 1.12
    source: longhorn/website content/docs/1.13.1/important-notes/_index.md

  - id: node-validator-deadlock
    component: longhorn
    versions: [{from: 1.11.0, before: 1.11.1}]
    match:
      images: [longhornio/longhorn-manager]
      condition: container.image.matches(':v1[.]11[.]0(@|$)')
    status: warn
    message: the Node webhook of longhorn-manager 1.11.0 blocks the labels that a CNI sets, while it waits for that CNI itself
    fix: use Longhorn 1.11.1 or later, or the image tag v1.11.0-hotfix-1
    source: longhorn/website content/docs/1.11.0/important-notes/_index.md
