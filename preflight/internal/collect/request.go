// Package collect collects the facts of one run. A collector has no side effects, and returns its value.
package collect

import (
	"cmp"
	"fmt"
	"io"
	"sync"
	"time"

	"k8s.io/client-go/tools/clientcmd"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/helm/helmvalues"
	"keda-preflight/preflight/internal/source/schemas"
	"keda-preflight/preflight/internal/worker"
)

// Request is preflight.Options, validated and parsed, with the inputs to collect.
type Request struct {
	Inputs input.Set
	// AnyChange extends the collection to all data that a later change may require, for a snapshot. AnyTarget extends it to every
	// later Kubernetes version, for a plan that selects one.
	AnyChange, AnyTarget bool
	// AnyAddOn extends it to every rule of the installed components, for a plan.
	AnyAddOn bool
	// AddOns and FromAddOns are the target and the installed version of add-ons, by name.
	AddOns, FromAddOns map[string]matrix.Version

	Kubeconfig        clientcmd.ClientConfig
	Context, Snapshot string
	Offline           bool
	// StatedGitVersion is the user-supplied current version, unparsed, for a cluster that cannot report its own.
	StatedGitVersion        string
	FromKube, FromKEDA      matrix.Version
	Distribution, Namespace string

	Kube, KEDA, KEDAChart  matrix.Version
	Chart                  charts.Source
	Values                 helmvalues.Flags
	FromChart              charts.Source
	FromValues             []string
	Reuse                  model.Reuse
	Release                string
	Manifests              []string
	ArgoCDApp, FluxRelease string
	Baseline               string
	Exclude                []string
	Plugins                map[string]model.SourceType
	NoFetch                bool
	AllowLocalRepos        []string
	SchemaLocations        []schemas.Location

	// OmitsUnaffected permits a run with a Baseline to omit the units that the change cannot affect.
	OmitsUnaffected bool

	// Overlay replaces the content of files under Manifests, by their paths. It does not apply to the baseline.
	Overlay map[string][]byte

	Applier                        model.Applier
	HelmVersion                    int
	ServerDryRun, CheckPermissions bool

	Matrix   *matrix.Matrix
	Now      time.Time
	Timeout  time.Duration
	Limits   worker.Limits
	Stdin    io.Reader
	Progress func(stage string)
	// Cleanup, if set, lets pipeline.Run return while fetched files are still being removed. The caller must wait for it.
	Cleanup *sync.WaitGroup
}

func (r *Request) namesKEDA() bool { return !r.KEDA.IsZero() || !r.KEDAChart.IsZero() }

func (r *Request) namesObjects() bool {
	return r.Chart.Ref != "" || len(r.Manifests) > 0 || r.ArgoCDApp != "" || r.FluxRelease != ""
}

// TimedOut returns the cancellation cause for the expiry of Timeout.
func (r Request) TimedOut() error { return fmt.Errorf("the time limit of %s ran out", r.Timeout) }

// GetApplier returns the applier that the user specified, with defaultTool if no tool was specified.
func (r *Request) GetApplier(defaultTool model.Tool) model.Applier {
	applier := r.Applier
	applier.Tool = cmp.Or(applier.Tool, defaultTool)
	return applier
}

// NamesKEDA reports whether --keda or --keda-chart is set.
func (r *Request) NamesKEDA() bool { return r.namesKEDA() }

// NamesObjects reports whether the change has a chart, files or a live owner.
func (r *Request) NamesObjects() bool { return r.namesObjects() }
