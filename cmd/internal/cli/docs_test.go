package cli

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"keda-preflight/docs"
	"keda-preflight/matrix"
	"keda-preflight/preflight"
)

func repositoryRoot(t *testing.T) string {
	t.Helper()
	root, err := filepath.Abs("../../..")
	must(t, err)
	return root
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCheckPagesMatchCheckIDs(t *testing.T) {
	pages, err := fs.Glob(docs.Checks, "checks/*.*.md")
	must(t, err)
	for _, check := range preflight.Checks() {
		name := "checks/" + check.ID + ".md"
		page, _, _ := runInProcess(t, &app{}, programName, "explain", check.ID)
		if !strings.HasPrefix(page, "# "+check.ID+"\n") {
			t.Errorf("docs/%s must exist and start with %q", name, "# "+check.ID)
		}
		pages = slices.DeleteFunc(pages, func(page string) bool { return page == name })
	}
	if len(pages) > 0 {
		t.Errorf("no check has these pages: %v", pages)
	}
}

// TestDocs runs the commands of every console block that need no cluster, and compares their output.
//
// They run at 100 columns, on the matrix's date, in a temporary directory with a copy of fixtures/.
// `$ cat FILE` creates that file for the page's later commands, or compares it if it exists.
// `$ echo $?` prints the last exit code, and a line of `...` matches any lines.
func TestDocs(t *testing.T) {
	root := repositoryRoot(t)
	for _, page := range markdownPages(t, root) {
		t.Run(page, func(t *testing.T) {
			file := filepath.Join(root, page)
			written, err := os.ReadFile(file)
			must(t, err)
			session := newDocSession(t, root)
			actual := consoleBlock.ReplaceAllStringFunc(string(written), session.replay)
			if diff := cmp.Diff(string(written), actual); diff != "" && *update {
				must(t, os.WriteFile(file, []byte(actual), 0o644))
			} else if diff != "" {
				t.Errorf("-page +program (accept with -update):\n%s", diff)
			}
		})
	}
}

func markdownPages(t *testing.T, root string) []string {
	pages, err := fs.Glob(os.DirFS(root), "README.md")
	must(t, err)
	must(t, fs.WalkDir(os.DirFS(root), "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" {
			pages = append(pages, name)
		}
		return err
	}))
	return pages
}

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n.*?^```$")
	promptLine   = regexp.MustCompile(`(?m)^\$ (?:.*\\\n)*.*\n`)
	ourCommand   = regexp.MustCompile(`^(keda-preflight|kubectl preflight|kubectl keda-preflight|go run \./cmd/keda-preflight)( |$)`)
	needsNothing = regexp.MustCompile(`^(matrix|explain)\b|--(offline|snapshot)\b`)
	shellWord    = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|[^\s'"])+`)
	quotedPart   = regexp.MustCompile(`'([^']*)'|"([^"]*)"`)
)

// docSession is the shell state of one page's commands.
type docSession struct {
	t   *testing.T
	now time.Time
	// code is the last command's exit code, or nothing if it was not run.
	code string
	// shown has the files that the page created, which it may create again with other contents.
	shown map[string]bool
}

func newDocSession(t *testing.T, root string) *docSession {
	isolate(t)
	t.Setenv("COLUMNS", "100")
	// A copy, because the patch of fix names a file by its real path.
	must(t, os.CopyFS("fixtures", os.DirFS(filepath.Join(root, "fixtures"))))
	now, err := time.Parse(time.DateOnly, matrix.Default().Date())
	must(t, err)
	return &docSession{t: t, now: now, shown: map[string]bool{}}
}

// isolate moves a test to an empty directory, with no access to a cluster.
func isolate(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("HOME", dir)
	t.Setenv("KUBECONFIG", filepath.Join(dir, "none"))
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	t.Setenv("COLUMNS", "")
}

