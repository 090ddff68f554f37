package editor

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

func newSet(path string, value any) model.Edit {
	return model.Edit{Operation: model.SetField, Path: path, Value: value}
}

func newRemove(path string) model.Edit { return model.Edit{Operation: model.RemoveField, Path: path} }

func newMove(from, to string) model.Edit {
	return model.Edit{Operation: model.MoveField, From: from, Path: to}
}

func TestApply(t *testing.T) {
	for _, test := range []struct {
		input string
		edit  model.Edit
		want  string
	}{
		{"a:   'x'  # c\n", newSet("/a", "y"), "a:   'y'  # c\n"},
		{"a: &n x\n", newSet("/a", "yes"), "a: &n \"yes\"\n"},
		{"é: x\r\nb: 1", newSet("/c/d", 2), "é: x\r\nb: 1\r\nc:\r\n  d: 2"},
		{"a: # c\nb:\n    c: 1\n", newSet("/a/x", true), "a: # c\n    x: true\nb:\n    c: 1\n"},
		{"a:\n- x\nb: {}\n", newSet("/b/l/-", "y"), "a:\n- x\nb:\n  l:\n  - \"y\"\n"},
		{"a: |\n  x\n  # y\n\nb: 1\n", newRemove("/a"), "\nb: 1\n"},
		{"a: {b: 1}\n", newSet("/a/c", []any{"x,y"}), "a: {b: 1, c: ['x,y']}\n"},
		{"a:\n  z: 1 # c\n  y: 2\n", newSet("/a", map[string]any{"z": 1, "x": 3}), "a:\n  z: 1 # c\n  x: 3\n"},
		{"l:\n- a: 1\n  b: 2\n", newRemove("/l/0/a"), "l:\n- b: 2\n"},
		{"a: # c\n  b: 1\n", newRemove("/a/b"), "a: {} # c\n"},
		{"a: 1\nb: 2", newRemove("/b"), "a: 1"},
		{"a: [1, 2]\n", newRemove("/a/1"), "a: [1]\n"},
		{"\"a\": 1 # c\nz: 1\n", newMove("/a", "/b"), "\"b\": 1 # c\nz: 1\n"},
		{"a:\n  n: 'x' # c\n", newMove("/a/n", "/a/s/name"), "a:\n  s:\n    name: 'x' # c\n"},
		{"a:\n  # c\n  z: 1\n  y: 0644\n", newMove("/a", "/b/c"), "b:\n  c:\n    # c\n    z: 1\n    y: 0644\n"},
		{"a: 1\nz: 2\n", newMove("/a", "/a/b"), "z: 2\na:\n  b: 1\n"},
		{"{\n\t\"a\": 1\n}", newSet("/b/c", "<"), "{\n\t\"a\": 1,\n\t\"b\": {\n\t\t\"c\": \"<\"\n\t}\n}"},
		{`{"a":1,"b":2}`, newMove("/a", "/c/d"), `{"b":2,"c":{"d":1}}`},
		{"a: 1 # caf\xe9\nb: 2\n", newSet("/b", 3), "a: 1 # caf\xe9\nb: 3\n"},
	} {
		document, err := Parse(test.input)
		if err == nil {
			document, err = document.Apply(test.edit)
		}
		if err != nil {
			t.Errorf("%q, %v: %v", test.input, test.edit, err)
		} else if document.text != test.want {
			t.Errorf("%q, %v: got %q, want %q", test.input, test.edit, document.text, test.want)
		}
	}
}

func TestApplyRejectsSharedNodes(t *testing.T) {
	document, err := Parse("a: &n {x: 1}\nb: *n\nc:\n  <<: *n\n")
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"/a/x": "anchor", "/b/x": "b is a YAML alias", "/c/x": "c.x comes from a YAML merge key"} {
		for _, edit := range []model.Edit{newSet(path, 2), newRemove(path), newMove(path, "/d")} {
			if _, err := document.Apply(edit); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%v: got error %v, want %q", edit, err, want)
			}
		}
	}
}

func TestApplyEmbedded(t *testing.T) {
	document, err := Parse("values: | # c\n  a: 1 # d\n  b: 2\nz: 1\n")
	if err == nil {
		document, err = document.ApplyEmbedded("/values", newMove("/a", "/c/a"))
	}
	if err != nil {
		t.Fatal(err)
	}
	if want := "values: | # c\n  b: 2\n  c:\n    a: 1 # d\nz: 1\n"; document.text != want {
		t.Errorf("got %q, want %q", document.text, want)
	}
}

const sampleYAML = `# head
apiVersion: apps/v1
kind: "Deployment"
metadata:
  name: &name TEXT
  labels: {app: 'TEXT', tier: web}

spec:
  # above
  replicas: 2
  empty:
  script: |
    echo TEXT
    # not a comment
  containers:
  - name: TEXT
    args: ["TEXT", b]
    ports:
      - port: 80
      - port: 443
  - name: second
    note: a plain scalar
      on two lines
  last: true
`

