package operator

import (
	"bytes"
	"cmp"
	"strings"

	appsv1 "k8s.io/api/apps/v1"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
)

var installers = map[model.Tool]model.Installer{
	model.Helm: model.ByHelm, model.Kubectl: model.ByManifests, model.ArgoCD: model.ByArgoCD, model.Flux: model.ByFlux,
}

// FindInUnits returns each KEDA that the units install. The operator's image decides its version,
// since values can override the chart's.
func FindInUnits(units []*model.Unit) []model.KEDA {
	var all []model.KEDA
	for _, unit := range units {
		found := findInUnit(unit)
		chart := unit.Chart
		if chart != nil && chart.IsKEDA && len(found) == 0 {
			version, _ := matrix.ParseVersion(chart.AppVersion) // A version that is none stays unknown.
			found = []model.KEDA{{Version: version}}
		}
		for _, keda := range found {
			keda.Installer, keda.Owner = installers[unit.Applier.Tool], ""
			if chart != nil {
				keda.Owner = chart.Release
			}
			if chart != nil && chart.IsKEDA {
				keda.Chart, _ = matrix.ParseVersion(chart.Version)
			}
			all = append(all, keda)
		}
	}
	return all
}

func MayBeOperator(object *model.Object) bool {
	return object.Is("apps", "Deployment") && bytes.Contains(object.JSON, []byte("keda"))
}

func findInUnit(unit *model.Unit) []model.KEDA {
	var found []model.KEDA
	for _, object := range unit.Objects {
		if !MayBeOperator(object) {
			continue
		}
		var deployment appsv1.Deployment
		_ = object.Decode(&deployment) // The apply checks report a malformed object.
		deployment.Namespace = cmp.Or(deployment.Namespace, unit.Namespace)
		if keda, ok := Recognise(&deployment); ok {
			found = append(found, keda)
		}
	}
	return found
}

// AddKinds adds the kinds that a version of KEDA defines to served.
func AddKinds(served map[string][]model.Resource, m *matrix.Matrix, version matrix.Version) {
	row, _ := m.KEDA(version) // A KEDA outside the matrix has no known kinds.
	for _, kind := range row.Kinds {
		// All of KEDA's kinds follow these two naming rules.
		resource := model.Resource{Kind: kind.Kind, Name: strings.ToLower(kind.Kind) + "s", Namespaced: !strings.HasPrefix(kind.Kind, "Cluster")}
		served[kind.APIVersion] = append(served[kind.APIVersion], resource)
	}
}
