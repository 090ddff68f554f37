package helm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/release"
	common4 "helm.sh/helm/v4/pkg/chart/common"
	values4 "helm.sh/helm/v4/pkg/chart/common/util"
	chart4 "helm.sh/helm/v4/pkg/chart/v2"
	loader4 "helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil4 "helm.sh/helm/v4/pkg/chart/v2/util"
	templates4 "helm.sh/helm/v4/pkg/engine"
	release4 "helm.sh/helm/v4/pkg/release/v1"
	releaseutil4 "helm.sh/helm/v4/pkg/release/v1/util"

	"keda-preflight/preflight/internal/lists"
)

// helm4Engine implements engine with Helm 4's SDK.
type helm4Engine struct{ keepsNullDefaults bool }

// loadDefaults parses values.yaml again only where Helm 4's loader differs from Helm 3's:
// it merges all documents of the file, and appends a missing final newline.
func (helm4Engine) loadDefaults(loaded *chart.Chart) (map[string]any, error) {
	file, found := lists.Find(loaded.Raw, func(file *chart.File) bool { return file.Name == chartutil.ValuesfileName })
	if !found || !bytes.Contains(file.Data, []byte("\n---")) && bytes.HasSuffix(file.Data, []byte("\n")) {
		return loaded.Values, nil
	}
	values, err := loader4.LoadValues(bytes.NewReader(file.Data))
	if err != nil {
		// The parser's error may quote a value.
		return nil, errors.New("values.yaml has a YAML document that is not a valid mapping")
	}
	return values, nil
}

func (helm4Engine) validateAPIVersion(apiVersion string) error {
	if apiVersion == chart4.APIVersionV1 || apiVersion == chart4.APIVersionV2 {
		return nil
	}
	return fmt.Errorf("Chart.yaml has apiVersion %q, which is an unsupported chart version in Helm 4", apiVersion) //nolint:staticcheck // A file name.
}

func (helm4Engine) processDependencies(loaded *chart.Chart, values map[string]any) (*chart.Chart, error) {
	converted := toHelm4Chart(loaded)
	err := chartutil4.ProcessDependencies(converted, values)
	return fromHelm4Chart(converted), err
}

func (e helm4Engine) coalesceValues(loaded *chart.Chart, values map[string]any) (map[string]any, error) {
	if e.keepsNullDefaults {
		return helm3Engine{}.coalesceValues(loaded, values)
	}
	return values4.CoalesceValues(toHelm4Chart(loaded), values)
}

func (helm4Engine) coalesceTables(overrides, base map[string]any) map[string]any {
	return values4.CoalesceTables(overrides, base)
}

// stackFrame matches the location line of each frame in a template error of Helm 4.
var stackFrame = regexp.MustCompile(`(?m)^(\S+:\d+:\d+)\n  `)

func (helm4Engine) renderTemplates(job *Job, loaded *chart.Chart, values map[string]any, lookups *lookups) (map[string]string, error) {
	kube := job.Capabilities.KubeVersion
	capabilities := &common4.Capabilities{
		KubeVersion: common4.KubeVersion{Version: kube.Version, Major: kube.Major, Minor: kube.Minor},
		APIVersions: common4.VersionSet(job.Capabilities.APIVersions),
		HelmVersion: common4.DefaultCapabilities.HelmVersion,
	}
	converted := toHelm4Chart(loaded)
	// values are already coalesced. An empty chart avoids a second merge.
	empty := &chart4.Chart{Metadata: converted.Metadata}
	top, err := values4.ToRenderValuesWithSchemaValidation(empty, nil, common4.ReleaseOptions(job.Release), capabilities, true)
	if err != nil {
		return nil, err
	}
	top["Values"] = common4.Values(values)
	sdk := templates4.Engine{CustomTemplateFuncs: job.newHelm4Functions(lookups)}
	files, err := sdk.RenderWithContext(context.Background(), converted, top)
	if err != nil {
		// ConvertTemplateError expects the format of text/template, which Helm 3 keeps.
		return nil, errors.New(stackFrame.ReplaceAllString(err.Error(), "template: $1: "))
	}
	return files, nil
}

func (helm4Engine) sortManifests(files map[string]string) ([]*release.Hook, []document, error) {
	hooks, manifests, err := releaseutil4.SortManifests(files, nil, releaseutil4.InstallOrder)
	documents := lists.Map(manifests, func(m releaseutil4.Manifest) document {
		return document{Name: m.Name, Content: m.Content}
	})
	return lists.Map(hooks, convertStruct[release.Hook, release4.Hook]), documents, err
}

func (helm4Engine) releaseRecord(stored *release.Release) any {
	return &release4.Release{
		Name: stored.Name, Namespace: stored.Namespace, Version: stored.Version, Config: stored.Config, Manifest: stored.Manifest,
		Chart: toHelm4Chart(stored.Chart),
		Info:  convertStruct[release4.Info](stored.Info),
		Hooks: lists.Map(stored.Hooks, convertStruct[release4.Hook, release.Hook]),
	}
}

// toHelm4Chart converts a chart and its subcharts. The result shares their values and file contents.
func toHelm4Chart(source *chart.Chart) *chart4.Chart {
	convertFile := func(file *chart.File) *common4.File { return &common4.File{Name: file.Name, Data: file.Data} }
	converted := &chart4.Chart{
		Metadata: convertStruct[chart4.Metadata](source.Metadata), Lock: convertStruct[chart4.Lock](source.Lock),
		Templates: lists.Map(source.Templates, convertFile), Files: lists.Map(source.Files, convertFile),
		Values: source.Values, Schema: source.Schema,
	}
	// Helm processes nested dependencies below an empty list but not below nil, and JSON omits both.
	if source.Metadata.Dependencies != nil && converted.Metadata.Dependencies == nil {
		converted.Metadata.Dependencies = []*chart4.Dependency{}
	}
	converted.SetDependencies(lists.Map(source.Dependencies(), toHelm4Chart)...)
	return converted
}

// fromHelm4Chart is the inverse of toHelm4Chart.
func fromHelm4Chart(source *chart4.Chart) *chart.Chart {
	convertFile := func(file *common4.File) *chart.File { return &chart.File{Name: file.Name, Data: file.Data} }
	converted := &chart.Chart{
		Metadata: convertStruct[chart.Metadata](source.Metadata), Lock: convertStruct[chart.Lock](source.Lock),
		Templates: lists.Map(source.Templates, convertFile), Files: lists.Map(source.Files, convertFile),
		Values: source.Values, Schema: source.Schema,
	}
	converted.SetDependencies(lists.Map(source.Dependencies(), fromHelm4Chart)...)
	return converted
}

// convertStruct converts between two SDK types that have the same JSON encoding, which is Helm's storage format.
func convertStruct[To, From any](source *From) (converted *To) {
	encoded, _ := json.Marshal(source) // source was decoded from YAML or JSON.
	_ = json.Unmarshal(encoded, &converted)
	return converted
}
