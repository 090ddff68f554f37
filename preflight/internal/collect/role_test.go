package collect

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"
)

// expandRule expands a rule into one "VERB GROUP RESOURCE NAME" for each request that it allows.
func expandRule(verbs, groups, resources, names []string) (all []string) {
	if len(names) == 0 {
		names = []string{"*"}
	}
	for _, verb := range verbs {
		for _, group := range groups {
			for _, resource := range resources {
				for _, name := range names {
					all = append(all, strings.Join([]string{verb, group, resource, name}, " "))
				}
			}
		}
	}
	return all
}

// removeRedundantGrants omits the grants that a wildcard grant already covers.
func removeRedundantGrants(all []string) []string {
	set := map[string]bool{}
	for _, grant := range all {
		set[grant] = true
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(set)), func(grant string) bool {
		part := strings.Fields(grant)
		anyName, anyResource := strings.Join(part[:3], " ")+" *", strings.Join(part[:2], " ")+" * *"
		return grant != anyName && set[anyName] || grant != anyResource && set[anyResource]
	})
}

func TestShippedRolesAllowWhatCollectorsNeedAndNoMore(t *testing.T) {
	var needed, allowed []string
	for _, row := range collectors {
		for _, permission := range row.permissions {
			var parts [4][]string
			for i, part := range strings.Fields(permission) {
				parts[i] = strings.Split(part, ",")
			}
			needed = append(needed, expandRule(parts[0], parts[1], parts[2], parts[3])...)
		}
	}
	for _, file := range []string{"role.yaml", "secrets-role.yaml"} {
		text, err := os.ReadFile("../../../docs/examples/rbac/" + file)
		if err != nil {
			t.Fatal(err)
		}
		var role rbacv1.ClusterRole
		if err := yaml.Unmarshal(text, &role); err != nil {
			t.Fatal(err)
		}
		for _, rule := range role.Rules {
			if i := slices.Index(rule.APIGroups, ""); i >= 0 {
				rule.APIGroups[i] = "core"
			}
			allowed = slices.Concat(allowed, expandRule(rule.Verbs, rule.APIGroups, rule.Resources, rule.ResourceNames),
				expandRule(rule.Verbs, []string{"-"}, rule.NonResourceURLs, nil))
		}
	}
	if diff := cmp.Diff(removeRedundantGrants(needed), removeRedundantGrants(allowed)); diff != "" {
		t.Errorf("-collectors +docs/examples/rbac:\n%s", diff)
	}
}
