package gitops

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	kjson "sigs.k8s.io/json"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// Rules is one unit's configuration, compiled. It is safe for concurrent use.
type Rules struct {
	unit  *model.Unit
	state model.LiveReader
	rules []*rule
	// broken holds the first rule that could not be evaluated.
	broken atomic.Pointer[model.MissingData]
}

type rule struct {
	model.IgnoreRule
	selects     selector
	expressions []*expression
}

// For compiles the ignore rules of a unit.
func For(unit *model.Unit, state model.LiveReader) *Rules {
	r := &Rules{unit: unit, state: state}
	if !IsTool(unit.Applier.Tool) {
		return r
	}
	for _, written := range slices.Concat(unit.Sync.Ignore, unit.Sync.Settings.Value.Ignore, listDefaultRules(unit)) {
		compiled, err := compile(unit.Applier.Tool, written)
		if err != nil {
			r.fail(err)
			continue
		}
		r.rules = append(r.rules, compiled)
	}
	return r
}

// listDefaultRules returns the ignore rules that are built into the unit's Argo CD release.
func listDefaultRules(unit *model.Unit) []model.IgnoreRule {
	if unit.Applier.Tool != model.ArgoCD || !unit.Controllers.HasBehaviour("IgnorePreserveUnknownFields") {
		return nil
	}
	return []model.IgnoreRule{{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition", JSONPointers: []string{"/spec/preserveUnknownFields"}}}
}

// IsEmpty reports whether the unit has no ignore rule.
func (r *Rules) IsEmpty() bool { return len(r.rules) == 0 }

func compile(tool model.Tool, written model.IgnoreRule) (*rule, error) {
	if tool == model.Flux {
		selects, err := fluxSelector(written)
		return &rule{IgnoreRule: written, selects: selects}, err
	}
	compiled := &rule{IgnoreRule: written, selects: argoCDSelector(written)}
	for _, text := range written.JQPathExpressions {
		expression, err := compileJQ(text)
		if err != nil {
			return nil, err
		}
		compiled.expressions = append(compiled.expressions, expression)
	}
	return compiled, nil
}

func (r *Rules) fail(err error) {
	owner := cmp.Or(r.unit.Sync.Owner.Describe(), r.unit.Name)
	r.broken.CompareAndSwap(nil, &model.MissingData{
		Reason: fmt.Sprintf("an ignore rule for %s cannot be used: %v", owner, err),
		Kind:   model.InvalidIgnoreRule,
	})
}

// MissingData returns why one of the rules that were used could not be evaluated, or nil.
func (r *Rules) MissingData() *model.MissingData { return r.broken.Load() }

func (r *Rules) matching(object *model.Object) []*rule {
	return lists.Filter(r.rules, func(rule *rule) bool { return rule.selects(object) })
}

// Strip returns one side of an object's comparison without what pointers and jq expressions ignore.
// It does not change fields, and returns that same map when no rule selects the object.
func (r *Rules) Strip(object *model.Object, fields map[string]any) map[string]any {
	matched := r.matching(object)
	if len(matched) == 0 {
		return fields
	}
	document, err := json.Marshal(fields)
	if err != nil {
		return fields
	}
	// One after another, as the tools do: removing an item renumbers those that follow it.
	for _, rule := range matched {
		for _, pointer := range rule.JSONPointers {
			document = removePointer(document, pointer)
		}
		for _, expression := range rule.expressions {
			if document, err = expression.remove(document); err != nil {
				r.fail(err)
			}
		}
	}
	var stripped map[string]any
	if kjson.UnmarshalCaseSensitivePreserveInts(document, &stripped) != nil || stripped == nil {
		return fields // Argo CD keeps the object when a rule leaves nothing of it.
	}
	return stripped
}

// removePointer uses Argo CD's own patch library. Both tools pass over a pointer that finds nothing.
func removePointer(document []byte, pointer string) []byte {
	operations, _ := json.Marshal([]map[string]string{{"op": "remove", "path": pointer}})
	patch, err := jsonpatch.DecodePatch(operations)
	if err != nil {
		return document
	}
	patched, err := patch.Apply(document)
	if err != nil {
		return document
	}
	return patched
}
