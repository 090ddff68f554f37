package collect

import (
	"cmp"
	"slices"

	"keda-preflight/preflight/internal/collect/livefacts"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
)

// readDeployments lists all namespaces whatever the scope, since a KEDA in any of them can manage the others.
func (c *collection) readDeployments() model.Fact[[]livefacts.Deployment] {
	return c.live.Deployments(c.ctx, "")
}

// foundKEDA returns the detected operators, without the overrides of --from-keda.
func (c *collection) foundKEDA() model.Fact[[]model.KEDA] {
	if c.live == nil {
		if c.stored.Operators.Complete || c.stored.Operators.MissingData != nil {
			return c.stored.Operators
		}
		return c.stored.KEDA
	}
	var found []model.KEDA
	deployments := c.deployments().Value
	for i := range deployments {
		if deployments[i].KEDA != nil {
			found = append(found, *deployments[i].KEDA)
		}
	}
	return model.Found(found, c.deployments().MissingData)
}

// applyKEDAOverrides returns copies of the operators with their Helm release and the version of --from-keda.
// If none was detected, that flag implies one.
func (c *collection) applyKEDAOverrides(found []model.KEDA) []model.KEDA {
	all := slices.Clone(found)
	if len(all) == 0 && !c.FromKEDA.IsZero() {
		all = []model.KEDA{{}}
	}
	for i := range all {
		keda := &all[i]
		keda.Version = cmp.Or(c.FromKEDA, keda.Version)
		if keda.Installer != model.ByHelm {
			continue
		}
		for _, release := range c.kedaRecords().Value {
			if isReleaseOf(release, *keda) && release.MissingData == nil {
				keda.Release = &release
			}
		}
	}
	return all
}

func isReleaseOf(release model.Release, keda model.KEDA) bool {
	return release.Namespace == keda.Namespace && release.Name == keda.Owner
}

// readRunningKEDA returns the running versions. The fact is complete with --from-keda, or with a KEDA in the namespace of -n.
func (c *collection) readRunningKEDA() model.Fact[[]model.KEDA] {
	found := readClusterWide(c, input.KEDA, c.foundKEDA)
	if !c.FromKEDA.IsZero() || runsInNamespace(found.Value, c.Namespace) {
		found = model.Known(found.Value)
	}
	return model.Found(c.applyKEDAOverrides(found.Value), found.Missing())
}

func runsInNamespace(all []model.KEDA, namespace string) bool {
	return namespace != "" && len(all) > 0 && all[0].Namespace == namespace
}

// readOperators returns how each KEDA was installed. The fact is complete only if no other KEDA can exist.
func (c *collection) readOperators() model.Fact[[]model.KEDA] {
	found := c.foundKEDA()
	all, missing := c.applyKEDAOverrides(found.Value), found.Missing()
	switch {
	case c.stored.APIsOnly && len(all) > 0, missing != nil && runsInNamespace(found.Value, c.scope()):
		missing = nil
	case missing == nil && len(all) > 0 && all[0].Name == "":
		missing = &model.MissingData{Reason: "KEDA's version was stated, and its operator was not found", Kind: model.OperatorNotFound}
	}
	return model.Found(all, missing)
}

func (c *collection) readReleases() model.Fact[[]model.Release] {
	scope := c.scope()
	return inScope(c, input.Releases, scope, func() model.Fact[[]model.Release] { return c.live.Releases(c.ctx, scope) })
}

// readAuditedReleases skips the request if only the change's own release is checked.
func (c *collection) readAuditedReleases() model.Fact[[]model.Release] {
	if c.live != nil && !c.audits() {
		return model.Fact[[]model.Release]{}
	}
	return c.releases()
}

// readKEDAReleases filters the list of all releases if that is read anyway, and otherwise requests each release by name.
func (c *collection) readKEDAReleases() model.Fact[[]model.Release] {
	var all model.Fact[[]model.Release]
	isListed := c.live == nil || (c.AnyChange || c.Inputs.Has(input.Releases, input.KEDAReleases)) && c.audits()
	if isListed {
		all = c.releases()
	}
	scope := model.Facts{Scope: c.scope()}
	installed := slices.DeleteFunc(slices.Clone(c.foundKEDA().Value), func(keda model.KEDA) bool {
		return keda.Installer != model.ByHelm && keda.Installer != model.ByFlux || !scope.InScope(keda.Namespace)
	})
	for _, keda := range installed {
		if !isListed && keda.Installer == model.ByHelm {
			record := c.live.Release(c.ctx, keda.Namespace, keda.Owner)
			all.MissingData = cmp.Or(all.MissingData, record.Missing())
			if record.Value != nil {
				all.Value = append(all.Value, record.Value.Release)
			}
		}
	}
	found := slices.DeleteFunc(slices.Clone(all.Value), func(release model.Release) bool {
		isKEDARelease := release.Chart == model.KEDAChart ||
			slices.ContainsFunc(installed, func(keda model.KEDA) bool { return isReleaseOf(release, keda) })
		return !isKEDARelease || !scope.InScope(release.Namespace)
	})
	// Releases that could not be read matter only if the release of a Helm-installed KEDA was not found.
	if len(found) >= len(installed) || !isListed && all.MissingData == nil {
		return model.Known(found)
	}
	return model.Found(found, all.Missing())
}
