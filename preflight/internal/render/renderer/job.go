// Package renderer defines the interface between the scheduler and the renderers of GitOps tools.
// A Job provides what they share: source resolution, object lookup, Kustomize builds and Helm rendering.
package renderer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/render/helm"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/fetch/artifact"
)

// Renderer renders the owners of one GitOps tool.
type Renderer interface {
	// Handles reports whether objects of that kind make the tool deploy other objects.
	Handles(kind model.Ref) bool
	// GetPhase returns the phase in which job can run, given what has been rendered so far.
	GetPhase(job *Job) Phase
	// Render fills job.Output. It reports an unavailable or invalid source in a unit, and returns an error only for a malformed owner.
	Render(ctx context.Context, job *Job) error
	// ListPaths returns the directories that owner deploys from what may be this repository.
	// isBootstrap is true if its source is known to be this repository.
	ListPaths(owner *model.Object) (paths []string, isBootstrap bool)
	// ListCharts returns the names of the charts that owner pulls from a repository.
	ListCharts(owner *model.Object) []string
	// HasSource reports whether owner specifies what to apply, and not only how to compare.
	HasSource(owner *model.Object) bool
	// GetDestination names the cluster that owner deploys to. It is "" for the cluster in which the tool runs.
	GetDestination(owner *model.Object) string
}

// Cluster is the read-only view of the target cluster that rendering needs.
type Cluster interface {
	// IsLive is false offline and with a snapshot. Find and ClusterSecrets must not be called then.
	IsLive() bool
	// Find returns the object of a group and kind in any served version, or nil.
	Find(ctx context.Context, ref model.Ref) (*model.Object, *model.MissingData)
	// ClusterSecrets returns Argo CD's cluster Secrets in namespace.
	ClusterSecrets(ctx context.Context, namespace string) ([]*model.Object, *model.MissingData)
	// ListControllers returns the installed Argo CD and Flux controllers.
	ListControllers() []model.Controller
	// ReleaseTarget returns the cluster as `helm install` and `helm upgrade` see it.
	ReleaseTarget(release, namespace, storageNamespace string) helm.Target
	// TemplateTarget returns the cluster as `helm template` sees it under Argo CD.
	TemplateTarget(release, namespace string) helm.Target
}

// Lookup is the read-only view of the other nodes of the graph. Its results do not change while a job runs.
type Lookup interface {
	// FindRendered searches the objects that have been rendered so far, and FindUnrendered the objects as the files contain them.
	FindRendered(ref model.Ref, predicate func(IndexEntry) bool) []*model.Object
	FindUnrendered(ref model.Ref, predicate func(IndexEntry) bool) []*model.Object
	// IsRead reports whether a node has read the file at realPath.
	IsRead(realPath string) bool
	// IsReadOnlyByUnrendered reports whether realPath has readers, and all of them failed or are unresolved.
	IsReadOnlyByUnrendered(realPath string) bool
	// FindControllers returns the controllers that reconcile an object of file in cluster.
	FindControllers(cluster, file string) model.Controllers
}

// Environment is what the jobs of one graph share.
type Environment struct {
	// Facts has the server's version and APIs, and the applier that the user specified.
	Facts   *model.Facts
	Files   *source.Files
	Cluster Cluster
	// Namespace is the default for user-supplied objects.
	Namespace string
	// Access has the TLS settings and credentials for chart repositories. Its Version is --chart-version.
	Access  charts.Source
	Fetcher *fetch.Fetcher
	Cache   *Cache
	// Baseline is the graph of the same paths at --baseline, or nil.
	Baseline *model.Graph
	// Plugins maps the name of an Argo CD plugin to the type as which its sources are rendered.
	Plugins map[string]model.SourceType

	realPaths       parallel.Memo[string, string]
	repositories    parallel.Memo[string, Index]
	sharedBuilds    parallel.Memo[model.Checksum, kustomize.Result]
	sharedObjects   parallel.Memo[model.Checksum, []byte]
	treeCharts      parallel.Memo[string, treeChart]
	clusterSecrets  parallel.Memo[string, model.Fact[[]*model.Object]]
	artifactFilters parallel.Memo[string, *artifact.Filter]
}

// Cache shares downloaded charts, Kustomize builds and Helm renders between the graphs of one run.
type Cache struct {
	charts  charts.Store
	builds  sync.Map
	renders parallel.Memo[model.Checksum, *model.Unit]
}

// NewCache returns an empty cache. With noFetch, charts come only from the cache on disk.
func NewCache(noFetch bool) *Cache { return &Cache{charts: charts.Store{NoFetch: noFetch}} }

// Job is the input and the output of rendering one node. Jobs run concurrently, and each writes only its own Output.
type Job struct {
	*Environment
	Lookup Lookup
	// Entry is the root from which the node was reached.
	Entry *source.Entry
	// IsOrphan and isSelfManaged are the root's; see model.Root.
	IsOrphan, IsSelfManaged bool
	// Owner is nil for the job of a root.
	Owner *model.Object
	// HasUnsetValues is true if the owner depends on values that its root, a chart, was not given.
	HasUnsetValues bool
	// HasParentOwner is true if another owner deploys this one.
	HasParentOwner bool
	// ClusterName is the cluster that the owner is applied to. It may deploy to another.
	ClusterName string
	// ExtraAPIs are the APIs that the repository's CRDs add to the capabilities of its charts.
	ExtraAPIs []string
	// DefersRendering makes the job record its calls of Kustomize and Helm in DeferredCalls, instead of making them.
	DefersRendering bool
	// EmptiedFiles are the real paths of the resources that its builds read as empty.
	EmptiedFiles []string
	// isCurrentState is true if the job renders only the current state of another job.
	isCurrentState bool

	Output
}

