package model

import (
	"cmp"

	"keda-preflight/matrix"
)

// The GitOps controllers, as matrix/data/controllers.yaml names them.
const (
	ArgoCDController    = "argo-cd"
	HelmController      = "helm-controller"
	KustomizeController = "kustomize-controller"
	SourceController    = "source-controller"
)

// FluxControllers lists the controllers whose Release is Flux's.
var FluxControllers = []string{HelmController, KustomizeController, SourceController}

// Controller is one installation of Argo CD or of a Flux controller.
type Controller struct {
	Name string `json:"name"`
	// Release is the version of Argo CD or of Flux. It is zero when unknown, which means the newest.
	Release matrix.Version `json:"release,omitzero"`
	// FeatureGates has the gates that --feature-gates sets explicitly.
	FeatureGates map[string]bool `json:"featureGates,omitempty"`
	// HasWorkload marks one that was read from a Deployment or a StatefulSet, so that FeatureGates is complete.
	HasWorkload bool `json:"hasWorkload,omitempty"`
}

// Controllers are the installations that reconcile a unit. The zero value represents the newest releases with default settings.
type Controllers struct {
	// Matrix is nil for the embedded data.
	Matrix *matrix.Matrix
	// Detected is ordered by precedence.
	Detected []Controller
}

// Find returns the first installation of the named controller. If its release is unknown, the next that has one supplies it.
func (c Controllers) Find(name string) Controller {
	var found Controller
	for _, each := range c.Detected {
		if each.Name != name {
			continue
		}
		if found.Name == "" {
			found = each
		}
		found.Release = cmp.Or(found.Release, each.Release)
	}
	found.Name = name
	return found
}

// HasBehaviour evaluates the named row of matrix/data/controllers.yaml. It panics if there is none: --matrix cannot remove a row.
func (c Controllers) HasBehaviour(name string) bool {
	behaviour, exists := cmp.Or(c.Matrix, matrix.Default()).ControllerBehaviour(name)
	if !exists {
		panic("matrix/data/controllers.yaml has no row named " + name)
	}
	controller := c.Find(behaviour.Controller)
	return behaviour.IsActive(controller.Release, controller.FeatureGates)
}
