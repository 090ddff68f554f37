package kustomize

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"keda-preflight/preflight/internal/model"
)

// schemaStubs replaces the schemas of large CRDs with short strings for the duration of one build. Kustomize copies each node once for
// each of its ancestors, and repeats that in each cluster that includes the CRD, although a kustomization rarely changes a schema.
//
// If one does, the build fails on the string or a stub is not in the output exactly once. The caller then builds without stubs.
type schemaStubs struct {
	// schemas has the JSON of each schema, and restoreCounts the number of times that its stub was in the output.
	schemas       [][]byte
	restoreCounts []int
}

const (
	minStubbedSize = 4 << 10
	schemaKey      = "openAPIV3Schema:"
	stubPrefix     = "keda-preflight-schema-stub-"
)

// insert returns the YAML text with a stub in place of each large schema that is a block mapping.
func (s *schemaStubs) insert(text []byte) []byte {
	if len(text) < minStubbedSize || !bytes.Contains(text, []byte("kind: CustomResourceDefinition")) {
		return text
	}
	var stubbed []byte
	for {
		before, after, hasKey := bytes.Cut(text, []byte(" "+schemaKey+"\n"))
		if !hasKey {
			return append(stubbed, text...)
		}
		indentation := before[bytes.LastIndexByte(before, '\n')+1:]
		blockLength := measureBlock(after, len(indentation)+1)
		end := len(text) - len(after) + blockLength
		var schema []byte
		if blockLength >= minStubbedSize && len(bytes.TrimLeft(indentation, " ")) == 0 {
			schema = convertedSchemas.convert(after[:blockLength])
		}
		if schema == nil {
			stubbed = append(stubbed, text[:end]...)
		} else {
			stubbed = fmt.Appendf(stubbed, "%s %s \"%s%d\"\n", before, schemaKey, stubPrefix, len(s.schemas))
			s.schemas, s.restoreCounts = append(s.schemas, schema), append(s.restoreCounts, 0)
		}
		text = text[end:]
	}
}

// measureBlock returns the length of the first lines of text that are blank, or are indented by more than parentIndent spaces.
func measureBlock(text []byte, parentIndent int) (length int) {
	indentation := bytes.Repeat([]byte(" "), parentIndent+1)
	for line := range bytes.Lines(text) {
		if !bytes.HasPrefix(line, indentation) && len(bytes.TrimSpace(line)) > 0 {
			break
		}
		length += len(line)
	}
	return length
}

var stubPattern = regexp.MustCompile(`"openAPIV3Schema":"` + stubPrefix + `\d+"`)

// restore returns the JSON of a CRD with its schemas in place of their stubs.
func (s *schemaStubs) restore(object []byte) []byte {
	return stubPattern.ReplaceAllFunc(object, func(member []byte) []byte {
		key, stub, _ := bytes.Cut(member, []byte(`"`+stubPrefix))
		index, err := strconv.Atoi(string(stub[:len(stub)-1]))
		if err != nil || index >= len(s.schemas) {
			return member
		}
		s.restoreCounts[index]++
		return slices.Concat(key, s.schemas[index])
	})
}

// isEachRestoredOnce reports whether each stub was restored once, and none of objects has a copy.
func (s *schemaStubs) isEachRestoredOnce(objects [][]byte) bool {
	return !slices.ContainsFunc(s.restoreCounts, func(count int) bool { return count != 1 }) &&
		!slices.ContainsFunc(objects, func(object []byte) bool { return bytes.Contains(object, []byte(stubPrefix)) })
}

const maxConvertedSize = 16 << 20

// schemaCache has the JSON of recent schemas, by the checksum of their YAML.
type schemaCache struct {
	mutex   sync.Mutex
	schemas map[model.Checksum][]byte
	size    int
}

var convertedSchemas schemaCache

// convert returns the JSON that a build returns for a schema, or nil if that may depend on the rest of the build.
func (c *schemaCache) convert(block []byte) []byte {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	key := sha256.Sum256(block)
	schema, isCached := c.schemas[key]
	if isCached {
		return schema
	}
	if c.schemas == nil || c.size > maxConvertedSize {
		c.schemas, c.size = map[model.Checksum][]byte{}, 0
	}
	node, err := yaml.Parse(string(block))
	if err == nil && node.YNode().Kind == yaml.MappingNode && !hasAnchorOrNull(node.YNode()) {
		schema, _ = marshalObject(node) // The build reports the error.
	}
	c.schemas[key] = schema
	c.size += len(key) + len(schema)
	return schema
}

// hasAnchorOrNull detects what has an effect outside a schema, and what Kustomize may remove from one or reject.
func hasAnchorOrNull(node *yaml.Node) bool {
	return node.Anchor != "" || node.ShortTag() == yaml.NodeTagNull || slices.ContainsFunc(node.Content, hasAnchorOrNull)
}
