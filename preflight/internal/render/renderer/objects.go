package renderer

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/render/generate"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/manifest"
)

// Decode returns the fields of object that can be decoded. Rendering or a check reports a malformed object.
func Decode[T any](object *model.Object) (fields T) {
	_ = object.Decode(&fields)
	return fields
}

// WithJSON returns object if it has that JSON, and otherwise a copy with it, whose name may differ.
func WithJSON(object *model.Object, text []byte) *model.Object {
	if bytes.Equal(text, object.JSON) {
		return object
	}
	changed := *object
	changed.JSON = text
	if parsed, _ := manifest.ParseCompact(text); len(parsed) == 1 {
		changed.Ref = parsed[0].Ref
	} else {
		// A variable may leave no name that is text, and Flux then passes over the object without an error.
		changed.Name, _ = jsontree.At(changed.Map(), "/metadata/name").(string)
	}
	return &changed
}

// ParseObjects parses the JSON output of a build or a generator.
func ParseObjects(texts [][]byte) ([]*model.Object, error) {
	objects := make([]*model.Object, 0, len(texts))
	for _, text := range texts {
		parsed, err := parseCompact(text)
		if parseError, ok := errors.AsType[*manifest.Error](err); ok {
			return nil, InvalidSourceError("renders an invalid object: " + parseError.Problem)
		}
		objects = append(objects, parsed...)
	}
	return objects, nil
}

// identities has the identity of each large text that is one valid object, and a zero Ref for any other.
var identities parallel.ContentMemo[struct{}, model.Ref]

// parseCompact is manifest.ParseCompact, which scans a CRD that many clusters deploy only once.
func parseCompact(text []byte) ([]*model.Object, error) {
	if len(text) < parallel.MinLargeContent {
		return manifest.ParseCompact(text)
	}
	identity, _ := identities.Do(text, struct{}{}, func() (model.Ref, error) {
		if parsed, _ := manifest.ParseCompact(text); len(parsed) == 1 && len(parsed[0].JSON) == len(text) {
			return parsed[0].Ref, nil
		}
		return model.Ref{}, nil
	})
	if identity.Kind == "" {
		return manifest.ParseCompact(text)
	}
	return []*model.Object{{Ref: identity, Source: model.Location{Line: 1}, JSON: text}}, nil
}

// GetDataValue returns the decoded value of key in a ConfigMap or a Secret, and whether the key exists.
func GetDataValue(object *model.Object, key string) (string, bool, error) {
	var fields struct {
		Data       map[string]string `json:"data"`
		StringData map[string]string `json:"stringData"`
	}
	if object.Decode(&fields) != nil {
		return "", false, fmt.Errorf("%s has data that is not text", object.Describe())
	}
	if text, found := fields.StringData[key]; found {
		return text, true, nil
	}
	text, found := fields.Data[key]
	if object.Kind != "Secret" {
		return text, found, nil
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return "", false, fmt.Errorf("key %s of %s is not base64", key, object.Describe())
	}
	return string(decoded), found, nil
}

// CollectGenerated returns the objects of an expanded set. It may return objects together with an error.
func (t *Job) CollectGenerated(result generate.Result) ([]*model.Object, error) {
	objects, err := ParseObjects(result.Objects)
	inputs := slices.Concat(t.Owner.Inputs, []string{t.Owner.File()}, t.RecordFiles(result.Inputs...))
	for _, object := range objects {
		object.Source, object.Overlay, object.Inputs = t.Owner.Source, t.Owner.Overlay, inputs
	}
	switch {
	case result.Fault != "":
		err = InvalidSourceError("cannot be expanded: " + gitops.Explain(errors.New(result.Fault)))
	case result.Unknown != "" && t.Owner.Group() == model.ArgoCDGroup:
		err = fetch.UnresolvedError{
			MissingData: &model.MissingData{Reason: "was not expanded: " + result.Unknown, Kind: model.UnexpandedSet},
		}
	case result.Unknown != "":
		err = fetch.UnresolvedError{
			MissingData: &model.MissingData{Reason: "was not expanded: " + result.Unknown, Kind: model.UnsupportedSource},
		}
	}
	return objects, err
}