// listForms returns sampleYAML as editors and other systems save it.
func listForms(t *testing.T, word string) map[string]string {
	text := strings.ReplaceAll(sampleYAML, "TEXT", word)
	document, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	indented, _ := json.MarshalIndent(document.Value(), "", "\t")
	scalarLine := regexp.MustCompile(`(?m)^( *(- )?(name|port|replicas|kind|last): .*)$`)
	return map[string]string{
		"original":             text,
		"crlf":                 strings.ReplaceAll(text, "\n", "\r\n"),
		"cr":                   strings.ReplaceAll(text, "\n", "\r"),
		"mixed-line-ends":      scalarLine.ReplaceAllString(text, "$1\r"),
		"no-final-newline":     strings.TrimSuffix(text, "\n"),
		"trailing-blank-lines": text + "\n\n",
		"spaces-only-line":     strings.Replace(text, "\n\n", "\n   \n", 1),
		"trailing-spaces":      scalarLine.ReplaceAllString(text, "$1  "),
		"inline-comment":       scalarLine.ReplaceAllString(text, "$1 # - note: }"),
		"numbers-as-text":      strings.ReplaceAll(text, ": 80", `: "80"`),
		"wide-indentation":     regexp.MustCompile(`(?m)^  `).ReplaceAllString(text, "    "),
		"json-minified":        string(jsontree.Encode(document.Value())),
		"json-indented":        string(indented),
		"json-crlf":            strings.ReplaceAll(string(indented), "\n", "\r\n"),
	}
}

func listPointers(value any, pointer string) (pointers []string) {
	switch typed := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(typed)) {
			pointers = append(append(pointers, jsontree.Join(pointer, key)), listPointers(typed[key], jsontree.Join(pointer, key))...)
		}
	case []any:
		for index, item := range typed {
			pointers = append(append(pointers, jsontree.Item(pointer, index)), listPointers(item, jsontree.Item(pointer, index))...)
		}
	}
	return pointers
}

// TestOtherBytesAreUnchanged has an oracle that uses none of the editor's positions: setting a scalar replaces
// one substring of one line, and an entry that is added, moved and removed again leaves the file as it was.
func TestOtherBytesAreUnchanged(t *testing.T) {
	random := rand.New(rand.NewPCG(24, 1))
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	encoders := []func(string) string{
		func(text string) string { return text },
		func(text string) string { return "\xef\xbb\xbf" + text },
		func(text string) string { encoded, _ := utf16.String(text); return encoded },
	}
	values := []any{"text", "no", "a: b", "x\ny\n", 7, nil, []any{"a", map[string]any{"b": 1}}, map[string]any{"a": []any{1}, "b": "é"}}
	for _, word := range []string{"web", "café", "привет", "混促懒钒", "🚀x", "a\u00a0b"} {
		forms := listForms(t, word)
		for _, form := range slices.Sorted(maps.Keys(forms)) {
			text, index := forms[form], 0
			if !strings.HasPrefix(form, "json") && random.IntN(2) == 0 {
				text, index = "first:   1\n--- # marker\n"+text, 1
			}
			encode := encoders[random.IntN(len(encoders))]
			file, err := NewFile([]byte(encode(text)))
			if err != nil {
				t.Fatal(err)
			}
			original, err := file.ParseDocument(index)
			if err != nil {
				t.Fatalf("%s: %v", form, err)
			}
			applyEdits := func(edits ...model.Edit) *Document {
				document := original
				for _, edit := range edits {
					if document, err = document.Apply(edit); err != nil {
						t.Fatalf("%s, %s: %v of %v: %v", form, word, edit, edits, err)
					}
				}
				if original.isJSON() && !json.Valid([]byte(document.text)) {
					t.Errorf("%s: %v produced invalid JSON: %s", form, edits, document.text)
				}
				return document
			}
			assertText := func(want string, edits ...model.Edit) {
				if got := file.Encode(map[int]*Document{index: applyEdits(edits...)}); string(got) != encode(want) {
					t.Errorf("%s, %v: got %q, want %q", form, edits, got, want)
				}
			}
			assertText(strings.Replace(text, "443", "8443", 1), newSet("/spec/containers/0/ports/1/port", 8443))
			assertText(strings.Replace(text, "tier", "layer", 1), newMove("/metadata/labels/tier", "/metadata/labels/layer"))
			pointers := listPointers(original.Value(), "")
			mappings := slices.DeleteFunc(slices.Clone(pointers), func(pointer string) bool {
				return reflect.ValueOf(jsontree.At(original.Value(), pointer)).Kind() != reflect.Map
			})
			for range 6 {
				value, pointer := values[random.IntN(len(values))], pointers[random.IntN(len(pointers))]
				if form == "no-final-newline" && fmt.Sprint(value) == "x\ny\n" {
					continue // A block scalar at the end of this form has no final line break.
				}
				first, second := mappings[random.IntN(len(mappings))]+"/added", mappings[random.IntN(len(mappings))]+"/moved"
				assertText(text, newSet(first, value), newMove(first, second+"/child"), newRemove(second))
				if pointer != "/metadata/name" { // It has an anchor.
					applyEdits(newSet(pointer, value))
				}
				applyEdits(newRemove(pointer))
				applyEdits(newMove(pointer, "/new/parent"))
			}
		}
	}
}
