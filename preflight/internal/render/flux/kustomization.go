package flux

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/vfs"
)

// fluxKustomization is the part of a Flux Kustomization that Flux's own generator does not read.
type fluxKustomization struct {
	Spec struct {
		Path           string          `json:"path"`
		SourceRef      fluxReference   `json:"sourceRef"`
		KubeConfig     *fluxKubeConfig `json:"kubeConfig"`
		Decryption     *struct{}       `json:"decryption"`
		CommonMetadata commonMetadata  `json:"commonMetadata"`
		PostBuild      *struct {
			Substitute map[string]string `json:"substitute"`
			From       []valuesReference `json:"substituteFrom"`
			Strategy   string            `json:"substituteStrategy"`
		} `json:"postBuild"`
	} `json:"spec"`
}

type fluxKubeConfig struct {
	SecretRef    fluxReference `json:"secretRef"`
	ConfigMapRef fluxReference `json:"configMapRef"`
}

// destination is the cluster that an owner with this kubeConfig, or with none, deploys to.
func (k *fluxKubeConfig) destination(own string) string {
	if k == nil {
		return own
	}
	return strings.TrimSpace(own + " " + cmp.Or(k.SecretRef.Name, k.ConfigMapRef.Name, "kubeConfig"))
}

func (t *fluxJob) getKustomizationPhase() renderer.Phase {
	k := renderer.Decode[fluxKustomization](t.Owner)
	source := k.Spec.SourceRef.in(t.Owner.Namespace)
	switch {
	case source.Name != bootstrapSource && t.ListRendered(source) == nil && findGenerators(source, t.ListRendered) == nil:
		return renderer.NeedsSource
	case k.Spec.PostBuild != nil && slices.ContainsFunc(
		k.Spec.PostBuild.From, func(r valuesReference) bool { return t.ListRendered(r.in(t.Owner.Namespace)) == nil },
	):
		return renderer.NeedsVariables
	}
	return renderer.NeedsNothing
}

func (t *fluxJob) renderKustomization(ctx context.Context) error {
	var k fluxKustomization
	if err := t.Owner.Decode(&k); err != nil || k.Spec.Path+k.Spec.SourceRef.Name == "" {
		return err // One with no source is given only for its rules.
	}
	unit := &model.Unit{}
	unit.Problems = t.checkExternalArtifactGate(k.Spec.SourceRef, "/spec/sourceRef", model.KustomizeController, behaviourExternalManifests)
	objects, err := t.buildKustomization(ctx, k)
	if err == nil {
		err = t.postBuild(ctx, k, unit, objects)
	} else if errors.Is(err, renderer.ErrDeferred) {
		t.loadVariables(ctx, k) // It records the objects that supply them.
	}
	t.AddUnit(unit, k.Spec.KubeConfig.destination(t.ClusterName), t.Namespace, err)
	return nil
}

func (t *fluxJob) buildKustomization(ctx context.Context, k fluxKustomization) ([]*model.Object, error) {
	if placeholder.In(k.Spec.Path) {
		return nil, fetch.NewUnresolvedValueError("spec.path")
	}
	source, err := t.resolveArtifact(ctx, k.Spec.SourceRef.in(t.Owner.Namespace), k.Spec.Path, 0)
	if err != nil {
		// An artifact is often made of this very repository.
		if local, hasPath := t.FindWorkingTree(k.Spec.Path); hasPath && !vfs.IsRoot(k.Spec.Path) {
			t.AssumedDirectory = filepath.Join(local.Root, k.Spec.Path)
		}
		return nil, err
	}
	objects, err := t.buildArtifactPath(ctx, source, k.Spec.Path)
	if inputs := append(slices.Clip(t.Owner.Inputs), t.Owner.File()); len(objects) > 0 {
		inputs = slices.Concat(objects[0].Inputs, inputs)
		for _, object := range objects {
			object.Inputs = inputs
		}
	}
	return objects, err
}

