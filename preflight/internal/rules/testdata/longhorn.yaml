v2-backing-image-format:
  - versions: longhorn=1.8.1..1.9.2
    objects: |
      {apiVersion: longhorn.io/v1beta2, kind: BackingImage, metadata: {name: a}, spec: {dataEngine: v2}}
    twins: {v2: v1, 1.8.1: 1.8.2}

stored-v1beta1:
  - versions: longhorn=1.9.2..1.10.2
    objects: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: volumes.longhorn.io},
       status: {storedVersions: [v1beta1, v1beta2]}}
    twins: {"v1beta1, ": "", longhorn.io: example.com}

v1beta1-manifest:
  - versions: longhorn=1.9.2
    objects: |
      {apiVersion: longhorn.io/v1beta1, kind: RecurringJob, metadata: {name: a}}
    twins: {1.9.2: 1.8.2, "name: a": "name: a, uid: b"}

share-manager-panic:
  - versions: longhorn=1.10.0
    objects: |
      {apiVersion: longhorn.io/v1beta2, kind: ShareManager, metadata: {name: a}}
    container: >-
      {image: "longhornio/longhorn-manager:v1.10.0"}
    twins: {v1.10.0: v1.10.0-hotfix-1, ShareManager: Volume}

v2-backing-image-removed:
  - versions: longhorn=1.11.3..1.12.2
    objects: |
      {apiVersion: longhorn.io/v1beta2, kind: Volume, metadata: {name: a}, spec: {dataEngine: v2, backingImage: base}}
    twins: {v2: v1, backingImage: fromBackup}

legacy-linked-clone:
  - versions: longhorn=1.12.0..1.12.2
    objects: |
      {apiVersion: longhorn.io/v1beta2, kind: Volume, metadata: {name: a}, spec: {cloneMode: linked-clone}}
    twins: {linked-clone: full-copy, 1.12.0: 1.12.1}

minimum-kubernetes:
  - versions: longhorn=1.13.1 kubernetes=1.33
    twins: {"1.33": "1.34", 1.13.1: 1.12.2}

node-validator-deadlock:
  - versions: longhorn=1.11.0
    container: "{image: 'longhornio/longhorn-manager:v1.11.0'}"
    twins: {v1.11.0: v1.11.0-hotfix-1}
