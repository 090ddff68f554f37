rules:
  - id: legacy-policies-not-enforced
    component: kyverno
    crosses: 1.20.0
    match:
      kinds:
        - kyverno.io/ClusterPolicy
        - kyverno.io/Policy
        - kyverno.io/CleanupPolicy
        - kyverno.io/ClusterCleanupPolicy
        - kyverno.io/PolicyException
    status: fail
    message: 1.20 does not execute this kind, and its chart blocks the upgrade while such an object exists
    fix: replace the object with a policy of policies.kyverno.io, and delete it before the upgrade
    source: kyverno/website src/content/docs/docs/installation/upgrading.md

  - id: exceptions-disabled
    component: kyverno
    crosses: 1.13.0
    match:
      kinds: [kyverno.io/PolicyException]
    requires:
      - images: [kyverno/kyverno]
        condition: flags[?'enablePolicyException'].orValue('false') != 'true' || flags[?'exceptionNamespace'].orValue('') == ''
    status: fail
    message: >-
      from 1.13 Kyverno ignores every PolicyException unless exceptions are enabled for a namespace, so its policies block the
      exempted objects
    fix: >-
      set the Helm values features.policyExceptions.enabled to true and features.policyExceptions.namespace to this object's
      namespace, or to *
    source: kyverno/website content/en/docs/installation/upgrading.md on the branch release-1-13-0

  - id: stored-v2alpha1
    component: kyverno
    crosses: 1.13.0
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [policyexceptions.kyverno.io, cleanuppolicies.kyverno.io, clustercleanuppolicies.kyverno.io]
      condition: "'v2alpha1' in object.?status.?storedVersions.orValue([])"
    status: fail
    message: the CRD of 1.13 has no version v2alpha1, and the API server rejects it while status.storedVersions lists v2alpha1
    fix: on 1.12, run kyverno migrate --resource with this CRD's name
    source: kyverno/kyverno config/crds/kyverno at v1.12.0 and v1.13.0

  - id: wildcard-permissions-removed
    component: kyverno
    crosses: 1.13.0
    match:
      kinds: [kyverno.io/ClusterPolicy, kyverno.io/Policy]
      forEach: /spec/rules/*
      condition: >-
        item.?generate.?kind.orValue('') == 'Secret' ||
        item.?mutate.?targets.orValue([]).exists(target, target.?kind.orValue('') == 'Secret')
    unless:
      - kinds: [rbac.authorization.k8s.io/ClusterRole]
        condition: >-
          'rbac.kyverno.io/aggregate-to-background-controller' in object.metadata.?labels.orValue({}) &&
          object.?rules.orValue([]).exists(rule, rule.?resources.orValue([]).exists(name, name in ['secrets', '*']))
      - chart: kyverno
        condition: size(values.?backgroundController.?rbac.?clusterRole.?extraResources.orValue([])) > 0
    status: warn
    message: from 1.13 Kyverno's controllers have only the role view by default, and this rule needs access to Secrets
    fix: grant the admission and background controllers access to Secrets (Helm value rbac.clusterRole.extraResources of each)
    source: kyverno/website content/en/docs/installation/upgrading.md on the branch release-1-13-0

  - id: flags-removed-in-1.18
    component: kyverno
    versions: [{from: 1.18.0}]
    match:
      images: [kyverno/kyverno]
      condition: "'autoDeleteWebhooks' in flags"
    status: fail
    message: from 1.18 the admission controller exits on --autoDeleteWebhooks
    fix: remove the flag (Helm value admissionController.container.extraArgs)
    source: kyverno/kyverno cmd/kyverno/main.go at v1.17.0 and v1.18.0

  - id: flags-removed-in-1.20
    component: kyverno
    versions: [{from: 1.20.0}]
    match:
      images: [kyverno/kyverno]
      condition: "['maxAuditWorkers', 'maxAuditCapacity'].exists(name, name in flags)"
    status: fail
    message: from 1.20 the admission controller exits on --maxAuditWorkers and on --maxAuditCapacity
    fix: remove the flag (Helm value admissionController.container.extraArgs)
    source: kyverno/kyverno cmd/kyverno/main.go at v1.19.0 and v1.20.0

  - id: shared-policy-context
    component: kyverno
    versions: [{from: 1.12.0, before: 1.12.1}]
    match:
      kinds: [kyverno.io/ClusterPolicy, kyverno.io/Policy]
      condition: object.?spec.?rules.orValue([]).exists(rule, has(rule.validate))
    status: warn
    message: 1.12.0 shares one context between concurrent validations, so this policy can reject valid objects
    fix: upgrade to 1.12.1 or later instead
    source: kyverno/kyverno commit 4b2b56af0d and issue 10132
