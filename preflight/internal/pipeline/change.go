package pipeline

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"keda-preflight/preflight/internal/collect"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/collect/extract/platform"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/render"
	"keda-preflight/preflight/internal/render/helm"
	"keda-preflight/preflight/internal/variant"
)

// renderedChange is the result of the render and baseline stages. Of its cluster, only the server is filled in.
type renderedChange struct {
	model.Facts
	gitOps collect.UserGitOps
	// requestedKEDA is the KEDA that the flags name, or nil.
	requestedKEDA *model.KEDA
	// destinations maps each destination that the baseline also has to its name there.
	destinations map[string]string
	notes        []string
}

func (c renderedChange) forCollectors() collect.Change {
	return collect.Change{Facts: c.Facts, GitOps: c.gitOps}
}

// builder converts the files and flags of a revision to a renderedChange. It implements renderer.Cluster.
type builder struct {
	*revision
	collect.ClusterView
	renderedChange
	// capabilities are the same for all releases.
	capabilities func() (gitVersion string, apiVersions []string)
}

// graphSource returns the graph for request, and that of the baseline or nil.
type graphSource func(request render.BuildRequest) (graph, baseGraph *model.Graph, err error)

func (r *revision) newBuilder() *builder {
	b := &builder{revision: r, ClusterView: r.session.Cluster()}
	b.Facts = model.Facts{Matrix: r.Matrix, Now: r.Now}
	b.Change = model.Change{Applier: r.Applier, ServerDryRun: r.ServerDryRun, CheckPermissions: r.CheckPermissions}
	b.Change.AddOnTargets, b.Change.InstalledAddOns = r.AddOns, r.FromAddOns
	b.capabilities = sync.OnceValues(func() (string, []string) { return helm.Capabilities(&b.Facts) })
	return b
}

// readServer sets the cluster's server and the target version.
func (b *builder) readServer() (err error) {
	b.Cluster.Server = b.GetServer()
	b.Change.KubeVersion, err = b.GetTargetVersion()
	return err
}

// renderChange renders the input for the cluster's server.
func (r *revision) renderChange(awaitInput func() (localInput, error), getGraphs graphSource) (renderedChange, error) {
	b := r.newBuilder()
	go b.GetServer()
	local, err := awaitInput()
	if err != nil && errors.Is(r.ctx.Err(), context.DeadlineExceeded) {
		b.Change.Units = []*model.Unit{{Name: "change", MissingData: render.NewTimeoutData(r.ctx, "was not read")}}
		err = b.readServer()
		return b.renderedChange, err
	}
	if err == nil {
		err = b.readServer()
	}
	if err == nil && !b.Cluster.Version.IsZero() {
		err = b.addUnits(local, getGraphs)
	}
	return b.renderedChange, err
}

func (b *builder) addUnits(local localInput, getGraphs graphSource) (err error) {
	if needsFetch(&b.Request) {
		missing := &model.MissingData{Reason: "was not fetched", Kind: model.NotFetched}
		b.Change.Units = append(b.Change.Units, &model.Unit{Name: redact.URLCredentials("chart " + b.Chart.Ref), MissingData: missing})
	}
	if local.charts.next != nil {
		unit, err := b.renderChart(local.charts)
		if err != nil {
			return err
		}
		b.Change.Units = append(b.Change.Units, unit)
	}
	if local.files != nil {
		if err := b.addGraph(local.files, getGraphs); err != nil {
			return err
		}
	}
	b.requestedKEDA, err = b.resolveKEDAFlags()
	if err != nil {
		return err
	}
	if err := b.deriveFacts(&b.Facts, b.requestedKEDA); err != nil {
		return err
	}
	// KEDA affects every namespace.
	if b.Change.KEDA == nil {
		b.Scope = cmp.Or(b.Namespace, b.GetSnapshotScope())
	}
	return nil
}

// deriveFacts sets what follows from the units of f: the kinds and the KEDA that they install, and each object's namespace.
func (r *revision) deriveFacts(f *model.Facts, requestedKEDA *model.KEDA) error {
	crd.DefineKinds(&f.Change)
	err := resolveKEDA(f, requestedKEDA)
	variant.AssignNamespaces(f)
	if r.Inputs.Has(input.KEDAObjects) {
		f.Change.KEDAObjects = autoscaling.ChangedObjects(&f.Change)
	}
	// The versions of the add-ons in the change select their schemas.
	if r.Inputs.Has(input.Platform, input.SuppliedSchema) {
		f.Change.Platform = platform.OfChange(f)
	}
	return err
}
