package jsontree

import (
	"bytes"
	"reflect"
	"testing"

	kjson "sigs.k8s.io/json"
)

func FuzzDecodeAgreesWithKubernetes(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-0,1.0,1e3,0.5,9223372036854775807,9223372036854775808],"A":{},"b":[],"c":null,"c":true}`,
		` {"\u003c":"\ud83d\ude00\n\"é"} `, `[1]`, `null`, `{"a":`, ``,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		got := Decode(text)
		var want map[string]any
		// Only valid JSON is ever decoded, and the two decoders replace invalid UTF-8 differently.
		err := kjson.UnmarshalCaseSensitivePreserveInts(text, &want)
		if err == nil && !bytes.Contains(Encode(want), []byte("\uFFFD")) && !reflect.DeepEqual(got, want) {
			t.Errorf("got %#v, want %#v", got, want)
		}
	})
}
