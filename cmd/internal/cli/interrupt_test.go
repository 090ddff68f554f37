//go:build unix

package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func TestCtrlCStopsARequestThatHangs(t *testing.T) {
	isolate(t)
	asked := make(chan struct{})
	announce := sync.OnceFunc(func() { close(asked) })
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		announce()
		<-r.Context().Done()
	}))
	defer server.Close()
	interrupt(t, func(io.Writer) { <-asked }, "check", "--server", server.URL, "--timeout", "1h")
}

func TestCtrlCStopsAReadOfStdin(t *testing.T) {
	isolate(t)
	// The write is larger than the pipe's buffer, so it returns only once the program is reading.
	feed := func(stdin io.Writer) { _, _ = io.WriteString(stdin, strings.Repeat("# more to come\n", 20_000)) }
	interrupt(t, feed, "check", "--offline", "--kube-version", "1.30", "-f", "-", "--timeout", "1h")
}

func TestSIGTERMRemovesWorkersAndTempDirectories(t *testing.T) {
	t.Parallel()
	asked, hungUp := make(chan struct{}), make(chan struct{})
	host := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		close(asked)
		<-r.Context().Done()
		close(hungUp)
	}))
	defer host.Close()
	chart, scratch := writeFiles(t, map[string]string{
		"Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}", "values.schema.json": `{"$ref": "` + host.URL + `"}`,
	}), t.TempDir()
	program := exec.CommandContext(t.Context(), programName, "check", "--offline", "--kube-version", "1.34", "--chart", chart)
	program.Env = append(os.Environ(), "TMPDIR="+scratch)
	must(t, program.Start())
	<-asked
	must(t, program.Process.Signal(syscall.SIGTERM))
	_ = program.Wait()
	<-hungUp
	if left, _ := os.ReadDir(scratch); len(left) > 0 || program.ProcessState.ExitCode() != exitTerminated {
		t.Errorf("it ended with %s, and left %v", program.ProcessState, left)
	}
}

func TestClosedPipeRemovesTempDirectories(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	must(t, err)
	must(t, reader.Close())
	defer writer.Close()
	var stderr strings.Builder
	chart, temporary := writeFiles(t, map[string]string{"Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}"}), t.TempDir()
	program := exec.CommandContext(t.Context(), programName, "check", "--offline", "--kube-version", "1.34", "--chart", chart)
	program.Env, program.Stdout, program.Stderr = append(os.Environ(), "TMPDIR="+temporary), writer, &stderr
	_ = program.Run()
	if left, _ := os.ReadDir(temporary); len(left) > 0 || program.ProcessState.ExitCode() != exitBrokenPipe || stderr.Len() > 0 {
		t.Errorf("it ended with %s and %q, and left %v", program.ProcessState, stderr.String(), left)
	}
}

func interrupt(t *testing.T, waitUntilBusy func(stdin io.Writer), args ...string) {
	var output strings.Builder
	program := exec.CommandContext(t.Context(), programName, args...)
	program.Stdout, program.Stderr = &output, &output
	stdin, err := program.StdinPipe()
	must(t, err)
	must(t, program.Start())
	waitUntilBusy(stdin)
	must(t, program.Process.Signal(os.Interrupt))
	_ = program.Wait()
	if code := program.ProcessState.ExitCode(); code != exitInterrupted || output.Len() > 0 {
		t.Errorf("got exit code %d and %q, want %d and no output", code, output.String(), exitInterrupted)
	}
}

func TestHangingExecPluginTimesOut(t *testing.T) {
	t.Parallel()
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	// The plugin blocks until the program exits.
	directory := writeFiles(t, map[string]string{"kubeconfig": `
current-context: login
clusters: [{name: local, cluster: {server: "` + server.URL + `", insecure-skip-tls-verify: true}}]
contexts: [{name: login, context: {cluster: local, user: login}}]
users:
  - name: login
    user: {exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: sh, args: [-c, "while kill -0 $PPID 2>&-; do sleep 1; done"]}}
`})
	assertRejected(t, execute(t, directory, nil, programName, "check", "--kubeconfig", "kubeconfig", "--timeout", "2s"), "the time limit of 2s ran out")
}
