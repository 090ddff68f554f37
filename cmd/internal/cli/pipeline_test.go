//go:build unix && !race

package cli

import (
	"encoding/xml"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"keda-preflight/cmd/internal/config"
)

// These tests are of scripts, in which the race detector has nothing to find.

const (
	validBudget   = "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: web}\nspec: {minAvailable: 1}\n"
	invalidBudget = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: web}\nspec: {minAvailable: 1}\n"
)

func createProject(t *testing.T, budget string) (directory string) {
	return writeFiles(t, map[string]string{"k8s/budget.yaml": budget})
}

type actionStep struct {
	ID, Run   string
	Env, With map[string]any
}

type actionFile struct {
	Inputs map[string]any
	Runs   struct{ Steps []actionStep }
}

// actionRun is the result of the action's last step.
type actionRun struct {
	outcome
	outputs map[string]string
	summary string
}

var inputExpression = regexp.MustCompile(`\$\{\{ inputs\.([a-z-]+)[^}]*\}\}`)

// runAction runs the check step of action.yml, with the environment that the file defines.
func runAction(t *testing.T, workspace string, with map[string]any, env ...string) actionRun {
	t.Helper()
	action := readShipped[actionFile](t, "action.yml")
	inputs := map[string]string{"binary": programName}
	for name, value := range with {
		if action.Inputs[name] == nil {
			t.Fatalf("the action has no input %s", name)
		}
		inputs[name] = fmt.Sprint(value)
	}
	step := action.Runs.Steps[len(action.Runs.Steps)-1]
	for name, value := range step.Env {
		env = append(env, name+"="+inputs[inputExpression.FindStringSubmatch(value.(string))[1]])
	}
	temp := writeFiles(t, map[string]string{"output": "", "summary": ""})
	readFile(t, repositoryRoot(t), ".ci/action") // Go's test cache does not see what bash reads.
	// These tests may themselves run on a pull request.
	env = append([]string{"GITHUB_BASE_REF=", "GITHUB_REF="}, env...)
	env = append(env, "GITHUB_ACTION_PATH="+repositoryRoot(t), "RUNNER_TEMP="+temp, "GITHUB_OUTPUT="+temp+"/output", "GITHUB_STEP_SUMMARY="+temp+"/summary")

	run := actionRun{outcome: runShell(t, workspace, env, step.Run), outputs: map[string]string{}}
	run.summary = readFile(t, temp, "summary")
	for line := range strings.Lines(readFile(t, temp, "output")) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		run.outputs[name] = value
	}
	return run
}

func (run actionRun) ends(t *testing.T, code int, verdict string) actionRun {
	t.Helper()
	run.exits(t, code)
	if run.outputs["verdict"] != verdict || run.outputs["exit-code"] != fmt.Sprint(code) || run.summary == "" {
		t.Errorf("want verdict %s and a summary, got %v and %q\n%+v", verdict, run.outputs, run.summary, run.outcome)
	}
	return run
}

// createRepositoryWithExistingFailure returns a repository on a branch with only main's failure, and main's commit.
func createRepositoryWithExistingFailure(t *testing.T) (directory, base string) {
	directory = createProject(t, invalidBudget)
	const commit = "git add . && git commit --quiet --allow-empty -m Change"
	made := runShell(t, directory, gitAuthor, "git init --quiet -b main && "+commit+" && git rev-parse HEAD && git switch --quiet -c change && echo '#' >>k8s/budget.yaml && "+commit)
	return directory, strings.TrimSpace(made.exits(t, 0).stdout)
}

// createSelfWaivingChange returns a repository on a branch that adds a failure and a configuration that ignores it, and main's commit.
func createSelfWaivingChange(t *testing.T) (directory, base string) {
	directory = createProject(t, validBudget)
	const script = `git init --quiet -b main && git add . && git commit --quiet -m Start && git rev-parse HEAD && git switch --quiet -c change &&
		printf %s "$1" >k8s/budget.yaml && echo 'defaults: {ignore: [api]}' >.keda-preflight.yaml && git add . && git commit --quiet -m Change`
	return directory, strings.TrimSpace(runShell(t, directory, gitAuthor, script, invalidBudget).exits(t, 0).stdout)
}

