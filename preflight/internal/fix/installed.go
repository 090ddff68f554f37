package fix

import (
	"cmp"
	"fmt"
	"path"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// Verification checks the target versions. An edit may be merged before the upgrade, so the installed ones must accept it too.

// checkAPIVersionServed rejects edits that give an object of kind an apiVersion which the release of --from-addon does not serve.
func (p proposer) checkAPIVersionServed(kind string, edits []model.Edit) error {
	for _, edit := range edits {
		apiVersion, isString := edit.Value.(string)
		if !isString || edit.Path != apiVersionPointer {
			continue
		}
		group := p.facts.Matrix.GroupSchema(model.GroupOf(apiVersion))
		if group == nil {
			continue
		}
		installed := p.facts.Change.InstalledAddOns[group.Component]
		root, isKnown := group.Kinds[kind][path.Base(apiVersion)]
		serving, _ := group.FieldReleases(root, group.AllReleases())
		if !isKnown || installed.IsZero() || serving == 0 {
			continue
		}
		if oldest, _ := group.Bounds(serving); installed.CompareMinor(oldest) < 0 && oldest != group.Releases[0] {
			return fmt.Errorf("%s %s does not serve %s %s; upgrade it to %s first", group.Component, installed, apiVersion, kind, oldest)
		}
	}
	return nil
}

// checkIgnoreRulesSupported rejects an ignore rule in a Kustomization, unless there is evidence that its Flux has spec.ignore.
func (p proposer) checkIgnoreRulesSupported(unit *model.Unit) error {
	if unit.Owner.Kind != gitops.Kustomization.Kind || jsontree.At(unit.Owner.Map(), "/spec/ignore") != nil {
		return nil
	}
	behaviour, _ := p.facts.Matrix.ControllerBehaviour("KustomizationIgnoreRules")
	release := cmp.Or(unit.Controllers.Find(behaviour.Controller).Release, p.facts.Change.InstalledAddOns["flux"])
	if release.IsZero() || !behaviour.IsActive(release, nil) {
		return fmt.Errorf("the installed Flux (--from-addon) is not known to accept spec.ignore in %s", unit.Owner.Describe())
	}
	return nil
}
