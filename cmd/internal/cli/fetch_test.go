//go:build unix

package cli

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"keda-preflight/fixtures/charthost"
)

const (
	checkDirectory = programName + " check --offline --kube-version 1.32 -o github -f ."
	oldBudget      = "{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: old, namespace: shop}}"
)

// startCountingHost serves on loopback, and counts the requests for each file.
func startCountingHost(t *testing.T, next http.Handler) (hostURL string, getRequestCounts func() string) {
	var mu sync.Mutex
	counts := map[string]int{}
	hostURL = charthost.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		counts[path.Base(r.URL.Path)]++
		mu.Unlock()
		next.ServeHTTP(w, r)
	})
	return hostURL, func() string {
		mu.Lock()
		defer mu.Unlock()
		defer clear(counts)
		return fmt.Sprint(counts)
	}
}

func assertOutput(t *testing.T, result outcome, code int, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if result.code != code || result.stderr != "" || !strings.Contains(result.stdout, text) || strings.Contains(result.stdout, "hunter2") {
			t.Errorf("want exit %d and %q, got exit %d:\n%s", code, text, result.code, result.stdout+result.stderr)
		}
	}
}

func TestChartIsFetchedOnceAndPinnedVersionIsCached(t *testing.T) {
	t.Parallel()
	hostURL, getRequestCounts := startCountingHost(t, charthost.All(t)[0])
	application := func(name, version string) string {
		return fmt.Sprintf("{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %s}, spec: {project: default, destination: {namespace: %[1]s}, "+
			"source: {repoURL: 'http://%s', chart: shop, targetRevision: '%s'}}}", name, hostURL, version)
	}
	directory := writeFiles(t, map[string]string{"a.yaml": application("a", "2.0.0"), "b.yaml": application("b", "2.0.0"), "range.yaml": application("c", "2.x")})
	cache := []string{"HELM_CACHE_HOME=" + t.TempDir()}
	for _, step := range []struct {
		flags, output, requests string
		code                    int
	}{
		{" --no-fetch", "needs chart shop 2.0.0, which was not fetched", "map[]", 3},
		{"", "PASS", "map[index.yaml:1 shop-2.0.0.tgz:2]", 0},
		// This index has no digest to compare.
		{" --exclude range.yaml", "PASS", "map[index.yaml:1 shop-2.0.0.tgz:1]", 0},
		{" --exclude range.yaml --no-fetch", "used charts from the cache", "map[]", 0},
		{" --no-fetch", "needs chart shop 2.x, which was not fetched", "map[]", 3},
		{" --exclude range.yaml --no-fetch --chart shop --repo http://" + hostURL, "chart shop: was not fetched", "map[]", 3},
	} {
		assertOutput(t, execute(t, directory, cache, strings.Fields(checkDirectory+step.flags)...), step.code, step.output)
		if got := getRequestCounts(); got != step.requests {
			t.Errorf("%s: getRequestCounts for %s, want %s", step.flags, got, step.requests)
		}
	}
}

func TestRemoteResourcesOfAKustomization(t *testing.T) {
	t.Parallel()
	origin := writeFiles(t, map[string]string{"base/kustomization.yaml": "resources: [a.yaml]", "base/a.yaml": strings.Replace(oldBudget, "old", "in-git", 1)})
	runShell(t, origin, gitAuthor, "git init -q -b main; git add .; git commit -qm Start; git tag v1").exits(t, 0)
	hostURL, getRequestCounts := startCountingHost(t, http.FileServerFS(fstest.MapFS{"budget.yaml": {Data: []byte(oldBudget)}}))
	// Git's configuration maps a URL to the directory.
	env := []string{"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + origin + ".insteadOf", "GIT_CONFIG_VALUE_0=https://me:hunter2@" + hostURL + "/shop/bases"}
	directory := writeFiles(t, map[string]string{
		"kustomization.yaml": fmt.Sprintf("commonLabels: {a: b}\nresources: ['http://me:hunter2@%s/budget.yaml?token=hunter2', 'https://me:hunter2@%[1]s/shop/bases//base?ref=v1']", hostURL),
	})
	assertOutput(t, execute(t, directory, env, strings.Fields(checkDirectory+" --no-fetch")...), 3, "needs http://"+hostURL+"/budget.yaml, which was not fetched")
	if got := getRequestCounts(); got != "map[]" {
		t.Errorf("--no-fetch getRequestCounts for %s", got)
	}
	assertOutput(t, execute(t, directory, env, strings.Fields(checkDirectory)...), 1,
		"fetched 2 remote resources of kustomizations: http://"+hostURL+"/budget.yaml", "deprecated fields", "shop/old: ", "shop/in-git: ")
	if result := execute(t, directory, nil, strings.Fields(checkDirectory)...); result.code != 3 || strings.Contains(result.stdout+result.stderr, "hunter2") {
		t.Errorf("with a base that cannot be fetched, got exit %d: %s", result.code, result.stdout+result.stderr)
	}
}

func TestKustomizeMakesNoDirectRequests(t *testing.T) {
	t.Parallel()
	const settings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {a: b}}}"
	origin := writeFiles(t, map[string]string{"base/kustomization.yaml": "resources: [a.yaml]", "base/a.yaml": oldBudget})
	runShell(t, origin, gitAuthor, "git init -q -b main; git add .; git commit -qm Start").exits(t, 0)
	hostURL, getRequestCounts := startCountingHost(t, http.FileServerFS(fstest.MapFS{"patch.yaml": {Data: []byte(settings)}}))
	env := []string{"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + origin + ".insteadOf", "GIT_CONFIG_VALUE_0=git@[::1]:shop/bases"}
	plugin := func(path string) string {
		return "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, path: " + path + "}"
	}
	const (
		patched  = "resources: [a.yaml]\ntransformers: [plugins]"
		overHTTP = "a Kustomize plugin that reads a file over HTTP"
	)
	for _, c := range []struct {
		kustomization, plugin, flags, output string
		code                                 int
	}{
		{"resources: ['git@[::1]:shop/bases//base']", "", " --no-fetch", "which was not fetched", 3},
		{"resources: ['git@[::1]:shop/bases//base']", "", "", "fetched 1 remote resource", 1},
		{"resources: ['git::" + origin + "//base']", "", "", "has a base outside the repository", 3},
		{patched, plugin("'http://" + hostURL + "/patch.yaml'"), " --no-fetch", overHTTP, 3},
		{"resources: [a.yaml]\ntransformers: [plugins/p.yaml]", plugin("&a 'http://" + hostURL + "/patch.yaml'"), "", overHTTP, 3},
		{patched, plugin("a.yaml"), " --no-fetch", "PASS", 0},
	} {
		directory := writeFiles(t, map[string]string{
			"kustomization.yaml": c.kustomization, "a.yaml": settings, "plugins/kustomization.yaml": "resources: [p.yaml]", "plugins/p.yaml": c.plugin,
		})
		assertOutput(t, execute(t, directory, env, strings.Fields(checkDirectory+c.flags)...), c.code, c.output)
		if got := getRequestCounts(); got != "map[]" {
			t.Errorf("%s%s: getRequestCounts for %s", c.kustomization, c.flags, got)
		}
	}
}

