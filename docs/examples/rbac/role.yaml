# Everything that keda-preflight reads, except Secrets. It grants nothing until account.yaml or namespace.yaml binds it.
# docs/permissions.md lists the checks that need each rule.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: keda-preflight
rules:
  # Installed components: KEDA, its objects, the workloads that they scale, and the platform.
  - apiGroups: [apps]
    resources: [deployments, statefulsets]
    verbs: [list]
  - apiGroups: [keda.sh]
    resources: [scaledobjects, scaledjobs, triggerauthentications, clustertriggerauthentications]
    verbs: [list]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list]
  - apiGroups: [""]
    resources: [configmaps, limitranges, nodes]
    verbs: [list]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    resourceNames: [v1beta1.external.metrics.k8s.io]
    verbs: [get]

  # Nodes and workloads, disruption budgets and admission control.
  - apiGroups: [""]
    resources: [endpoints, namespaces, persistentvolumes, pods, services]
    verbs: [list]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get]
  - apiGroups: [apps]
    resources: [daemonsets]
    verbs: [list]

  # The same, and in a Kubernetes upgrade, the clients of removed APIs.
  - apiGroups:
      - admissionregistration.k8s.io
      - apiextensions.k8s.io
      - apiregistration.k8s.io
      - autoscaling
      - batch
      - certificates.k8s.io
      - coordination.k8s.io
      - discovery.k8s.io
      - extensions
      - flowcontrol.apiserver.k8s.io
      - networking.k8s.io
      - node.k8s.io
      - policy
      - rbac.authorization.k8s.io
      - resource.k8s.io
      - scheduling.k8s.io
      - storage.k8s.io
      - storagemigration.k8s.io
    resources: ["*"]
    verbs: [list]
  - nonResourceURLs: [/metrics]
    verbs: [get]

  # A chart or manifests: the objects that they would replace. Add the groups of your own custom resources.
  - apiGroups: [""]
    resources:
      - configmaps
      - endpoints
      - limitranges
      - namespaces
      - persistentvolumeclaims
      - persistentvolumes
      - pods
      - podtemplates
      - replicationcontrollers
      - resourcequotas
      - serviceaccounts
      - services
    verbs: [get, list]
  - apiGroups:
      - admissionregistration.k8s.io
      - apiextensions.k8s.io
      - apiregistration.k8s.io
      - apps
      - autoscaling
      - batch
      - discovery.k8s.io
      - flowcontrol.apiserver.k8s.io
      - networking.k8s.io
      - node.k8s.io
      - policy
      - rbac.authorization.k8s.io
      - scheduling.k8s.io
      - storage.k8s.io
      - keda.sh
      - eventing.keda.sh
    resources: ["*"]
    verbs: [get, list]
  # KEDA's chart can render these.
  - apiGroups: [cert-manager.io]
    resources: [certificates, issuers, clusterissuers]
    verbs: [get, list]
  - apiGroups: [monitoring.coreos.com]
    resources: [podmonitors, prometheusrules, servicemonitors]
    verbs: [get, list]

  # Argo CD and Flux: what they deploy, how they compare it, and what they already ignore.
  - apiGroups: [argoproj.io]
    resources: [applications, applicationsets, appprojects]
    verbs: [get, list]
  - apiGroups: [helm.toolkit.fluxcd.io]
    resources: [helmreleases]
    verbs: [get, list]
  - apiGroups: [kustomize.toolkit.fluxcd.io]
    resources: [kustomizations]
    verbs: [get, list]
  - apiGroups: [source.toolkit.fluxcd.io]
    resources: [gitrepositories, helmcharts, helmrepositories, ocirepositories]
    verbs: [get, list]

  # The objects that the upgrade rules of add-ons select. Add the groups of your own rules.
  - apiGroups:
      - ceph.rook.io
      - cert-manager.io
      - cilium.io
      - crd.projectcalico.org
      - external-secrets.io
      - gateway.envoyproxy.io
      - gateway.networking.k8s.io
      - http.keda.sh
      - image.toolkit.fluxcd.io
      - inference.networking.x-k8s.io
      - karpenter.k8s.aws
      - karpenter.sh
      - kyverno.io
      - longhorn.io
      - monitoring.coreos.com
      - networking.istio.io
      - notification.toolkit.fluxcd.io
      - objectbucket.io
      - operator.tigera.io
      - policy.networking.k8s.io
      - postgresql.cnpg.io
      - projectcalico.org
      - traefik.containo.us
      - traefik.io
    resources: ["*"]
    verbs: [list]
  - apiGroups: [source.toolkit.fluxcd.io]
    resources: [buckets]
    verbs: [list]
