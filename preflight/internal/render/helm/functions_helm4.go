package helm

import (
	"maps"
	"reflect"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	common4 "helm.sh/helm/v4/pkg/chart/common"
	chart4 "helm.sh/helm/v4/pkg/chart/v2"
	templates4 "helm.sh/helm/v4/pkg/engine"
)

// newHelm4Functions returns the template functions that replace Helm 4's. Each has the result of the function that it replaces.
// Helm 3's SDK accepts no custom functions.
func (j *Job) newHelm4Functions(lookups *lookups) template.FuncMap {
	functions := template.FuncMap{"deepCopy": deepCopy, "mustDeepCopy": deepCopy, "lookup": lookups.callHelm4Lookup}
	if j.yamlCache != nil {
		functions["toYaml"], functions["fromYaml"] = j.yamlCache.toYAML, j.yamlCache.fromYAML
	}
	return functions
}

// lookupChart calls Helm's lookup function, since an engine with custom functions accepts no client for it.
var lookupChart = &chart4.Chart{
	Metadata: &chart4.Metadata{Name: "lookup"},
	Templates: []*common4.File{{
		Name: "templates/lookup",
		Data: []byte(`{{ with .Values }}{{ $_ := set . "result" (lookup .apiVersion .kind .namespace .name) }}{{ end }}`),
	}},
}

func (l *lookups) callHelm4Lookup(apiVersion, kind, namespace, name string) (map[string]any, error) {
	values := map[string]any{"apiVersion": apiVersion, "kind": kind, "namespace": namespace, "name": name}
	_, err := templates4.RenderWithClientProvider(lookupChart, common4.Values{"Values": values}, l)
	result, _ := values["result"].(map[string]any)
	return result, err
}

var getSprigDeepCopy = sync.OnceValue(func() func(any) (any, error) {
	return sprig.GenericFuncMap()["mustDeepCopy"].(func(any) (any, error))
})

// deepCopy calls Sprig's function for all but the contents of .Files, which no template can modify. Sprig copies those by reflection,
// byte by byte, so that `deepCopy $` takes half a second for each megabyte of the chart.
func deepCopy(value any) (any, error) {
	switch fields := value.(type) {
	case map[string]any:
		return copyFields(fields)
	case common4.Values:
		copied, err := copyFields(fields)
		return common4.Values(copied), err
	}
	return getSprigDeepCopy()(value)
}

var filesType = reflect.TypeFor[map[string][]byte]()

func copyFields(fields map[string]any) (_ map[string]any, err error) {
	copied := maps.Clone(fields)
	for key, field := range fields {
		switch field.(type) {
		case nil, string, bool, float64, int64:
			continue
		}
		// The type of .Files is not exported.
		if files := reflect.ValueOf(field); files.CanConvert(filesType) {
			contents := files.Convert(filesType).Interface().(map[string][]byte)
			copied[key] = reflect.ValueOf(maps.Clone(contents)).Convert(files.Type()).Interface()
		} else if copied[key], err = deepCopy(field); err != nil {
			return nil, err
		}
	}
	return copied, nil
}
