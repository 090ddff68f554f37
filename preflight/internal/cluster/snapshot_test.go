package cluster

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
)

const smallestSnapshot = `{"kind":"keda-preflight snapshot","formatVersion":1,
"cluster":{"gitVersion":"v1.27.3-gke.100","discovery":{"served":{"v1":[]}}}}`

func TestParseSnapshotRejectsInvalidFiles(t *testing.T) {
	for text, want := range map[string]string{
		smallestSnapshot[:80]: "f:2: invalid JSON",
		`{"kind":"List"}`:     "f is not a snapshot",
		strings.Replace(smallestSnapshot, `n":1,`, `n":2,`, 1):      "f has snapshot format 2 and this program reads up to 1",
		strings.Replace(smallestSnapshot, `{"v1":[]}`, `{}`, 1):     "f lists no API",
		strings.Replace(smallestSnapshot, `{"v1":[]}`, `["v1"]`, 1): "f is corrupt",
		strings.Replace(smallestSnapshot, `v1.27.3`, `newest`, 1):   "f: gitVersion",
	} {
		if _, _, err := ParseSnapshot([]byte(text), "f"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFactsAbsentFromSnapshotAreMissing(t *testing.T) {
	c, _, err := ParseSnapshot([]byte(smallestSnapshot), "f")
	if err != nil || c.Version.String() != "1.27.3" {
		t.Fatalf("got %v, %v", c.Version, err)
	}
	for _, missing := range []*model.MissingData{c.KEDA.Missing(), c.Releases.Missing(), c.Distribution.Missing()} {
		if missing == nil || missing.Inapplicable {
			t.Errorf("got %+v", missing)
		}
	}
}

// A field that was renamed or dropped would be missing from what is written back.
func TestStoredSnapshotRoundTrips(t *testing.T) {
	stored, err := os.ReadFile("../../../fixtures/formats/snapshot-1.json")
	if err != nil {
		t.Fatal(err)
	}
	c, scope, err := ParseSnapshot(stored, "f")
	if err != nil {
		t.Fatal(err)
	}
	var written bytes.Buffer
	if err := WriteSnapshot(&written, &model.Facts{Cluster: c, Scope: scope}); err != nil {
		t.Fatal(err)
	}
	var want, got struct{ Cluster map[string]any }
	if err := errors.Join(json.Unmarshal(stored, &want), json.Unmarshal(written.Bytes(), &got)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" || len(want.Cluster) == 0 {
		t.Error(diff)
	}
}

func TestPastedAPIVersions(t *testing.T) {
	m, version := matrix.Default(), matrix.Version{Major: 1, Minor: 25}
	c, err := ParseAPIVersions(m,
		[]byte("$ kubectl api-versions\r\n  autoscaling/v2\r\n\r\nkeda.sh/v1alpha1\r\nv1\r\n"), "f", version, "v1.25.0")
	if err != nil {
		t.Fatal(err)
	}
	f := model.Facts{Matrix: m, Cluster: c}
	for kind, want := range map[matrix.Kind]model.Serving{
		{APIVersion: "autoscaling/v2", Kind: "HorizontalPodAutoscaler"}:      model.Served,
		{APIVersion: "autoscaling/v2beta2", Kind: "HorizontalPodAutoscaler"}: model.NotServed,
		{APIVersion: "keda.sh/v1alpha1", Kind: "ScaledObject"}:               model.Served,
		{APIVersion: "v1", Kind: "Deployment"}:                               model.NotServed,
	} {
		if got := f.Serves(kind.APIVersion, kind.Kind); got != want {
			t.Errorf("%s: got %v, want %v", kind, got, want)
		}
	}
	if c.KEDA.Missing() == nil {
		t.Error("KEDA's API is served, yet KEDA counts as absent")
	}
	for text, want := range map[string]string{
		"v1\nerror: You must be logged in\n": "f:2: not an API version",
		"apps/v1\n":                          "f does not list v1",
		"":                                   "f does not list v1",
	} {
		if _, err := ParseAPIVersions(m, []byte(text), "f", version, "v1.25.0"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzAPIVersions(f *testing.F) {
	for _, seed := range []string{"v1", "apps/v1\r\nv1\n", "# a\n```\nv1", "a/b/c"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		apiVersions, err := parseAPIVersions(text, "f")
		if err != nil {
			return
		}
		if again, err := parseAPIVersions(strings.Join(apiVersions, "\n"), "f"); err != nil || len(again) != len(apiVersions) {
			t.Errorf("%q reads as %q, which reads as %q, %v", text, apiVersions, again, err)
		}
	})
}

func FuzzSnapshot(f *testing.F) {
	for _, seed := range []string{smallestSnapshot, "{", "{}", `{"formatVersion":"1"}`} {
		f.Add([]byte(seed))
	}
	rewrite := func(text []byte) ([]byte, error) {
		c, scope, err := ParseSnapshot(text, "f")
		if err != nil {
			return nil, err
		}
		var written bytes.Buffer
		err = WriteSnapshot(&written, &model.Facts{Cluster: c, Scope: scope})
		return written.Bytes(), err
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if once, err := rewrite(text); err == nil {
			if _, err := rewrite(once); err != nil {
				t.Errorf("a snapshot that was read and written no longer opens: %v", err)
			}
		}
	})
}

func TestPastedAPIVersionsOfAnOlderCluster(t *testing.T) {
	// Of storage.k8s.io/v1beta1, 1.25 has lost all kinds but one.
	text := []byte("autoscaling/v2beta2\nstorage.k8s.io/v1beta1\nv1\n")
	if _, err := ParseAPIVersions(matrix.Default(), text, "f", matrix.Version{Major: 1, Minor: 25}, "v1.25.0"); err != nil {
		t.Error(err)
	}
	_, err := ParseAPIVersions(matrix.Default(), text, "f", matrix.Version{Major: 1, Minor: 26}, "v1.26.0")
	if want := "f lists autoscaling/v2beta2, which Kubernetes 1.26 removed"; err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}
