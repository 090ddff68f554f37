package generate

import (
	"fmt"
	"maps"
	"strings"
	"text/template"
)

// maxTplDepth is Argo CD's limit on nested calls of tpl.
const maxTplDepth = 3

// newTemplate returns an empty template with the functions of the set's Argo CD release.
func (s *applicationSet) newTemplate(options []string) *template.Template {
	root := template.New("").Option(options...)
	functions := template.FuncMap{"tpl": s.newTplFunction(root)}
	maps.Copy(functions, argoCDFunctions())
	for _, name := range s.UnavailableFunctions {
		delete(functions, name)
	}
	return root.Funcs(functions)
}

// newTplFunction returns tpl, which executes a string as a template with the functions, options and definitions of root.
func (s *applicationSet) newTplFunction(root *template.Template) func(string, any) (string, error) {
	depth := 0
	return func(text string, data any) (string, error) {
		depth++
		defer func() { depth-- }()
		if depth > maxTplDepth {
			return "", fmt.Errorf("tpl is nested more than %d levels deep", maxTplDepth)
		}
		nested, err := root.Clone()
		if err != nil {
			return "", err
		}
		if nested, err = nested.New("tpl").Parse(text); err != nil {
			return "", err
		}
		output, err := execute(nested, data)
		if s.result.UnknownClusters {
			return output, err // A missing key may be a label of the unknown cluster, which application marks as unresolved.
		}
		return strings.ReplaceAll(output, "<no value>", ""), err
	}
}