// postBuild applies the steps that kustomize-controller runs between the build and the apply.
func (t *fluxJob) postBuild(ctx context.Context, k fluxKustomization, unit *model.Unit, objects []*model.Object) error {
	variables, substitutes, nameProblems := t.loadVariables(ctx, k)
	// Flux validates the names for each object that it substitutes, whether or not the object uses a variable.
	if slices.ContainsFunc(objects, func(object *model.Object) bool { return !DisablesSubstitution(object) }) {
		unit.Problems = append(unit.Problems, nameProblems...)
	}
	for _, object := range objects {
		addProblem := func(problem model.UnitProblem) {
			problem.Object, problem.Owner = object, t.Owner
			unit.Problems = append(unit.Problems, problem)
		}
		text := placeholder.MaskObject(object.JSON)
		isEncrypted := len(text) != len(object.JSON)
		var unset []string
		var err error
		switch {
		case DisablesSubstitution(object):
		case substitutes:
			if text, unset, err = variables.Substitute(text); err != nil {
				return renderer.InvalidSourceError("its variables cannot be substituted in " + object.Describe() + ": " + err.Error())
			}
		case !t.IsOwnerFinal():
			text = placeholder.ForVariables(text)
		}
		object = renderer.WithJSON(object, text)
		if len(unset) > 0 && !variables.Partial {
			isStrict := t.HasBehaviour(behaviourStrictSubstitution)
			addProblem(model.UnitProblem{Kind: model.UndefinedVariables, Names: unset, IsRejected: isStrict, Certain: isStrict})
		}
		isUndecrypted := isEncrypted && object.Kind == "Secret" && k.Spec.Decryption == nil
		if isUndecrypted && t.IsOwnerFinal() && !bytes.Contains(text, []byte(model.FluxKustomizeGroup+"/decrypt")) {
			addProblem(model.UnitProblem{Kind: model.MissingDecryption, Certain: true})
		}
		resource, _ := t.Facts.ResourceOf(object.APIVersion, object.Kind)
		if resource.Namespaced && object.Namespace == "" && t.IsOwnerFinal() {
			addProblem(model.UnitProblem{Kind: model.MissingNamespace, Path: "/metadata", Certain: true})
		}
		if len(k.Spec.CommonMetadata.Labels)+len(k.Spec.CommonMetadata.Annotations) > 0 {
			k.Spec.CommonMetadata.addTo(object)
		}
		unit.Objects = append(unit.Objects, object)
	}
	return nil
}

// DisablesSubstitution reports whether object has the label or annotation that disables variable substitution.
func DisablesSubstitution(object *model.Object) bool {
	return bytes.Contains(object.JSON, []byte(`/substitute"`)) && // A slash is much rarer than a quote, so this search is faster.
		bytes.Contains(object.JSON, []byte(`"`+model.FluxKustomizeGroup+`/substitute":"disabled"`))
}

var variableName = regexp.MustCompile(`^[_[:alpha:]][_[:alpha:][:digit:]]*$`)

// checkVariableNames returns a error for each of names that is not an identifier.
// pointer is the field of the Kustomization that supplies the names, and origin names their location in the message.
func (t *fluxJob) checkVariableNames(names iter.Seq[string], pointer, origin string) (problems []model.UnitProblem) {
	for _, name := range slices.Sorted(names) {
		if variableName.MatchString(name) || placeholder.In(name) {
			continue
		}
		problems = append(problems, model.UnitProblem{
			Object: t.Owner, Path: pointer, Certain: t.IsCertain(),
			Kind: model.InvalidVariableName, Names: []string{name}, Field: origin,
		})
	}
	return problems
}

// loadVariables returns the variables of postBuild, whether Flux substitutes at all, and a error for each invalid name.
// No Secret's value is among the variables, since a finding may quote an object.
func (t *fluxJob) loadVariables(ctx context.Context, k fluxKustomization) (_ placeholder.Variables, substitutes bool, problems []model.UnitProblem) {
	postBuild := k.Spec.PostBuild
	variables := placeholder.Variables{Values: map[string]string{}, Partial: !t.IsOwnerFinal()}
	if postBuild == nil {
		return variables, false, nil
	}
	for index, reference := range postBuild.From {
		ref := reference.in(t.Owner.Namespace)
		object, err := t.SelectNearest(t.ListInInput(ref)), error(nil)
		if object == nil && ref.Kind != "Secret" {
			object, err = t.FindObject(ctx, ref)
		}
		if object == nil {
			variables.Partial = variables.Partial || err != nil || ref.Kind == "Secret" || !reference.Optional
			continue
		}
		variables.Partial = variables.Partial || t.isUndeployedCopy(ref, object)
		fields := object.Map()
		data := lists.MergeMaps(jsontree.Map(fields, "data"), jsontree.Map(fields, "stringData"))
		pointer := jsontree.Item("/spec/postBuild/substituteFrom", index)
		problems = append(problems, t.checkVariableNames(maps.Keys(data), pointer, ref.Describe())...)
		for name, value := range data {
			if variables.Values[name], _ = value.(string); ref.Kind == "Secret" {
				variables.Values[name] = placeholder.For(name)
			}
		}
	}
	problems = append(
		problems, t.checkVariableNames(maps.Keys(postBuild.Substitute), "/spec/postBuild/substitute", "spec.postBuild.substitute")...,
	)
	variables.Values = lists.MergeMaps(variables.Values, postBuild.Substitute)
	for name, value := range variables.Values {
		variables.Values[name] = strings.ReplaceAll(value, "\n", "")
	}
	return variables, len(variables.Values) > 0 || variables.Partial || postBuild.Strategy == "Always", problems
}

// isUndeployedCopy reports whether object, which was found for ref, is in a file that no root of a whole repository deploys.
// The cluster's object, which was created in another way, may then have more keys.
func (t *fluxJob) isUndeployedCopy(ref model.Ref, object *model.Object) bool {
	if object.Source.IsZero() || t.ListRendered(ref) != nil || !t.IsSelfManaged && !t.Entry.IsInFullRepository() {
		return false
	}
	// What applies the root also applies the files beside it.
	relative, err := filepath.Rel(filepath.Dir(t.Entry.Name), object.File())
	return err != nil || !filepath.IsLocal(relative)
}
