package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/baseline"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/render"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source"
)

// addGraph adds the units of -f, --argocd-app and --flux-release.
func (b *builder) addGraph(files *source.Files, getGraphs graphSource) error {
	named, err := b.readLiveOwners()
	if err != nil {
		return err
	}
	b.reportProgress("rendering the change")
	graph, baseGraph, err := getGraphs(b.newRenderRequest(files, named))
	if err != nil {
		return err
	}
	if baseGraph != nil {
		difference := baseline.Diff(graph, baseGraph)
		graph, b.destinations = difference.Graph, difference.Destinations
	}
	// The rest of this stage and the collectors modify units, so they get their own copy.
	graph = graph.Clone()
	b.Change.Graph, b.notes = graph, append(b.notes, graph.Notes...)
	described := slices.Concat(b.Change.Units, graph.Manifests)
	b.Change.Units = slices.Concat(described, graph.Units)
	if err := b.readUserConfiguration(graph); err != nil {
		return err
	}
	if len(render.ListUserOwners(graph)) == 1 {
		if err := b.applyOwnerRules(render.ListUserOwners(graph)[0], described); err != nil {
			return err
		}
	}
	b.checkDestinations(named, graph)
	b.removeToolObjects(graph)
	omitUnaffectedUnits(&b.Change)
	if b.Change.Configs = files.Configs; len(b.Change.Units)+len(files.Configs) == 0 && !b.NamesKEDA() && !b.fileSystem.IsBaseline() {
		return fmt.Errorf(
			"%s contains no manifests: %s", strings.Join(b.Manifests, ", "),
			strings.Join(append(graph.Notes, "give -f a file or directory of Kubernetes objects"), "; "),
		)
	}
	return nil
}

// readUserConfiguration records Argo CD's settings and each owner's rules, which take precedence over the cluster's.
func (b *builder) readUserConfiguration(graph *model.Graph) error {
	for _, object := range b.Change.Objects() {
		if !gitops.IsSettings(object.Ref) {
			continue
		}
		switch err := gitops.ApplySettings(&model.ArgoCDSettings{}, object); {
		case err == nil:
			b.gitOps.Settings = append(b.gitOps.Settings, object)
		case len(graph.ListOwners()) == len(render.ListUserOwners(graph)) && !b.fileSystem.IsBaseline():
			return renderer.NewMalformedError(object, err)
		}
	}
	for _, owner := range graph.ListOwners() {
		if sync, err := gitops.SyncOf(owner); err == nil {
			b.gitOps.Owners = append(b.gitOps.Owners, sync)
		}
	}
	return nil
}

// readLiveOwners reads what --argocd-app and --flux-release name.
func (b *builder) readLiveOwners() ([]*model.Object, error) {
	var owners []*model.Object
	for _, option := range []struct {
		flag, value string
		kind        model.Ref
	}{
		{"--argocd-app", b.ArgoCDApp, gitops.ApplicationNamed("")},
		{"--flux-release", b.FluxRelease, gitops.AnyVersion(gitops.HelmRelease.Group, gitops.HelmRelease.Kind)},
	} {
		if option.value == "" {
			continue
		}
		owner, err := b.readLiveOwner(option.kind, option.value)
		if unread, ok := errors.AsType[unreadableOwnerError](err); ok {
			unit := &model.Unit{Name: option.kind.Kind + " " + option.value, MissingData: unread.missing}
			unit.Applier.Tool = gitops.ToolOf(option.kind)
			b.Change.Units = append(b.Change.Units, unit)
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", option.flag, option.value, err)
		}
		owners = append(owners, owner)
	}
	return owners, nil
}

// unreadableOwnerError is an owner that may exist and could not be read, which is missing evidence and not bad usage.
type unreadableOwnerError struct{ missing *model.MissingData }

func (u unreadableOwnerError) Error() string { return u.missing.Reason }

// readLiveOwner finds NAME or NAMESPACE/NAME. A bare name is looked for in the run's namespace, and then in all.
func (b *builder) readLiveOwner(ref model.Ref, name string) (*model.Object, error) {
	namespace, name := path.Split(name)
	ref.Name, ref.Namespace = name, strings.TrimSuffix(namespace, "/")
	switch {
	case !b.IsLive():
		return nil, fmt.Errorf("it is read from a live cluster, since a snapshot keeps no values: give the %s's file to -f", ref.Kind)
	case name == "":
		return nil, errors.New("give NAME or NAMESPACE/NAME")
	}
	discovery := b.Cluster.Discovery
	found, missing := b.Search(b.ctx, ref)
	if at := slices.IndexFunc(found, func(object *model.Object) bool { return object.Namespace == b.GetDefaultNamespace() }); at >= 0 {
		return found[at], nil
	}
	switch {
	case missing != nil:
		return nil, unreadableOwnerError{missing}
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, fmt.Errorf("%d namespaces have one: give NAMESPACE/NAME, such as %s/%s", len(found), found[0].Namespace, name)
	case !model.HasGroup(discovery.Served, ref.Group()):
		return nil, fmt.Errorf(
			"this cluster does not serve %s: choose another with --context, or give the %s's file to -f", ref.Group(), ref.Kind,
		)
	default:
		return nil, fmt.Errorf(
			"the cluster has no such %s: `kubectl get %ss.%s -A` lists them", ref.Kind, strings.ToLower(ref.Kind), ref.Group(),
		)
	}
}

// isOverridden reports whether the flags replace the source of owner.
func (b *builder) isOverridden(owner *model.Object) bool { return b.listOverrides().Replaces(owner) }

