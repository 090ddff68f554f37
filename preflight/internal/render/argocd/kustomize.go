package argocd

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/kustomize/api/types"

	"keda-preflight/preflight/internal/english"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/vfs"
)

// argoCDKustomize is a source's kustomize block.
type argoCDKustomize struct {
	NamePrefix              string            `json:"namePrefix"`
	NameSuffix              string            `json:"nameSuffix"`
	Namespace               string            `json:"namespace"`
	Images                  []string          `json:"images"`
	CommonLabels            map[string]string `json:"commonLabels"`
	CommonAnnotations       map[string]string `json:"commonAnnotations"`
	Patches                 []types.Patch     `json:"patches"`
	Components              []string          `json:"components"`
	IgnoreMissingComponents bool              `json:"ignoreMissingComponents"`
	Version                 string            `json:"version"`
	Replicas                []struct {
		Name  string             `json:"name"`
		Count intstr.IntOrString `json:"count"`
	} `json:"replicas"`

	argoCDKustomizeModifiers
}

// argoCDKustomizeModifiers only change the effect of other fields. Argo CD treats a block with nothing else as absent.
type argoCDKustomizeModifiers struct {
	ForceCommonLabels         bool `json:"forceCommonLabels"`
	ForceCommonAnnotations    bool `json:"forceCommonAnnotations"`
	LabelWithoutSelector      bool `json:"labelWithoutSelector"`
	LabelIncludeTemplates     bool `json:"labelIncludeTemplates"`
	CommonAnnotationsEnvsubst bool `json:"commonAnnotationsEnvsubst"`
}

// normalize returns nil for a block that Argo CD treats as absent.
func (k *argoCDKustomize) normalize() *argoCDKustomize {
	if k == nil {
		return nil
	}
	unmodified := *k
	unmodified.argoCDKustomizeModifiers = argoCDKustomizeModifiers{}
	if omitIfZero(&unmodified) == nil {
		return nil
	}
	return k
}

// buildKustomization builds the kustomization as Argo CD's `kustomize edit` would leave it, and writes nothing.
func (t *argoJob) buildKustomization(
	ctx context.Context, root, directory string, options *argoCDKustomize, expand func(string) string,
) ([]*model.Object, error) {
	path := kustomize.FindKustomization(directory)
	if path == "" {
		return nil, renderer.InvalidSourceError("its source has a kustomize block, and its path has no kustomization")
	}
	// Argo CD's settings may allow a file outside the directory, and they are seldom in the input.
	request := kustomize.Request{Directory: directory, Root: root, Unrestricted: true}
	text, _ := t.Files.FS.ReadText(path) // The build reports a kustomization that cannot be read.
	var editErr error
	if _, err := kustomize.Parse(text); options != nil && err == nil && vfs.IsWithin(root, vfs.RealPath(path)) {
		var edited []byte
		if edited, editErr = t.editKustomization(text, path, options, expand); editErr == nil {
			request.Files = map[string][]byte{path: edited}
		}
	}
	// After a failed edit the build still records which files the source reads.
	objects, err := t.Build(ctx, request)
	if editErr != nil {
		return nil, editErr
	}
	for _, object := range objects {
		object.Inputs = append(slices.Clip(object.Inputs), t.Owner.File())
	}
	return objects, err
}

// editKustomization applies options to the text of the kustomization at path, and returns the result as JSON.
func (t *argoJob) editKustomization(text []byte, path string, options *argoCDKustomize, expand func(string) string) ([]byte, error) {
	for _, edit := range t.listKustomizeEdits(options, expand) {
		edited, err := edit.Apply(text)
		if err != nil {
			missing := edit.explainFailure(text, t.FormatPath(path), err)
			// Unlike a missing file, a conflict with this kustomization is no sign that the working tree is another repository.
			if t.IsOrphan || placeholder.In(t.Owner.JSON) {
				return nil, renderer.InvalidSourceError(missing.Reason)
			}
			return nil, fetch.UnresolvedError{MissingData: missing}
		}
		text = edited
	}
	k, err := kustomize.Parse(text)
	if err != nil {
		return nil, err
	}
	k.Patches = append(k.Patches, options.Patches...)
	for _, component := range options.Components {
		isIgnored := options.IgnoreMissingComponents && t.isMissingComponent(filepath.Join(filepath.Dir(path), component))
		if !isIgnored && !slices.Contains(k.Components, component) {
			k.Components = append(k.Components, component)
		}
	}
	return jsontree.Encode(k), nil
}

