package flux

import (
	"cmp"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/renderer"
)

// selectAction returns the settings of the install or the upgrade that applies, and the resulting sync options.
func (t *fluxJob) selectAction(release helmRelease, chart *charts.Chart, target *helm.Target) (action fluxAction, options []string) {
	add := func(option string, condition bool) {
		if condition {
			options = append(options, option)
		}
	}
	installed, upgrade, before := target.Installed.Value, release.Spec.Upgrade, ""
	isUpgrade := installed != nil || target.Current != nil && !target.Installed.Complete
	if installed != nil {
		before = installed.Chart
	} else if isUpgrade && target.Current.Chart != nil {
		before = target.Current.Chart.Name
	}
	reinstalls := RequiresReinstall(t.Owner, cmp.Or(target.Current, &model.Unit{}).Owner, before, chart.Name())
	add(gitops.Reinstall, reinstalls)
	if action = release.Spec.Install; isUpgrade && !reinstalls {
		// Unlike `helm upgrade`, Flux keeps the release's values only when told to.
		if action = upgrade; action.PreserveValues {
			target.Reuse = model.ReuseValues
		}
		add(gitops.ForceReplace, action.Force)
	} else {
		isNew := reinstalls || target.Installed.Complete || t.Baseline != nil && t.Baseline.FindRelease(t.Key()) == nil
		isHelm3 := target.Renderer.Evidence == model.FromFlag && target.Renderer.Major == 3
		isServerSideByDefault := action.ServerSideApply == nil && isNew && !isHelm3 && t.hasHelm4Default(behaviourServerSideInstall)
		add(gitops.InstallServerSide, action.ServerSideApply == true || isServerSideByDefault)
		add(gitops.CreateCRDs, reinstalls && upgrade.CRDs == "Skip")
		add(gitops.ReplaceCRDs, action.CRDs == gitops.ReplaceCRDs && upgrade.CRDs != gitops.ReplaceCRDs)
	}
	add(gitops.KeepOwnership, action.DisableTakeOwnership)
	return action, options
}

// RequiresReinstall reports whether Flux uninstalls a release before it installs the new chart. before and chartBefore may be empty.
func RequiresReinstall(release, before *model.Object, chartBefore, chart string) bool {
	target := func(object *model.Object) [3]string {
		r := renderer.Decode[helmRelease](object)
		return [3]string{
			r.releaseName(object.Name), cmp.Or(r.Spec.TargetNamespace, object.Namespace), cmp.Or(r.Spec.StorageNamespace, object.Namespace),
		}
	}
	return before != nil && target(before) != target(release) ||
		chartBefore != "" && chartBefore != chart && jsontree.At(release.Map(), "/spec/upgrade/chartNameChangeStrategy") != "InPlaceUpdate"
}

// findBaselineRelease returns the baseline's unit of the HelmRelease if the change makes Flux upgrade it, and otherwise nil.
func (t *fluxJob) findBaselineRelease() *model.Unit {
	if t.Baseline == nil {
		return nil
	}
	node := t.Baseline.FindRelease(t.Key())
	if node == nil || node.ReleaseDigest == t.HashObjects() {
		return nil
	}
	if unit := node.Units[len(node.Units)-1]; unit.State() != model.Failed {
		return unit
	}
	return nil
}
