package argocd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/generate"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/helm/helmvalues"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
)

// argoCDHelm is a source's helm block.
type argoCDHelm struct {
	ReleaseName             string          `json:"releaseName"`
	Namespace               string          `json:"namespace"`
	ValueFiles              []string        `json:"valueFiles"`
	IgnoreMissingValueFiles bool            `json:"ignoreMissingValueFiles"`
	Values                  string          `json:"values"`
	ValuesObject            json.RawMessage `json:"valuesObject,omitempty"`
	Parameters              []struct {
		Name        string `json:"name"`
		Value       string `json:"value"`
		ForceString bool   `json:"forceString"`
	} `json:"parameters"`
	FileParameters []struct {
		Name string `json:"name"`
		Path string `json:"path"`
	} `json:"fileParameters"`
	SkipCRDs             bool     `json:"skipCrds"`
	SkipSchemaValidation bool     `json:"skipSchemaValidation"`
	KubeVersion          string   `json:"kubeVersion"`
	APIVersions          []string `json:"apiVersions"`
}

// templateChart renders a chart as Argo CD's `helm template` does. tree is zero for a chart from a repository.
func (t *argoJob) templateChart(
	ctx context.Context, app application, source applicationSource, chart *charts.Chart, tree gitrepo.Tree,
) (*model.Unit, error) {
	options := cmp.Or(source.Helm, &argoCDHelm{})
	own := renderer.NewChartReader(chart)
	if tree.Root != "" {
		own = t.NewTreeReader(tree, source.Path)
	}
	expand := t.buildEnvironment(app, source, tree)
	values, err := options.values(ctx, t.newSourcesReader(ctx, app, own, expand), expand)
	if err != nil {
		return nil, err
	}
	target := t.Cluster.TemplateTarget(
		cmp.Or(options.ReleaseName, t.Owner.Name), cmp.Or(options.Namespace, app.Spec.Destination.Namespace, "default"),
	)
	target.Values, target.SkipCRDs = values, options.SkipCRDs
	if target, err = target.WithCapabilities(options.KubeVersion, options.APIVersions); err != nil {
		return nil, fmt.Errorf("helm.kubeVersion: %w", err)
	}
	if options.SkipSchemaValidation {
		chart.SkipSchemas()
	}
	return t.RenderChart(ctx, chart, target)
}

// recordValueFiles records the values files of an unavailable chart as inputs, so that editing one counts as a change.
func (t *argoJob) recordValueFiles(ctx context.Context, app application, source applicationSource) {
	read := func(string) ([]byte, error) { return nil, nil }
	if tree, isLocal := t.FindWorkingTree(source.Path); isLocal && !source.isChart() {
		read = t.NewTreeReader(tree, source.Path)
	}
	read = t.newSourcesReader(ctx, app, read, t.buildEnvironment(app, source, gitrepo.Tree{}))
	for _, name := range cmp.Or(source.Helm, &argoCDHelm{}).ValueFiles {
		if !strings.Contains(name, "://") {
			_, _ = read(name)
		}
	}
}

// values merges value files, then inline values, then parameters.
func (h *argoCDHelm) values(ctx context.Context, read renderer.ReadFileFunc, expand func(string) string) (map[string]any, error) {
	values, err := renderer.ReadValueFiles(ctx, read, h.ValueFiles, h.IgnoreMissingValueFiles)
	if err != nil {
		return nil, err
	}
	text := []byte(h.Values)
	if len(h.ValuesObject) > 0 && string(h.ValuesObject) != "null" {
		text = h.ValuesObject // It replaces values, and is not merged with it.
	}
	inline, err := helmvalues.Parse(ctx, text, "helm.values")
	if err != nil {
		return nil, err
	}
	var flags helmvalues.Flags
	for _, parameter := range h.Parameters {
		assignment := parameter.Name + "=" + escapeCommas(expand(parameter.Value))
		if parameter.ForceString {
			flags.SetString = append(flags.SetString, assignment)
		} else {
			flags.Set = append(flags.Set, assignment)
		}
	}
	for _, parameter := range h.FileParameters {
		content, err := read(parameter.Path)
		if err != nil {
			return nil, err
		}
		flags.SetString = append(flags.SetString, renderer.FormatLiteralAssignment(parameter.Name, string(content)))
	}
	values = helmvalues.Merge(values, inline)
	if flags.SetIn(values, nil) != nil {
		return nil, errors.New("helm.parameters has an entry that Helm cannot read as KEY=VALUE")
	}
	return values, nil
}

var commas = regexp.MustCompile(`\\?,`)

// escapeCommas keeps a parameter one value, unless it is written as one of Helm's {a,b} lists.
func escapeCommas(value string) string {
	if strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") {
		return value
	}
	return commas.ReplaceAllLiteralString(value, `\,`)
}

// newSourcesReader reads $ref/path from the source of that ref, a URL from the network, and the rest from own.
func (t *argoJob) newSourcesReader(
	ctx context.Context, app application, own renderer.ReadFileFunc, expand func(string) string,
) renderer.ReadFileFunc {
	return func(name string) ([]byte, error) {
		first, rest, _ := strings.Cut(name, "/")
		switch {
		case strings.HasPrefix(name, "https://"), strings.HasPrefix(name, "http://"):
			return t.FetchFile(ctx, expand(name))
		case strings.ContainsAny(name, "*?["):
			// A pattern taken for a missing file would drop values without a word.
			return nil, renderer.NewUnsupportedError("the pattern " + name + " in valueFiles")
		}
		for _, source := range app.sources() {
			if source.Ref != "" && first == "$"+source.Ref {
				tree, err := t.ResolveTree(
					ctx, fetch.GitSource{URL: source.RepoURL, Revision: source.TargetRevision, Path: getTopDirectory(rest)},
				)
				if err != nil {
					return nil, err
				}
				return t.NewTreeReader(tree, "")(expand(rest))
			}
		}
		if strings.HasPrefix(first, "$") && !strings.Contains(first, "ARGOCD_") {
			return nil, fmt.Errorf("%s needs a source with ref: %s", name, first[1:])
		}
		return own(expand(name))
	}
}

func getTopDirectory(path string) string {
	directory, _, _ := strings.Cut(strings.ReplaceAll(path, generate.Unfilled, ""), "/")
	return directory
}

// buildEnvironment expands the variables that Argo CD offers in parameters and file names. Others become empty.
func (t *argoJob) buildEnvironment(app application, source applicationSource, tree gitrepo.Tree) func(string) string {
	revision := cmp.Or(tree.Commit, source.TargetRevision)
	variables := map[string]string{
		"$":                                 "$",
		"ARGOCD_APP_NAME":                   t.Owner.Name,
		"ARGOCD_APP_NAMESPACE":              app.Spec.Destination.Namespace,
		"ARGOCD_APP_PROJECT_NAME":           app.Spec.Project,
		"ARGOCD_APP_REVISION":               revision,
		"ARGOCD_APP_REVISION_SHORT":         fmt.Sprintf("%.7s", revision),
		"ARGOCD_APP_REVISION_SHORT_8":       fmt.Sprintf("%.8s", revision),
		"ARGOCD_APP_SOURCE_REPO_URL":        source.RepoURL,
		"ARGOCD_APP_SOURCE_PATH":            source.Path,
		"ARGOCD_APP_SOURCE_TARGET_REVISION": source.TargetRevision,
	}
	return func(text string) string {
		return os.Expand(text, func(name string) string { return variables[name] })
	}
}
