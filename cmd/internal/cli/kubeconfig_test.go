package cli

import (
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
)

func TestKubectlFlagsPreservePodCredentials(t *testing.T) {
	isolate(t)
	var identity atomic.Value
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		identity.Store(strings.TrimSpace(r.Header.Get("Authorization") + " " + r.Header.Get("Impersonate-User") + " " + r.Header.Get("Impersonate-Extra-Team")))
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	host, port, err := net.SplitHostPort(server.Listener.Addr().String())
	must(t, err)
	t.Setenv("KUBERNETES_SERVICE_HOST", host)
	t.Setenv("KUBERNETES_SERVICE_PORT", port)
	must(t, os.WriteFile("token", []byte("of-the-pod"), 0o600))
	must(t, os.WriteFile("ca.crt", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))

	for flags, want := range map[string]string{
		"":                                      "Bearer of-the-pod",
		"--request-timeout 30s -n keda":         "Bearer of-the-pod",
		"--as auditor --as-user-extra team=sre": "Bearer of-the-pod auditor sre",
		"--token mine":                          "Bearer mine",
		// A server named by a flag never gets the pod's token.
		"--server " + server.URL + " --certificate-authority ca.crt": "",
	} {
		identity.Store("no request")
		_, stderr, _ := runInProcess(t, &app{serviceAccount: "."}, strings.Fields("keda-preflight check --only cluster "+flags)...)
		if got := identity.Load(); got != want {
			t.Errorf("with %q the server saw %q, want %q; %s", flags, got, want, stderr)
		}
	}
}
