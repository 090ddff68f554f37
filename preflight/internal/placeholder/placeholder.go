// Package placeholder replaces values that cannot be known: SOPS-encrypted values, and variables that only a cluster defines.
package placeholder

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"strings"

	kjson "sigs.k8s.io/json"

	"keda-preflight/preflight/internal/jsontree"
)

// The prefix is valid in names, labels and hosts. Its length is a multiple of three, so that it is detectable in base64 too.
const prefix = "unknown-var-"

var (
	encodedPrefix = base64.StdEncoding.EncodeToString([]byte(prefix))
	notInAName    = regexp.MustCompile(`[^a-z0-9]+`)
)

// For returns the placeholder of a variable.
func For(name string) string {
	return prefix + strings.Trim(notInAName.ReplaceAllString(strings.ToLower(name), "-"), "-")
}

// In reports whether text contains a placeholder.
func In[T string | []byte](text T) bool {
	if data, ok := any(text).([]byte); ok {
		return bytes.Contains(data, []byte(prefix)) || bytes.Contains(data, []byte(encodedPrefix))
	}
	return strings.Contains(string(text), prefix) || strings.Contains(string(text), encodedPrefix)
}

// Encrypted replaces each value that SOPS encrypted.
const Encrypted = prefix + "sops"

const sopsValuePrefix = "ENC[AES256_GCM,"

// IsEncrypted reports whether text contains a value that SOPS encrypted.
func IsEncrypted(text []byte) bool { return bytes.Contains(text, []byte(sopsValuePrefix)) }

// MaskObject returns an object's JSON as Flux would apply it, with a placeholder for each value that SOPS encrypted.
func MaskObject(object []byte) []byte {
	var fields map[string]any
	if !IsEncrypted(object) || kjson.UnmarshalCaseSensitivePreserveInts(object, &fields) != nil || !Mask(fields) {
		return object
	}
	if data := jsontree.Map(fields, "data"); fields["kind"] == "Secret" {
		for key, value := range data {
			if value == Encrypted {
				data[key] = base64.StdEncoding.EncodeToString([]byte(Encrypted))
			}
		}
	}
	return jsontree.Encode(fields)
}

// Mask replaces the encrypted values of a SOPS document with placeholders, and reports whether document is one.
func Mask(document map[string]any) bool {
	if _, hasKeys := document["sops"].(map[string]any); !hasKeys {
		return false
	}
	delete(document, "sops")
	maskTree(document)
	return true
}

func maskTree(tree any) any {
	switch node := tree.(type) {
	case map[string]any:
		for key, value := range node {
			node[key] = maskTree(value)
		}
	case []any:
		filtered := node[:0]
		for _, value := range node {
			// SOPS turns a comment in a list into an item.
			if text, _ := value.(string); !strings.HasPrefix(text, sopsValuePrefix) || !strings.HasSuffix(text, "type:comment]") {
				filtered = append(filtered, maskTree(value))
			}
		}
		return filtered
	case string:
		if strings.HasPrefix(node, sopsValuePrefix) {
			return Encrypted
		}
	}
	return tree
}
