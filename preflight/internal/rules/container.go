package rules

import (
	"regexp"
	"strconv"
	"strings"

	"cel.dev/cel-go/common/types"

	"keda-preflight/preflight/internal/jsontree"
)

// workloadKinds are the kinds that a selector with images reads.
var workloadKinds = []string{"apps/DaemonSet", "apps/Deployment", "apps/StatefulSet"}

const containersPattern = "/spec/template/spec/containers/*"

// unresolved is a value that the kubelet resolves. A condition whose result depends on it has an EvaluationError.
var unresolved = types.NewErr("the value is not in the object")

var (
	shellCommand      = regexp.MustCompile(`^(\S*/)?(ba|a)?sh -[a-z]*c[a-z]*$`)
	variableReference = regexp.MustCompile(`\$\([^)]+\)`)
)

func buildContainerVariables(object, container map[string]any) map[string]any {
	env := map[string]any{}
	for variable := range jsontree.Maps(container, "env") {
		name, _ := variable["name"].(string)
		value, _ := variable["value"].(string)
		env[name] = expandReferences(value, env)
		if variable["valueFrom"] != nil {
			env[name] = unresolved
		}
	}
	flags := map[string]any{}
	gates := map[string]any{}
	variables := map[string]any{"object": object, "container": container, "flags": flags, "env": env, "gates": gates}
	for _, flag := range parseFlags(listArguments(container)) {
		value := expandReferences(flag.value, env)
		flags[flag.name] = value
		if flag.name != "feature-gates" {
			continue
		}
		if text, isResolved := value.(string); isResolved {
			addGates(gates, text)
		} else {
			variables["gates"] = unresolved
		}
	}
	if len(jsontree.List(container, "envFrom")) > 0 {
		variables["env"] = unresolved
	}
	return variables
}

// expandReferences replaces each $(NAME) in text. It returns unresolved if env has no literal value for one.
func expandReferences(text string, env map[string]any) any {
	isResolved := true
	expanded := variableReference.ReplaceAllStringFunc(text, func(reference string) string {
		value, isLiteral := env[reference[2:len(reference)-1]].(string)
		isResolved = isResolved && isLiteral
		return value
	})
	if !isResolved {
		return unresolved
	}
	return expanded
}

// listArguments returns command and args, with the script of a shell split at white space.
func listArguments(container map[string]any) []string {
	var arguments []string
	isScript := false
	for _, key := range []string{"command", "args"} {
		for _, value := range jsontree.List(container, key) {
			argument, _ := value.(string)
			if isScript {
				arguments = append(arguments, strings.Fields(argument)...)
			} else {
				arguments = append(arguments, argument)
			}
			isScript = shellCommand.MatchString(strings.Join(arguments[:min(len(arguments), 3)], " "))
		}
	}
	return arguments
}

type commandFlag struct{ name, value string }

// parseFlags reads -name=value, --name=value and --name value. A flag with no value is "true".
func parseFlags(arguments []string) []commandFlag {
	var flags []commandFlag
	for index, argument := range arguments {
		if !strings.HasPrefix(argument, "-") {
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimLeft(argument, "-"), "=")
		if !hasValue {
			value = "true"
			if index+1 < len(arguments) && !strings.HasPrefix(arguments[index+1], "-") {
				value = arguments[index+1]
			}
		}
		flags = append(flags, commandFlag{name, value})
	}
	return flags
}

func addGates(gates map[string]any, text string) {
	for pair := range strings.SplitSeq(text, ",") {
		name, value, _ := strings.Cut(pair, "=")
		if isEnabled, err := strconv.ParseBool(strings.TrimSpace(value)); err == nil {
			gates[strings.TrimSpace(name)] = isEnabled
		}
	}
}
