package kustomize

import (
	"encoding/json"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// marshalObject returns what object.MarshalJSON returns. That method prints the node as YAML and parses the text again,
// which costs a tenth of a build, and matters only for the nodes that printing changes.
func marshalObject(object *yaml.RNode) ([]byte, error) {
	if isChangedByPrinting(object.YNode()) {
		return object.MarshalJSON()
	}
	fields, err := object.Map()
	if err != nil {
		return nil, err
	}
	return json.Marshal(fields)
}

// isChangedByPrinting reports whether node or a descendant may have another value after it is printed and parsed.
func isChangedByPrinting(node *yaml.Node) bool {
	switch {
	case node.Kind != yaml.ScalarNode:
		return node.Kind == yaml.AliasNode || slices.ContainsFunc(node.Content, isChangedByPrinting)
	case node.ShortTag() != yaml.NodeTagString:
		// A number that a patch puts in place of a quoted string keeps the quotes. A flow mapping quotes a null and a time.
		return node.Style != 0 || node.Value == "" || strings.Contains(node.Value, ":")
	default:
		// The printer does not preserve all white space of a block scalar.
		hasLeadingSpace := strings.IndexAny(node.Value, " \t\n") == 0
		return node.Style&yaml.FoldedStyle != 0 || hasLeadingSpace
	}
}
