package collect

import (
	"cmp"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// givenGitOps is the configuration in the input, which takes precedence over the cluster's.
type givenGitOps struct {
	Owners []model.Sync
	// Settings are Argo CD's ConfigMaps.
	Settings []*model.Object
	// RulesFrom is an owner whose rules apply to what the flags describe, in place of its own source.
	RulesFrom *model.Sync
}

// assignOwners decides which tool applies each unit and how that tool compares, and returns notes.
// It may split a unit among its owners. Without a sign of Argo CD or Flux it sends no request.
func (c *collection) assignOwners(f *model.Facts, given givenGitOps) (notes []string) {
	if c.AnyChange || !c.Inputs.Has(input.Owner) {
		return nil
	}
	installed := f.Cluster.Operators
	f.Change.KEDAUnit = c.newKEDAUnit(f)
	assigner := &gitops.Assigner{LiveState: &f.LiveState, Named: c.Applier.Tool, Settings: c.stored.GitOps.Settings.Value}
	markers, ownerRefs := findMarkers(f, assigner)
	if f.Change.KEDAUnit != nil && len(installed.Value) > 0 {
		ownerRefs = append(ownerRefs, gitops.OwnersOfKEDA(installed.Value[0])...)
	}
	config := c.readGitOps(ownerRefs, given, f.Change.KEDAUnit != nil)
	assigner.Settings = config.Settings.Value
	// Once argocd-cm specifies a tracking label, that label can identify more owners.
	if c.live != nil && slices.ContainsFunc(assigner.Settings, func(s model.ArgoCDSettings) bool { return s.InstanceLabelKey != "" }) {
		alreadyRead := sets.New(ownerRefs...)
		markers, ownerRefs = findMarkers(f, assigner)
		config.Owners = model.Join(config.Owners, c.readOwners(slices.DeleteFunc(ownerRefs, alreadyRead.Has)))
	}
	assigner.Owners = model.Join(model.Known(given.Owners), config.Owners)

	var units []*model.Unit
	for _, unit := range f.Change.Units {
		units = append(units, assigner.Assign(unit, markers[unit])...)
	}
	f.Change.Units, f.Cluster.GitOps.KEDAWebhooks = units, config.KEDAWebhooks
	if keda := f.Change.KEDAUnit; keda != nil {
		if from := given.RulesFrom; from != nil {
			gitops.Govern(keda, gitops.ToolOf(from.Owner), *from)
		} else {
			assigner.OwnKEDA(keda, installed)
		}
		units = append(slices.Clone(units), keda)
	}
	c.assignControllers(units)
	for _, unit := range units {
		if unit.Applier.Tool == model.ArgoCD {
			unit.Sync.Settings = given.mergeSettings(config.Settings, unit.Sync.Owner)
		}
	}
	for _, owner := range lists.Distinct(assigner.Unresolved) {
		notes = append(notes, owner+" applies objects here and is not in this cluster, so its ignore rules are not known: give it to -f")
	}
	return notes
}

// newKEDAUnit returns a unit that represents a checked KEDA whose objects are not in the change, or nil.
func (c *collection) newKEDAUnit(f *model.Facts) *model.Unit {
	target, installed := f.Change.KEDA, f.Cluster.Operators
	var first model.KEDA
	if len(installed.Value) > 0 {
		first = installed.Value[0]
	}
	switch {
	case !c.Inputs.Has(input.Operators), target != nil && (target.Name != "" || !c.namesKEDA()):
		return nil
	case target != nil:
		return &model.Unit{Name: target.Describe(), Applier: c.GetApplier(model.Helm)}
	case len(installed.Value) == 0 && (installed.Complete || f.Cluster.APIsOnly), !f.AuditsCluster(),
		first.Installer == model.ByAKS, first.Installer == model.ByOperator:
		return nil
	default:
		return &model.Unit{Name: first.Describe(), Applier: c.GetApplier(model.Helm)}
	}
}

// findMarkers reads the live objects of each unit that has no owner yet, and returns the owners that they name.
func findMarkers(f *model.Facts, assigner *gitops.Assigner) (map[*model.Unit][]gitops.Marker, []model.Ref) {
	markers, seen := map[*model.Unit][]gitops.Marker{}, map[model.Ref]bool{}
	var named []model.Ref
	hasArgoCD := model.HasGroup(f.Cluster.Discovery.Served, model.ArgoCDGroup)
	for _, unit := range f.Change.Units {
		if unit.Sync.Owner.Kind != "" {
			continue
		}
		markers[unit] = assigner.Markers(unit)
		for _, marker := range markers[unit] {
			if marker.Owner.Kind != "" && !seen[marker.Owner] && (hasArgoCD || !marker.Doubtful) {
				seen[marker.Owner] = true
				named = append(named, marker.Owner)
			}
		}
	}
	return markers, named
}

// readGitOps reads the requested owners, and the settings of the GitOps tools that are in use.
func (c *collection) readGitOps(ownerRefs []model.Ref, given givenGitOps, withKEDA bool) model.GitOps {
	config := model.GitOps{Owners: model.Known[[]model.Sync](nil), Settings: model.Known[[]model.ArgoCDSettings](nil)}
	if c.stored.APIsOnly {
		config.KEDAWebhooks.MissingData = model.NoCluster
		return config
	}
	if c.live == nil {
		return c.stored.GitOps
	}
	involved := slices.Clone(ownerRefs)
	for _, sync := range given.Owners {
		involved = append(involved, sync.Owner)
	}
	if c.Applier.Tool == model.ArgoCD {
		involved = append(involved, gitops.ApplicationNamed(""))
	}
	application := slices.IndexFunc(involved, func(owner model.Ref) bool { return gitops.ToolOf(owner) == model.ArgoCD })
	var reading sync.WaitGroup
	reading.Go(func() { config.Owners = c.readOwners(ownerRefs) })
	if application >= 0 && c.Inputs.Has(input.GitOps) {
		reading.Go(func() { config.Settings = c.readArgoCDSettings(involved[application].Namespace) })
	}
	if withKEDA && c.Inputs.Has(input.GitOps) && (len(involved) > 0 || gitops.IsTool(c.Applier.Tool)) {
		reading.Go(func() { config.KEDAWebhooks = c.live.KEDAWebhooks(c.ctx, gitops.KEDAWebhooksName(c.Matrix)) })
	}
	reading.Wait()
	return config
}

// readAllOwners reads every owner, for a snapshot. In other runs, assignOwners reads only those that the change refers to.
func (c *collection) readAllOwners() store {
	var owners model.Fact[[]model.Sync]
	var controllers []model.Controller
	if c.AnyChange {
		owners = c.readOwners([]model.Ref{
			gitops.ApplicationNamed(""),
			gitops.AnyVersion(gitops.HelmRelease.Group, gitops.HelmRelease.Kind),
			gitops.AnyVersion(gitops.Kustomization.Group, gitops.Kustomization.Kind),
		})
		controllers = c.installedControllers()
	}
	return func(f *model.Facts) { f.Cluster.GitOps.Owners, f.Cluster.GitOps.Controllers = owners, controllers }
}

// readGitOpsSettings reads the tools' settings for a snapshot. In other runs, assignOwners reads those of the tools in use.
func (c *collection) readGitOpsSettings() store {
	var config model.GitOps
	if c.AnyChange {
		var reading sync.WaitGroup
		reading.Go(func() { config.Settings = c.readArgoCDSettings("") })
		config.KEDAWebhooks = c.live.KEDAWebhooks(c.ctx, gitops.KEDAWebhooksName(c.Matrix))
		reading.Wait()
	}
	return func(f *model.Facts) {
		f.Cluster.GitOps.Settings, f.Cluster.GitOps.KEDAWebhooks = config.Settings, config.KEDAWebhooks
	}
}

// readOwners reads those that have a name. For a snapshot, one without a name selects all of its kind.
func (c *collection) readOwners(ownerRefs []model.Ref) model.Fact[[]model.Sync] {
	ownerRefs = slices.DeleteFunc(slices.Clone(ownerRefs), func(owner model.Ref) bool { return owner.Name == "" && !c.AnyChange })
	return c.live.Owners(c.ctx, c.server().Discovery, ownerRefs)
}

func (c *collection) readArgoCDSettings(namespace string) model.Fact[[]model.ArgoCDSettings] {
	discovery := c.server().Discovery
	settings := c.live.ArgoCDSettings(c.ctx, discovery, cmp.Or(namespace, gitops.UsualNamespace))
	if !discovery.HasGroup(model.ArgoCDGroup) {
		return model.Known(settings.Value) // Argo CD runs elsewhere, so this cluster has no settings to read.
	}
	return settings
}

// mergeSettings applies the ConfigMaps of the input to the settings of the Argo CD that runs an Application.
func (g givenGitOps) mergeSettings(stored model.Fact[[]model.ArgoCDSettings], owner model.Ref) model.Fact[model.ArgoCDSettings] {
	settings, given := gitops.SettingsFor(owner, stored.Value), map[string]bool{}
	for _, configMap := range g.Settings {
		_ = gitops.ApplySettings(&settings, configMap) // It was checked when it was read.
		given[configMap.Name] = true
	}
	if given[gitops.SettingsConfigMap] && given[gitops.ParametersConfigMap] {
		return model.Known(settings)
	}
	return model.Found(settings, stored.Missing())
}
