package tracing

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"helm.sh/helm/v3/pkg/chart"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/render/helm/charts"
)

// minMarkedEdits is the size of the smallest group for which one render with markers is cheaper than a render for each value.
const minMarkedEdits = 4

var markerPattern = regexp.MustCompile(`zq\d+qz|\d+\.\d+`)

// marking gives each scalar of many values a distinct marker, so that one render shows which of them reach the output.
type marking struct {
	// isInTemplates reports whether a template's action contains text.
	isInTemplates func(text string) bool
	// names contains each key of the values, at any depth.
	names   map[string]bool
	markers map[string]marker
}

// marker is the JSON pointer of a marked value, and the text that restores the original output in place of the marker.
type marker struct{ pointer, original string }

// omitPrintedValues returns the edits except those whose value is shown to reach the output.
func (p *probe) omitPrintedValues(edits []edit) []edit {
	m := &marking{isInTemplates: newTemplateSearch(p.chart), names: map[string]bool{}, markers: map[string]marker{}}
	for key := range p.values.Leaves() {
		for _, name := range key {
			m.names[name] = true
		}
	}
	var marked []edit
	for _, e := range edits {
		value, _ := p.values.At(e.key)
		markerCount := len(m.markers)
		value = m.markValue(e.key.Pointer(), e.key.Last(), value)
		if len(m.markers) > markerCount && !p.isSubchartToggle(e) {
			marked = append(marked, edit{key: e.key, value: value})
		}
	}
	printed := map[string]bool{}
	p.findPrintedValues(m, marked, printed)
	return lists.Filter(edits, func(e edit) bool { return !printed[e.key.Pointer()] })
}

// findPrintedValues adds the JSON pointer of each printed value to printed. If the chart rejects a marker, each half is tried.
func (p *probe) findPrintedValues(m *marking, marked []edit, printed map[string]bool) {
	if len(marked) < minMarkedEdits {
		return
	}
	changed, err := p.findChangedFiles(marked, nil)
	if err != nil {
		p.findPrintedValues(m, marked[:len(marked)/2], printed)
		p.findPrintedValues(m, marked[len(marked)/2:], printed)
	}
	for file, text := range changed {
		for _, pointer := range m.listPrintedValues(p.base[file], text) {
			printed[pointer] = true
		}
	}
}

// markValue returns a copy of value, whose key is name, with markers in its scalars. It omits the scalars that probably select a branch
// or refer to another value, since their markers would cause an error. That choice affects speed and not results.
func (m *marking) markValue(pointer, name string, value any) any {
	text := fmt.Sprintf("zq%dqz", len(m.markers))
	switch value := value.(type) {
	case map[string]any:
		fields := make(map[string]any, len(value))
		for key, field := range value {
			fields[key] = m.markValue(pointer, key, field)
		}
		return fields
	case []any:
		return lists.Map(value, func(item any) any { return m.markValue(pointer, name, item) })
	case string:
		isKeyword := m.names[value] || m.isInTemplates(strconv.Quote(value))
		if value != "" && (!isKeyword || !m.isNamedInTemplates(name)) {
			m.markers[text] = marker{pointer, ""}
			content := strings.TrimRight(value, "\n")
			return content + text + value[len(content):]
		}
	case bool:
		if !m.isNamedInTemplates(name) {
			m.markers[text] = marker{pointer, strconv.FormatBool(value)}
			return text
		}
	case int64:
		return m.markNumber(pointer, float64(value))
	case float64:
		return m.markNumber(pointer, value)
	}
	return value
}

// markNumber changes only the fractional part of value, since a template may use it as the number of iterations of a loop.
func (m *marking) markNumber(pointer string, value float64) float64 {
	text := fmt.Sprintf("%d.%04d7", int64(value), len(m.markers))
	m.markers[text] = marker{pointer, strconv.FormatFloat(value, 'f', -1, 64)}
	marked, _ := strconv.ParseFloat(text, 64) // text is a decimal number.
	return marked
}

func (m *marking) isNamedInTemplates(name string) bool {
	return m.isInTemplates("."+name) || m.isInTemplates(strconv.Quote(name))
}

// newTemplateSearch searches only the lines of the templates that contain an action, since the rest can be megabytes of data.
func newTemplateSearch(loaded *chart.Chart) func(text string) bool {
	var actions []byte
	for _, file := range charts.ListTemplates(loaded) {
		for line := range bytes.Lines(file.Data) {
			if _, action, found := bytes.Cut(line, []byte("{{")); found {
				actions = append(actions, action...)
			}
		}
	}
	return func(text string) bool { return bytes.Contains(actions, []byte(text)) }
}

// listPrintedValues returns the JSON pointer of each marker in the marked output of a template whose line, with the original values, is
// as frequent as in base. A line that only another value's marker enabled therefore does not count.
func (m *marking) listPrintedValues(base, marked string) (pointers []string) {
	// A marker can change whether a scalar needs quotes.
	unquote := strings.NewReplacer(`"`, "", `'`, "")
	baseCounts, restoredCounts, pointersByLine := map[string]int{}, map[string]int{}, map[string][]string{}
	for line := range strings.SplitSeq(unquote.Replace(base), "\n") {
		baseCounts[line]++
	}
	for line := range strings.SplitSeq(unquote.Replace(marked), "\n") {
		if baseCounts[line] == 0 {
			var found []string
			line = markerPattern.ReplaceAllStringFunc(line, func(text string) string {
				marker, isMarker := m.markers[text]
				if !isMarker {
					return text
				}
				found = append(found, marker.pointer)
				return marker.original
			})
			pointersByLine[line] = append(pointersByLine[line], found...)
		}
		restoredCounts[line]++
	}
	for line, found := range pointersByLine {
		if restoredCounts[line] == baseCounts[line] {
			pointers = append(pointers, found...)
		}
	}
	return pointers
}
