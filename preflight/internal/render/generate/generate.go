// Package generate expands the objects that represent many: Argo CD's ApplicationSet and the Flux Operator's ResourceSet.
package generate

import (
	"context"
	"errors"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/source/vfs"
	"keda-preflight/preflight/internal/worker"
)

// Request is a set, with what it may read.
type Request struct {
	Set *model.Object
	// Providers are the input providers in a ResourceSet's namespace.
	Providers []*model.Object
	// Clusters are those that Argo CD has a Secret for. Unless ClustersKnown, one stands in for those that a selector chooses.
	Clusters      []Cluster
	ClustersKnown bool
	Repositories  []Repository
	// Overlay replaces the content of files in Repositories.
	Overlay vfs.Overlay
	// UnavailableFunctions are the template functions that the ApplicationSet's Argo CD release does not have yet.
	UnavailableFunctions []string
	// NestedSelectorsOptIn is set if that release needs applyNestedSelectors for the selectors within a nested matrix or merge.
	NestedSelectorsOptIn bool
}

// Revision is what a git generator reads.
type Revision struct{ URL, Name string }

// Repository says where a revision's files are. Root is empty when they cannot be had.
type Repository struct {
	Revision Revision
	Root     string
}

// Result has what could be generated, even beside a problem.
type Result struct {
	// Objects are JSON.
	Objects [][]byte
	// Fault is why the controller rejects the set. Unknown is why it can expand what this program cannot.
	Fault, Unknown string
	// UnknownClusters says that a generator chooses among clusters that are not known.
	UnknownClusters bool
	// RequiredRevision must be added to Repositories for the rest to be generated. Hint is a directory that it is expected to have.
	RequiredRevision *Revision
	Hint             string
	// Inputs are the files that were read.
	Inputs []string
}

// unknowable is an error that is no fault of the set.
type unknowable string

func (u unknowable) Error() string { return string(u) }

// Expand runs a set's generators and templates. The error is for one that passed a limit.
func Expand(ctx context.Context, request Request) (Result, error) {
	return job.Run(ctx, "expanding it", request)
}

var job = worker.Define("generate", expand)

func expand(request Request) (result Result) {
	var err error
	if request.Set.Kind == "ResourceSet" {
		result.Objects, err = expandResourceSet(request.Set, request.Providers)
	} else {
		set := applicationSet{Request: request}
		err = set.expand()
		result = set.result
	}
	if unknown, ok := errors.AsType[unknowable](err); ok {
		result.Unknown = string(unknown)
	} else if err != nil {
		result.Fault = err.Error()
	}
	return result
}
