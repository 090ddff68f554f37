package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"keda-preflight/matrix/yamlerror"

	"go.yaml.in/yaml/v3"
)

// MaxBytes is the size limit of a configuration file.
const MaxBytes = 1 << 20

// yamlFile is the path of a configuration file. Its methods read the file's nodes strictly, and name the line of an error.
type yamlFile string

func (f yamlFile) errorAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", f, node.Line, fmt.Sprintf(format, args...))
}

// parse returns the one document in data, which is null when data is empty.
func (f yamlFile) parse(data []byte) (*yaml.Node, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s is larger than the limit of 1 MiB: waive many objects at once with *", f)
	}
	root := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			line, problem := yamlerror.Locate(err, data)
			return nil, fmt.Errorf("%s:%d: %s: repair the YAML", f, max(line, 1), problem)
		case isNull(document.Content[0]):
		case isNull(root):
			root = document.Content[0]
		default:
			return nil, f.errorAt(document.Content[0], "a second document starts here: merge it into the first")
		}
	}
}

func (f yamlFile) read() ([]byte, error) {
	var data []byte
	file, err := os.Open(string(f))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(file, MaxBytes+1))
		_ = file.Close()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w: specify another file with --config", err)
	}
	return data, nil
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }

// resolveAlias follows an alias. The file's shape has a fixed depth, so aliases cannot multiply without bound.
func resolveAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (f yamlFile) visitEntries(node *yaml.Node, visit func(key, value *yaml.Node) error) error {
	if !isNull(node) && node.Kind != yaml.MappingNode {
		return f.errorAt(node, "expected a mapping: write each entry as key: value")
	}
	lines := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		if line, seen := lines[key.Value]; seen {
			return f.errorAt(key, "%q is already set on line %d: remove one", key.Value, line)
		}
		lines[key.Value] = key.Line
		if err := visit(key, resolveAlias(pair[1])); err != nil {
			return err
		}
	}
	return nil
}

func (f yamlFile) readFields(node *yaml.Node, readers map[string]func(*yaml.Node) error) error {
	known := func() string { return strings.Join(slices.Sorted(maps.Keys(readers)), ", ") }
	if !isNull(node) && node.Kind != yaml.MappingNode {
		return f.errorAt(node, "expected a mapping with the keys %s", known())
	}
	return f.visitEntries(node, func(key, value *yaml.Node) error {
		if read := readers[key.Value]; read != nil {
			return read(value)
		}
		return f.errorAt(key, "unknown key %q: use %s", key.Value, known())
	})
}

func (f yamlFile) visitItems(node *yaml.Node, visit func(*yaml.Node) error) error {
	if !isNull(node) && node.Kind != yaml.SequenceNode {
		return f.errorAt(node, "expected a list: start each item with -")
	}
	for _, item := range node.Content {
		if err := visit(resolveAlias(item)); err != nil {
			return err
		}
	}
	return nil
}

// readScalar rejects an empty value, which in a waiver would match everything.
func (f yamlFile) readScalar(node *yaml.Node) (string, error) {
	value := strings.TrimSpace(node.Value)
	switch {
	case node.Kind != yaml.ScalarNode:
		return "", f.errorAt(node, "expected a single value: write it after the key, on the same line")
	case isNull(node) || value == "":
		return "", f.errorAt(node, "the value is empty: set one, or delete the key")
	}
	return value, nil
}

// storeIn returns a reader that stores a value once it passes the validators.
func (f yamlFile) storeIn(target *string, validators ...func(string) error) func(*yaml.Node) error {
	return func(node *yaml.Node) (err error) {
		if *target, err = f.readScalar(node); err != nil {
			return err
		}
		for _, validate := range validators {
			if err := validate(*target); err != nil {
				return f.errorAt(node, "%v", err)
			}
		}
		return nil
	}
}