func TestOCIArtifactIsRetriedAfter503(t *testing.T) {
	t.Parallel()
	layer := charthost.Archive(t, fstest.MapFS{"deploy/budget.yaml": {Data: []byte(oldBudget)}})
	manifest := fmt.Appendf(nil, `{"schemaVersion": 2, "layers": [{"mediaType": "application/gzip", "size": %d, "digest": "sha256:%x"}]}`, len(layer), sha256.Sum256(layer))
	var requestedPaths sync.Map
	hostURL := charthost.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, isRetry := requestedPaths.LoadOrStore(r.URL.Path, true); !isRetry {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
		_, _ = w.Write(map[string][]byte{
			"list": []byte(`{"tags": ["1.0.0", "1.2.0", "2.0.0"]}`), "1.2.0": manifest, fmt.Sprintf("sha256:%x", sha256.Sum256(layer)): layer,
		}[path.Base(r.URL.Path)])
	})
	directory := writeFiles(t, map[string]string{"shop.yaml": `
{apiVersion: source.toolkit.fluxcd.io/v1, kind: OCIRepository, metadata: {name: shop}, spec: {interval: 1m, url: 'oci://` + hostURL + `/shop', insecure: true, ref: {semver: 1.x}}}
---
{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: shop}, spec: {interval: 1m, prune: true, path: chart/deploy, sourceRef: {kind: OCIRepository, name: shop}}}`})
	assertOutput(t, execute(t, directory, nil, strings.Fields(checkDirectory)...), 1, "::error file=shop.yaml,line=4,title=FAIL api.served::PodDisruptionBudget shop/old")
	assertOutput(t, execute(t, directory, nil, strings.Fields(checkDirectory+" --no-fetch")...), 3, "which was not fetched")
}

func TestGitTimeoutCleansUp(t *testing.T) {
	t.Parallel()
	for flags, end := range map[string]func(*os.Process) error{
		" --timeout 4s": func(*os.Process) error { return nil },
		" --timeout 1h": func(p *os.Process) error { return p.Signal(syscall.SIGTERM) },
		" --timeout 2h": func(p *os.Process) error { return p.Signal(syscall.SIGHUP) },
	} {
		server, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer server.Close()
		program, temporary := exec.CommandContext(t.Context(), programName, strings.Fields(checkDirectory + flags)[1:]...), t.TempDir()
		program.Env = append(os.Environ(), "TMPDIR="+temporary)
		program.Dir = writeFiles(t, map[string]string{"kustomization.yaml": fmt.Sprintf("resources: ['http://%s/a/b.git//base']", server.Addr())})
		must(t, program.Start())
		must(t, server.(*net.TCPListener).SetDeadline(time.Now().Add(time.Minute)))
		connection, err := server.Accept()
		must(t, err)
		must(t, end(program.Process))
		if program.Wait() == nil {
			t.Errorf("%s: the run passed", flags)
		}
		// The connection closes only when git's helper process exits.
		must(t, connection.SetDeadline(time.Now().Add(time.Minute)))
		if _, err := io.Copy(io.Discard, connection); os.IsTimeout(err) {
			t.Errorf("%s: git is still running", flags)
		}
		if left, _ := os.ReadDir(temporary); len(left) > 0 {
			t.Errorf("%s: left %v", flags, left)
		}
	}
}

func TestALinkOutOfTheRepositoryIsNotRead(t *testing.T) {
	t.Parallel()
	around := writeFiles(t, map[string]string{
		"outside/budget.yaml": strings.Replace(oldBudget, "old", "hunter2", 1), "repo/.git/config": "", "repo/shared/budget.yaml": oldBudget, "repo/apps/.keep": "",
	})
	must(t, os.Symlink("../../outside", around+"/repo/apps/out"))
	must(t, os.Symlink("../shared", around+"/repo/apps/in"))
	assertOutput(t, execute(t, around+"/repo/apps", nil, strings.Fields(checkDirectory)...), 1, "shop/old: ", "out: is a symlink to a path outside the repository")
	assertRejected(t, execute(t, around+"/repo/apps", nil, strings.Fields(checkDirectory+"/out")...), "outside the repository")
}
