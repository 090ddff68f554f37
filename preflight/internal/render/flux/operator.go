package flux

import (
	"cmp"
	"context"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/generate"
)

func (t *fluxJob) expandResourceSet(ctx context.Context) error {
	kind := gitops.AnyVersion(model.FluxOperatorGroup, "ResourceSetInputProvider")
	kind.Namespace = t.Owner.Namespace
	request := generate.Request{Set: &model.Object{Ref: t.Owner.Ref, JSON: t.Owner.JSON}}
	for _, provider := range t.ListInInput(kind) {
		request.Providers, t.References = append(
			request.Providers, &model.Object{Ref: provider.Ref, JSON: provider.JSON},
		), append(t.References, provider)
	}
	unit := &model.Unit{}
	result, err := generate.Expand(ctx, request)
	if err == nil {
		unit.Objects, err = t.CollectGenerated(result)
	}
	t.AddUnit(unit, t.ClusterName, t.Owner.Namespace, err)
	return nil
}

// expandFluxInstance generates the source and the Kustomization that the Flux Operator creates from spec.sync.
func (t *fluxJob) expandFluxInstance(context.Context) error {
	var instance struct {
		Spec struct {
			Sync *struct {
				Name string `json:"name"`
				Kind string `json:"kind"`
				URL  string `json:"url"`
				Ref  string `json:"ref"`
				Path string `json:"path"`
			} `json:"sync"`
		} `json:"spec"`
	}
	if err := t.Owner.Decode(&instance); err != nil || instance.Spec.Sync == nil {
		return err
	}
	sync := instance.Spec.Sync
	name, ref := cmp.Or(sync.Name, t.Owner.Namespace), map[string]any{"name": sync.Ref}
	if sync.Kind == "OCIRepository" {
		ref = map[string]any{"tag": sync.Ref}
	}
	object := func(group, kind string, spec map[string]any) []byte {
		return jsontree.Encode(
			map[string]any{
				"apiVersion": group + "/v1", "kind": kind, "metadata": map[string]any{"name": name, "namespace": t.Owner.Namespace},
				"spec": spec,
			},
		)
	}
	var err error
	t.Generated, err = t.CollectGenerated(generate.Result{Objects: [][]byte{
		object(model.FluxSourceGroup, sync.Kind, map[string]any{"url": sync.URL, "ref": ref}),
		object(
			model.FluxKustomizeGroup, "Kustomization",
			map[string]any{
				"path": sync.Path, "sourceRef": map[string]any{"kind": sync.Kind, "name": name}, "decryption": map[string]any{},
			},
		),
	}})
	return err
}
