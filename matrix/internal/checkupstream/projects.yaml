# The projects whose Git tags `make check-upstream` compares with our data.
#   table, addon, module: where our versions are. Exactly one is set: a table of the matrix, a row of addons.yaml, or a module of go.mod.
#   tagPrefix: the text of a release's tag before MAJOR.MINOR.PATCH. A tag with a suffix is a prerelease, and is ignored.
#   major:     compare only the tags of this major version.
#   backports: also list new patches of older minors. Otherwise only the releases above our newest are listed.
#   reviewed:  a release that was read and changes no row. It counts as one of our versions.
- {name: KEDA, repository: "https://github.com/kedacore/keda", tagPrefix: v, table: keda, backports: true}
- {name: KEDA's chart, repository: "https://github.com/kedacore/charts", tagPrefix: v, table: charts, backports: true}
- {name: Kubernetes, repository: "https://github.com/kubernetes/kubernetes", tagPrefix: v, table: kubernetes}
- {name: Helm 3, repository: "https://github.com/helm/helm", tagPrefix: v, major: 3, module: helm.sh/helm/v3}
- {name: Helm, repository: "https://github.com/helm/helm", tagPrefix: v, module: helm.sh/helm/v4}
- {name: Argo CD, repository: "https://github.com/argoproj/argo-cd", tagPrefix: v, addon: argo-cd}
- {name: Flux, repository: "https://github.com/fluxcd/flux2", tagPrefix: v, addon: flux}
- {name: Calico, repository: "https://github.com/projectcalico/calico", tagPrefix: v, addon: calico}
- {name: cert-manager, repository: "https://github.com/cert-manager/cert-manager", tagPrefix: v, addon: cert-manager}
- {name: Cilium, repository: "https://github.com/cilium/cilium", tagPrefix: v, addon: cilium}
- name: Cluster Autoscaler
  repository: https://github.com/kubernetes/autoscaler
  tagPrefix: cluster-autoscaler-
  addon: cluster-autoscaler
- {name: External Secrets, repository: "https://github.com/external-secrets/external-secrets", tagPrefix: v, addon: external-secrets}
- {name: ingress-nginx, repository: "https://github.com/kubernetes/ingress-nginx", tagPrefix: controller-v, addon: ingress-nginx}
- {name: Istio, repository: "https://github.com/istio/istio", addon: istio}
- {name: Karpenter, repository: "https://github.com/aws/karpenter-provider-aws", tagPrefix: v, addon: karpenter}
- {name: Kyverno, repository: "https://github.com/kyverno/kyverno", tagPrefix: v, addon: kyverno}
# No chart installs these two patches.
- {name: KEDA HTTP add-on, repository: "https://github.com/kedacore/http-add-on", tagPrefix: v, addon: keda-http-add-on, reviewed: 0.16.1}
- name: Metrics Server
  repository: https://github.com/kubernetes-sigs/metrics-server
  tagPrefix: v
  addon: metrics-server
  reviewed: 0.9.2
- name: AWS Load Balancer Controller
  repository: https://github.com/kubernetes-sigs/aws-load-balancer-controller
  tagPrefix: v
  addon: aws-load-balancer-controller
- {name: CloudNativePG, repository: "https://github.com/cloudnative-pg/cloudnative-pg", tagPrefix: v, addon: cloudnative-pg}
- {name: Envoy Gateway, repository: "https://github.com/envoyproxy/gateway", tagPrefix: v, addon: envoy-gateway}
- {name: ExternalDNS, repository: "https://github.com/kubernetes-sigs/external-dns", tagPrefix: v, addon: external-dns}
- {name: Gateway API, repository: "https://github.com/kubernetes-sigs/gateway-api", tagPrefix: v, addon: gateway-api}
- {name: Longhorn, repository: "https://github.com/longhorn/longhorn", tagPrefix: v, addon: longhorn}
- {name: Rook, repository: "https://github.com/rook/rook", tagPrefix: v, addon: rook}
- {name: Traefik, repository: "https://github.com/traefik/traefik", tagPrefix: v, addon: traefik}
- {name: Velero, repository: "https://github.com/vmware-tanzu/velero", tagPrefix: v, addon: velero}
- name: Prometheus Operator
  repository: https://github.com/prometheus-operator/prometheus-operator
  tagPrefix: v
  addon: prometheus-operator
