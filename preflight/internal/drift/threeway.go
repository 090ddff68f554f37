package drift

import (
	"errors"

	"keda-preflight/preflight/internal/jsontree"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

// threeWayMerge returns live as Argo CD expects kubectl apply to leave it. The last-applied
// annotation is the manifest as written, so each zero value that config lacks reads as a deletion.
func (c comparison) threeWayMerge(written, config, live map[string]any) (map[string]any, error) {
	applied := c.normalize(written)
	for _, object := range []map[string]any{applied, config} {
		if metadata := jsontree.Map(object, "metadata"); isZero(metadata["annotations"]) {
			delete(metadata, "annotations")
		}
	}
	if c.kind.InClientGo {
		return c.strategicMerge(applied, config, live)
	}
	// Without a Go type, Argo CD takes whatever the manifest does not mention for a default.
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(jsontree.Encode(applied), jsontree.Encode(config), jsontree.Encode(projectOnto(live, applied)))
	if err != nil {
		return nil, err
	}
	merged, err := jsonpatch.MergePatch(jsontree.Encode(live), patch)
	return jsontree.Decode(merged), err
}

func (c comparison) strategicMerge(applied, config, live map[string]any) (merged map[string]any, err error) {
	// The library panics on a null in a list, as it does inside Argo CD.
	defer func() {
		if recover() != nil {
			err = errors.New("the patch cannot be made")
		}
	}()
	// Argo CD also takes unmentioned fields for defaults inside a StatefulSet's claim templates.
	current := live
	if claims := jsontree.List(jsontree.Map(live, "spec"), "volumeClaimTemplates"); c.kind.Is("apps", "StatefulSet") && claims != nil {
		current = jsontree.Clone(live)
		jsontree.Map(current, "spec")["volumeClaimTemplates"] = projectOnto(claims, jsontree.Map(applied, "spec")["volumeClaimTemplates"])
	}
	patchMeta, err := strategicpatch.NewPatchMetaFromStruct(c.kind.New())
	if err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(jsontree.Encode(applied), jsontree.Encode(config), jsontree.Encode(current), patchMeta, true)
	if err != nil {
		return nil, err
	}
	return strategicpatch.StrategicMergeMapPatchUsingLookupPatchMeta(jsontree.Clone(live), jsontree.Decode(patch), patchMeta)
}
