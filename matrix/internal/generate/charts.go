package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	"helm.sh/helm/v3/pkg/getter"

	"keda-preflight/matrix"
)

// deriveCharts describes each 2.x release in the index. The index names the archives,
// because not every archive is named after its version.
func deriveCharts(repository string, minors []matrix.Kubernetes, apis []matrix.API) ([]matrix.Chart, error) {
	text, err := readFromRepository(repository, "index.yaml")
	if err != nil {
		return nil, err
	}
	var index struct {
		Entries map[string][]struct {
			Version string
			URLs    []string
		}
	}
	if err := yaml.Unmarshal(text, &index); err != nil {
		return nil, fmt.Errorf("index.yaml: %w", err)
	}
	servers := []*chartutil.Capabilities{newDefaultCapabilities(minors[0].Version, apis), newDefaultCapabilities(minors[len(minors)-1].Version, apis)}
	var charts []matrix.Chart
	for _, entry := range index.Entries["keda"] {
		if strings.HasPrefix(entry.Version, "1.") || strings.Contains(entry.Version, "-") {
			continue
		}
		row, err := deriveChart(repository, entry.URLs[0], servers)
		if err != nil {
			return nil, fmt.Errorf("chart %s: %w", entry.Version, err)
		}
		charts = append(charts, row)
	}
	if len(charts) == 0 {
		return nil, fmt.Errorf("%s has no keda chart", repository)
	}
	slices.SortFunc(charts, func(a, b matrix.Chart) int { return a.Version.Compare(b.Version) })
	return charts, nil
}

func readFromRepository(repository, file string) ([]byte, error) {
	if !strings.Contains(repository, "://") {
		return os.ReadFile(filepath.Join(repository, file))
	}
	client, err := getter.NewHTTPGetter()
	if err != nil {
		return nil, err
	}
	body, err := client.Get(strings.TrimSuffix(repository, "/") + "/" + url.PathEscape(file))
	if err != nil {
		return nil, err
	}
	return body.Bytes(), nil
}

func deriveChart(repository, address string, servers []*chartutil.Capabilities) (matrix.Chart, error) {
	file, err := url.PathUnescape(path.Base(address))
	if err != nil {
		return matrix.Chart{}, err
	}
	archive, err := readFromRepository(repository, file)
	if err != nil {
		return matrix.Chart{}, err
	}
	loaded, err := loader.LoadArchive(bytes.NewReader(archive))
	if err != nil {
		return matrix.Chart{}, err
	}
	row := matrix.Chart{KubeVersion: loaded.Metadata.KubeVersion, Source: "kedacore/charts docs/" + file}
	row.Renders, err = listCommonKinds(servers, loaded)
	return row, errors.Join(err,
		row.Version.UnmarshalText([]byte(loaded.Metadata.Version)),
		row.AppVersion.UnmarshalText([]byte(loaded.Metadata.AppVersion)))
}

// listCommonKinds rejects a chart that picks an apiVersion by the server's capabilities,
// since one list would then be wrong for some server.
func listCommonKinds(servers []*chartutil.Capabilities, loaded *chart.Chart) ([]matrix.Kind, error) {
	var kinds []matrix.Kind
	for _, server := range servers {
		rendered, err := renderKinds(loaded, server)
		if err != nil {
			return nil, err
		}
		if kinds != nil && !slices.Equal(kinds, rendered) {
			return nil, fmt.Errorf("its default kinds depend on the server: %v, but %v on %s", kinds, rendered, server.KubeVersion.Version)
		}
		kinds = rendered
	}
	return kinds, nil
}

func newDefaultCapabilities(v matrix.Version, apis []matrix.API) *chartutil.Capabilities {
	server := chartutil.DefaultCapabilities.Copy()
	server.KubeVersion = chartutil.KubeVersion{Version: "v" + v.String() + ".0", Major: strconv.Itoa(v.Major), Minor: strconv.Itoa(v.Minor)}
	server.APIVersions = nil
	for _, api := range apis {
		if api.ServedOn(v) {
			server.APIVersions = append(server.APIVersions, api.APIVersion, api.APIVersion+"/"+api.Kind)
		}
	}
	return server
}

func renderKinds(loaded *chart.Chart, server *chartutil.Capabilities) ([]matrix.Kind, error) {
	values, err := chartutil.ToRenderValues(loaded, nil, chartutil.ReleaseOptions{Name: "keda", Namespace: "keda", IsInstall: true}, server)
	if err != nil {
		return nil, err
	}
	files, err := engine.Render(loaded, values)
	if err != nil {
		return nil, err
	}
	for _, crd := range loaded.CRDObjects() {
		files[crd.Filename] = string(crd.File.Data)
	}
	kinds := map[matrix.Kind]bool{}
	for name, text := range files {
		if path.Ext(name) == ".txt" {
			continue
		}
		if err := collectKinds(text, kinds); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return slices.SortedFunc(maps.Keys(kinds), func(a, b matrix.Kind) int { return cmp.Compare(a.String(), b.String()) }), nil
}

func collectKinds(manifest string, kinds map[matrix.Kind]bool) error {
	decoder := yaml.NewDecoder(strings.NewReader(manifest))
	for {
		var object struct {
			APIVersion string `yaml:"apiVersion"`
			Kind       string `yaml:"kind"`
		}
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if object.Kind != "" {
			kinds[matrix.Kind(object)] = true
		}
	}
}
