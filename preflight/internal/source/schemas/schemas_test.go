package schemas

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
)

func findSchema(t *testing.T, kind string, templates ...string) model.Fact[*model.SuppliedSchema] {
	t.Helper()
	locations, err := ParseLocations(templates)
	if err != nil {
		t.Fatal(err)
	}
	return Find(t.Context(), locations, model.Ref{APIVersion: "example.com/v1", Kind: kind}, matrix.Version{Major: 1, Minor: 35})
}

func TestFindContinuesOnlyAfterNotFound(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch request.URL.Path {
		case "/second/example.com/widget_v1.json":
			_, _ = io.WriteString(w, "{}")
		case "/first/gadget.json":
			w.WriteHeader(http.StatusForbidden)
		default:
			http.NotFound(w, request)
		}
	}))
	defer server.Close()
	base := strings.Replace(server.URL, "//", "//user:password@", 1)
	templates := []string{base + "/first/{{.ResourceKind}}.json", base + "/second/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json"}

	if got := findSchema(t, "Widget", templates...).Value; got == nil || string(got.JSON) != "{}" || strings.Contains(got.Address, "password") {
		t.Errorf("Widget: got %+v, want the second location's schema without credentials", got)
	}
	if got := findSchema(t, "Gadget", templates...); got.Complete || strings.Contains(got.Missing().Reason, "password") {
		t.Errorf("Gadget: got %+v, want missing data without credentials", got)
	}
	if got := findSchema(t, "Other", templates...); !got.Complete || got.Value != nil {
		t.Errorf("Other: got %+v, want no schema", got)
	}
}

func TestFindStaysInDirectory(t *testing.T) {
	parent := t.TempDir()
	directory, outside := filepath.Join(parent, "schemas"), filepath.Join(parent, "outside.json")
	for _, err := range []error{
		os.Mkdir(directory, 0o755), os.WriteFile(outside, []byte("{}"), 0o644), os.Symlink(outside, filepath.Join(directory, "link.json")),
		os.WriteFile(filepath.Join(directory, "inside.json"), []byte("{}"), 0o644),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for kind, wantFound := range map[string]bool{"Inside": true, "Link": false, "../Outside": false} {
		if got := findSchema(t, kind, directory+"/{{.ResourceKind}}.json"); (got.Value != nil) != wantFound {
			t.Errorf("kind %s: got %+v, want found = %v", kind, got, wantFound)
		}
	}
}
