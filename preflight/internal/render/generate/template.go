package generate

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"
)

const (
	// maxParameters is the most sets of parameters that one generator may give.
	maxParameters = 10_000
	maxOutput     = 16 << 20
)

// errLimit marks a set that its controller may expand, and this program does not.
var errLimit = unknowable(fmt.Sprintf("it expands past the limit of %d sets of parameters, or of %d MiB for one template", maxParameters, maxOutput>>20))

// functions are Sprig's, without those that read the environment or the network.
func functions(more template.FuncMap) template.FuncMap {
	all := sprig.TxtFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(all, name)
	}
	maps.Copy(all, more)
	return all
}

type limitedText struct{ strings.Builder }

func (t *limitedText) Write(data []byte) (int, error) {
	if t.Len()+len(data) > maxOutput {
		return 0, errLimit
	}
	return t.Builder.Write(data)
}

// What a function says of its arguments may quote a value.
var failedCall = regexp.MustCompile(`(?s)(error calling \w+): .*`)

func execute(t *template.Template, data any) (string, error) {
	var text limitedText
	err := t.Execute(&text, data)
	if err != nil && !errors.Is(err, errLimit) {
		err = errors.New(failedCall.ReplaceAllString(err.Error(), "$1"))
	}
	return text.String(), err
}

func toYAML(value any) (string, error) {
	text, err := yaml.Marshal(value)
	return string(text), err
}

func fromYAML[T any](text string) (value T, err error) {
	err = yaml.Unmarshal([]byte(text), &value)
	return value, err
}

var (
	notInASlug = regexp.MustCompile(`[^a-z0-9_]+`)
	slugWords  = strings.NewReplacer("&", "and", "@", "at", `"`, "", "'", "")
)

// slug is a name of at most limit bytes. With atWord, it is cut between words.
func slug(text string, limit int, atWord bool) string {
	text = strings.Trim(notInASlug.ReplaceAllString(slugWords.Replace(strings.ToLower(text)), "-"), "-_")
	if limit <= 0 || len(text) <= limit {
		return text
	}
	if end := strings.LastIndexByte(text[:limit+1], '-'); atWord && end >= 0 {
		return text[:end]
	}
	return text[:limit]
}

var argoCDFunctions = sync.OnceValue(func() template.FuncMap {
	return functions(template.FuncMap{
		"normalize": normalize, "fromYaml": fromYAML[map[string]any], "fromYamlArray": fromYAML[[]any],
		"toYaml": func(value any) (string, error) {
			text, err := toYAML(value)
			return strings.TrimSuffix(text, "\n"), err
		},
		// The name comes last, after an optional length and an optional choice of where to cut.
		"slugify": func(arguments ...any) string {
			limit, atWord, last := 50, true, len(arguments)-1
			if last > 0 {
				limit = arguments[0].(int)
			}
			if last > 1 {
				atWord = arguments[1].(bool)
			}
			return slug(normalize(arguments[last].(string)), limit, atWord)
		},
	})
})

var notInAHost = regexp.MustCompile(`[^-a-z0-9.]`)

func normalize(name string) string {
	return strings.Trim(fmt.Sprintf("%.253s", notInAHost.ReplaceAllString(strings.ToLower(name), "-")), "-.")
}
