load-balancer-ip-mode:
  - versions: argo-cd=2.10.2 kubernetes=1.28..1.29
    objects: |
      {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, spec: {syncPolicy: {syncOptions: [ServerSideApply=true]}}}
      ---
      {apiVersion: v1, kind: Service, spec: {type: LoadBalancer}}
    twins: {2.10.2: 2.12.3, LoadBalancer: ClusterIP, 1.28..1.29: "1.28", ServerSideApply: CreateNamespace}

repositories-in-config-map:
  - versions: argo-cd=2.14.11..3.0.12
    objects: "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {repositories: '- url: x'}}"
    twins: {"- url: x": "", argocd-cm: other}

logs-rbac-enforced:
  - versions: argo-cd=2.14.11..3.0.12
    objects: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: argocd-rbac-cm}
      data: {policy.default: "", policy.csv: "p, role:dev, applications, get, */*, allow\np, role:dev, exec, get, */*, allow"}
    twins: {exec: logs, '""': role:readonly}

sub-resource-rbac:
  - versions: argo-cd=2.14.11..3.0.12
    objects: "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-rbac-cm}, data: {policy.csv: 'p, dev, applications, delete, */*, allow'}}"
    twins: {delete: delete/*}

dex-subject-in-policy:
  - versions: argo-cd=2.14.11..3.0.12
    objects: |
      {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-rbac-cm}, data: {policy.csv: "g, CgcxMjM0NTY3EgZnaXRodWI, role:admin"}}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {dex.config: "connectors: []"}}
    twins: {CgcxMjM0NTY3EgZnaXRodWI: ClusterAdministrators, dex.config: oidc.config}

nested-selectors-applied:
  - versions: argo-cd=2.14.11..3.0.12
    objects: |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      spec: {applyNestedSelectors: false, generators: [{matrix: {generators: [{merge: {generators: [{clusters: {}, selector: {}}]}}]}}]}
    twins: {"false": "true", ", selector: {}": ""}

tracking-with-apply-out-of-sync-only:
  - versions: argo-cd=2.14.11..3.0.12
    objects: |
      {apiVersion: argoproj.io/v1alpha1, kind: Application, spec: {syncPolicy: {syncOptions: [ApplyOutOfSyncOnly=true]}}}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {other: annotation}}
    twins: {other: application.resourceTrackingMethod, ApplyOutOfSyncOnly: Validate}

in-cluster-disabled:
  - versions: argo-cd=2.14.11..3.0.12
    objects: |
      {apiVersion: argoproj.io/v1alpha1, kind: Application, spec: {destination: {name: in-cluster}}}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {cluster.inClusterEnabled: "false"}}
    twins: {"false": "true", in-cluster: edge}

legacy-controller-metrics:
  - versions: argo-cd=2.14.11..3.0.12
    container: "{image: quay.io/argoproj/argocd, env: [{name: ARGOCD_LEGACY_CONTROLLER_METRICS, value: 'true'}]}"
    twins: {"true": "false"}

pkce-redirect-uri:
  - versions: argo-cd=3.0.12..3.1.9
    objects: "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {oidc.config: 'enablePKCEAuthentication: true'}}"
    twins: {"true": "false"}

hydration-to-repository-root:
  - versions: argo-cd=3.1.9..3.2.6
    objects: "{apiVersion: argoproj.io/v1alpha1, kind: Application, spec: {sourceHydrator: {syncSource: {path: .}}}}"
    twins: {"path: .": "path: apps/web"}

self-managed-without-server-side-apply:
  - versions: argo-cd=3.2.6..3.3.9
    objects: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      spec:
        source: {repoURL: "https://github.com/argoproj/argo-cd.git", path: manifests/cluster-install}
        syncPolicy: {syncOptions: [Validate=true]}
    twins: {Validate: ServerSideApply, argo-cd.git: argo-workflows.git}

cluster-version-label-format:
  - versions: argo-cd=3.2.6..3.4.6
    objects: |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      spec: {generators: [{clusters: {selector: {matchLabels: {argocd.argoproj.io/kubernetes-version: "1.33"}}}}]}
    twins: {"1.33": v1.33.2}

impersonation-of-server-operations:
  - versions: argo-cd=3.4.6..3.5.7
    objects: "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {application.sync.impersonation.enabled: 'true'}}"
    twins: {"true": "false"}

signature-keys-deprecated:
  - versions: argo-cd=3.4.6..3.5.7
    objects: "{apiVersion: argoproj.io/v1alpha1, kind: AppProject, spec: {signatureKeys: [{keyID: A}]}}"
    twins: {"{keyID: A}": ""}

otlp-headers-variable-renamed:
  - versions: argo-cd=3.5.7..3.6.7
    container: "{image: quay.io/argoproj/argocd, env: [{name: ARGOCD_REPO_OTLP_HEADERS, value: a=b}]}"
    twins: {REPO_OTLP: REPO_SERVER_OTLP}

config-map-plugins-removed:
  - versions: argo-cd=2.7.11..2.8.6
    objects: "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {configManagementPlugins: '- name: a'}}"
    twins: {"- name: a": "[]"}

cluster-credentials-list:
  - versions: argo-cd=2.11.7,7.3.11
    values: "{configs: {clusterCredentials: [{name: a}]}}"
    twins: {"[{name: a}]": "{a: {}}", 7.3.11: 6.11.1}

repo-server-token-not-mounted:
  - versions: argo-cd=3.6.7,10.21.3
    values: "{repoServer: {extraContainers: [{env: [{name: AVP_AUTH_TYPE, value: k8s}]}]}}"
    twins: {k8s: token, 10.21.3: 10.19.0}

preserve-unknown-fields-compared:
  - versions: argo-cd=2.14.11..3.0.12
    objects: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {labels: {app.kubernetes.io/instance: a}}
      spec: {preserveUnknownFields: false}
      ---
      {apiVersion: argoproj.io/v1alpha1, kind: Application, spec: {ignoreDifferences: [{jsonPointers: [/status]}]}}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {a: other}}
    twins: {"preserveUnknownFields: false": "", /status: /spec/preserveUnknownFields, other: preserveUnknownFields, io/instance: io/name}
  - versions: argo-cd=2.14.11..3.0.12
    objects: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        annotations:
          argocd.argoproj.io/tracking-id: a
          kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"preserveUnknownFields":false}}'
    twins: {preserveUnknownFields: other}
