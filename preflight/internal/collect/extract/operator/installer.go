package operator

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/model"
)

// detectInstaller reads the markers from the outermost tool inwards: AKS and Flux both install with Helm.
func detectInstaller(deployment *appsv1.Deployment, image string) (model.Installer, string) {
	switch {
	case deployment.Labels["kubernetes.azure.com/managedby"] == "aks",
		deployment.Namespace == "kube-system" && strings.HasPrefix(image, "mcr.microsoft.com/"):
		return model.ByAKS, ""
	case slices.ContainsFunc(deployment.OwnerReferences, func(o metav1.OwnerReference) bool { return o.Kind == "KedaController" }),
		deployment.Namespace == "openshift-keda", strings.HasPrefix(parseImage(image).name, "custom-metrics-autoscaler"):
		return model.ByOperator, ""
	}
	return InstallerOf(model.Ref{APIVersion: "apps/v1", Kind: "Deployment", Name: deployment.Name}, &deployment.ObjectMeta)
}

// InstallerOf returns the tool that applied any object, and the name of its release, Application or Flux object.
func InstallerOf(ref model.Ref, meta *metav1.ObjectMeta) (model.Installer, string) {
	labels, annotations := meta.Labels, meta.Annotations
	application := cmp.Or(gitops.TrackedBy(ref, annotations), labels["argocd.argoproj.io/instance"])
	flux := cmp.Or(labels["helm.toolkit.fluxcd.io/name"], labels["kustomize.toolkit.fluxcd.io/name"])
	release := annotations["meta.helm.sh/release-name"]
	switch {
	case flux != "":
		return model.ByFlux, flux
	case application != "":
		return model.ByArgoCD, application
	case slices.ContainsFunc(meta.ManagedFields, isArgoCD):
		return model.ByArgoCD, labels["app.kubernetes.io/instance"]
	case release != "":
		return model.ByHelm, release
	default:
		return model.ByManifests, ""
	}
}

func isArgoCD(entry metav1.ManagedFieldsEntry) bool {
	return slices.Contains(gitops.ArgoCDManagers, entry.Manager)
}
