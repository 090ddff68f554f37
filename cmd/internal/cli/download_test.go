package cli

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"keda-preflight/fixtures/charthost"
	"keda-preflight/preflight/report"
)

const mockSignature = "signed-token-is-secret"

var mockBasic = base64.StdEncoding.EncodeToString([]byte(charthost.User + ":" + charthost.Password))

// checkChart checks a chart offline, and fails the test if any output shows a credential.
func checkChart(t *testing.T, env []string, flags ...string) outcome {
	t.Helper()
	result := execute(t, t.TempDir(), env, append([]string{programName, "check", "-o", "json", "--offline", "--kube-version", "1.34"}, flags...)...)
	for _, secret := range []string{charthost.Password, mockBasic, mockSignature} {
		if strings.Contains(result.stdout+result.stderr, secret) {
			t.Errorf("%s is shown:\n%+v", secret, result)
		}
	}
	return result
}

// renders returns the subjects of chart.render's findings of one status.
func (o outcome) renders(status report.Status) (subjects []string) {
	var result report.Report
	_ = json.Unmarshal([]byte(o.stdout), &result) // What is no report has no findings.
	for _, finding := range result.Findings {
		if finding.Check == "chart.render" && finding.Status == status {
			subjects = append(subjects, finding.Subject)
		}
	}
	return subjects
}

func assertRendered(t *testing.T, result outcome) {
	t.Helper()
	if result.code != 0 || len(result.renders(report.Pass)) != 1 {
		t.Errorf("the chart was not rendered:\n%+v", result)
	}
}

func TestChartCredentialsComeFromFlagsOrHelm(t *testing.T) {
	t.Parallel()
	for _, host := range charthost.All(t) {
		t.Run(host.Name, func(t *testing.T) {
			address := charthost.Serve(t, charthost.Guard(host))
			chart, login := host.Flags(address), []string{"--username", charthost.User, "--password", charthost.Password}
			assertRejected(t, checkChart(t, nil, chart...), "give credentials")
			assertRejected(t, checkChart(t, nil, append(chart, "--username", "other", "--password", charthost.Password)...), "give credentials")
			assertRendered(t, checkChart(t, nil, append(chart, login...)...))

			if host.Name == "registry" {
				// If the file exists, Helm does not use the system's keychain.
				config := filepath.Join(t.TempDir(), "config.json")
				must(t, os.WriteFile(config, fmt.Appendf(nil, `{"auths":{%q:{"auth":%q}}}`, address, mockBasic), 0o600))
				assertRendered(t, checkChart(t, []string{"HELM_REGISTRY_CONFIG=" + config}, chart...))
				return
			}
			assertRendered(t, checkChart(t, nil, host.Flags(charthost.User+":"+charthost.Password+"@"+address)...))
			assertRejected(t, checkChart(t, nil, host.Flags("other:"+charthost.Password+"@"+address)...), "give credentials")
			assertRejected(t, checkChart(t, nil, host.Flags("other:"+charthost.Password+"/x@"+address)...), "percent-encode")
		})
	}
}

func TestChartRedirectsAreFollowedWithoutTheCredentials(t *testing.T) {
	t.Parallel()
	for _, host := range charthost.All(t) {
		t.Run(host.Name, func(t *testing.T) {
			var isDown atomic.Bool
			storage := charthost.Serve(t, func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Authorization") != "" {
					t.Errorf("%s got the credentials of another port", r.URL.Path)
				}
				if isDown.Load() {
					panic(http.ErrAbortHandler)
				}
				host.ServeHTTP(w, r)
			})
			front := charthost.Serve(t, charthost.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				target := url.URL{Scheme: "http", Host: storage, Path: r.URL.Path, RawQuery: "signature=" + mockSignature}
				http.Redirect(w, r, target.String(), http.StatusTemporaryRedirect)
			})))
			flags := append(host.Flags(front), "--username", charthost.User, "--password", charthost.Password)
			assertRendered(t, checkChart(t, nil, flags...))
			isDown.Store(true)
			assertRejected(t, checkChart(t, nil, flags...), "EOF")

			circle := charthost.Serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.Path, http.StatusFound) })
			assertRejected(t, checkChart(t, nil, host.Flags(circle)...), "redirects")
		})
	}
}

func TestStalledChartDownloadTimesOut(t *testing.T) {
	t.Parallel()
	address := charthost.Serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	for _, host := range charthost.All(t) {
		result := checkChart(t, nil, append(host.Flags(address), "--timeout", "1500ms")...)
		// A busy machine may run out of time before the second attempt does.
		if result.code != 2 || !strings.Contains(result.stderr, "timed out") && !strings.Contains(result.stderr, "time limit") {
			t.Error(result)
		}
	}
}

// One source that cannot be read must not hide the others, nor pass.
func TestAnApplicationWhoseRepositoryIsDownIsUnknown(t *testing.T) {
	t.Parallel()
	const application = `---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %s, namespace: argocd}
spec: {project: default, destination: {namespace: shop}, source: {repoURL: "http://%s", chart: shop, targetRevision: 2.0.0}}
`
	well := charthost.Serve(t, charthost.All(t)[0].ServeHTTP)
	down := charthost.Serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	directory := writeFiles(t, map[string]string{
		"apps.yaml": fmt.Sprintf(application, "down", charthost.User+":"+charthost.Password+"@"+down) + fmt.Sprintf(application, "well", well),
	})
	result := checkChart(t, nil, "-f", directory)
	if unknown := result.renders(report.Unknown); result.code != 3 || len(unknown) != 1 || !strings.HasSuffix(unknown[0], "/down") {
		t.Errorf("want one of the two charts unknown:\n%+v", result)
	}
}
