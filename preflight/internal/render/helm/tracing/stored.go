package tracing

import (
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/helm/helmvalues"
)

// withLibraryTemplates adds the named templates of next's subcharts to the stored chart of j, since a record contains no subcharts.
func withLibraryTemplates(j, next *helm.Job) *helm.Job {
	extended := *j
	extended.LookupResults = next.LookupResults
	for _, subchart := range next.Chart.Subcharts {
		metadata := *subchart.Root.Metadata
		metadata.Type, metadata.Dependencies = "library", nil
		library := &chart.Chart{Metadata: &metadata, Templates: subchart.Root.Templates}
		extended.Chart.Subcharts = append(extended.Chart.Subcharts, helm.ChartTree{Root: library})
	}
	return &extended
}

// isOutsideRecord reports whether key may be read by a part of the current chart that cannot be rendered from its record.
func (c *comparison) isOutsideRecord(key model.Key) bool {
	root := c.currentJob.Chart.Root
	ownsKey := func(dependency *chart.Dependency) bool { return charts.GetValuesKey(dependency) == key[0] }
	if c.current == nil || slices.ContainsFunc(root.Metadata.Dependencies, ownsKey) {
		return true
	}
	// A disabled subchart appears only in the lock file.
	hasSubcharts := root.Lock != nil || len(root.Metadata.Dependencies) > 0
	return hasSubcharts && (key[0] == chartutil.GlobalKey || key.Last() == "enabled")
}

// inferUnusedFromRecord evaluates such a key from the stored manifest and defaults, and adds what it finds to effects.
func (c *comparison) inferUnusedFromRecord(key model.Key, effects map[string][]effect) bool {
	if !c.isOutsideRecord(key) {
		return false
	}
	value, _ := c.userValues.At(key)
	texts := listStringLines(value)
	if len(texts) > 0 {
		if c.storedSettings == nil {
			c.storedSettings = parseSettings(c.currentJob.Manifest)
		}
		var found []effect
		for name, settings := range c.storedSettings {
			for s := range settings {
				if slices.ContainsFunc(texts, func(text string) bool { return hasWord(s.value, text) }) {
					found = append(found, effect{object: name, setting: s, present: true})
				}
			}
		}
		// A string that remains anywhere in the output may come from another value or from a template.
		effects[key.Pointer()] = c.nextObjects.findUnmet(found)
		return len(found) > 0 && len(effects[key.Pointer()]) == len(found)
	}
	_, wasSupplied := model.Values(c.currentJob.Values).At(key)
	_, hadDefault := c.currentDefaults.At(key)
	_, hasDefault := c.next.defaults.At(key)
	if !wasSupplied || !hadDefault || hasDefault {
		return false
	}
	if !helmvalues.IsBlank(value) {
		return true
	}
	// A value that disabled an object is unused only if the next chart renders that object.
	words := splitWords(key[max(0, len(key)-2) : len(key)-1])
	for _, objects := range c.nextObjects.objects {
		for _, object := range objects {
			name := getObjectName(object)
			hasAllWords := !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name.name, word) })
			if len(words) > 0 && !c.nextObjects.existing[name] && hasAllWords {
				effects[key.Pointer()] = append(effects[key.Pointer()], effect{object: name, exact: true})
			}
		}
	}
	return len(effects[key.Pointer()]) > 0
}

// listStringLines returns the lines of the strings in value, except lines that are short enough to match by coincidence.
func listStringLines(value any) (texts []string) {
	const minLength = 3
	switch value := value.(type) {
	case map[string]any:
		for _, field := range value {
			texts = append(texts, listStringLines(field)...)
		}
	case []any:
		for _, item := range value {
			texts = append(texts, listStringLines(item)...)
		}
	case string:
		for line := range strings.SplitSeq(value, "\n") {
			line = strings.TrimSpace(line)
			if len(line) >= minLength {
				texts = append(texts, line)
			}
		}
	}
	return texts
}

func hasWord(line, text string) bool {
	return line == text || strings.HasSuffix(line, "="+text) || strings.HasSuffix(line, " "+text) ||
		strings.HasSuffix(line, "/"+text) || strings.HasPrefix(line, text+"/") || line == ":"+text
}
