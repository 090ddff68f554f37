package gitops

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"keda-preflight/preflight/internal/model"
)

// The ConfigMaps that hold Argo CD's settings.
const (
	SettingsConfigMap   = "argocd-cm"
	ParametersConfigMap = "argocd-cmd-params-cm"
)

const (
	legacyCustomizationsKey = "resource.customizations"
	ignoreKeyPrefix         = "resource.customizations.ignoreDifferences."
	everyKind               = "*/*"
)

// IsSettings reports whether an object is one of the ConfigMaps that ApplySettings reads.
func IsSettings(ref model.Ref) bool {
	return (ref.Name == SettingsConfigMap || ref.Name == ParametersConfigMap) && ref.Is("", "ConfigMap")
}

// ApplySettings replaces the part of settings that one of Argo CD's ConfigMaps decides.
func ApplySettings(settings *model.ArgoCDSettings, configMap *model.Object) error {
	var fields struct {
		Data map[string]string `json:"data"`
	}
	if err := configMap.Decode(&fields); err != nil {
		return err
	}
	if configMap.Name == ParametersConfigMap {
		settings.ServerSideDiff = strings.EqualFold(fields.Data["controller.diff.server.side"], "true")
		return nil
	}
	var options struct {
		IgnoreAggregatedRoles bool `json:"ignoreAggregatedRoles"`
	}
	if err := decodeKey(fields.Data, "resource.compareoptions", &options); err != nil {
		return err
	}
	rules, err := overrides(fields.Data)
	settings.Ignore = rules
	settings.IgnoreAggregatedRoles = options.IgnoreAggregatedRoles
	settings.InstanceLabelKey = fields.Data["application.instanceLabelKey"]
	settings.TrackingMethod = fields.Data["application.resourceTrackingMethod"]
	return err
}

func decodeKey(data map[string]string, key string, into any) error {
	if err := yaml.Unmarshal([]byte(data[key]), into); err != nil {
		return fmt.Errorf("key %s: %w", key, err)
	}
	return nil
}

// overrides reads both styles of key. A split key replaces the legacy entry for its kind.
func overrides(data map[string]string) ([]model.IgnoreRule, error) {
	var legacy map[string]struct {
		IgnoreDifferences string `json:"ignoreDifferences"`
	}
	if err := decodeKey(data, legacyCustomizationsKey, &legacy); err != nil {
		return nil, err
	}
	byKind := map[string]string{}
	for groupKind, entry := range legacy {
		byKind[groupKind] = entry.IgnoreDifferences
	}
	for key, text := range data {
		switch groupKind, found := strings.CutPrefix(key, ignoreKeyPrefix); {
		case found && groupKind == "all":
			byKind[everyKind] = text
		case found:
			byKind[strings.Replace(groupKind, "_", "/", 1)] = text
		}
	}
	var rules []model.IgnoreRule
	for _, groupKind := range slices.Sorted(maps.Keys(byKind)) {
		if byKind[groupKind] == "" {
			continue
		}
		var lists model.IgnoreRule
		if err := yaml.Unmarshal([]byte(byKind[groupKind]), &lists); err != nil {
			return nil, fmt.Errorf("ignoreDifferences for %s: %w", groupKind, err)
		}
		rules = append(rules, override(groupKind, lists))
	}
	return rules, nil
}

func override(groupKind string, lists model.IgnoreRule) model.IgnoreRule {
	rule := model.IgnoreRule{Kind: groupKind, JSONPointers: lists.JSONPointers, JQPathExpressions: lists.JQPathExpressions}
	group, kind, hasGroup := strings.Cut(groupKind, "/")
	if hasGroup {
		rule.Group, rule.Kind = group, kind
	}
	// Argo CD looks managers up under the exact key "group/Kind", so a bare kind or a glob gives none.
	if groupKind == everyKind || hasGroup && !strings.ContainsAny(groupKind, "*?[{") {
		rule.ManagedFieldsManagers = lists.ManagedFieldsManagers
	}
	return rule
}

// SettingsKey is the key of argocd-cm that ignores differences in every object of a kind.
func SettingsKey(ref model.Ref) string {
	return ignoreKeyPrefix + strings.TrimPrefix(ref.Group()+"_"+ref.Kind, "_")
}
