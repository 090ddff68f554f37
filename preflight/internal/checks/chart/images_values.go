package chart

import (
	"fmt"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/image"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/shell"
)

// scalarValue is a string or a number in a chart's values, as a template prints it.
type scalarValue struct {
	key  model.Key
	text string
}

// getString returns the string at key, or "" if there is none.
func getString(values model.Values, key model.Key) string {
	value, _ := values.At(key)
	text, _ := value.(string)
	return text
}

func listStrings(values model.Values) []scalarValue {
	return listScalars(values, func(value any) string {
		text, _ := value.(string)
		return text
	})
}

func listNumbers(values model.Values) []scalarValue {
	return listScalars(values, func(value any) string {
		switch value.(type) {
		case int64, float64:
			return fmt.Sprint(value)
		}
		return ""
	})
}

// listScalars returns the scalars for which format is not empty, longest first. A scalar inside a list has the key of the list.
func listScalars(values model.Values, format func(any) string) (scalars []scalarValue) {
	var visit func(key model.Key, value any)
	visit = func(key model.Key, value any) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				visit(key, item)
			}
		case map[string]any:
			for _, leaf := range model.Values(value).Leaves() {
				visit(key, leaf)
			}
		default:
			if text := format(value); text != "" {
				scalars = append(scalars, scalarValue{key, text})
			}
		}
	}
	for key, value := range values.Leaves() {
		visit(key, value)
	}
	slices.SortStableFunc(scalars, func(a, b scalarValue) int { return len(b.text) - len(a.text) })
	return scalars
}

// findRegistryValue returns the value that is a prefix of imageName and contains its registry.
func findRegistryValue(imageName string, values []scalarValue) (scalarValue, bool) {
	return lists.Find(values, func(value scalarValue) bool {
		prefix := value.text // Without a slash, a colon precedes a port and not a tag.
		if strings.Contains(value.text, "/") {
			prefix = strings.TrimSuffix(image.Parse(value.text).Name, "/")
		}
		host, _ := image.CutRegistry(prefix + "/")
		return host != "" && (imageName == prefix || strings.HasPrefix(imageName, prefix+"/"))
	})
}

// redactImage replaces each of the user's values in an image reference with its key.
func (c *imageChecker) redactImage(reference string) message.External {
	tag := image.Parse(reference).Tag
	numbersInTag := lists.Filter(c.numbers, func(value scalarValue) bool { return strings.Contains(tag, value.text) })
	var replacements []string
	for _, value := range slices.Concat(c.values, c.currentValues, numbersInTag) {
		if len(value.text) > 2 && strings.Contains(reference, value.text) {
			replacements = append(replacements, value.text, "<"+value.key.String()+">")
		}
	}
	return message.External(strings.NewReplacer(replacements...).Replace(reference))
}

// describeAssignment says how to set keys to value with the unit's tool.
func (c *imageChecker) describeAssignment(value string, keys ...model.Key) message.Message {
	names := lists.Map(keys, model.Key.String)
	if c.unit.Applier.Tool == model.Helm {
		return setByFlag.With(shell.Command("--set", strings.Join(names, "="+value+",")+"="+value))
	}
	return setInValues.With(assignment{names, value})
}