// replay returns a console block with the actual output of its commands.
func (s *docSession) replay(block string) string {
	block = strings.TrimSuffix(block, "```")
	outputs := promptLine.Split(block, -1)
	replayed := outputs[0]
	for i, prompt := range promptLine.FindAllString(block, -1) {
		written := outputs[i+1]
		command := strings.TrimSpace(strings.ReplaceAll(prompt[2:], "\\\n", " "))
		// Blank lines may separate commands.
		text := strings.TrimRight(written, "\n")
		if actual, ran := s.run(command, written); ran && !sameOutput(text, strings.TrimRight(actual, "\n")) {
			written = actual
		}
		replayed += prompt + written
	}
	return replayed + "```"
}

func sameOutput(written, actual string) bool {
	pattern := regexp.MustCompile(`(?m)^ *\\\.\\\.\\\.\n`).ReplaceAllLiteralString(regexp.QuoteMeta(written+"\n"), `(?:.*\n)*`)
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(actual + "\n")
}

func (s *docSession) run(command, written string) (output string, ran bool) {
	code := s.code
	s.code = ""
	if command == "echo $?" {
		return code + "\n", code != ""
	}
	if file, isCat := strings.CutPrefix(command, "cat "); isCat {
		return s.cat(file, written)
	}
	program := ourCommand.FindString(command)
	if program == "" || !needsNothing.MatchString(command[len(program):]) {
		return "", false
	}
	argv := []string{programName}
	if plugin, isPlugin := strings.CutPrefix(strings.TrimSpace(program), "kubectl "); isPlugin {
		argv[0] = "kubectl-" + strings.ReplaceAll(plugin, "-", "_")
	}
	for _, word := range shellWord.FindAllString(command[len(program):], -1) {
		if word == "|" || word == "&&" || word[0] == '$' {
			s.t.Fatalf("%s: a test cannot run %s; use an sh block", command, word)
		}
		argv = append(argv, quotedPart.ReplaceAllString(word, "$1$2"))
	}
	return s.runProgram(argv), true
}

func (s *docSession) runProgram(argv []string) string {
	redirect := ""
	if i := slices.Index(argv, ">"); i > 0 {
		argv, redirect = argv[:i], argv[i+1]
	}
	stdout, stderr, code := runInProcess(s.t, &app{now: s.now}, argv...)
	s.code = strconv.Itoa(code)
	if redirect != "" {
		must(s.t, os.WriteFile(redirect, []byte(stdout), 0o644))
		return stderr
	}
	return stdout + stderr
}

func runInProcess(t *testing.T, a *app, argv ...string) (stdout, stderr string, code int) {
	var out, errs strings.Builder
	a.stdin, a.stdout, a.stderr = strings.NewReader(""), &out, &errs
	code = a.run(t.Context(), argv)
	return out.String(), errs.String(), code
}

func (s *docSession) cat(file, written string) (output string, compared bool) {
	if !filepath.IsLocal(file) {
		return "", false
	}
	data, err := os.ReadFile(file)
	if strings.HasPrefix(path.Clean(file), "fixtures/") {
		must(s.t, err)
	}
	if err == nil && !s.shown[file] {
		return string(data), true
	}
	s.shown[file] = true
	must(s.t, os.MkdirAll(filepath.Dir(file), 0o755))
	must(s.t, os.WriteFile(file, []byte(written), 0o644))
	return "", false
}

func TestDocSessionDetectsStaleOutput(t *testing.T) {
	session := newDocSession(t, repositoryRoot(t))
	const command = "```console\n$ keda-preflight explain \\\n    'no such'\n"
	const actual = "error: unknown check \"no such\": the explain command lists them\n"
	for written, want := range map[string]string{
		"stale\n$ echo $?\n0\n": actual + "$ echo $?\n2\n",
		"...\n" + actual:        "...\n" + actual,
		"...\nstale\n":          actual,
	} {
		if diff := cmp.Diff(command+want+"```", session.replay(command+written+"```")); diff != "" {
			t.Error(diff)
		}
	}
}
