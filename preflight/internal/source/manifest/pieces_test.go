package manifest

import (
	"math"
	"testing"
)

var (
	splittable = []string{
		"apiVersion: v1\nitems:\n- a: 1\n  b:\n  - [1, 'a,''b', {c: [2, 3]}, \"\\\",\", it's]\n  - - x\n    - y\n# c\n- text: |+\n    - a\n    b: c\n\n  d: e\n    f\nkind: List\n",
		"  on: {b: 1, \"a\":[1,2,], b: 2}\r\n  1.5:\r\n    - 010\r\n  d: e\r\n  ? k\r\n  : v\r\n  a b: c\r\n",
		"b: 1\n<<: {b: 2, c: 2}\nc: 3\n",
		"[a, # b, c\n # d\n e,\n # f\n]",
		"[a: 1, b, [], {}, ~]",
	}
	unsplittable = []string{"a: &a [1, 2]\nb: *a\n", "a: \"b\nc: d\"\ne: f\n", "- [a,\n- b]\n", "a: [1]\nb c: [2]\n", "a: [1, 2]\n# b: [3, 4]\n", "a: [it 's, b]\n# ', c]\n"}
)

func TestOrdinaryYAMLIsReadInPieces(t *testing.T) {
	for _, text := range splittable {
		whole, _ := outlineOf([]byte(text), span{0, len(text)})
		if _, ok := (&pieces{outline: whole, size: 16}).decode(); !ok {
			t.Errorf("%q is read whole", text)
		}
	}
}

func FuzzPiecesGiveWhatTheWholeDoes(f *testing.F) {
	for _, seed := range append(splittable, unsplittable...) {
		for _, size := range []uint8{1, 8, 24} {
			f.Add(seed, size)
		}
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		convert := func(d document, size int) (string, bool) {
			tree, err := d.decode(size)
			converted, encodeErr := encodeJSON(tree, math.MaxInt32)
			return string(converted), err == nil && encodeErr == nil
		}
		documents, _ := splitYAML(withLineFeeds([]byte(text)))
		for _, d := range documents {
			want, isValid := convert(d, math.MaxInt)
			if got, ok := convert(d, int(size)); isValid && (!ok || got != want) && !hasKeysThatMerge(d.text) {
				t.Errorf("%q in pieces of %d is %s, and whole %s", d.text, size, got, want)
			}
		}
	})
}
