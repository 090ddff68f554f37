// Package kubectl builds the kubectl commands that remediations suggest, and names the tools that apply objects.
package kubectl

import (
	"cmp"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/shell"
)

// Command returns a kubectl command for one object. Any labels or annotations come before the flags.
func Command(verb string, ref model.Ref, arguments ...string) string {
	resource := strings.ToLower(ref.Kind)
	switch {
	case crd.Is(ref):
		resource = "crd"
	case ref.Group() != "" && !apiserver.IsBuiltIn(ref):
		resource += "." + ref.Group()
	}
	words := []string{"kubectl", verb}
	if ref.Namespace != "" {
		words = append(words, "-n", ref.Namespace)
	}
	flags := slices.IndexFunc(append(arguments, "-"), func(argument string) bool { return strings.HasPrefix(argument, "-") })
	return shell.Command(slices.Concat(words, arguments[flags:], []string{"--", resource, ref.Name}, arguments[:flags])...)
}

var toolNames = map[model.Tool]string{model.Helm: "Helm", model.Kubectl: "kubectl", model.ArgoCD: "Argo CD", model.Flux: "Flux"}

// ToolName returns the display name of a tool.
func ToolName(tool model.Tool) string { return cmp.Or(toolNames[tool], "kubectl") }
