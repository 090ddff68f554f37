package generate

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

type parameters = map[string]any

// merge lays over onto a copy of base, map by map. An empty value replaces only with evenEmpty.
func merge(base, over map[string]any, evenEmpty bool) map[string]any {
	merged := make(map[string]any, len(base)+len(over))
	maps.Copy(merged, base)
	for key, value := range over {
		below, _ := merged[key].(map[string]any)
		if nested, isMap := value.(map[string]any); isMap && below != nil {
			merged[key] = merge(below, nested, evenEmpty)
		} else if _, exists := merged[key]; evenEmpty || !exists || value != nil && value != "" && value != false {
			merged[key] = value
		}
	}
	return merged
}

// overlay is merge, also for the maps of text that generators give.
func overlay(base, over parameters) parameters {
	merged := merge(base, over, true)
	below, _ := base["values"].(map[string]string)
	if values, isText := over["values"].(map[string]string); isText && below != nil {
		both := maps.Clone(below)
		maps.Copy(both, values)
		merged["values"] = both
	}
	return merged
}

// flatten adds each scalar of a tree to into, under its path with dots.
func flatten(tree any, path string, into labels.Set) labels.Set {
	below := func(key string) string {
		if path == "" {
			return key
		}
		return path + "." + key
	}
	switch node := tree.(type) {
	case map[string]any:
		for key, value := range node {
			flatten(value, below(key), into)
		}
	case map[string]string:
		for key, value := range node {
			into[below(key)] = value
		}
	case []any:
		for i, value := range node {
			flatten(value, below(strconv.Itoa(i)), into)
		}
	default:
		into[path] = fmt.Sprint(node)
	}
	return into
}

// selects takes any text as a key or a value, as Argo CD does for parameters such as a server's URL.
func selects(selector metav1.LabelSelector, set labels.Set) bool {
	for key, value := range selector.MatchLabels {
		if !set.Has(key) || set[key] != value {
			return false
		}
	}
	return !slices.ContainsFunc(selector.MatchExpressions, func(e metav1.LabelSelectorRequirement) bool {
		holds := set.Has(e.Key) && (len(e.Values) == 0 || slices.Contains(e.Values, set[e.Key]))
		return holds != (e.Operator == metav1.LabelSelectorOpIn || e.Operator == metav1.LabelSelectorOpExists)
	})
}
