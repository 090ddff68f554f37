legacy-policies-not-enforced:
  - versions: kyverno=1.19.2..1.20.0
    objects: "{apiVersion: kyverno.io/v2, kind: PolicyException}"
    twins: {kyverno.io/v2: policies.kyverno.io/v1, 1.19.2..1.20.0: 1.18.2..1.19.2}

exceptions-disabled:
  - versions: kyverno=1.12.7..1.13.6
    objects: |
      {apiVersion: kyverno.io/v2, kind: PolicyException, metadata: {name: a}}
    container: "{image: kyverno/kyverno, args: [--enablePolicyException=false]}"
    twins: {"=false": "=true, --exceptionNamespace=a", 1.12.7: 1.13.0}

stored-v2alpha1:
  - versions: kyverno=1.12.7..1.13.6
    objects: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: policyexceptions.kyverno.io},
       status: {storedVersions: [v2alpha1, v2beta1]}}
    twins: {"v2alpha1, ": ""}

wildcard-permissions-removed:
  - versions: kyverno=1.12.7..1.13.6
    objects: |
      {apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: a}, spec: {rules: [{generate: {kind: Secret}}]}}
      ---
      {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: a,
       labels: {rbac.kyverno.io/aggregate-to-background-controller: "true"}}, rules: [{resources: [pods]}]}
    twins: {Secret: ConfigMap, pods: secrets}

flags-removed-in-1.18:
  - versions: kyverno=1.18.0
    container: "{image: kyverno/kyverno, args: [--autoDeleteWebhooks=1]}"
    twins: {1.18.0: 1.17.2, autoDeleteWebhooks: v}

flags-removed-in-1.20:
  - versions: kyverno=1.20.0
    container: "{image: kyverno/kyverno, args: [--maxAuditWorkers=1]}"
    twins: {1.20.0: 1.19.2, maxAuditWorkers: v}

shared-policy-context:
  - versions: kyverno=1.12.0
    objects: "{apiVersion: kyverno.io/v1, kind: ClusterPolicy, spec: {rules: [{validate: {}}]}}"
    twins: {validate: mutate, 1.12.0: 1.12.1}
