package helm

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/render/helm/charts"
)

func containsAnyWord(loaded *chart.Chart, words ...string) bool {
	return slices.ContainsFunc(charts.ListTemplates(loaded), func(file *chart.File) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(file.Data, []byte(word)) })
	})
}

// ReplaceFunctions replaces calls in all templates of loaded. Helm 3's SDK accepts no custom functions.
func ReplaceFunctions(loaded *chart.Chart, replacements map[string]string) {
	charts.Walk(loaded, func(c *chart.Chart) {
		c.Templates = lists.Map(c.Templates, func(file *chart.File) *chart.File {
			return &chart.File{Name: file.Name, Data: replaceCalls(file.Data, replacements)}
		})
	})
}

// templateToken matches a string, a field, a variable or a function name.
var templateToken = regexp.MustCompile(`"(?:\\.|[^"\\])*"|` + "`[^`]*`?" + `|[.$]?\w+`)

func replaceCalls(text []byte, replacements map[string]string) []byte {
	var called [][]byte
	for name := range replacements {
		if bytes.Contains(text, []byte(name)) {
			called = append(called, []byte(name))
		}
	}
	if called == nil {
		return text
	}
	pieces := bytes.Split(text, []byte("{{"))
	for i, piece := range pieces[1:] {
		action, rest, closed := bytes.Cut(piece, []byte("}}"))
		if closed && slices.ContainsFunc(called, func(name []byte) bool { return bytes.Contains(action, name) }) {
			pieces[i+1] = slices.Concat(templateToken.ReplaceAllFunc(action, func(name []byte) []byte {
				if other, found := replacements[string(name)]; found {
					return []byte(other)
				}
				return name
			}), []byte("}}"), rest)
		}
	}
	return bytes.Join(pieces, []byte("{{"))
}

// DeterministicFunctions maps the template functions with a random or time-dependent result to constant replacements.
var DeterministicFunctions = func() map[string]string {
	replacements := map[string]string{"now": `(toDate "2006" "2001")`, "uuidv4": `(print "uuid")`, "randInt": "add"}
	const random = "randAlpha randAlphaNum randAscii randNumeric randBytes shuffle bcrypt htpasswd encryptAES genPrivateKey"
	for name := range strings.FieldsSeq(random) {
		replacements[name] = "print"
	}
	for name := range strings.FieldsSeq("genCA genSelfSignedCert genSignedCert") {
		replacements[name], replacements[name+"WithKey"] = `dict "Cert" "cert" "Key" "key"`, `dict "Cert" "cert" "Key" "key"`
	}
	return replacements
}()

// advancedClockFunctions advance the clock, so that two consecutive renders differ as renders on two days would.
var advancedClockFunctions = map[string]string{"now": `(dateModify "25h1m1s" now)`}

// undefinedSuffix makes a function name undefined. ConvertTemplateError removes it from Helm's error.
const undefinedSuffix = "_undefinedInThisHelm"

// undefineFunctions makes Helm's parser reject calls of names, as a release that lacks those functions does.
func undefineFunctions(loaded *chart.Chart, names []string) {
	replacements := map[string]string{}
	for _, name := range names {
		replacements[name] = name + undefinedSuffix
	}
	ReplaceFunctions(loaded, replacements)
}

// ReplaceFunctionsInValues is ReplaceFunctions for the templates that values contain for tpl.
func ReplaceFunctionsInValues(values map[string]any, replacements map[string]string) {
	MapTemplateStrings(values, func(text string) string { return string(replaceCalls([]byte(text), replacements)) })
}

// MapTemplateStrings applies replace, in place, to each string in value that contains {{.
func MapTemplateStrings(value any, replace func(string) string) any {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			value[key] = MapTemplateStrings(field, replace)
		}
	case []any:
		for i, item := range value {
			value[i] = MapTemplateStrings(item, replace)
		}
	case string:
		if strings.Contains(value, "{{") {
			return replace(value)
		}
	}
	return value
}
