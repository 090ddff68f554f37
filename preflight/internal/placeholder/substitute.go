package placeholder

import (
	"bytes"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/fluxcd/pkg/envsubst"
	"go.yaml.in/yaml/v2"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/source/manifest"
)

// Variables are those of a Flux Kustomization's postBuild.
type Variables struct {
	Values map[string]string
	// Partial is true if more variables may exist, so that an absent variable is unknown rather than undefined.
	Partial bool
}

var unsetVariablePattern = regexp.MustCompile(`variable not set \(strict mode\): "(.*)"$`)

// maxUnsetVariables bounds how many times one object is evaluated to find its unset variables.
const maxUnsetVariables = 200

// Substitute applies kustomize-controller's post-build substitution to an object's JSON. Like Flux it operates on the object as
// YAML, so a value can change its type. It also returns the variables that have neither a value nor a default.
// The error quotes no value.
func (v Variables) Substitute(object []byte) (result []byte, unset []string, err error) {
	if !bytes.Contains(object, []byte("${")) && !bytes.Contains(object, []byte("$$")) {
		return object, nil, nil
	}
	key := substitutionKey{isPartial: v.Partial}
	for _, name := range slices.Sorted(maps.Keys(v.Values)) {
		if bytes.Contains(object, []byte(name)) {
			key.usedValues += name + "=" + strconv.Quote(v.Values[name])
		}
	}
	shared, err := substitutions.DoIfLarge(object, key, func() (s substitution, err error) {
		s.result, s.unset, err = v.substitute(object)
		return s, err
	})
	return shared.result, shared.unset, err
}

type substitutionKey struct {
	usedValues string
	isPartial  bool
}

type substitution struct {
	result []byte
	unset  []string
}

// substitutions saves the YAML round trip of a CRD in each cluster. Kubernetes' field descriptions contain "$$".
var substitutions parallel.ContentMemo[substitutionKey, substitution]

func (v Variables) substitute(object []byte) (result []byte, unset []string, err error) {
	fields := jsontree.Decode(object)
	text, err := yaml.Marshal(fields)
	if fields == nil || err != nil {
		return nil, nil, errors.New("it is not an object")
	}
	template, err := envsubst.Parse(string(text))
	if err != nil {
		return nil, nil, errors.New("it has a ${…} that Flux cannot parse; write $${ where no variable is meant")
	}
	values := map[string]string{}
	maps.Copy(values, v.Values)
	for {
		output, err := template.Execute(func(name string) (string, bool) {
			value, isSet := values[name]
			return value, isSet || len(unset) == maxUnsetVariables
		})
		if err == nil {
			if result, err = manifest.ToJSON([]byte(output), ""); err != nil {
				err = errors.New("it is no longer YAML once its variables are substituted")
			}
			return result, unset, err
		}
		match := unsetVariablePattern.FindStringSubmatch(err.Error())
		if match == nil || len(unset) == maxUnsetVariables {
			return nil, nil, errors.New("one of its variables cannot be substituted")
		}
		if unset, values[match[1]] = append(unset, match[1]), ""; v.Partial {
			values[match[1]] = For(match[1])
		}
	}
}

var variablePattern = regexp.MustCompile(`\$?\$\{([A-Za-z_]\w*)[^{}"\\]*\}`)

// ForVariables substitutes a placeholder for each ${VAR} of an object whose Kustomization is not in the input.
func ForVariables(object []byte) []byte {
	if !bytes.Contains(object, []byte("${")) {
		return object
	}
	return variablePattern.ReplaceAllFunc(object, func(use []byte) []byte {
		if bytes.HasPrefix(use, []byte("$$")) {
			return use
		}
		return []byte(For(string(variablePattern.FindSubmatch(use)[1])))
	})
}