func TestAction(t *testing.T) {
	t.Parallel()
	type workflow struct {
		Jobs map[string]struct{ Steps []actionStep }
	}
	example := readShipped[workflow](t, "docs/examples/github-workflow.yml").Jobs["preflight"].Steps[1].With

	t.Run("annotates an invalid manifest", func(t *testing.T) {
		run := runAction(t, createProject(t, invalidBudget), example).ends(t, 1, "fail")
		run.exits(t, 1, "\n::error file=k8s/budget.yaml,line=1,")
		if report := readFile(t, run.outputs["report"]); !strings.Contains(report, "api.served") || !strings.Contains(run.summary, "api.served") {
			t.Errorf("the finding is not in both the report and the summary:\n%s\n%s", report, run.summary)
		}
	})
	t.Run("passes a valid manifest", func(t *testing.T) {
		run := runAction(t, createProject(t, validBudget), map[string]any{"offline": true, "kube-version": "1.33", "files": "k8s", "args": "--only api"})
		run.ends(t, 0, "pass")
		runAction(t, createProject(t, validBudget), example).exits(t, 0)
	})
	t.Run("compares a pull request with its base", func(t *testing.T) {
		origin, base := createRepositoryWithExistingFailure(t)
		workspace := t.TempDir()
		runShell(t, workspace, nil, `git clone --quiet --depth=1 "file://$1" .`, origin).exits(t, 0)
		with, head := maps.Clone(example), strings.TrimSpace(runShell(t, workspace, nil, "git rev-parse HEAD").stdout)
		runAction(t, workspace, with).exits(t, 1)
		runAction(t, workspace, with, "GITHUB_BASE_REF=main", "GITHUB_REF=refs/pull/1/merge", "GITHUB_SHA="+head).exits(t, 0, "1 already in the baseline")
		run := runAction(t, workspace, with, "GITHUB_BASE_REF=main")
		run.exits(t, 0)
		if verdict, diff, _ := strings.Cut(run.summary, "### Rendered changes"); !strings.Contains(verdict, "PASS") || !strings.Contains(diff, "Objects: ") {
			t.Errorf("the summary lacks the diff below the verdict:\n%s", run.summary)
		}
		runAction(t, workspace, with, "GITHUB_BASE_REF=gone").ends(t, 2, "error").exits(t, 2, "could not be fetched")
		with["baseline"] = "none"
		runAction(t, workspace, with, "GITHUB_BASE_REF=main").exits(t, 1)
		with["baseline"] = base
		runAction(t, workspace, with).exits(t, 0)
	})
	t.Run("reads the configuration from the base", func(t *testing.T) {
		origin, _ := createSelfWaivingChange(t)
		workspace := t.TempDir()
		runShell(t, workspace, nil, `git clone --quiet --depth=1 "file://$1" .`, origin).exits(t, 0)
		with := maps.Clone(example)
		runAction(t, workspace, with, "GITHUB_BASE_REF=main").exits(t, 1, "the change edits")
		with["baseline"] = "none"
		runAction(t, workspace, with, "GITHUB_BASE_REF=main").exits(t, 1, "is not used")
		runAction(t, workspace, with, "GITHUB_BASE_REF=gone").exits(t, 1, "is not used")
		runAction(t, workspace, with, "GITHUB_BASE_REF=change").exits(t, 0)
		with["config"] = config.DefaultPath
		runAction(t, workspace, with, "GITHUB_BASE_REF=main").exits(t, 0)
	})
	t.Run("does not pass when it cannot run", func(t *testing.T) {
		runAction(t, t.TempDir(), nil).ends(t, 2, "error").exits(t, 2, "no kubeconfig", "\n::error ")
		runAction(t, t.TempDir(), map[string]any{"args": "--help"}).ends(t, 2, "error")
		runAction(t, t.TempDir(), map[string]any{"offline": true, "kube-version": "1.33", "args": "--only 'api"}).ends(t, 2, "error")
	})
	t.Run("takes inputs as text", func(t *testing.T) {
		const odd = "a b $(touch ran) `touch ran`;*"
		workspace := writeFiles(t, map[string]string{odd + "/budget.yaml": invalidBudget, "k8s/budget.yaml": validBudget})
		runAction(t, workspace, map[string]any{"offline": true, "kube-version": "1.33", "files": "k8s\r\n\n" + odd + "\n"}).ends(t, 1, "fail")
		runAction(t, workspace, map[string]any{"offline": true, "args": "--kube-version 1.33\n-f '" + odd + "'"}).ends(t, 1, "fail")
		if _, err := os.Stat(filepath.Join(workspace, "ran")); err == nil {
			t.Error("an input was run as a command")
		}
	})
}

// An expression in a script would be pasted into it, and an input that no flag takes would be ignored.
func TestActionPassesEveryInputThroughTheEnvironment(t *testing.T) {
	t.Parallel()
	action := readShipped[actionFile](t, "action.yml")
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("step %s has an expression in its script", step.ID)
		}
	}
	help := execute(t, "", nil, programName, "check", "--help").exits(t, 0).stdout
	for name := range action.Inputs {
		if slices.Contains([]string{"args", "binary"}, name) {
			continue
		}
		flag := "--" + strings.Replace(name, "files", "filename", 1)
		run := runAction(t, t.TempDir(), map[string]any{name: "given", "binary": "echo"})
		if !strings.Contains(run.stdout, " "+flag+"=given\n") {
			t.Errorf("%s is not passed on: %s", name, run.stdout)
		}
		if !strings.Contains(help, flag+" ") && !strings.Contains(help, flag+"[") {
			t.Errorf("check has no flag %s", flag)
		}
	}
}

func TestGitLabJob(t *testing.T) {
	t.Parallel()
	job := readShipped[map[string]struct {
		Variables map[string]string
		Script    []string
		Artifacts struct{ Reports struct{ JUnit string } }
	}](t, "docs/examples/gitlab-ci.yml")["keda-preflight"]
	var env []string
	for name, value := range job.Variables {
		env = append(env, name+"="+value)
	}
	for code, budget := range []string{validBudget, invalidBudget} {
		project := createProject(t, budget)
		runShell(t, project, env, `sh -ec "$1"`, strings.Join(job.Script, "\n")).exits(t, code)
		var results struct {
			Failures []string `xml:"testsuite>testcase>failure"`
		}
		junit := readFile(t, project, job.Artifacts.Reports.JUnit)
		if err := xml.Unmarshal([]byte(junit), &results); err != nil || len(results.Failures) != code {
			t.Errorf("want %d failed tests (%v):\n%s", code, err, junit)
		}
	}
	project, base := createRepositoryWithExistingFailure(t)
	runShell(t, project, append(env, "CI_MERGE_REQUEST_DIFF_BASE_SHA="+base), `sh -ec "$1"`, strings.Join(job.Script, "\n")).exits(t, 0)
	project, base = createSelfWaivingChange(t)
	runShell(t, project, append(env, "CI_MERGE_REQUEST_DIFF_BASE_SHA="+base), `sh -ec "$1"`, strings.Join(job.Script, "\n")).exits(t, 1, "the change edits")
}
