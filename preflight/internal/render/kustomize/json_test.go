package kustomize

import (
	"bytes"
	"fmt"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge2"
)

func TestMarshalObjectEqualsKustomize(t *testing.T) {
	values := []string{
		"", "null", "~", "a", "'a'", `"3"`, "3", "0o17", "1.0", "1e3", "true", "yes", `"no"`, "2020-01-02", "2020-01-02T03:04:05Z",
		"!!str 3", "!!binary YQ==", "!custom a", ".inf", `" a\nb"`, `"\n\ta"`, `"a\r\n"`, "|\n  a\n\n    b", "|+\n  a\n\n", "|2\n    a\n  b",
		">\n  a\n    b\n\n  c", "[]", "{}", "{a: , b: 2020-01-02T03:04:05Z}", "{1: a}", "{a: 1, a: 2}", "\n- |2\n    a\n  b", "{<<: {a: 1}}",
	}
	for _, original := range values {
		for _, patch := range values {
			text := fmt.Sprintf("patched: %s\nkind: A\n", original)
			object := yaml.MustParse(text)
			if patch != "" {
				object, _ = merge2.Merge(yaml.MustParse("patched: "+patch+"\n"), object, yaml.MergeOptions{})
			}
			if object == nil {
				continue // The patch has another kind of node.
			}
			got, err := marshalObject(object)
			want, wantErr := object.MarshalJSON()
			if !bytes.Equal(got, want) || (err == nil) != (wantErr == nil) {
				t.Errorf("%q patched with %q: got %s (%v), want %s (%v)", original, patch, got, err, want, wantErr)
			}
		}
	}
}
