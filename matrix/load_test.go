package matrix

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const newKEDA = `keda:
  - version: 2.30
    tested: {min: 1.30, max: 1.40}
    releases: [2.30.0]
    requires: [autoscaling/v2/HorizontalPodAutoscaler]
    kinds: [keda.sh/v1alpha1/ScaledObject]
    source: release notes
`

func loadText(t *testing.T, texts ...string) (*Matrix, error) {
	t.Helper()
	var files []string
	for _, text := range texts {
		file := filepath.Join(t.TempDir(), "extra.yaml")
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return Load(files...)
}

func TestLoadReadsFilesAsUsersSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(newKEDA)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":     newKEDA,
		"CRLF":      strings.ReplaceAll(newKEDA, "\n", "\r\n"),
		"BOM":       "\ufeff" + newKEDA,
		"UTF-16":    utf16,
		"documents": "--- # nothing\n---\ncharts:\n...\n---\n" + newKEDA + "---\n",
		"format":    newKEDA + "formatVersion: 1\n",
	} {
		m, err := loadText(t, text)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if keda, _ := m.KEDA(v("2.30.1")); keda.Tested.String() != "1.30–1.40" {
			t.Errorf("%s: got %+v", name, keda)
		}
		if old, _ := m.KEDA(v("2.3")); !old.Tested.IsZero() {
			t.Errorf("%s: 2.30 was read as 2.3", name)
		}
	}
}

func TestLoadOverridesInOrder(t *testing.T) {
	override := strings.ReplaceAll(newKEDA, "2.30", "2.12")
	m, err := loadText(t, override, strings.ReplaceAll(override, "1.40", "1.31"))
	if err != nil {
		t.Fatal(err)
	}
	if keda, _ := m.KEDA(v("2.12")); keda.Tested.String() != "1.30–1.31" || len(m.KEDAs()) != len(Default().KEDAs()) {
		t.Errorf("got %+v among %d rows", keda, len(m.KEDAs()))
	}
	if keda, _ := Default().KEDA(v("2.12")); keda.Tested.String() != "1.26–1.28" {
		t.Errorf("the embedded row changed to %+v", keda)
	}
}

func TestLoadNamesFileLineAndCause(t *testing.T) {
	edit := func(old, replacement string) string { return strings.Replace(newKEDA, old, replacement, 1) }
	for _, c := range []struct{ text, want string }{
		{edit("source:", "sorce:"), `:7: unknown key "sorce"`},
		{edit("max:", "maximum:"), `:3: unknown key "maximum"`},
		{"---\n---\n" + edit("source:", "sorce:"), `:9: unknown key "sorce"`},
		{edit("keda:", "kedas:"), `:1: unknown table "kedas"`},
		{edit("1.40", "soon"), `:2: "soon" is not a version`},
		{edit("1.40", "1.4"), `:2: tested needs both min and max`},
		{edit("/HorizontalPodAutoscaler", ""), `:2: "autoscaling/v2" is not an apiVersion and kind`},
		{edit("    source: release notes\n", ""), `:2: source is required`},
		{edit("[2.30.0]", "[2.31.0]"), `:2: release 2.31.0 is not a patch of 2.30`},
		{newKEDA + strings.TrimPrefix(newKEDA, "keda:\n"), `:8: the row for "2.30" repeats line 2`},
		{newKEDA + newKEDA, `:8: mapping key "keda" already defined`},
		{"keda:\n  version: 2.30\n", `:1: keda must be a list`},
		{"keda:\n  -\n", `:2: version must name a minor`},
		{"- keda\n", `:1: expected lists of rows`},
		{"keda: [\n", `:1: did not find expected`},
		{"future: []\nformatVersion: 2\n", `:2: this program reads formatVersion 1, not "2"`},
		{"kubernetes: [{version: 1.40, endOfLife: soon, source: x}]", `:1: endOfLife "soon" is not a day`},
		{"charts: [{version: 3.0.0, appVersion: 3.0.0, kubeVersion: new, source: x}]", `:1: kubeVersion:`},
		{"keda: " + strings.Repeat("[", 20000), `: exceeded max depth`},
		{strings.Repeat("#", maxFileSize+1), ` is larger than the limit of 4 MiB`},
	} {
		if _, err := loadText(t, c.text); err == nil || !strings.Contains(err.Error(), "extra.yaml"+c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

// Loading the embedded files as a user's validates every row of every table.
func TestEmbeddedTablesAreValid(t *testing.T) {
	for name := range sections {
		if name == rulesSection {
			continue // The tests of preflight/internal/rules load each file of data/rules.
		}
		text, err := fs.ReadFile(embedded, "data/"+name+".yaml")
		if err == nil {
			_, err = loadText(t, string(text))
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
