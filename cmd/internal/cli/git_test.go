//go:build unix && !race

package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"keda-preflight/fixtures/charthost"
	"keda-preflight/preflight/report"
)

// assertDriftFindings passes stdin to -f -, and expects a finding with message, or only passes if message is empty.
func assertDriftFindings(t *testing.T, stdin, path, allowedRepository, message string) {
	t.Helper()
	run := runShell(t, t.TempDir(), nil, programName+` check --offline --kube-version 1.34 --only drift.replicas -o json -f "$1" `+
		`--allow-local-repo "$3" <<<"$2"`, path, stdin, allowedRepository)
	var result report.Report
	if err := json.Unmarshal([]byte(run.stdout), &result); err != nil {
		t.Fatalf("the output is not a report: %+v", run)
	}
	got := ""
	for _, finding := range result.Findings {
		if finding.Status != report.Pass {
			got += finding.Message + "\n"
		}
	}
	if !strings.Contains(got, message) || message == "" && got != "" {
		t.Errorf("%s\nwant %q, got:\n%s", stdin, message, got)
	}
}

func TestGitSources(t *testing.T) {
	t.Parallel()
	origin := t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(readFile(t, "testdata/git-origin.txtar"))))
	must(t, err)
	must(t, os.CopyFS(origin, files))
	runShell(t, origin, gitAuthor, "git init -b main; git add .; git commit -m Start; git tag v1.2.0; git rm values/prod.yaml; git commit -m Drop").exits(t, 0)
	charts := charthost.Serve(t, charthost.Repository(charthost.Archive(t, os.DirFS(origin+"/charts/shop"))).ServeHTTP)
	application := func(spec string) string {
		return "---\n{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: app, namespace: argocd}, spec: {project: default, " + spec + "}}"
	}

	repo := "repoURL: 'file://" + origin + "', "
	withValues := "sources: [{repoURL: 'http://" + charts + "', chart: shop, targetRevision: 2.0.0, helm: {valueFiles: [$v/values/prod.yaml]}}, {ref: v, " + repo
	for spec, want := range map[string]string{
		"source: {" + repo + "path: charts/umbrella}":                                           "sets replicas: 3",
		withValues + "targetRevision: v1.*}]":                                                   "sets replicas: 4",
		withValues + "targetRevision: main}]":                                                   "its source cannot be read: values/prod.yaml",
		"source: {" + repo + "path: plain, directory: {recurse: true}}":                         "sets replicas: 5",
		"source: {" + repo + "path: overlay, kustomize: {replicas: [{name: built, count: 6}]}}": "sets replicas: 6",
		"source: {" + repo + "path: ../..}":                                                     "is outside the repository",
		"source: {" + repo + "path: plain, targetRevision: none}":                               "couldn't find remote ref none",
		"source: {" + repo + "path: plain}":                                                     "",
		"source: {" + repo + "path: plain, directory: {recurse: true, exclude: 'deep/*'}}":      "",
	} {
		assertDriftFindings(t, application(spec), "-", origin, want)
	}
	assertDriftFindings(t, `
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: repo}
spec: {interval: 1m, url: 'file://`+origin+`', ref: {tag: v1.2.0}}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web}
spec:
  interval: 1m
  driftDetection: {mode: warn}
  chart: {spec: {chart: ./charts/shop, valuesFiles: [values/prod.yaml], sourceRef: {kind: GitRepository, name: repo}}}`, "-", origin, "sets replicas: 4")

	// In a clone, the source is read from the working tree.
	clone := t.TempDir()
	runShell(t, clone, nil, `git clone "file://$1" .; echo "$2" >app.yaml; echo "$3" >plain/deep/web.yaml`, origin,
		application("source: {"+repo+"path: plain, targetRevision: main, directory: {recurse: true}}"),
		"{apiVersion: apps/v1, kind: Deployment, metadata: {name: plain}, spec: {replicas: 7}}").exits(t, 0)
	assertDriftFindings(t, "", filepath.Join(clone, "app.yaml"), t.TempDir(), "sets replicas: 7")
}
