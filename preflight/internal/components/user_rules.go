package components

import (
	"maps"
	"path"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

func listUserRules(m *matrix.Matrix, change *model.Change) []matrix.Rule {
	return lists.Filter(m.UserRules(), func(rule matrix.Rule) bool {
		if rule.Match == nil {
			return false
		}
		for _, object := range change.Objects() {
			if slices.Contains(rule.Match.Kinds, path.Join(object.Group(), object.Kind)) {
				return true
			}
		}
		return false
	})
}

// listUserRuleComponents returns the components whose versions r.userRules depend on.
func (r Request) listUserRuleComponents() (names []string) {
	for _, rule := range r.userRules {
		names = slices.AppendSeq(append(names, rule.Component), maps.Keys(rule.With))
	}
	return names
}

func (r Request) hasUserRuleOfAddOn() bool {
	return slices.ContainsFunc(r.listUserRuleComponents(), func(name string) bool { return name != Kubernetes && name != KEDA })
}