func (b *builder) listOverrides() (overrides render.Overrides) {
	if b.NamesKEDA() {
		overrides = append(overrides, "keda")
	}
	if b.Chart.Ref != "" && b.Change.Units[0].Chart != nil {
		overrides = append(overrides, b.Change.Units[0].Chart.Name)
	}
	return overrides
}

func installs(owner *model.Object, unit *model.Unit) bool {
	return unit.Chart != nil && unit.Owner == nil && unit.File == "" && slices.Equal(render.ListCharts(owner), []string{unit.Chart.Name})
}

// applyOwnerRules applies the sync options and ignore rules of the only user-supplied owner to the units of the flags and plain files.
func (b *builder) applyOwnerRules(owner *model.Object, described []*model.Unit) error {
	tool, hasSource := gitops.ToolOf(owner.Ref), render.HasSource(owner)
	sync, err := gitops.SyncOf(owner)
	describesMore := b.Chart.Ref != "" || b.NamesKEDA() || slices.ContainsFunc(b.Change.Units, func(unit *model.Unit) bool {
		return slices.ContainsFunc(unit.Objects, func(object *model.Object) bool { return render.GetToolGroup(object) == "" })
	})
	if err == nil && !hasSource && !describesMore {
		err = errors.New("it names no source, and nothing else was given for its rules to apply to")
	}
	if err != nil && b.isOverridden(owner) && !b.fileSystem.IsBaseline() {
		return renderer.NewMalformedError(owner, err)
	}
	for _, unit := range described {
		if installs(owner, unit) || !hasSource || b.Change.Applier.Tool == tool {
			gitops.Govern(unit, tool, sync)
		}
	}
	if b.isOverridden(owner) {
		b.gitOps.RulesFrom = &sync
		b.notes = append(b.notes, "of "+owner.Describe()+", only the sync options and ignore rules were used")
	}
	return nil
}

func (b *builder) newRenderRequest(files *source.Files, liveOwners []*model.Object) render.BuildRequest {
	chart := b.Chart
	request := render.BuildRequest{
		Facts: &b.Facts, Files: files, Cluster: b, Namespace: b.GetDefaultNamespace(), Fetcher: b.fetcher, Cache: b.renders,
		Plugins:    b.Plugins,
		LiveOwners: liveOwners, Overrides: b.listOverrides(),
		Access: charts.Source{
			CAFile: chart.CAFile, CertFile: chart.CertFile, KeyFile: chart.KeyFile,
			InsecureSkipTLSVerify: chart.InsecureSkipTLSVerify, PlainHTTP: chart.PlainHTTP,
		},
	}
	for _, object := range b.Change.Objects() {
		request.ChartObjects = append(request.ChartObjects, object)
	}
	if chart.Ref == "" {
		request.Access.Version, request.Access.Username, request.Access.Password = chart.Version, chart.Username, chart.Password
	}
	return request
}

// checkDestinations adds a note for each destination that may not be the live cluster.
// A unit whose owner was read from this cluster and deploys to another becomes unresolved.
func (b *builder) checkDestinations(named []*model.Object, graph *model.Graph) {
	elsewhere := map[string]bool{}
	for _, unit := range graph.Units {
		if !b.IsLive() || unit.Destination == "" {
			continue
		}
		destination := unit.Destination
		if unit.Owner != nil {
			destination = cmp.Or(render.GetDestination(unit.Owner), destination)
		}
		if b.IsAt(destination) {
			unit.Destination = ""
			continue
		}
		if !placeholder.In(destination) {
			elsewhere[destination] = true
		}
		if unit.MissingData == nil && slices.ContainsFunc(named, func(owner *model.Object) bool { return owner.Ref == unit.Sync.Owner }) {
			unit.Objects, unit.MissingData = nil, &model.MissingData{
				Reason: "deploys to " + destination + ", which is not this cluster", Kind: model.OtherCluster,
			}
		}
	}
	for _, destination := range slices.Sorted(maps.Keys(elsewhere)) {
		b.notes = append(b.notes, "the objects for destination "+destination+" were checked against this cluster")
	}
}

// removeToolObjects removes a GitOps tool's own objects if the cluster does not run that tool: they then only describe the change.
// Offline, the objects that an owner deploys remain.
func (b *builder) removeToolObjects(graph *model.Graph) {
	f := &b.Facts
	if len(graph.ListOwners())+len(b.gitOps.Settings) == 0 {
		return
	}
	crd.DefineKinds(&f.Change)
	isReferenced := map[*model.Object]bool{}
	for _, node := range graph.Nodes {
		for _, object := range node.References {
			isReferenced[object] = true
		}
	}
	isAbsent := func(group string) bool {
		return group != "" && !f.Cluster.Discovery.HasGroup(group) && !model.HasGroup(f.Change.Defined, group)
	}
	for _, unit := range f.Change.Units {
		if isPlain := unit.Owner == nil && unit.Chart == nil; isPlain || unit.Owner != nil && f.Cluster.Source != model.Offline {
			isRemoved := func(object *model.Object) bool {
				return isAbsent(render.GetToolGroup(object)) && (isPlain || object.Group() != "") || isPlain && isReferenced[object] &&
					isAbsent(model.FluxHelmGroup)
			}
			if removed := lists.Filter(unit.Objects, isRemoved); len(removed) > 0 {
				toolUnit := *unit
				toolUnit.Objects = removed
				f.Change.ToolUnits = append(f.Change.ToolUnits, &toolUnit)
			}
			unit.Objects = slices.DeleteFunc(unit.Objects, isRemoved)
		}
	}
	if len(f.Change.Units) > 1 || b.NamesKEDA() {
		f.Change.Units = slices.DeleteFunc(f.Change.Units, func(unit *model.Unit) bool {
			return len(unit.Objects) == 0 && slices.Contains(graph.Manifests, unit)
		})
	}
}
