//go:build !race

package cli

import (
	"cmp"
	"net/http/httptest"
	"os"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"keda-preflight/fixtures/charthost"
	"keda-preflight/fixtures/faults"
)

// TestChartDownloadsUnderFaults injects each fault of the sweep into each request of a download.
// A transient fault must change nothing. A persistent one may also cause an error.
func TestChartDownloadsUnderFaults(t *testing.T) {
	t.Parallel()
	// A run that must recover has a long timeout, for a busy machine. A hang has a short one.
	const patient, brief, grace = 2 * time.Minute, 18 * time.Second, 30 * time.Second
	var running errgroup.Group
	running.SetLimit(12)
	for _, host := range charthost.All(t) {
		download := func(fault faults.Case, timeout time.Duration) (outcome, []faults.Request) {
			proxy := faults.NewProxy(&faults.Upstream{Server: host.Handler}, fault)
			server := httptest.NewUnstartedServer(proxy)
			server.Config.ConnContext = faults.RememberConnection
			server.Start()
			defer server.Close()
			defer server.CloseClientConnections()
			flags := append(host.Flags(server.Listener.Addr().String()), "--timeout", timeout.String())
			return checkChart(t, nil, flags...), proxy.Seen()
		}
		clean, requests := download(faults.Case{}, patient)
		assertRendered(t, clean)
		cases := faults.Plan(requests, 0, 1)
		if os.Getenv("FAULTS") == "" {
			cases = slices.Concat(cases, faults.Plan(requests, 3, 1), faults.Plan(requests, 6, 1))
		}
		for _, fault := range cases {
			running.Go(func() error {
				timeout := patient
				if fault.Kind.Name == "hang" {
					timeout = brief
				}
				// A repository's 401 or 403 is not retried, because no credential is renewed.
				isTransient := !fault.Persists && !slices.Contains([]string{"401", "403"}, fault.Kind.Name)
				start := time.Now()
				result, _ := download(fault, timeout)
				if result.stdout != clean.stdout && (isTransient || result.code != 2) || time.Since(start) > timeout+grace {
					t.Errorf("%s of a %s, after %s:\n%s", fault, host.Name, time.Since(start), cmp.Or(result.stderr, result.stdout))
				}
				return nil
			})
		}
	}
	_ = running.Wait()
}
