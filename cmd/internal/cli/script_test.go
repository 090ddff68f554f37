package cli

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"keda-preflight/fixtures/schema"
)

var update = flag.Bool("update", false, "rewrite the expected output in scripts and in the docs")

// TestMain puts this binary on PATH under each of the program's names.
func TestMain(m *testing.M) {
	programs := map[string]func(){}
	for _, name := range []string{programName, "kubectl-preflight", "kubectl-keda_preflight", "kubectl_complete-preflight", "kubectl_complete-keda_preflight"} {
		programs[name] = func() { os.Exit(Main()) }
	}
	testscript.Main(m, programs)
}

func TestScripts(t *testing.T) {
	testscript.Run(t, scriptParams("testdata/scripts"))
}

func scriptParams(dir string) testscript.Params {
	return testscript.Params{
		Dir:                 dir,
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("NEWLINE", "\n")
			formats, err := filepath.Abs("../../../fixtures/formats")
			env.Setenv("FORMATS", formats)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   scriptExits,
			"rejects": scriptRejects,
			"valid":   scriptValid,
		},
	}
}

// scriptExits is `exits CODE PROGRAM ARG...`, because `! exec` accepts any non-zero exit code.
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code is %d, want %s", code, args[0])
	}
	if code != exitError && ts.ReadFile("stderr") != "" {
		ts.Fatalf("stderr is not empty")
	}
}

// scriptRejects is `rejects PATTERN ARG...`: the program exits 2, with nothing but one matching line on stderr.
func scriptRejects(ts *testscript.TestScript, _ bool, args []string) {
	scriptExits(ts, false, append([]string{"2", programName}, args[1:]...))
	if line := regexp.MustCompile(`\Aerror: .*(` + args[0] + `).*\n\z`); !line.MatchString(ts.ReadFile("stderr")) {
		ts.Fatalf("stderr is not one line that matches %s", args[0])
	}
	if ts.ReadFile("stdout") != "" {
		ts.Fatalf("stdout is not empty")
	}
}

// scriptValid is `valid FILE`: the file is a JSON report that follows the schema.
func scriptValid(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(schema.Validate(ts.ReadFile(args[0])))
}
