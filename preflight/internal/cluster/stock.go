package cluster

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
)

// Stock returns a cluster that serves what a server of that version does by default.
func Stock(m *matrix.Matrix, version matrix.Version, gitVersion string) model.Cluster {
	stock := newAPIsOnlyCluster(model.Offline, version, gitVersion)
	if _, described := m.Kubernetes(version); !described {
		return stock
	}
	for _, api := range m.APIs() {
		if api.ServedOn(version) {
			addResource(&stock, api)
		}
	}
	return stock
}

func newAPIsOnlyCluster(source model.Source, version matrix.Version, gitVersion string) model.Cluster {
	discovery := model.Discovery{Served: map[string][]model.Resource{}}
	return model.Cluster{
		Server:       model.Server{Source: source, APIsOnly: true, Version: version, GitVersion: gitVersion, Discovery: discovery},
		Distribution: model.Known(""),
		KEDA:         model.Known[[]model.KEDA](nil),
	}
}

func addResource(c *model.Cluster, api matrix.API) {
	resource := model.Resource{Kind: api.Kind, Name: api.Resource, Namespaced: api.Namespaced}
	c.Discovery.Served[api.APIVersion] = append(c.Discovery.Served[api.APIVersion], resource)
}

var apiVersionSyntax = regexp.MustCompile(`^(v1|[a-z0-9]([a-z0-9.-]*[a-z0-9])?/[a-z][a-z0-9-]*)$`)

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

// parseAPIVersions reads pasted `kubectl api-versions` output, with or without the prompt above it.
func parseAPIVersions(text, file string) ([]string, error) {
	var apiVersions []string
	for i, line := range lineEnd.Split(text, -1) {
		line = strings.TrimSpace(line)
		switch {
		case line == "", strings.HasPrefix(line, "#"), strings.HasPrefix(line, "```"), strings.HasSuffix(line, " api-versions"):
		case apiVersionSyntax.MatchString(line):
			apiVersions = append(apiVersions, line)
		default:
			return nil, fmt.Errorf("%s:%d: not an API version: "+
				"--snapshot takes a file written by the snapshot command, or the output of `kubectl api-versions`", file, i+1)
		}
	}
	if !slices.Contains(apiVersions, "v1") {
		return nil, fmt.Errorf("%s does not list v1, which every cluster serves: paste the complete output of `kubectl api-versions`", file)
	}
	return apiVersions, nil
}

// findRemoval returns the Kubernetes version that removed the last kind of an apiVersion, if version has none of them left.
func findRemoval(m *matrix.Matrix, apiVersion string, version matrix.Version) (removed matrix.Version, isRemoved bool) {
	for _, api := range m.APIs() {
		switch {
		case api.APIVersion != apiVersion:
		case !api.RemovedBy(version):
			return matrix.Version{}, false
		case api.Removed.Compare(removed) > 0:
			removed = api.Removed
		}
	}
	return removed, !removed.IsZero()
}

// fromAPIVersions takes the kinds of each built-in apiVersion from the matrix, since the list has none.
func fromAPIVersions(m *matrix.Matrix, apiVersions []string, version matrix.Version, gitVersion string) model.Cluster {
	pasted := newAPIsOnlyCluster(model.Snapshot, version, gitVersion)
	for _, apiVersion := range apiVersions {
		pasted.Discovery.Served[apiVersion] = nil
	}
	for _, api := range m.APIs() {
		if _, listed := pasted.Discovery.Served[api.APIVersion]; listed && api.ExistsOn(version) {
			addResource(&pasted, api)
		}
	}
	for _, apiVersion := range apiVersions {
		if len(pasted.Discovery.Served[apiVersion]) == 0 {
			pasted.Discovery.KindsUnlisted = append(pasted.Discovery.KindsUnlisted, apiVersion)
		}
	}
	if _, hasKEDA := pasted.Discovery.Served["keda.sh/v1alpha1"]; hasKEDA {
		pasted.KEDA = model.Found[[]model.KEDA](nil, &model.MissingData{
			Reason: "the cluster serves KEDA's API, and a list of API versions does not say which KEDA runs",
			Kind:   model.KEDANotNamed,
		})
	}
	return pasted
}

// ServerDistribution detects a distribution from the version's suffix or the API groups. It returns "" if none matches.
func ServerDistribution(c model.Server) string {
	_, isOpenShift := c.Discovery.Served["config.openshift.io/v1"]
	switch {
	case isOpenShift:
		return model.OpenShift
	case strings.Contains(c.GitVersion, "-eks-"):
		return model.EKS
	case strings.Contains(c.GitVersion, "-gke"):
		return model.GKE
	case strings.Contains(c.GitVersion, "+k3s"):
		return model.K3s
	case strings.Contains(c.GitVersion, "+rke2"):
		return model.RKE2
	default:
		return ""
	}
}
