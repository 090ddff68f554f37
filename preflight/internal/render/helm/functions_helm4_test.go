package helm

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"helm.sh/helm/v3/pkg/chart"
	common4 "helm.sh/helm/v4/pkg/chart/common"
	templates4 "helm.sh/helm/v4/pkg/engine"

	"keda-preflight/preflight/internal/model"
)

func TestCustomFunctionsEqualHelm4s(t *testing.T) {
	for _, text := range []string{
		`{{ $copy := deepCopy . }}{{ deepEqual $copy . }} {{ $copy.Files.Get "a.txt" }} {{ ($copy.Files.Glob "*").AsConfig }}`,
		`{{ $copy := deepCopy (dict "root" .) }}{{ $copy.root.Subcharts.child.Files.Get "a.txt" }} {{ typeOf $copy.root.Values }}`,
		`{{ $copy := mustDeepCopy . }}{{ $_ := set $copy.Values.map "key" 2 }}{{ $_ := set (first $copy.Values.list) "key" 2 }}{{ .Values }}`,
		`{{ $copy := deepCopy .Values }}{{ typeOf $copy }} {{ toJson $copy }} {{ deepCopy "text" }} {{ deepCopy (list 1 2) }}`,
		`{{ deepCopy .Values.absent }}`,
		`{{ range until 2 }}{{ toYaml $.Values }} {{ toYaml $.Chart }} {{ toYaml nil }} {{ toYaml "a\n<b>" }}{{ end }}`,
		`{{ toYaml (float64 "NaN") }}`,
		`{{ range until 2 }}{{ $fields := fromYaml "a: {b: 1e6}" }}{{ $fields }} {{ $_ := set $fields.a "b" 2 }}{{ end }}`,
		`{{ range list "" "null" "[a]" "a: [" "1: y" }}{{ fromYaml . | toJson }}{{ end }}`,
		`{{ lookup "v1" "Secret" "shop" "web" }} {{ lookup "v1" "Secret" "shop" "absent" }} {{ lookup "v1" "Secret" "shop" "" }}`,
		`{{ tpl "{{ (lookup \"v1\" \"Secret\" \"shop\" \"web\").data }}" . }}`,
	} {
		render := func(withEngine func(*lookups, *chart.Chart, common4.Values) (map[string]string, error)) []any {
			files := []*chart.File{{Name: "a.txt", Data: []byte("content")}}
			parent := &chart.Chart{
				Metadata: &chart.Metadata{Name: "shop"}, Files: files, Templates: []*chart.File{{Name: "templates/a", Data: []byte(text)}},
			}
			parent.AddDependency(&chart.Chart{Metadata: &chart.Metadata{Name: "child"}, Files: files})
			values := common4.Values{"map": map[string]any{"key": 1.0, "null": nil}, "list": []any{map[string]any{}}, "empty": []any{}}
			secrets := []map[string]any{{"data": map[string]any{"key": "dGV4dA=="}}}
			lookups := &lookups{results: []LookupResult{
				{model.Ref{APIVersion: "v1", Kind: "Secret", Namespace: "shop", Name: "web"}, secrets},
				{model.Ref{APIVersion: "v1", Kind: "Secret", Namespace: "shop"}, secrets},
			}}
			output, err := withEngine(lookups, parent, common4.Values{"Values": values})
			return []any{output, err != nil, lookups.pending}
		}
		want := render(func(l *lookups, c *chart.Chart, top common4.Values) (map[string]string, error) {
			return templates4.RenderWithClientProvider(toHelm4Chart(c), top, l)
		})
		got := render(func(l *lookups, c *chart.Chart, top common4.Values) (map[string]string, error) {
			sdk := templates4.Engine{CustomTemplateFuncs: new(Job).WithYAMLCache().newHelm4Functions(l)}
			return sdk.RenderWithContext(t.Context(), toHelm4Chart(c), top)
		})
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", text, diff)
		}
	}
}

func TestDeepCopySharesFileContents(t *testing.T) {
	type files map[string][]byte
	original := files{"a.txt": []byte("content")}
	copied, err := deepCopy(common4.Values{"Files": original})
	if err != nil || &copied.(common4.Values)["Files"].(files)["a.txt"][0] != &original["a.txt"][0] {
		t.Errorf("the copy has its own contents: %v, %v", copied, err)
	}
}
