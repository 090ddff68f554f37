package flux

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/render/helm/helmvalues"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source/fetch"
)

// valuesReference is an entry of a HelmRelease's valuesFrom.
type valuesReference struct {
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	ValuesKey  string `json:"valuesKey"`
	TargetPath string `json:"targetPath"`
	Optional   bool   `json:"optional"`
	Literal    bool   `json:"literal"`
}

func (r valuesReference) in(namespace string) model.Ref {
	return model.Ref{APIVersion: "v1", Kind: r.Kind, Namespace: namespace, Name: r.Name}
}

func (r valuesReference) addIfSecret(secrets *redact.Redactor, values any) {
	if r.Kind == "Secret" {
		secrets.Add(values)
	}
}

// mergeValues merges valuesFrom in order, and then values. An unavailable single value becomes a placeholder.
// The MissingData reports an unavailable values file. The values that come from a Secret are added to secrets.
func (t *fluxJob) mergeValues(ctx context.Context, release helmRelease, secrets *redact.Redactor) (map[string]any, *model.MissingData, error) {
	inline, err := helmvalues.Parse(ctx, release.Spec.Values, "spec.values")
	if err != nil {
		return nil, nil, err
	}
	merged := map[string]any{}
	var missing *model.MissingData
	for _, reference := range release.Spec.ValuesFrom {
		text, found, err := t.readReferencedValues(ctx, reference)
		switch unresolved, isUnresolved := errors.AsType[fetch.UnresolvedError](err); {
		case isUnresolved && reference.TargetPath != "" && unresolved.MissingData.Kind == model.UnresolvedReference:
			text, found, err = placeholder.For(reference.Name), true, nil
		case isUnresolved && (reference.Optional || unresolved.MissingData.Kind == model.UnresolvedReference):
			missing, t.HasMissingValues, err = unresolved.MissingData, true, nil
		case text == placeholder.Encrypted && reference.TargetPath == "":
			t.AddNote("%s was rendered without the values that SOPS encrypted in %s", t.Owner.Describe(), reference.Name)
			found, t.HasMissingValues = false, true
		}
		if found && reference.TargetPath != "" {
			// Flux lays the inline values down here and again at the end. The path still beats
			// a nested inline value, because it is set in a map that the two share.
			merged = helmvalues.Merge(merged, inline)
			err = reference.setIn(merged, text)
			reference.addIfSecret(secrets, strings.Trim(text, `'"`))
		} else if found {
			var values map[string]any
			values, err = helmvalues.Parse(ctx, []byte(text), reference.Kind+" "+reference.Name)
			placeholder.Mask(values)
			reference.addIfSecret(secrets, values)
			merged = helmvalues.Merge(merged, values)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return helmvalues.Merge(merged, inline), missing, nil
}

func (t *fluxJob) readReferencedValues(ctx context.Context, reference valuesReference) (text string, found bool, err error) {
	if reference.Kind != "ConfigMap" && reference.Kind != "Secret" {
		return "", false, fmt.Errorf("valuesFrom takes a ConfigMap or a Secret, not %q", reference.Kind)
	}
	find := t.RequireObject
	if reference.Optional {
		find = t.FindObject
	}
	object, err := find(ctx, reference.in(t.Owner.Namespace))
	if object == nil {
		return "", false, err
	}
	key := cmp.Or(reference.ValuesKey, "values.yaml")
	text, found, err = renderer.GetDataValue(object, key)
	if err == nil && !found && !reference.Optional {
		err = fmt.Errorf("%s has no key %s", object.Describe(), key)
	}
	if t.Entry.Input != nil && !object.Source.IsZero() {
		t.ValueFiles = slices.Concat(t.ValueFiles, t.References[len(t.References)-1].Inputs, []string{object.File()})
	}
	// A generator takes an encrypted file as it is, and Flux decrypts that.
	if placeholder.IsEncrypted([]byte(text)) && reference.TargetPath != "" {
		text = placeholder.Encrypted
	}
	return text, found, err
}

// setIn sets the target path as --set does, or as --set-string does for a value in quotes.
func (r valuesReference) setIn(values map[string]any, text string) error {
	quotedBy := func(quote string) bool { return strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) }
	var flags helmvalues.Flags
	switch {
	case r.Literal:
		flags.SetString = []string{renderer.FormatLiteralAssignment(r.TargetPath, text)}
	case quotedBy(`'`), quotedBy(`"`):
		flags.SetString = []string{r.TargetPath + "=" + strings.Trim(text, `'"`)}
	default:
		flags.Set = []string{r.TargetPath + "=" + text}
	}
	if flags.SetIn(values, nil) != nil {
		return fmt.Errorf("the value from %s %s cannot be set at %s; one with a comma needs literal: true", r.Kind, r.Name, r.TargetPath)
	}
	return nil
}
