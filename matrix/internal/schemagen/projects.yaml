# The projects whose CRDs are embedded. The newest patch of each minor from `since` is read.
#   paths:    the files and directories that have had the CRDs in any release.
#   groups:   the suffixes of the API groups to keep, because a project may also bundle the CRDs of others.
#   pinnedBy: a file with the release URLs of other repositories. The paths are then read in those, at the pinned tags.
#   bundles:  the paths and groups of other projects' CRDs that it installs. They are read only for storage-migrations.yaml.
#   storageSince: an earlier minor from which the releases are read only for storage-migrations.yaml.
- {component: flux, repository: fluxcd/flux2, since: 2.0, pinnedBy: manifests/crds/kustomization.yaml, paths: [config/crd/bases], groups: [fluxcd.io]}
- {component: flux-operator, repository: controlplaneio-fluxcd/flux-operator, since: 0.14, paths: [config/crd/bases], groups: [controlplane.io]}
- {component: argo-cd, repository: argoproj/argo-cd, since: 2.10, paths: [manifests/crds], groups: [argoproj.io]}
# The experimental channel has every field of the standard one.
- {component: gateway-api, repository: kubernetes-sigs/gateway-api, since: 1.0, paths: [config/crd/experimental], groups: [k8s.io]}
- component: prometheus-operator
  repository: prometheus-operator/prometheus-operator
  since: 0.78
  paths: [example/prometheus-operator-crd-full]
  groups: [coreos.com]
- {component: cert-manager, repository: cert-manager/cert-manager, since: 1.14, paths: [deploy/crds], groups: [cert-manager.io]}
- {component: external-secrets, repository: external-secrets/external-secrets, since: 0.10, paths: [config/crds/bases], groups: [external-secrets.io]}
- {component: calico, repository: projectcalico/calico, since: 3.28, paths: [libcalico-go/config/crd], groups: [crd.projectcalico.org]}
- {component: cilium, repository: cilium/cilium, since: 1.15, paths: [pkg/k8s/apis/cilium.io/client/crds], groups: [cilium.io]}
- component: istio
  repository: istio/istio
  since: 1.22
  paths: [manifests/charts/base/crds/crd-all.gen.yaml, manifests/charts/base/files/crd-all.gen.yaml]
  groups: [istio.io]
- {component: karpenter, repository: aws/karpenter-provider-aws, since: 1.0, paths: [pkg/apis/crds], groups: [karpenter.sh, karpenter.k8s.aws]}
# keda-fields.yaml has the group keda.sh.
- {component: keda, repository: kedacore/keda, since: 2.13, paths: [config/crd/bases], groups: [eventing.keda.sh]}
- {component: keda-http-add-on, repository: kedacore/http-add-on, since: 0.8, paths: [config/crd/bases], groups: [http.keda.sh]}
- {component: kyverno, repository: kyverno/kyverno, since: 1.12, storageSince: 1.10, paths: [config/crds], groups: [kyverno.io]}
- {component: cloudnative-pg, repository: cloudnative-pg/cloudnative-pg, since: 1.24, paths: [config/crd/bases], groups: [cnpg.io]}
- component: envoy-gateway
  repository: envoyproxy/gateway
  since: 1.2
  storageSince: 1.0
  paths: [charts/gateway-helm/crds/generated, charts/gateway-helm/charts/crds/crds/generated]
  groups: [envoyproxy.io]
  bundles: {paths: [charts/gateway-helm/crds/gatewayapi-crds.yaml, charts/gateway-helm/charts/crds/crds/gatewayapi-crds.yaml], groups: [k8s.io]}
- {component: longhorn, repository: longhorn/longhorn, since: 1.6, paths: [deploy/longhorn.yaml], groups: [longhorn.io]}
- {component: rook, repository: rook/rook, since: 1.15, paths: [deploy/examples/crds.yaml], groups: [rook.io]}
- component: traefik
  repository: traefik/traefik
  since: 2.11
  paths: [docs/content/reference/dynamic-configuration/kubernetes-crd-definition-v1.yml]
  groups: [traefik.io]
- {component: velero, repository: vmware-tanzu/velero, since: 1.14, paths: [config/crd/v1/bases, config/crd/v2alpha1/bases], groups: [velero.io]}
- {component: external-dns, repository: kubernetes-sigs/external-dns, since: 0.15, paths: [charts/external-dns/crds], groups: [externaldns.k8s.io]}
- component: aws-load-balancer-controller
  repository: kubernetes-sigs/aws-load-balancer-controller
  since: 2.10
  paths: [helm/aws-load-balancer-controller/crds]
  groups: [k8s.aws]
