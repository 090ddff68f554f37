package fix

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"keda-preflight/preflight/internal/fix/editor"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

type documentKey struct {
	file  *sourceFile
	index int
}

// scope is a document, or the YAML in one of its block scalars.
type scope struct {
	documentKey
	// embedded is the pointer to the block scalar, or "".
	embedded string
}

// fileEdit is an edit whose pointers are relative to a scope.
type fileEdit struct {
	scope
	model.Edit
}

// site is a node that may set fields of an object or Helm values: the object's own document, a patch or a values file.
type site struct {
	scope
	// root is the node's pointer in scope, and value is the node.
	root  string
	value any
	// mount is the pointer in the object at which value applies. It is not empty only for the value of a JSON patch operation.
	mount string
	// target is the selector next to an inline patch, or nil.
	target map[string]any
}

// listSites returns the file's documents, each followed by its inline patches.
func (f *sourceFile) listSites() []site {
	if f.sites != nil || f.parsed == nil {
		return f.sites
	}
	f.sites = []site{}
	for index := range f.parsed.DocumentCount() {
		document, err := f.parsed.ParseDocument(index)
		if err != nil || document.Value() == nil {
			continue
		}
		parent := site{scope: scope{documentKey: documentKey{f, index}}, value: document.Value()}
		f.sites = append(f.sites, parent)
		for _, pointer := range parent.listPatchEntries() {
			if patch, isYAML := parent.parseEmbedded(pointer + "/patch"); isYAML {
				patch.target, _ = jsontree.At(parent.value, pointer+"/target").(map[string]any)
				f.sites = append(f.sites, patch)
			}
		}
	}
	return f.sites
}

// patchLists are where a kustomization, a Flux Kustomization and an Application list their patches.
var patchLists = []string{"/patches", "/patchesJson6902", "/spec/patches", "/spec/source/kustomize/patches"}

func (s site) listPatchEntries() (pointers []string) {
	for _, list := range patchLists {
		entries, _ := jsontree.At(s.value, list).([]any)
		for index := range entries {
			pointers = append(pointers, jsontree.Item(list, index))
		}
	}
	return pointers
}

// parseEmbedded returns the site of the YAML in the string at pointer.
func (s site) parseEmbedded(pointer string) (site, bool) {
	text, isString := jsontree.At(s.value, pointer).(string)
	if !isString || s.embedded != "" {
		return site{}, false
	}
	document, err := editor.Parse(text)
	if err != nil {
		return site{}, false
	}
	return site{scope: scope{s.documentKey, s.root + pointer}, value: document.Value()}, true
}

func (s site) getText(pointer string) string {
	text, _ := jsontree.At(s.value, pointer).(string)
	return text
}

// apply updates the site's value, and returns edit with pointers relative to the scope.
func (s *site) apply(edit model.Edit) (fileEdit, error) {
	value, err := editor.ApplyToValue(s.value, edit)
	if err != nil {
		return fileEdit{}, fmt.Errorf("%s: %w", s.file.name, err)
	}
	s.value, edit.Path = value, s.root+edit.Path
	if edit.From != "" {
		edit.From = s.root + edit.From
	}
	return fileEdit{s.scope, edit}, nil
}

// translate converts a pointer in the rendered object to one in the site, whose lists may have other items or another order.
// missingCount is the number of its last steps that the site does not have. isValid is false if the site cannot contain it.
func (s site) translate(rendered any, pointer string) (translated string, missingCount int, isValid bool) {
	if !isWithin(s.mount, pointer) {
		return "", 0, false
	}
	rendered = jsontree.At(rendered, s.mount)
	written := s.value
	for _, step := range jsontree.Steps(pointer[len(s.mount):]) {
		writtenStep := step
		if items, isList := rendered.([]any); isList && step != "-" {
			writtenItems, _ := written.([]any)
			index, _ := strconv.Atoi(step)
			if index = findItem(writtenItems, items, index); index < 0 {
				return "", 0, false
			}
			writtenStep = strconv.Itoa(index)
		}
		var exists bool
		if written, exists = jsontree.Lookup(written, jsontree.Join("", writtenStep)); !exists {
			missingCount++
		}
		rendered, translated = jsontree.At(rendered, jsontree.Join("", step)), jsontree.Join(translated, writtenStep)
	}
	return translated, missingCount, true
}

// findItem returns the index in written of rendered[index], or -1. The index after the last item stays after the last item.
func findItem(written, rendered []any, index int) int {
	if index < 0 || index >= len(rendered) {
		return len(written)
	}
	name := jsontree.At(rendered[index], "/name")
	hasName := func(item any) bool { return reflect.DeepEqual(jsontree.At(item, "/name"), name) }
	switch {
	case len(written) == len(rendered) && hasName(written[index]):
		return index
	case name == nil:
		return -1
	}
	return slices.IndexFunc(written, hasName)
}

// isWithin reports whether pointer is parent or one of its descendants.
func isWithin(parent, pointer string) bool { return strings.HasPrefix(pointer+"/", parent+"/") }
