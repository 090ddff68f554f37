package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// outcome is the exit code and output of a command.
type outcome struct {
	stdout, stderr string
	code           int
}

// execute runs a command in a directory, with no cluster and an empty home for Helm and Docker. TestMain has put the program on PATH.
func execute(t *testing.T, directory string, env []string, argv ...string) outcome {
	t.Helper()
	home := t.TempDir()
	command := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	command.Env = slices.Concat(os.Environ(), []string{
		"HELM_CONFIG_HOME=" + home, "HELM_CACHE_HOME=" + home, "DOCKER_CONFIG=" + home, "KUBECONFIG=" + filepath.Join(home, "none"), "KUBERNETES_SERVICE_HOST=",
	}, env)
	var stdout, stderr strings.Builder
	command.Dir, command.Stdout, command.Stderr = directory, &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

func assertRejected(t *testing.T, result outcome, cause string) {
	t.Helper()
	if result.code != exitError || result.stdout != "" || !strings.Contains(result.stderr, cause) || strings.Count(result.stderr, "\n") != 1 {
		t.Errorf("want exit 2 and one line with %q, got exit %d: %.600s", cause, result.code, result.stderr+result.stdout)
	}
}

func writeFiles(t *testing.T, texts map[string]string) (directory string) {
	t.Helper()
	files := fstest.MapFS{}
	for path, text := range texts {
		files[path] = &fstest.MapFile{Data: []byte(text)}
	}
	directory = t.TempDir()
	must(t, os.CopyFS(directory, files))
	return directory
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(text)
}

// runShell runs a script in a directory, as a user or a CI runner would. Its arguments are $1 and on.
func runShell(t *testing.T, directory string, env []string, script string, args ...string) outcome {
	t.Helper()
	return execute(t, directory, env, append([]string{"bash", "-e", "-o", "pipefail", "-c", script, "bash"}, args...)...)
}

// exits fails the test unless the command ended with that code, and printed each text.
func (o outcome) exits(t *testing.T, code int, texts ...string) outcome {
	t.Helper()
	if o.code != code || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(o.stdout+o.stderr, text) }) {
		t.Fatalf("want exit %d and %q, got exit %d:\n%s", code, texts, o.code, o.stdout+o.stderr)
	}
	return o
}

// gitAuthor lets Git commit where no one is configured.
var gitAuthor = []string{"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.test", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.test"}
