//go:build unix

package cli

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"keda-preflight/cmd/internal/config"
	"keda-preflight/fixtures/charthost"
)

const (
	validConfigMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}}"
	commitAll      = "git init -q -b main; git add .; git commit -qm Start"
	// ownRemote makes the working tree a clone of https://127.0.0.1:1/fleet.git.
	ownRemote = "git remote add origin https://127.0.0.1:1/fleet.git"
)

func formatApplication(source string) string {
	return "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, " +
		"spec: {project: default, destination: {namespace: shop}, source: {" + source + "}}}"
}

func packageChart(t *testing.T, version, template string) []byte {
	return charthost.Archive(t, fstest.MapFS{
		"Chart.yaml":       {Data: []byte("{apiVersion: v2, name: shop, version: " + version + "}")},
		"templates/a.yaml": {Data: []byte(template)},
	})
}

func runCheckInDirectory(t *testing.T, directory string, env []string, flags string) outcome {
	t.Helper()
	return execute(t, directory, env, strings.Fields(checkDirectory+" "+flags)...)
}

func TestALocalRepositoryIsReadOnlyWhenAllowed(t *testing.T) {
	t.Parallel()
	private := writeFiles(t, map[string]string{
		"base/kustomization.yaml": "resources: [a.yaml]", "base/a.yaml": oldBudget,
		"chart/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}", "chart/templates/a.yaml": oldBudget,
	})
	runShell(t, private, gitAuthor, commitAll).exits(t, 0)
	for name, files := range map[string]map[string]string{
		"file URL":      {"a.yaml": formatApplication("repoURL: 'file://" + private + "', path: base")},
		"absolute path": {"a.yaml": formatApplication("repoURL: '" + private + "/.git', path: base")},
		"GitRepository": {"a.yaml": `
{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: a}, spec: {interval: 1m, url: '` + private + `', ref: {branch: main}}}
---
{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: a}, spec: {interval: 1m, prune: true, path: base, sourceRef: {kind: GitRepository, name: a}}}`},
		"generator": {"a.yaml": `{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: a}, spec: {
  generators: [{git: {repoURL: 'file://` + private + `', revision: HEAD, directories: [{path: base}]}}],
  template: {metadata: {name: a}, spec: {project: default, destination: {namespace: shop}, source: {repoURL: 'file://` + private + `', path: '{{path}}'}}}}}`},
		"remote base": {"kustomization.yaml": "resources: ['file://" + private + "//base']"},
		"dependency": {
			"web/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0, " +
				"dependencies: [{name: shop, version: 1.0.0, repository: 'file://" + private + "/chart'}]}",
			"a.yaml": validConfigMap,
		},
	} {
		t.Run(name, func(t *testing.T) {
			directory := writeFiles(t, files)
			assertOutput(t, runCheckInDirectory(t, directory, nil, "--allow-local-repo "+t.TempDir()), 3, "add --allow-local-repo "+private)
			assertOutput(t, runCheckInDirectory(t, directory, nil, "--allow-local-repo "+private), 1, "shop/old")
		})
	}
	configured := writeFiles(t, map[string]string{"a.yaml": validConfigMap, config.DefaultPath: "defaults: {allow-local-repo: [" + private + "]}"})
	assertRejected(t, runCheckInDirectory(t, configured, nil, ""), "allow-local-repo")

	// A directory named oci: makes the URL a valid relative path too.
	disguised := writeFiles(t, map[string]string{
		"oci:/.keep": "", "a.yaml": formatApplication("repoURL: 'oci://../../" + filepath.Base(private) + "/chart', path: ."),
	})
	assertOutput(t, runCheckInDirectory(t, disguised, nil, ""), 3, "its source cannot be read")
}

func TestARepublishedChartReplacesTheCachedOne(t *testing.T) {
	t.Parallel()
	archives := [][]byte{packageChart(t, "2.0.0", validConfigMap), packageChart(t, "2.0.0", oldBudget)}
	for name, source := range map[string]string{
		"repository": "repoURL: 'http://%s', chart: shop, targetRevision: 2.0.0",
		"registry":   "repoURL: '%s/charts', chart: shop, targetRevision: 2.0.0",
	} {
		t.Run(name, func(t *testing.T) {
			var published, downloadCount atomic.Int32
			address := charthost.Serve(t, func(w http.ResponseWriter, r *http.Request) {
				archive := archives[published.Load()]
				digest := fmt.Sprintf("%x", sha256.Sum256(archive))
				switch path.Base(r.URL.Path) {
				case "index.yaml":
					_, _ = fmt.Fprintf(w, "{apiVersion: v1, entries: {shop: [{name: shop, version: 2.0.0, digest: %q, urls: [a.tgz]}]}}", digest)
				case "a.tgz", "sha256:" + digest:
					downloadCount.Add(1)
					_, _ = w.Write(archive)
				default:
					charthost.Registry(archive).ServeHTTP(w, r)
				}
			})
			directory := writeFiles(t, map[string]string{"a.yaml": formatApplication(fmt.Sprintf(source, address))})
			cache := []string{"HELM_CACHE_HOME=" + t.TempDir()}
			for _, step := range []struct {
				published, downloadCount int32
				flags, output            string
				code                     int
			}{
				{0, 1, "", "PASS", 0},
				{0, 1, "", "PASS", 0},
				{1, 1, "--no-fetch", "used charts from the cache", 0},
				{1, 2, "", "shop/old", 1},
				{1, 2, "--no-fetch", "shop/old", 1},
			} {
				published.Store(step.published)
				assertOutput(t, runCheckInDirectory(t, directory, cache, "--plain-http "+step.flags), step.code, step.output)
				if got := downloadCount.Load(); got != step.downloadCount {
					t.Errorf("%+v: got %d downloads", step, got)
				}
			}
		})
	}
}

