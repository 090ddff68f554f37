package flux

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/render/renderer"
)

type postRenderer struct {
	Kustomize *struct {
		Patches []types.Patch `json:"patches"`
		Images  []types.Image `json:"images"`
	} `json:"kustomize"`
}

type commonMetadata struct {
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

// postRender applies the steps that helm-controller runs on the manifest that Helm rendered, which excludes crds/.
func (t *fluxJob) postRender(ctx context.Context, unit *model.Unit, release helmRelease) error {
	withHooks := t.postRendersHooks(release.Spec.PostRenderStrategy)
	var crds, manifest, hooks []*model.Object
	for _, object := range unit.Objects {
		switch {
		case object.FromCRDDirectory:
			crds = append(crds, object)
		case object.Hook != "" && (!withHooks || object.Name == ""):
			hooks = append(hooks, object)
		default:
			manifest = append(manifest, object)
		}
	}
	for _, step := range release.Spec.PostRenderers {
		if step.Kustomize == nil || len(manifest) == 0 {
			continue
		}
		patched, err := step.run(ctx, manifest)
		if parseError, isInvalid := errors.AsType[renderer.InvalidSourceError](err); isInvalid {
			unit.Objects = nil
			unit.Chart.RenderErrors = []model.RenderError{{
				Source: t.Owner.Source, Path: "/spec/postRenderers",
				Message: "a post-renderer fails on this chart: " + unit.Chart.Redactor.Redact(string(parseError)),
				Stage:   model.PostRenderers,
			}}
			return nil
		} else if err != nil {
			return err
		}
		manifest = patched
	}
	added := release.Spec.CommonMetadata
	added.Labels = lists.MergeMaps(added.Labels, map[string]string{
		model.FluxHelmGroup + "/name": t.Owner.Name, model.FluxHelmGroup + "/namespace": t.Owner.Namespace,
	})
	for _, object := range manifest {
		added.addTo(object)
	}
	unit.Objects = slices.Concat(t.removeNonCRDs(crds), manifest, hooks)
	return nil
}

func (r postRenderer) run(ctx context.Context, objects []*model.Object) ([]*model.Object, error) {
	const input = "rendered.yaml"
	var text []byte
	originals := map[model.Ref]*model.Object{}
	var repeated []*model.Object
	for _, object := range objects {
		// A chart may have one hook for several events, which Kustomize takes for a clash.
		if first := originals[object.Identity()]; first != nil && first.Hook+object.Hook != "" {
			repeated = append(repeated, object)
			continue
		}
		text = append(append(append(text, "---\n"...), object.JSON...), '\n')
		originals[object.Identity()] = object
	}
	result, err := kustomize.Build(ctx, kustomize.Request{Files: map[string][]byte{
		"/" + input: text,
		"/kustomization.yaml": jsontree.Encode(
			types.Kustomization{Resources: []string{input}, Patches: r.Kustomize.Patches, Images: r.Kustomize.Images},
		),
	}})
	switch {
	case err != nil:
		return nil, err
	case result.Error != "" || result.Remote != nil:
		return nil, renderer.InvalidSourceError(cmp.Or(result.Error, "a patch references a URL"))
	}
	patched, err := renderer.ParseObjects(result.Objects)
	for _, object := range patched {
		original := cmp.Or(originals[object.Identity()], &model.Object{Source: model.Location{Origin: "postRenderers"}})
		object.Source, object.Hook = original.Source, original.Hook
	}
	return append(patched, repeated...), err
}

// addTo decodes only the metadata, since it is done to every object of every release.
func (m commonMetadata) addTo(object *model.Object) {
	var members map[string]jsontext.Value
	_ = jsontree.Unmarshal(object.JSON, &members) // It was parsed as an object with metadata.
	members["metadata"] = m.addedTo(jsontree.Decode(members["metadata"]))
	object.JSON = jsontree.Encode(members)
}

func (m commonMetadata) addedTo(metadata map[string]any) []byte {
	for field, pairs := range map[string]map[string]string{"labels": m.Labels, "annotations": m.Annotations} {
		// Malformed metadata is for the apply checks.
		if present, isMap := metadata[field].(map[string]any); len(pairs) > 0 && (isMap || metadata[field] == nil) {
			present = lists.MergeMaps(present, nil)
			for key, value := range pairs {
				present[key] = value
			}
			metadata[field] = present
		}
	}
	return jsontree.Encode(metadata)
}
