package renderer

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"slices"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/vfs"
)

// Index has the objects that owners can reference, by group, kind and name, and also by group and kind only.
type Index map[model.Ref][]IndexEntry

// IndexEntry is an object with its location.
type IndexEntry struct {
	*model.Object
	// EffectiveNamespace is "" while a build may still set it. path is that of the file that has the object as written.
	EffectiveNamespace, Cluster, Path string
	// Wave is the number of times that roots had been selected when the object's root was.
	Wave int
}

// IsReferenceable reports whether an owner can reference objects of that kind.
func IsReferenceable(kind model.Ref) bool {
	group := kind.Group()
	isData := group == "" && (kind.Kind == "ConfigMap" || kind.Kind == "Secret")
	return isData || group == model.FluxSourceGroup || group == model.FluxExtensionsGroup || group == model.FluxOperatorGroup
}

// Add indexes entry if its kind is referenceable.
func (x Index) Add(entry IndexEntry) {
	if !IsReferenceable(entry.Ref) {
		return
	}
	for _, name := range slices.Compact([]string{entry.Name, ""}) {
		key := model.Ref{APIVersion: entry.Group(), Kind: entry.Kind, Name: name}
		x[key] = append(x[key], entry)
	}
}

// Filter returns the objects of ref's kind, and of its name if it has one, that satisfy predicate.
func (x Index) Filter(ref model.Ref, predicate func(IndexEntry) bool) (objects []*model.Object) {
	for _, each := range x[model.Ref{APIVersion: ref.Group(), Kind: ref.Kind, Name: ref.Name}] {
		if predicate(each) {
			objects = append(objects, each.Object)
		}
	}
	return objects
}

// ListRendered returns the matching objects that have been rendered for the owner's cluster so far.
func (t *Job) ListRendered(ref model.Ref) []*model.Object {
	return t.Lookup.FindRendered(ref, func(each IndexEntry) bool {
		return each.Cluster == t.ClusterName && each.EffectiveNamespace == cmp.Or(ref.Namespace, each.EffectiveNamespace)
	})
}

// ListInInput is ListRendered, or else the objects in the files. It omits ConfigMaps and Secrets rendered for other clusters.
func (t *Job) ListInInput(ref model.Ref) []*model.Object {
	if objects := t.ListRendered(ref); objects != nil {
		return objects
	}
	return t.Lookup.FindUnrendered(ref, func(each IndexEntry) bool {
		return cmp.Or(each.EffectiveNamespace, ref.Namespace) == cmp.Or(ref.Namespace, each.EffectiveNamespace) &&
			(ref.Group() != "" || !t.Lookup.IsRead(each.Path))
	})
}

// SelectNearest returns a masked copy of the object whose file is closest to the owner's, and records the reference.
func (t *Job) SelectNearest(objects []*model.Object) *model.Object {
	if len(objects) == 0 {
		return nil
	}
	object := slices.MaxFunc(objects, func(a, b *model.Object) int {
		return vfs.GetProximity(a.File(), t.Owner.File()) - vfs.GetProximity(b.File(), t.Owner.File())
	})
	t.References = append(t.References, object)
	text := placeholder.MaskObject(object.JSON)
	if object.Group() != "" {
		text = placeholder.ForVariables(text)
	}
	return &model.Object{Ref: object.Ref, Source: object.Source, JSON: text}
}

// FindObject returns an object that the owner references. It returns nil and no error if the live cluster has none.
func (t *Job) FindObject(ctx context.Context, ref model.Ref) (*model.Object, error) {
	object := t.SelectNearest(t.ListInInput(ref))
	missing := &model.MissingData{Reason: "needs " + ref.Describe() + ", which is not in the input", Kind: model.UnresolvedReference}
	// Only the cluster has the plain text of what SOPS encrypted.
	if t.Cluster.IsLive() && (object == nil || placeholder.In(object.JSON)) {
		var live *model.Object
		live, missing = t.Cluster.Find(ctx, ref)
		object = cmp.Or(live, object)
	}
	if object == nil && ref.Group() != "" {
		object = t.SelectNearest(t.ListInCheckout(ctx, ref))
	}
	if object == nil && missing != nil {
		return nil, fetch.UnresolvedError{MissingData: missing}
	}
	return object, nil
}

// RequireObject is FindObject for an object that must exist.
func (t *Job) RequireObject(ctx context.Context, ref model.Ref) (*model.Object, error) {
	object, err := t.FindObject(ctx, ref)
	if object == nil && err == nil {
		err = fetch.UnresolvedError{MissingData: &model.MissingData{
			Reason: "needs " + ref.Describe() + ", which is neither in the input nor in the cluster",
			Kind:   model.InvalidReference,
		}}
	}
	return object, err
}

// ListInCheckout searches the whole Git checkout for a Flux source, since -f may name only a part of it.
func (t *Job) ListInCheckout(ctx context.Context, ref model.Ref) []*model.Object {
	p := t.Entry.Input
	if p == nil || !p.IsInGit {
		return nil
	}
	sources, _ := t.repositories.Do(p.Root, func() (Index, error) {
		sources := Index{}
		return sources, filepath.WalkDir(p.Root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() && (entry.Name() == ".git" || source.IsChart(path) || t.Files.Exclusions.Matches(p, path, true)) {
				return filepath.SkipDir
			}
			if entry.IsDir() && path != p.Root && source.IsNestedCheckout(ctx, path) {
				return filepath.SkipDir
			}
			if !entry.Type().IsRegular() || !source.HasManifestExtension(path) {
				return ctx.Err()
			}
			if text, _ := t.Files.FS.ReadFile(path); bytes.Contains(text, []byte(model.FluxSourceGroup)) ||
				bytes.Contains(text, []byte(model.FluxExtensionsGroup)) {
				for _, object := range t.Files.Classify(ctx, path, p.FormatPath(path)).Objects {
					sources.Add(IndexEntry{Object: object, EffectiveNamespace: object.Namespace, Path: path})
				}
			}
			return nil
		})
	})
	return sources.Filter(ref, func(each IndexEntry) bool {
		return cmp.Or(each.EffectiveNamespace, ref.Namespace) == ref.Namespace
	})
}

// ListLiveClusterSecrets returns Argo CD's cluster Secrets in a namespace of the live cluster.
func (t *Job) ListLiveClusterSecrets(ctx context.Context, namespace string) model.Fact[[]*model.Object] {
	secrets, _ := t.clusterSecrets.Do(namespace, func() (model.Fact[[]*model.Object], error) {
		return model.Found(t.Cluster.ClusterSecrets(ctx, namespace)), nil
	})
	return secrets
}
