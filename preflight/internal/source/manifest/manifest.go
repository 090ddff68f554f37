// Package manifest turns YAML and JSON text into objects, each with the line that it starts on.
package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// Error is an error in a file. It never quotes the file's content.
type Error struct {
	File    string
	Line    int
	Problem string
	// Syntax is true for invalid YAML, and NotAnObject for YAML that is not a Kubernetes manifest.
	Syntax, NotAnObject bool
	// PastLimit is true for a document that exceeds a limit on nesting or aliases.
	PastLimit bool
	// Kind contains the apiVersion and kind of the invalid document, if it has any.
	Kind model.Ref
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Problem) }

// minParallelSize is the file size from which documents are parsed in parallel. Callers parallelize over smaller files.
const minParallelSize = 256 << 10

// Parse returns the objects in a file's text, with lists unwrapped and each Source set.
// Its error is an *Error. With NotAnObject, no document in the file is an object.
func Parse(data []byte, file string) ([]*model.Object, error) { return new(Budget).Parse(data, file) }

// Parse is like the function Parse, and charges alias expansion to b.
func (b *Budget) Parse(data []byte, file string) ([]*model.Object, error) {
	documents, err := split(data)
	if err != nil {
		err.File, err.Syntax = file, true
		return nil, err
	}
	type result struct {
		objects []*model.Object
		err     *Error
	}
	parse := func(d document) (r result) {
		r.objects, r.err = d.parse(file, b)
		return r
	}
	var results []result
	if len(data) < minParallelSize {
		results = parallel.MapLimit(1, documents, parse)
	} else {
		results = parallel.Map(documents, parse)
	}
	var objects []*model.Object
	for _, r := range results {
		objects = append(objects, r.objects...)
		if r.err != nil && (err == nil || err.NotAnObject && (!r.err.NotAnObject || err.Kind.Kind == "" && r.err.Kind.Kind != "")) {
			err = r.err
		}
	}
	if err != nil {
		err.File, err.NotAnObject = file, err.NotAnObject && len(objects) == 0
		return nil, detectHelmHeader(data, err)
	}
	return objects, nil
}

// ParseCompact is Parse for one compact JSON value that a library has written.
func ParseCompact(data []byte) ([]*model.Object, error) {
	objects, err := document{line: 1}.parseObjects(data, "", 0)
	if err != nil {
		return nil, err
	}
	return objects, nil
}

// helmHeaders are what Helm prints before a manifest, which no tool applies.
var helmHeaders = []struct{ lines, problem string }{
	{`(?m)^NAME: .*\nLAST DEPLOYED: `, "this is what Helm prints with --dry-run: " +
		"give the output of helm template, or the chart itself with --chart"},
	{`(?m)^Pulled: .*\nDigest: `, "Helm printed this when it pulled the chart: delete the lines Pulled and Digest"},
}

func detectHelmHeader(data []byte, parseErr *Error) *Error {
	top, _, hasSeparator := bytes.Cut(data, []byte("\n---"))
	if !hasSeparator {
		return parseErr
	}
	for _, header := range helmHeaders {
		if match := regexp.MustCompile(header.lines).FindIndex(top); match != nil {
			return &Error{File: parseErr.File, Line: 1 + bytes.Count(top[:match[0]], []byte("\n")), Problem: header.problem}
		}
	}
	return parseErr
}

func (d document) parse(file string, budget *Budget) ([]*model.Object, *Error) {
	converted, err := d.toJSON(budget)
	if err != nil || bytes.Equal(converted, []byte("null")) {
		return nil, err
	}
	return d.parseObjects(converted, file, 0)
}

// header contains the fields that identify a document. They have type any, so that validate can report a wrong type.
type header struct {
	APIVersion any             `json:"apiVersion"`
	Kind       any             `json:"kind"`
	Metadata   *headerMetadata `json:"metadata"`
	Items      *rawItems       `json:"items"`
	Spec       present         `json:"spec"`
	Data       present         `json:"data"`
}

type headerMetadata struct {
	Name         any `json:"name"`
	GenerateName any `json:"generateName"`
	Namespace    any `json:"namespace"`
}

type present bool

func (p *present) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

// rawItems is a list's items. An object may have a field of that name that is no list.
type rawItems []json.RawMessage

func (r *rawItems) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		return nil
	}
	return json.Unmarshal(data, (*[]json.RawMessage)(r))
}

// parseObjects returns the object that data is, or the items of a list, which is within depth other lists.
func (d document) parseObjects(data []byte, file string, depth int) ([]*model.Object, *Error) {
	if data[0] == '[' {
		return d.parseArray(data, file, depth)
	}
	var head header
	decodeErr := jsontree.Unmarshal(data, &head)
	if kind, _ := head.Kind.(string); strings.HasSuffix(kind, "List") && (head.Items != nil || kind == "List") {
		return d.parseList(head, file, depth)
	}
	if err := head.validate(decodeErr != nil); err != nil {
		err.Line = d.line
		err.Kind.APIVersion, _ = head.APIVersion.(string)
		err.Kind.Kind, _ = head.Kind.(string)
		return nil, err
	}
	object := &model.Object{Source: model.Location{File: file, Line: d.line}, JSON: data}
	object.APIVersion, _ = head.APIVersion.(string)
	object.Kind, _ = head.Kind.(string)
	object.Name, _ = head.Metadata.Name.(string)
	object.Namespace, _ = head.Metadata.Namespace.(string)
	return []*model.Object{object}, nil
}

func (h header) validate(wrongType bool) *Error {
	hasBody := h.Metadata != nil || bool(h.Spec || h.Data)
	hasNoType := h.APIVersion == nil && h.Kind == nil && (h.Metadata == nil || !bool(h.Spec))
	hasNoBody := !hasBody && (!wrongType || h.APIVersion == nil || h.Kind == nil)
	switch {
	case hasNoType, hasNoBody:
		return &Error{Problem: "not a Kubernetes object: it needs apiVersion, kind and metadata.name", NotAnObject: true}
	case !isNonEmptyString(h.APIVersion):
		return &Error{Problem: "the object has no apiVersion", NotAnObject: h.Metadata == nil && !bool(h.Spec)}
	case !isNonEmptyString(h.Kind):
		return &Error{Problem: "the object has no kind"}
	case wrongType:
		return &Error{Problem: "the object's metadata is not a mapping"}
	case h.Metadata == nil || h.Metadata.Name == nil && h.Metadata.GenerateName == nil:
		return &Error{Problem: "the object has no metadata.name"}
	case !isNonEmptyString(h.Metadata.Name) && !isNonEmptyString(h.Metadata.GenerateName):
		return &Error{Problem: "metadata.name must be text that is not empty: quote it"}
	case h.Metadata.Namespace != nil && h.Metadata.Namespace != "" && !isNonEmptyString(h.Metadata.Namespace):
		return &Error{Problem: "metadata.namespace must be text: quote it"}
	}
	return nil
}

func isNonEmptyString(value any) bool {
	text, _ := value.(string)
	return text != ""
}