// Output is what a job rendered and read.
type Output struct {
	Units []*model.Unit
	// DeferredCalls are the calls that DefersRendering prevented.
	DeferredCalls []DeferredCall
	// ArtifactFilter selects the files that the build of a Flux Kustomization can read.
	ArtifactFilter *artifact.Filter
	// Generated are the owners and sources that a controller creates from the owner.
	Generated []*model.Object
	// ReadFiles and directories are the real paths of the user's files and directories that it read.
	ReadFiles, ReadDirectories []string
	// RemoteSources are the remote inputs that it requested.
	RemoteSources []string
	// References are the objects that the owner references.
	References []*model.Object
	// AssumedDirectory is the directory from which an unavailable artifact appears to be built.
	AssumedDirectory string
	// Behaviours has the controller behaviours that it evaluated.
	Behaviours map[string]bool
	// ValueFiles are the user's files that supply values to the current chart.
	ValueFiles []string
	// ChartDirectory is the directory of the current chart, if it is in a repository.
	ChartDirectory string
	// ChartRevision differs between two charts if Flux upgrades a release from one to the other.
	ChartRevision string
	// QueriedAPIs are the APIs that its charts query and the cluster does not serve.
	QueriedAPIs []string
	Notes       []string
	// DeprecatedFields are the deprecated fields of its kustomizations, and remoteBases their remote resources.
	DeprecatedFields, RemoteBases []string
	// IsSourceAssumed is true if only a matching path indicates that the source is the working tree.
	IsSourceAssumed bool
	// ReliesOnClusterSecrets is true if a generator took the cluster Secrets of the input for all of Argo CD's clusters.
	ReliesOnClusterSecrets bool
	// HasMissingValues is true if a values file is encrypted or unavailable.
	HasMissingValues bool
}

// Key identifies the owner in the change and in the baseline.
func (t *Job) Key() model.OwnerKey {
	return model.OwnerKey{Cluster: t.ClusterName, Ref: t.Owner.Identity()}
}

// IsUserSupplied reports whether the owner comes from the user's files or flags, and not from a chart or another owner.
func (t *Job) IsUserSupplied() bool {
	return t.Owner != nil && !t.HasParentOwner && t.Entry.Kind != source.Chart
}

// IsCertain reports whether the real tool would have the same inputs as the job.
func (t *Job) IsCertain() bool {
	return t.Owner != nil && !t.IsOrphan && !t.HasUnsetValues && !t.IsSourceAssumed && !placeholder.In(t.Owner.JSON)
}

// IsOwnerFinal reports whether IsCertain is true and no Kustomization outside the input can patch the owner.
func (t *Job) IsOwnerFinal() bool {
	return t.IsCertain() && (t.HasParentOwner || t.IsSelfManaged || t.Entry.IsInFullRepository())
}

// ListObjects returns the objects of all the job's units.
func (t *Job) ListObjects() (all []*model.Object) {
	for _, unit := range t.Units {
		all = append(all, unit.Objects...)
	}
	return all
}

// AddNote adds a note to the report, without the credentials in URLs.
func (t *Job) AddNote(format string, args ...any) {
	t.Notes = append(t.Notes, redact.URLCredentials(fmt.Sprintf(format, args...)))
}

// GetApplier returns the applier that the user specified, with the tool usual if none was.
func (t *Job) GetApplier(usual model.Tool) model.Applier {
	applier := t.Facts.Change.Applier
	applier.Tool = cmp.Or(applier.Tool, usual)
	return applier
}

// AddUnit adds unit to the output or, if err is not nil, a unit with the corresponding MissingData.
func (t *Job) AddUnit(unit *model.Unit, destination, namespace string, err error) {
	if err != nil {
		unit = &model.Unit{MissingData: t.ClassifyError(err)}
	} else if unit.Name != "" {
		unit.Name = " (" + unit.Name + ")"
	}
	unit.Destination, unit.Namespace = destination, namespace
	if !errors.Is(err, errExcluded) {
		t.Units = append(t.Units, unit)
	}
}

// GetControllers returns the controllers of the task's owner, as far as they are known. A renderer decides by hasBehaviour.
func (t *Job) GetControllers() model.Controllers {
	if t.Owner == nil {
		return t.Lookup.FindControllers(t.ClusterName, t.Entry.Name)
	}
	return t.Lookup.FindControllers(t.ClusterName, t.Owner.File())
}

// HasBehaviour evaluates a row of matrix/data/controllers.yaml for the task's controller.
// If a later task deploys a controller that changes the result, this task runs again.
func (t *Job) HasBehaviour(name string) bool {
	result, isCached := t.Behaviours[name]
	if !isCached {
		if t.Behaviours == nil {
			t.Behaviours = map[string]bool{}
		}
		result = t.GetControllers().HasBehaviour(name)
		t.Behaviours[name] = result
	}
	return result
}

// Phase orders jobs so that the objects that they reference are rendered first.
type Phase int

const (
	NeedsNothing Phase = iota
	NeedsVariables
	NeedsSource
	NeedsClustersOrInputs
	NeedsValues
)

// HasReleaseBehaviour is hasBehaviour for a row since Flux 2.8. That release removed the beta versions of HelmRelease,
// so an owner in a beta version is evidence of an older controller.
func (t *Job) HasReleaseBehaviour(name string) bool {
	return strings.HasSuffix(t.Owner.APIVersion, "/v2") && t.HasBehaviour(name)
}
