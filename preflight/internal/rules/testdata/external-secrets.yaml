stored-v1alpha1:
  - versions: external-secrets=0.15.1..0.16.2
    objects: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: secretstores.external-secrets.io}
      status: {storedVersions: [v1alpha1, v1beta1]}
    twins: {"v1alpha1, ": "", secretstores: pushsecrets}

template-engine-v1:
  - versions: external-secrets=0.15.1..0.16.2
    objects: "{apiVersion: external-secrets.io/v1beta1, kind: ExternalSecret, spec: {target: {template: {engineVersion: v1}}}}"
    twins: {"engineVersion: v1": "engineVersion: v2"}

v1beta1-manifest:
  - versions: external-secrets=0.16.2..1.3.0
    objects: "{apiVersion: external-secrets.io/v1beta1, kind: ExternalSecret, metadata: {name: a}}"
    values: "{crds: {unsafeServeV1Beta1: false}}"
    twins: {"name: a": "name: a, uid: b", "false": "true"}

v1beta1-last-applied:
  - versions: external-secrets=0.16.2..0.17.0
    objects: |
      apiVersion: external-secrets.io/v1
      kind: SecretStore
      metadata: {uid: a, managedFields: [{operation: Apply, apiVersion: external-secrets.io/v1beta1}]}
    twins: {v1beta1: v1, Apply: Update}

removed-providers:
  - versions: external-secrets=1.3.2..2.0.1
    objects: "{apiVersion: external-secrets.io/v1, kind: SecretStore, spec: {provider: {alibaba: {}}}}"
    twins: {alibaba: aws}

stored-v1beta1:
  - versions: external-secrets=2.15.0..3.0.0
    objects: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: externalsecrets.external-secrets.io}
      status: {storedVersions: [v1beta1, v1]}
    twins: {"v1beta1, ": "", 2.15.0..3.0.0: 2.14.0..2.15.0}

serve-v1beta1-value:
  - versions: external-secrets=3.0.0
    values: "{crds: {unsafeServeV1Beta1: true}}"
    twins: {"true": "false", 3.0.0: 2.15.0}

legacy-tls-minimum:
  - versions: external-secrets=3.0.0
    container: "{image: ghcr.io/external-secrets/external-secrets, args: [webhook, --tls-min-version=1.1]}"
    twins: {"=1.1": "=1.2", 3.0.0: 2.15.0}

edit-role-cannot-write-stores:
  - versions: external-secrets=2.15.0..3.0.0
    objects: |
      {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: a}, roleRef: {name: external-secrets-edit}}
    twins: {secrets-edit: secrets-view}

crd-without-v1:
  - versions: external-secrets=0.16.0
    container: "{image: 'ghcr.io/external-secrets/external-secrets:v0.16.0'}"
    objects: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: externalsecrets.external-secrets.io}
      spec: {versions: [{name: v1beta1}]}
    twins: {v1beta1: v1, v0.16.0: v0.15.1}

generated-values-replaced:
  - versions: external-secrets=0.16.1..0.16.2
    objects: |
      apiVersion: external-secrets.io/v1
      kind: ExternalSecret
      spec: {refreshInterval: 0s, dataFrom: [{sourceRef: {generatorRef: {kind: Password}}}]}
    twins: {0s: 10s, generatorRef: storeRef, 0.16.1: 0.16.2}
