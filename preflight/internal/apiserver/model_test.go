package apiserver

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// A misspelt line in defaults.yaml would silently never apply.
func TestDefaultsNameRealFields(t *testing.T) {
	for _, goType := range scheme.Scheme.AllKnownTypes() {
		TypeOf(goType)
	}
	for _, goType := range outsideClientGo {
		TypeOf(goType)
	}
	fields := map[string]bool{}
	for _, described := range types {
		for name := range described.fields {
			fields[described.name+"."+name], fields[described.versioned+"."+name] = true, true
		}
	}
	for typeName := range constantDefaults() {
		for name := range jsontree.Map(constantDefaults(), typeName) {
			if strings.Contains(typeName, ".") && !fields[typeName+"."+name] {
				t.Errorf("%s has no field %s", typeName, name)
			}
		}
	}
}

func TestAnHPAOfV2beta2HasTheTypesOfV2(t *testing.T) {
	kind := KindOf(model.Ref{APIVersion: "autoscaling/v2beta2", Kind: "HorizontalPodAutoscaler"}, nil)
	converter, err := kind.TypeConverter()
	if err != nil || !kind.InClientGo {
		t.Fatalf("%+v, %v", kind, err)
	}
	for spec, isValid := range map[string]bool{`{"behavior":{}}`: true, `{"behaviour":{}}`: false} {
		hpa := jsontree.Decode([]byte(`{"apiVersion":"autoscaling/v2beta2","kind":"HorizontalPodAutoscaler","spec":` + spec + `}`))
		if _, err := converter.ObjectToTyped(&unstructured.Unstructured{Object: hpa}); err == nil != isValid {
			t.Errorf("%s: %v", spec, err)
		}
	}
}

func TestValidationAndDriftLoseTheSameCustomFields(t *testing.T) {
	server := Server{Matrix: matrix.Default(), Version: matrix.Version{Major: 1, Minor: 34}}
	openAPI := []byte(`{"type":"object","properties":{"spec":{"type":"object","properties":{"size":{"type":"integer"}}}}}`)
	for keepsUnknown, want := range map[bool][]string{false: {"/spec/a.b~1c"}, true: nil} {
		custom := &model.Schema{OpenAPI: openAPI, KeepsUnknown: keepsUnknown}
		object := jsontree.Decode([]byte(`{"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"a"},"spec":{"size":1,"a.b/c":1}}`))
		var lost, unknown []string
		for _, loss := range server.Losses(Kind{Schema: custom}, jsontree.Encode(object)) {
			lost = append(lost, loss.Path)
		}
		problems, err := server.ValidateCustom(custom, object, nil)
		for _, problem := range problems {
			unknown = append(unknown, problem.Path)
		}
		if err != nil || !slices.Equal(lost, want) || !slices.Equal(unknown, want) {
			t.Errorf("preserveUnknownFields %v: lost %v and unknown %v, want %v: %v", keepsUnknown, lost, unknown, want, err)
		}
	}
}

func TestDataMayHoldOneMiBOnceDecoded(t *testing.T) {
	for _, c := range [][2]string{{"ConfigMap", "data"}, {"ConfigMap", "binaryData"}, {"Secret", "data"}, {"Secret", "stringData"}} {
		for excess := range 2 {
			text := strings.Repeat("x", 1<<20+excess)
			if c[1] == "binaryData" || c == [2]string{"Secret", "data"} {
				text = base64.StdEncoding.EncodeToString([]byte(text))
			}
			object := jsontree.Encode(map[string]any{c[1]: map[string]any{"a": text}})
			server := Server{Matrix: matrix.Default()}
			if got := server.FindViolations(model.Ref{APIVersion: "v1", Kind: c[0]}, object, nil, true); len(got) != excess {
				t.Errorf("%v with %d bytes too many: %v", c, excess, got)
			}
		}
	}
}
