package helm

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm/helmvalues"
)

// Lookup returns the named object, or all objects of the kind if the name is empty. It returns none for a kind that is not served.
type Lookup func(ctx context.Context, query model.Ref) ([]map[string]any, *model.MissingData)

// LookupResult is the result of one call of the lookup function.
type LookupResult struct {
	Query   model.Ref
	Objects []map[string]any
}

// maxLookupRounds limits the length of a chain of dependent lookups.
const maxLookupRounds = 8

// runWithLookups repeats the job until its pending lookups find no more objects. It returns missing data if a lookup fails.
func (j *Job) runWithLookups(ctx context.Context, cluster Lookup) (Output, *model.MissingData, error) {
	for range maxLookupRounds {
		out, err := runJob(ctx, j)
		if err != nil || cluster == nil {
			return out, nil, err
		}
		foundAny := false
		for _, query := range out.PendingLookups {
			objects, missing := cluster(ctx, query)
			if missing != nil {
				return out, missing.Wrap("a lookup in the chart failed"), nil
			}
			// A template can distinguish an empty list from an empty result.
			foundAny = foundAny || len(objects) > 0 || query.Name == ""
			j.LookupResults = append(j.LookupResults, LookupResult{query, objects})
		}
		if !foundAny {
			return out, nil, nil
		}
	}
	reason := fmt.Sprintf("the chart's chain of dependent lookups exceeds the limit of %d", maxLookupRounds)
	return Output{}, &model.MissingData{Reason: reason, Kind: model.UnsupportedSource}, nil
}

// lookups serves one render's calls of lookup.
type lookups struct {
	results []LookupResult
	pending []model.Ref
}

// GetClientFor implements Helm's engine.ClientProvider. Lookup itself drops the namespace of a cluster-scoped kind.
func (l *lookups) GetClientFor(apiVersion, kind string) (dynamic.NamespaceableResourceInterface, bool, error) {
	return lookupClient{lookups: l, query: model.Ref{APIVersion: apiVersion, Kind: kind}}, true, nil
}

// lookupClient implements the three methods that Helm calls, which are read-only.
type lookupClient struct {
	dynamic.NamespaceableResourceInterface
	lookups *lookups
	query   model.Ref
}

func (c lookupClient) Namespace(namespace string) dynamic.ResourceInterface {
	c.query.Namespace = namespace
	return c
}

// Helm converts errNotFound to an empty result.
var errNotFound = apierrors.NewNotFound(schema.GroupResource{}, "")

func (c lookupClient) Get(_ context.Context, name string, _ metav1.GetOptions, _ ...string) (*unstructured.Unstructured, error) {
	c.query.Name = name
	found, err := c.find()
	if err != nil || len(found) == 0 {
		return nil, errNotFound
	}
	return &found[0], nil
}

func (c lookupClient) List(context.Context, metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	found, err := c.find()
	return &unstructured.UnstructuredList{Items: found}, err
}

func (c lookupClient) find() ([]unstructured.Unstructured, error) {
	result, hasResult := lists.Find(c.lookups.results, func(result LookupResult) bool { return result.Query == c.query })
	if !hasResult {
		if !slices.Contains(c.lookups.pending, c.query) {
			c.lookups.pending = append(c.lookups.pending, c.query)
		}
		return nil, errNotFound
	}
	found := make([]unstructured.Unstructured, len(result.Objects))
	for i, object := range result.Objects {
		found[i].Object = helmvalues.Clone(object)
		found[i].SetAPIVersion(c.query.APIVersion)
		found[i].SetKind(c.query.Kind)
	}
	return found, nil
}
