package matrix

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

const rulesSection = "rules"

// The embedded rules are one file for each component, so the table is registered only for a user's file.
var _ = newTable[Rule](rulesSection)

// Rules returns the rules of a component. It parses that component's embedded file, on first use, and no other.
func (m *Matrix) Rules(component string) []Rule {
	type cacheKey struct{ component string }
	return derive(m, cacheKey{component}, func() []Rule {
		var rules []Rule
		file := "data/rules/" + component + ".yaml"
		if _, err := fs.Stat(embedded, file); err == nil {
			rules = parseEmbeddedFile[Rule](file, rulesSection)
		}
		indexes := map[string]int{}
		for index, rule := range rules {
			indexes[rule.ID] = index
		}
		for _, rule := range m.UserRules() {
			if rule.Component != component {
				continue
			}
			if index, exists := indexes[rule.ID]; exists {
				rules[index] = rule
			} else {
				indexes[rule.ID] = len(rules)
				rules = append(rules, rule)
			}
		}
		return rules
	})
}

// UserRules returns the rules of the files given to Load.
func (m *Matrix) UserRules() []Rule { return listUserRows[Rule](m, rulesSection) }

// VisitUserRules calls visit for each rule of the files given to Load. It returns the first error, with the rule's file and line.
func (m *Matrix) VisitUserRules(visit func(Rule) error) error {
	for _, rule := range m.UserRules() {
		if err := visit(rule); err != nil {
			return rule.wrapError(rule.ID, err)
		}
	}
	return nil
}

// resolveRuleReferences validates the components of the user's rules, and adds the group to each built-in or KEDA kind that has none.
// It runs after all files are read, because a later file can define a rule's component.
func (m *Matrix) resolveRuleReferences() error {
	if len(m.overrides[rulesSection]) == 0 {
		return nil
	}
	components := []string{"keda", "kubernetes"}
	for _, addOn := range m.AddOns() {
		components = append(components, addOn.Name)
	}
	for _, component := range m.ExtraComponents() {
		components = append(components, component.Name)
	}
	slices.Sort(components)
	return m.VisitUserRules(func(rule Rule) error {
		for _, name := range append([]string{rule.Component}, slices.Sorted(maps.Keys(rule.With))...) {
			if !slices.Contains(components, name) {
				return fmt.Errorf("unknown component %q: the components are %s", name, strings.Join(components, ", "))
			}
		}
		for _, selector := range rule.Selectors() {
			for index, kind := range selector.Kinds {
				resolved, err := m.resolveKind(kind)
				if err != nil {
					return err
				}
				selector.Kinds[index] = resolved // The copy of the selector shares Kinds with the row.
			}
		}
		return nil
	})
}

// resolveKind returns GROUP/Kind, or Kind for the core group. It rejects a kind that no server can have.
func (m *Matrix) resolveKind(groupKind string) (string, error) {
	group, kind := path.Split(groupKind)
	group = strings.TrimSuffix(group, "/")
	isInGroup := func(api API) bool { return parseGroup(api.APIVersion) == group }
	versions := m.listKindVersions(kind)
	switch {
	case slices.ContainsFunc(versions, isInGroup), strings.Contains(group, ".") && !slices.ContainsFunc(m.APIs(), isInGroup):
		return groupKind, nil
	case group == "" && slices.Contains(kedaKinds, kind):
		return kedaGroupPrefix + kind, nil
	case len(versions) == 0:
		return "", fmt.Errorf("kind %s is not built in: write a custom kind with its CRD's group, such as example.com/%s", groupKind, kind)
	}
	// A kind that has moved, such as Deployment, is in the group that introduced its newest version.
	newest := slices.MaxFunc(versions, func(a, b API) int { return a.Introduced.Compare(b.Introduced) })
	builtIn := path.Join(parseGroup(newest.APIVersion), kind)
	if group != "" {
		return "", fmt.Errorf("kind %s does not exist: the built-in kind is %s", groupKind, builtIn)
	}
	return builtIn, nil
}
