package flux

import (
	"slices"

	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/model"
)

// Flux's rows in matrix/data/controllers.yaml.
const (
	behaviourHelm3Defaults         = "Helm3Defaults"
	behaviourServerSideInstall     = "ServerSideInstall"
	behaviourPostRenderHooks       = "PostRenderHooks"
	behaviourAlwaysPostRenderHooks = "AlwaysPostRenderHooks"
	behaviourChartDigestInVersion  = "ChartDigestInVersion"
	behaviourOCIChartTemplate      = "OCIChartTemplate"
	behaviourOnlyCRDsFromDirectory = "OnlyCRDsFromCRDDirectory"
	behaviourStrictSubstitution    = "StrictSubstitution"
	behaviourExternalChart         = "ExternalArtifactChart"
	behaviourExternalManifests     = "ExternalArtifactManifests"
)

// hasHelm4Default reports whether helm-controller has a default that the UseHelm3Defaults feature gate reverts.
func (t *fluxJob) hasHelm4Default(name string) bool {
	return t.HasReleaseBehaviour(name) && !t.HasBehaviour(behaviourHelm3Defaults)
}

// postRendersHooks reports whether post-renderers receive the hooks of a release with that spec.postRenderStrategy.
func (t *fluxJob) postRendersHooks(strategy string) bool {
	if strategy != "" {
		return strategy != "nohooks"
	}
	return t.hasHelm4Default(behaviourPostRenderHooks) || t.HasReleaseBehaviour(behaviourAlwaysPostRenderHooks)
}

// getDigestBuild returns the build metadata that helm-controller adds to the version of an OCIRepository's chart.
func (t *fluxJob) getDigestBuild() string {
	if t.HasBehaviour(behaviourChartDigestInVersion) {
		return placeholderRevision
	}
	return ""
}

// removeNonCRDs returns the objects of a chart's crds/ directory that helm-controller applies.
func (t *fluxJob) removeNonCRDs(objects []*model.Object) []*model.Object {
	return slices.DeleteFunc(objects, func(object *model.Object) bool {
		isSkipped := !crd.Is(object.Ref) && t.HasReleaseBehaviour(behaviourOnlyCRDsFromDirectory)
		if isSkipped {
			t.AddNote("helm-controller skips %s in crds/ of %s, because it is not a CRD", object.Describe(), t.Owner.Describe())
		}
		return isSkipped
	})
}

// checkExternalArtifactGate returns a error if reference, at pointer, is an ExternalArtifact and the controller's arguments
// do not enable that kind. Installers enable it together with source-watcher, so only a Deployment is evidence against it.
func (t *fluxJob) checkExternalArtifactGate(reference fluxReference, pointer, controllerName, behaviour string) []model.UnitProblem {
	if reference.Kind != "ExternalArtifact" || t.HasBehaviour(behaviour) || !t.GetControllers().Find(controllerName).HasWorkload {
		return nil
	}
	return []model.UnitProblem{{
		Object: t.Owner, Path: pointer, Certain: t.IsOwnerFinal(),
		Kind: model.ExternalArtifactDisabled, Names: []string{reference.Name}, Controller: controllerName,
	}}
}