// isMissingComponent reports whether ignoreMissingComponents omits the component in directory.
func (t *argoJob) isMissingComponent(directory string) bool {
	if vfs.Exists(directory) {
		return kustomize.FindKustomization(directory) == "" && t.HasBehaviour("IgnoreComponentWithoutKustomization")
	}
	return t.HasBehaviour("IgnoreMissingComponents")
}

// argoCDEdit is the `kustomize edit` that Argo CD runs for one field of the kustomize block.
type argoCDEdit struct {
	kustomize.Edit
	// option is that field, and forceOption the field that adds --force, if any.
	option, forceOption string
}

// listKustomizeEdits returns the commands in Argo CD's order.
func (t *argoJob) listKustomizeEdits(k *argoCDKustomize, expand func(string) string) []argoCDEdit {
	var images, replicas, labels, annotations []string
	for _, image := range k.Images {
		// An unresolved value may contain the tag that the command requires.
		if !placeholder.In(image) || strings.ContainsAny(image, "=:@") {
			images = append(images, expand(image))
		}
	}
	for _, each := range k.Replicas {
		if count := each.Count.String(); !placeholder.In(count) {
			replicas = append(replicas, each.Name+"="+count)
		}
	}
	for key, value := range k.CommonLabels {
		labels = append(labels, key+":"+expand(value))
	}
	for key, value := range k.CommonAnnotations {
		if k.CommonAnnotationsEnvsubst {
			value = expand(value)
		}
		annotations = append(annotations, key+":"+value)
	}
	labelFlags := map[string]bool{
		"force":             k.ForceCommonLabels,
		"without-selector":  k.LabelWithoutSelector && t.HasBehaviour("LabelWithoutSelector"),
		"include-templates": k.LabelIncludeTemplates && t.HasBehaviour("LabelIncludeTemplates"),
	}
	annotationFlags := map[string]bool{"force": k.ForceCommonAnnotations}
	newSet := func(option string, args ...string) argoCDEdit {
		return argoCDEdit{Edit: kustomize.Edit{Verb: "set", Field: strings.ToLower(option), Args: args}, option: option}
	}
	edits := []argoCDEdit{
		newSet("namePrefix", k.NamePrefix),
		newSet("nameSuffix", k.NameSuffix),
		{kustomize.Edit{Verb: "set", Field: "image", Args: images}, "images", ""},
		newSet("replicas", replicas...),
		{kustomize.Edit{Verb: "add", Field: "label", Flags: labelFlags, Args: labels}, "commonLabels", "forceCommonLabels"},
		{
			kustomize.Edit{Verb: "add", Field: "annotation", Flags: annotationFlags, Args: annotations}, "commonAnnotations",
			"forceCommonAnnotations",
		},
		newSet("namespace", k.Namespace),
	}
	return slices.DeleteFunc(edits, func(edit argoCDEdit) bool { return strings.Join(edit.Args, "") == "" })
}

// explainFailure names the conflicting keys if --force makes the command succeed, and otherwise quotes Kustomize's error.
func (e argoCDEdit) explainFailure(text []byte, file string, err error) *model.MissingData {
	forced := e.Edit
	forced.Flags = maps.Clone(e.Flags)
	if e.forceOption != "" {
		forced.Flags["force"] = true
	}
	if _, forcedErr := forced.Apply(text); forcedErr != nil {
		cause, _, _ := strings.Cut(strings.TrimSpace(err.Error()), "\n")
		return &model.MissingData{
			Kind:    model.InvalidSource,
			Reason:  fmt.Sprintf("sets kustomize.%s, for which `kustomize edit %s %s` fails: %s", e.option, e.Verb, e.Field, cause),
			Problem: &model.UnitProblem{Kind: model.KustomizeEditFailed, Field: e.option},
		}
	}
	// Kustomize reports one conflicting key, in map order.
	var keys []string
	for _, pair := range slices.Sorted(slices.Values(e.Args)) {
		single := e.Edit
		single.Args = []string{pair}
		if _, err := single.Apply(text); err != nil {
			key, _, _ := strings.Cut(pair, ":")
			keys = append(keys, key)
		}
	}
	return &model.MissingData{
		Kind: model.InvalidSource,
		Reason: fmt.Sprintf(
			"sets %s in kustomize.%s, which %s already sets, so Argo CD cannot render it", english.ListFirst(keys), e.option, file,
		),
		Problem: &model.UnitProblem{Kind: model.KustomizeEditConflict, Field: e.forceOption},
	}
}
