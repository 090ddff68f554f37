package kedastate

import (
	"maps"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/scaler"
)

// A keda or charts row in a --matrix file declares a version. It does not extend the tables of rules, defects and chart values,
// which cover exactly the minors that are built in.

// HasKEDARules reports whether the built-in tables cover the minor of version.
func HasKEDARules(version matrix.Version) bool {
	_, found := matrix.Default().KEDA(version)
	return found
}

// HasChartRules reports whether the built-in tables cover the minor of a version of KEDA's chart.
func HasChartRules(chart matrix.Version) bool {
	_, found := matrix.Default().Chart(chart.WithoutPatch())
	return found
}

// NewUncoveredVersionMissingData returns the missing data for a version that the named built-in data does not cover.
func NewUncoveredVersionMissingData(data string) *model.MissingData {
	minors := matrix.Default().KEDAs()
	covered := matrix.Window{Min: minors[0].Version, Max: minors[len(minors)-1].Version}
	return &model.MissingData{
		Reason:      "the built-in " + data + " cover only KEDA " + covered.String(),
		Remediation: "upgrade keda-preflight; a row in a --matrix file does not extend them",
		Kind:        model.BeyondMatrix,
	}
}

type unlistedNameParameters struct {
	Usage  message.Message
	Newest matrix.Version
}

var (
	unlistedName = message.Reason[unlistedNameParameters]("keda-name-unlisted",
		"{{.Usage}}, which no KEDA up to {{.Newest}} has; the KEDA version is not known")
	specifyVersion = message.Fixed("specify the KEDA version with --keda or --from-keda; if it is newer, upgrade keda-preflight")
)

// MarkUnlistedName returns finding as unknown, for a name that is in no built-in table when the KEDA version is not known.
// usage follows the object's name, as in "has spec.newField".
func MarkUnlistedName(finding model.Finding, usage message.Message) model.Finding {
	minors := matrix.Default().KEDAs()
	finding.Status, finding.Evidence, finding.ExplainedBy.Check = model.Unknown, nil, ""
	finding.Reason = unlistedName.With(unlistedNameParameters{usage, minors[len(minors)-1].Newest()})
	finding.Remediation = specifyVersion
	return finding
}

// IsUnlistedField reports whether a newer KEDA may have the field at pointer, which schema lacks. That excludes a misspelling
// or an abbreviation of a sibling, and the name of a field one level above or below, as after an indentation error.
func IsUnlistedField(schema map[string]any, pointer string) bool {
	if !strings.HasPrefix(pointer, "/spec/") {
		return false
	}
	segments := strings.Split(pointer, "/")[1:]
	name := segments[len(segments)-1]
	var outer map[string]any
	siblings := getSchemaProperties(schema)
	for _, segment := range segments[:len(segments)-1] {
		// A list index is no property, and getSchemaProperties has already descended into the items.
		if child, isProperty := siblings[segment].(map[string]any); isProperty {
			outer, siblings = siblings, getSchemaProperties(child)
		}
	}
	for sibling := range siblings {
		isAbbreviation := strings.HasPrefix(sibling, strings.TrimSuffix(name, "s"))
		if isAbbreviation || getSchemaProperties(jsontree.Map(siblings, sibling))[name] != nil {
			return false
		}
	}
	return outer[name] == nil && scaler.Nearest(name, slices.Sorted(maps.Keys(siblings))) == ""
}

// getSchemaProperties returns the properties of an object schema, or of the items of an array schema.
func getSchemaProperties(schema map[string]any) map[string]any {
	if items := jsontree.Map(schema, "items"); items != nil {
		schema = items
	}
	return jsontree.Map(schema, "properties")
}
