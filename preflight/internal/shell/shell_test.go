package shell

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestAShellReadsBackTheSameWords(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	words := []string{"plain", "", "two words", "it's", "$(echo x)", "`echo x`", "a;b", "*", "~", "line\nbreak", `back\slash`}
	got, err := exec.Command("sh", "-c", `printf '%s|' `+Command(words...)).Output()
	if want := strings.Join(words, "|") + "|"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestANameIsNeverAFlag(t *testing.T) {
	for name, want := range map[string]string{
		"web":   "kubectl delete rolebinding web -n shop",
		"--all": "kubectl delete -n shop -- rolebinding --all",
		"--":    "kubectl delete -n shop -- rolebinding --",
	} {
		if got := Command("kubectl", "delete", "-n", "shop", "--", "rolebinding", name); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// Whatever is not a literal may be users' text.
func TestEveryCommandPutsNamesAfterAFlagOrTheDashes(t *testing.T) {
	var files []string
	for _, pattern := range []string{"../*/*.go", "../*/*/*.go", "../*/*/*/*.go"} {
		matches, _ := filepath.Glob(pattern)
		files = append(files, matches...)
	}
	calls, positions := 0, token.NewFileSet()
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") }) {
		parsed, err := parser.ParseFile(positions, file, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(parsed) {
			call, _ := node.(*ast.CallExpr)
			if call == nil || call.Ellipsis.IsValid() {
				continue
			}
			words := call.Args
			switch types.ExprString(call.Fun) {
			case "Helm", "upgrade.Helm":
				words = words[1:]
			case "shell.Command":
			default:
				continue
			}
			calls++
			before := ""
			for _, word := range words {
				if _, isLiteral := word.(*ast.BasicLit); !isLiteral && !strings.HasPrefix(before, `"-`) {
					t.Errorf(`%s: put %s after "--"`, positions.Position(word.Pos()), types.ExprString(word))
				}
				if before = types.ExprString(word); before == `"--"` {
					break
				}
			}
		}
	}
	if calls == 0 {
		t.Error("no command was found")
	}
}
