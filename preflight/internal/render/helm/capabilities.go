package helm

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chartutil"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
)

// Capabilities returns the version and the API list that Helm receives from the cluster, after the Kubernetes upgrade if there is one.
func Capabilities(f *model.Facts) (gitVersion string, apiVersions []string) {
	served := map[string]bool{}
	add := func(apiVersion, kind string) {
		if f.Serves(apiVersion, kind) == model.Served {
			served[apiVersion], served[apiVersion+"/"+kind] = true, true
		}
	}
	for apiVersion, resources := range f.Cluster.Discovery.Served {
		if len(resources) == 0 {
			served[apiVersion] = true
		}
		for _, resource := range resources {
			add(apiVersion, resource.Kind)
		}
	}
	// Helm lists a registered group even if its discovery request fails.
	for apiVersion := range f.Cluster.Discovery.Failed {
		served[apiVersion] = true
	}
	if f.UpgradesKubernetes() {
		for _, api := range f.Matrix.APIs() {
			add(api.APIVersion, api.Kind)
		}
	}
	return GitVersionAfter(&f.Cluster.Server, f.Change.KubeVersion), slices.Sorted(maps.Keys(served))
}

// MinorSuffix returns the suffix of the server's minor version, such as the + of 31+. An upgrade preserves it.
func MinorSuffix(f *model.Facts) string { return strings.TrimLeft(f.Cluster.Minor, "0123456789") }

// TemplateCapabilities returns Capabilities as `helm template` receives them from Argo CD: without the vendor suffix, and with Helm's
// default APIs added.
func TemplateCapabilities(f *model.Facts) (gitVersion string, apiVersions []string) {
	gitVersion, apiVersions = Capabilities(f)
	return strings.TrimSuffix(gitVersion, getVendorSuffix(gitVersion)), append(apiVersions, chartutil.DefaultVersionSet...)
}

// GitVersionAfter returns the server's version after an upgrade to target. It preserves the vendor suffix, which affects kubeVersion
// constraints.
func GitVersionAfter(server *model.Server, target matrix.Version) string {
	if target.IsZero() || !target.HasPatch && target.CompareMinor(server.Version) == 0 {
		return server.GitVersion
	}
	return fmt.Sprintf("v%d.%d.%d%s", target.Major, target.Minor, target.Patch, getVendorSuffix(server.GitVersion))
}

func getVendorSuffix(gitVersion string) string {
	return gitVersion[strings.IndexAny(gitVersion+"-", "-+"):]
}

// WithCapabilities overrides the cluster's version and APIs with the non-empty arguments, as the flags of `helm template` do.
func (t Target) WithCapabilities(kubeVersion string, apiVersions []string) (Target, error) {
	if len(apiVersions) > 0 {
		t.APIVersions = slices.Concat(apiVersions, []string(chartutil.DefaultVersionSet))
	}
	if kubeVersion == "" {
		return t, nil
	}
	version, err := matrix.ParseVersion(kubeVersion)
	t.GitVersion = fmt.Sprintf("v%d.%d.%d", version.Major, version.Minor, version.Patch)
	return t, err
}
