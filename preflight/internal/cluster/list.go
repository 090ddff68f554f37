package cluster

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"net/http"
	goruntime "runtime"
	"strings"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/pager"
	kjson "sigs.k8s.io/json"

	"keda-preflight/preflight/internal/model"
)

const (
	defaultPageSize = 500
	// maxRestarts limits how often a list starts again after its continue token has expired.
	maxRestarts = 2
	// maxCachedItems limits a list from the watch cache, which arrives in one response.
	maxCachedItems = 20_000
)

// Get returns an object's JSON, or nil if the API server reports that it does not exist.
func (l *Live) Get(ctx context.Context, q Query, name string) ([]byte, *model.MissingData) {
	if name == "" || name == "." || name == ".." || strings.Contains(name+q.Namespace, "/") {
		return nil, nil // No object can have such a name, and it would change the URL path.
	}
	object, err := l.do(ctx, request{path: q.Path(name)})
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err == nil && NewObject(model.Ref{}, object).Name != name {
		object, err = nil, errors.New("the response is not the requested object")
	}
	return object, q.MissingData("get", err)
}

// List reads a list as JSON, page by page, and returns the results of convert in order, without those for which it returns false.
// Item can be a struct of some fields, a map or jsontext.Value. convert is called concurrently.
// With missing data, the results cover at most a part of the list.
func List[Item, Result any](ctx context.Context, l *Live, q Query, convert func(*Item) (Result, bool)) ([]Result, *model.MissingData) {
	return listing[Item, Result]{live: l, query: q, format: listFormat{accept: mediaTypeJSON}, convert: convert}.run(ctx)
}

// TypedList is a pointer to a generated list type, such as corev1.PodList.
type TypedList[T any] interface {
	*T
	protobufPage
}

// ListTyped is List for a generated type, which is transferred as protobuf. ItemList must be the list type of Item.
// With metav1.PartialObjectMetadataList, the server sends only the metadata of any resource.
func ListTyped[ItemList, Item, Result any, P TypedList[ItemList]](
	ctx context.Context, l *Live, q Query, convert func(*Item) (Result, bool),
) ([]Result, *model.MissingData) {
	format := listFormat{accept: mediaTypeProtobuf + "," + mediaTypeJSON, newProtobufPage: func() protobufPage { return P(new(ItemList)) }}
	if _, isMetadata := any(P(nil)).(*metav1.PartialObjectMetadataList); isMetadata {
		const asMetadata = ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
		format.accept = mediaTypeProtobuf + asMetadata + "," + mediaTypeJSON + asMetadata + "," + mediaTypeJSON
	}
	return listing[Item, Result]{live: l, query: q, format: format, convert: convert}.run(ctx)
}

// listing is one call of List or ListTyped.
type listing[Item, Result any] struct {
	live    *Live
	query   Query
	format  listFormat
	convert func(*Item) (Result, bool)
}

func (l listing[Item, Result]) run(ctx context.Context) ([]Result, *model.MissingData) {
	results, err := l.readWithRestarts(ctx)
	missing := l.query.MissingData("list", err)
	isAllNamespaces := l.query.Namespaced && l.query.Namespace == ""
	if GetStatusCode(err) == http.StatusForbidden && isAllNamespaces && l.live.fallbackNamespace != "" {
		l.query.Namespace = l.live.fallbackNamespace
		results, _ = l.readWithRestarts(ctx) // The missing data for all namespaces also covers an error here.
	}
	return results, missing
}

// readWithRestarts does not use the pager's FullListIfExpired, which would load the full list into memory.
func (l listing[Item, Result]) readWithRestarts(ctx context.Context) ([]Result, error) {
	for restarts := 0; ; restarts++ {
		results, err := l.readPages(ctx)
		if GetStatusCode(err) != http.StatusGone || restarts == maxRestarts {
			return results, err
		}
	}
}

// readPages converts the items of one page on all cores while the pager fetches the next page.
func (l listing[Item, Result]) readPages(ctx context.Context) ([]Result, error) {
	var converted []*convertedItem[Result]
	var workers errgroup.Group
	workers.SetLimit(goruntime.GOMAXPROCS(0))
	pages := pager.ListPager{PageSize: int64(cmp.Or(l.query.PageSize, defaultPageSize)), PageFn: l.getPage}
	listErr := pages.EachListItemWithAlloc(ctx, metav1.ListOptions{}, func(object runtime.Object) error {
		item := new(convertedItem[Result])
		converted = append(converted, item)
		workers.Go(func() error { return l.convertItem(object, item) })
		return nil
	})
	decodeErr := workers.Wait()
	var results []Result
	for _, item := range converted {
		if item.isIncluded {
			results = append(results, item.result)
		}
	}
	return results, cmp.Or(decodeErr, replaceContextError(ctx, listErr))
}

type convertedItem[Result any] struct {
	result     Result
	isIncluded bool
}

func (l listing[Item, Result]) convertItem(object runtime.Object, converted *convertedItem[Result]) error {
	item, err := decodeItem[Item](object)
	if err != nil {
		return fmt.Errorf("an item could not be decoded: %w", err)
	}
	converted.result, converted.isIncluded = l.convert(item)
	return nil
}

func decodeItem[Item any](object runtime.Object) (*Item, error) {
	item := new(Item)
	switch object := any(object).(type) {
	case *Item:
		return object, nil
	case *runtime.Unknown:
		if raw, isRaw := any(item).(*jsontext.Value); isRaw {
			*raw = object.Raw
			return item, nil
		}
		return item, kjson.UnmarshalCaseSensitivePreserveInts(object.Raw, item)
	default:
		return nil, fmt.Errorf("its type is %T, expected %T", object, item)
	}
}

func (l listing[Item, Result]) getPage(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	current, err := l.live.getPage(ctx, l.query, l.format, options)
	switch {
	case err != nil:
		return nil, err
	case l.query.FirstPageOnly:
		current.SetContinue("")
	case l.query.FromCache && options.Continue == "":
		return l.getFromWatchCache(ctx, current), nil
	}
	return current, nil
}

// getFromWatchCache returns the full list from the server's watch cache, if it has as many items as firstPage counted.
// Otherwise it returns firstPage, so a stale cache or a failed request costs only that request.
func (l listing[Item, Result]) getFromWatchCache(ctx context.Context, firstPage page) page {
	remaining := firstPage.GetRemainingItemCount()
	if remaining == nil || *remaining > maxCachedItems {
		return firstPage
	}
	cached, err := l.live.getPage(ctx, l.query, l.format, metav1.ListOptions{ResourceVersion: "0"})
	if err != nil || cached.GetContinue() != "" || meta.LenList(cached) != meta.LenList(firstPage)+int(*remaining) {
		return firstPage
	}
	return cached
}
