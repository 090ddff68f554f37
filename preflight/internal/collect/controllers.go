package collect

import (
	"slices"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/model"
)

// getInstalledControllers returns the Argo CD and Flux controllers that the cluster runs.
// It sends no request to a cluster that serves neither tool's API.
func (c *collection) getInstalledControllers() []model.Controller {
	if c.live == nil {
		return c.stored.GitOps.Controllers
	}
	groups := []string{model.ArgoCDGroup, model.FluxSourceGroup, model.FluxHelmGroup, model.FluxKustomizeGroup}
	if !slices.ContainsFunc(groups, c.server().Discovery.HasGroup) {
		return nil
	}
	var controllers []model.Controller
	deployments := c.deployments().Value
	for i := range deployments {
		if workload := deployments[i].Controller; workload != nil {
			controllers = append(controllers, workload.Resolve(c.Matrix))
		}
	}
	return controllers
}

// assignControllers sets the controllers of each unit that a GitOps tool applies and no owner in the input rendered.
func (c *collection) assignControllers(units []*model.Unit) {
	for _, unit := range units {
		if unit.Controllers.Matrix != nil || !gitops.IsTool(unit.Applier.Tool) {
			continue
		}
		if rendered := c.change().Change.Graph; rendered != nil {
			unit.Controllers = rendered.Controllers
		} else {
			unit.Controllers = model.Controllers{Matrix: c.Matrix, Detected: c.installedControllers()}
		}
	}
}
