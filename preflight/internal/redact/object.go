package redact

import (
	"slices"
	"strconv"
	"strings"
)

const (
	// minSubstringLength is the minimum length at which a secret inside a longer string is not a coincidental match.
	minSubstringLength = 8

	lastAppliedAnnotation = "kubectl.kubernetes.io/last-applied-configuration"
)

// Contains reports whether text is one of the redactor's values, or contains a long one.
func (r *Redactor) Contains(text string) bool {
	return slices.ContainsFunc(r.texts, func(value string) bool {
		return text == value || len(value) >= minSubstringLength && strings.Contains(text, value)
	})
}

// Merge adds the values of other.
func (r *Redactor) Merge(other Redactor) { r.texts = slices.Concat(r.texts, other.texts) }

// Mask returns the replacement for the confidential value at a path of keys. An item of a list has its index as its key.
type Mask func(path []string, value any) string

// Object returns a copy of a decoded object in which mask has replaced the data of every Secret, at any depth,
// every string that secrets contains, and the credentials in URLs and in embedded configuration text.
func Object(object map[string]any, secrets *Redactor, mask Mask) map[string]any {
	return objectRedactor{secrets, mask}.copyMap(object, nil, false)
}

type objectRedactor struct {
	secrets *Redactor
	mask    Mask
}

func (r objectRedactor) copyMap(fields map[string]any, path []string, inSecret bool) map[string]any {
	isSecret := fields["kind"] == "Secret"
	copied := make(map[string]any, len(fields))
	for key, value := range fields {
		childPath := append(slices.Clip(path), key)
		switch {
		case isSecret && (key == "data" || key == "stringData"), inSecret && key == lastAppliedAnnotation:
			copied[key] = r.maskEntries(value, childPath)
		default:
			copied[key] = r.copyValue(value, childPath, inSecret || isSecret)
		}
	}
	return copied
}

func (r objectRedactor) maskEntries(value any, path []string) any {
	entries, isMap := value.(map[string]any)
	if !isMap {
		return r.mask(path, value)
	}
	masked := make(map[string]any, len(entries))
	for key, entry := range entries {
		masked[key] = r.mask(append(slices.Clip(path), key), entry)
	}
	return masked
}

func (r objectRedactor) copyValue(value any, path []string, inSecret bool) any {
	switch value := value.(type) {
	case map[string]any:
		return r.copyMap(value, path, inSecret)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = r.copyValue(item, append(slices.Clip(path), strconv.Itoa(i)), inSecret)
		}
		return items
	case string:
		if r.secrets.Contains(value) {
			return r.mask(path, value)
		}
		getMask := func() string { return r.mask(path, value) }
		return maskCredentialLines(maskURLCredentials(value, getMask), getMask)
	}
	return value
}
