package redact

import (
	"regexp"
	"strings"
)

// credentialSuffix ends the name of a setting whose value is a credential. A name that only ends in "secret" usually refers to a Secret.
const credentialSuffix = `(?:password|passwd|passphrase|token|client[-_]?secret|(?:api|secret|private|access|license)[-_]?key)`

var (
	credentialName = regexp.MustCompile(`(?i)` + credentialSuffix + `$`)
	// credentialLine matches such a setting in embedded YAML, INI or properties text. The first group is all but the value.
	credentialLine = regexp.MustCompile(`(?im)^([ \t]*["']?[\w.-]*` + credentialSuffix + `["']?[ \t]*[:=][ \t]*)[^\s|>][^\r\n]*`)
)

// AddCredentials registers each string in tree whose key, or whose sibling "name" as in a container's env, names a credential.
func (r *Redactor) AddCredentials(tree any) {
	switch node := tree.(type) {
	case map[string]any:
		for key, value := range node {
			if name, isNamed := node["name"].(string); isNamed && key == "value" {
				key = name
			}
			if text, isString := value.(string); isString && credentialName.MatchString(key) {
				r.Add(text)
			}
			r.AddCredentials(value)
		}
	case []any:
		for _, item := range node {
			r.AddCredentials(item)
		}
	}
}

// maskCredentialLines replaces the value of each line of text that sets a credential with getMask's result.
func maskCredentialLines(text string, getMask func() string) string {
	if !strings.ContainsAny(text, ":=") || !credentialLine.MatchString(text) {
		return text
	}
	return credentialLine.ReplaceAllString(text, "${1}"+getMask())
}
