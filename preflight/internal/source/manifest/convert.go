package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"

	"keda-preflight/matrix/yamlerror"

	"go.yaml.in/yaml/v2"
)

// ToJSON converts a file of one document, such as values, as kubectl and Helm do:
// with YAML 1.1's scalars, and the last of two equal keys winning. An empty file is null.
func ToJSON(text []byte, file string) ([]byte, error) { return new(Budget).ToJSON(text, file) }

// ToJSON is like the function ToJSON, and charges alias expansion to b.
func (b *Budget) ToJSON(text []byte, file string) ([]byte, error) {
	converted := []byte("null")
	documents, err := split(text)
	switch {
	case len(documents) > 1:
		err = &Error{Line: documents[1].line, Problem: "a second document starts here, which not every tool reads: " +
			"merge the two, or give each its own file"}
	case len(documents) == 1:
		converted, err = documents[0].toJSON(b)
	}
	if err != nil {
		err.File = file
		return nil, err
	}
	return converted, nil
}

func (d document) toJSON(budget *Budget) ([]byte, *Error) {
	if d.isJSON {
		var compact bytes.Buffer
		if err := json.Compact(&compact, d.text); err != nil {
			return nil, d.convertError(err)
		}
		return compact.Bytes(), nil
	}
	tree, err := d.decode(pieceSize)
	if err != nil {
		return nil, d.convertError(err)
	}
	// The library limits the number of aliases, but not the size of their expansion.
	withoutAliases := maxEscapedSize * len(d.text)
	converted, err := encodeJSON(tree, withoutAliases+max(0, MaxAliasGrowth-budget.Spent()))
	switch {
	case errors.Is(err, errTooLarge):
		_ = budget.Spend(MaxAliasGrowth) // Other files are then rejected sooner.
		return nil, d.newLimitError(errAliases.Error())
	case err != nil:
		return nil, d.convertError(err)
	case budget.Spend(len(converted)-withoutAliases) != nil:
		return nil, d.newLimitError(errAliases.Error())
	}
	return converted, nil
}

func (d document) decode(pieceSize int) (any, error) {
	if len(d.text) > pieceSize {
		if whole, isCollection := outlineOf(d.text, span{0, len(d.text)}); isCollection {
			if tree, ok := (&pieces{outline: whole, size: pieceSize}).decode(); ok {
				return tree, nil
			}
		}
	}
	return decodeYAML(d.text)
}

// decodeYAML decodes one document with the parser of kubectl.
func decodeYAML(text []byte) (tree any, err error) {
	// The library stops after a value that is bracketed or indented, whatever follows.
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err = decoder.Decode(&tree); err == nil {
		err = decoder.Decode(new(any))
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return tree, err
}

// maxEscapedSize is the maximum number of JSON bytes for one byte of YAML.
const maxEscapedSize = len(`\u003c`)

// quotedContent matches the input that the library quotes in some errors, which may be secret.
var quotedContent = regexp.MustCompile("(?s) ?(`.*`|'[^']{3,}')")

const textAfterDocument = "more follows the end of the document: check the indentation, or put --- between objects, or [ ] around them"

// convertError converts the library's error to one that has the line in the file and none of its content.
func (d document) convertError(err error) *Error {
	within, problem := yamlerror.Locate(err, d.text)
	switch {
	case strings.Contains(problem, "exceeded max depth"):
		return d.newLimitError("nested deeper than the limit of 10,000 levels")
	case strings.Contains(problem, "excessive aliasing"):
		return d.newLimitError("aliases expand past the limit of 99 nodes for each one written")
	case strings.Contains(problem, "value contains itself"):
		// Kustomize's parser overflows the stack on it.
		return d.newLimitError("a value contains itself through an alias, and so expands past any limit")
	case strings.Contains(problem, "<document start>"):
		problem = textAfterDocument
	case strings.HasPrefix(problem, "unknown anchor"):
		name := strings.Trim(quotedContent.FindString(problem), " '")
		within = 1 + bytes.Count(d.text[:max(bytes.Index(d.text, []byte("*"+name)), 0)], []byte("\n"))
		problem = "an alias has no anchor: put a value that starts with * in quotes"
	case strings.Contains(problem, "map key"):
		problem = errKey.Error()
	}
	return &Error{Line: d.line + max(within-1, 0), Problem: "broken YAML: " + quotedContent.ReplaceAllString(problem, ""), Syntax: true}
}

func (d document) newLimitError(problem string) *Error {
	return &Error{Line: d.line, Problem: problem, PastLimit: true}
}