func TestOnlyACommittedDependencyOverridesChartYAML(t *testing.T) {
	t.Parallel()
	address := charthost.Serve(t, charthost.Repository(packageChart(t, "2.0.0", oldBudget)).ServeHTTP)
	const ignored = "echo '*.tgz' >.gitignore; " + commitAll
	for name, test := range map[string]struct {
		version, script, flags, output string
		code                           int
	}{
		"ignored":                {"1.0.0", ignored, "", "shop/old", 1},
		"ignored, same version":  {"2.0.0", ignored, "", "shop/old", 1},
		"untracked":              {"1.0.0", "git init -q", "", "shop/old", 1},
		"committed":              {"1.0.0", commitAll, "", "PASS", 0},
		"no fetch":               {"1.0.0", ignored, "--no-fetch", "which was not fetched", 3},
		"no fetch, same version": {"2.0.0", ignored, "--no-fetch", "in charts/ as a cache", 0},
	} {
		t.Run(name, func(t *testing.T) {
			directory := writeFiles(t, map[string]string{
				"a.yaml": formatApplication("repoURL: 'https://127.0.0.1:1/fleet.git', path: web"),
				"web/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0, " +
					"dependencies: [{name: shop, version: 2.0.0, repository: 'http://" + address + "'}]}",
				"web/charts/shop-" + test.version + ".tgz": string(packageChart(t, test.version, validConfigMap)),
			})
			runShell(t, directory, gitAuthor, test.script+"; "+ownRemote).exits(t, 0)
			assertOutput(t, runCheckInDirectory(t, directory, nil, test.flags), test.code, test.output)
		})
	}
}

func TestAnEndlessDownloadIsUnknown(t *testing.T) {
	t.Parallel()
	archive := packageChart(t, "2.0.0", validConfigMap)
	address := charthost.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/archive/index.yaml":
			charthost.Repository(archive).ServeHTTP(w, r)
		case strings.Contains(r.URL.Path, "/manifests/"):
			w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
			const blob = `{"mediaType": "application/vnd.cncf.helm.%s", "size": 600000000, "digest": "sha256:%064d"}`
			_, _ = fmt.Fprintf(w, `{"schemaVersion": 2, "config": `+blob+`}`, "config.v1+json", 1)
		default:
			for block, err := make([]byte, 1<<20), error(nil); err == nil; {
				_, err = w.Write(block)
			}
		}
	})
	for name, files := range map[string]map[string]string{
		"index":    {"a.yaml": formatApplication("repoURL: 'http://" + address + "', chart: shop, targetRevision: 2.0.0")},
		"archive":  {"a.yaml": formatApplication("repoURL: 'http://" + address + "/archive', chart: shop, targetRevision: 2.0.0")},
		"registry": {"a.yaml": formatApplication("repoURL: '" + address + "/charts', chart: shop, targetRevision: 2.0.0")},
		"file":     {"kustomization.yaml": "resources: ['http://" + address + "/a.yaml']"},
	} {
		t.Run(name, func(t *testing.T) {
			assertOutput(t, runCheckInDirectory(t, writeFiles(t, files), nil, "--plain-http"), 3, "larger than the limit of 64 MiB")
		})
	}
}

func TestAChartsValuesAreNotInItsYAMLError(t *testing.T) {
	t.Parallel()
	chart := writeFiles(t, map[string]string{"Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}", "values.yaml": "password: *hunter2"})
	result := checkChart(t, nil, "--chart", chart)
	if assertRejected(t, result, "values.yaml"); strings.Contains(result.stderr, "hunter2") {
		t.Error(result.stderr)
	}
}

func TestAFailureOfGitIsReportedWithItsCause(t *testing.T) {
	t.Parallel()
	directory := writeFiles(t, map[string]string{"a.yaml": formatApplication("repoURL: 'https://127.0.0.1:1/fleet.git', path: .")})
	runShell(t, directory, gitAuthor, commitAll+"; "+ownRemote).exits(t, 0)
	missing := filepath.Join(t.TempDir(), "missing")
	assertRejected(t, runCheckInDirectory(t, directory, []string{"TMPDIR=" + missing}, "--baseline HEAD"), "cannot be checked out: stat "+missing)

	// The remote must not be checked in place of a working tree that git cannot read.
	must(t, os.WriteFile(filepath.Join(directory, ".git/config"), []byte("["), 0o600))
	assertOutput(t, runCheckInDirectory(t, directory, nil, ""), 3, "bad config line")
}
