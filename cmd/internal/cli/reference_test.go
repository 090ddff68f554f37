package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"keda-preflight/cmd/internal/config"
)

var flagsMarker = regexp.MustCompile(`(?s)<!-- flags of (\w+) -->\n.*?<!-- end -->`)

// TestReferenceHasEveryFlag compares the flag tables of docs/commands.md with the commands' flags.
func TestReferenceHasEveryFlag(t *testing.T) {
	file := filepath.Join(repositoryRoot(t), "docs/commands.md")
	written, err := os.ReadFile(file)
	must(t, err)
	root := newRootCommand(&app{name: programName})
	check, _, err := root.Find([]string{"check"})
	must(t, err)
	commands := map[string]*cobra.Command{}
	for _, cmd := range root.Commands() {
		commands[cmd.Name()] = cmd
		if formatFlagTables(cmd, check) != "" && !strings.Contains(string(written), "<!-- flags of "+cmd.Name()+" -->") {
			t.Errorf("docs/commands.md has no table for %s", cmd.Name())
		}
	}
	actual := flagsMarker.ReplaceAllStringFunc(string(written), func(section string) string {
		name := flagsMarker.FindStringSubmatch(section)[1]
		return fmt.Sprintf("<!-- flags of %s -->\n%s\n<!-- end -->", name, formatFlagTables(commands[name], check))
	})
	if diff := cmp.Diff(string(written), actual); diff != "" && *update {
		must(t, os.WriteFile(file, []byte(actual), 0o644))
	} else if diff != "" {
		t.Errorf("-page +program (accept with -update):\n%s", diff)
	}
}

// formatFlagTables lists every flag of check. For another command, it lists only the flags that differ from check's.
func formatFlagTables(cmd, check *cobra.Command) string {
	var out strings.Builder
	for _, heading := range headings {
		var rows, names []string
		selectFlags(cmd, heading).VisitAll(func(flag *pflag.Flag) {
			if checkFlag := check.Flags().Lookup(flag.Name); cmd == check || checkFlag == nil || checkFlag.Usage != flag.Usage {
				rows, names = append(rows, formatFlagRow(flag)), append(names, "`--"+flag.Name+"`")
			}
		})
		switch {
		case len(rows) == 0:
		case heading == kubectlHeading:
			fmt.Fprintf(&out, "\n%s: %s.\n", heading, strings.Join(names, ", "))
		case cmd == check:
			fmt.Fprintf(&out, "\n| %s | Description |\n|---|---|\n%s", heading, strings.Join(rows, ""))
		case out.Len() == 0:
			out.WriteString("\n| Flag | Description |\n|---|---|\n")
			fallthrough
		default:
			out.WriteString(strings.Join(rows, ""))
		}
	}
	return out.String()
}

func formatFlagRow(flag *pflag.Flag) string {
	value, usage := pflag.UnquoteUsage(flag)
	name := strings.TrimSpace("--" + flag.Name + " " + value)
	if flag.Shorthand != "" {
		name = "-" + flag.Shorthand + ", " + name
	}
	if !slices.Contains([]string{"", "[]", "false", "0"}, flag.DefValue) {
		usage += " (default " + flag.DefValue + ")"
	}
	return fmt.Sprintf("| `%s` | %s |\n", name, usage)
}

func TestWaiversPageListsSafeDefaults(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(repositoryRoot(t), "docs/waivers.md"))
	must(t, err)
	want := "`" + strings.Join(config.SafeDefaults, "`, `") + "`"
	if !strings.Contains(strings.Join(strings.Fields(string(page)), " "), want) {
		t.Errorf("docs/waivers.md does not list %s", want)
	}
}

func TestHelpFitsAndItsExamplesParse(t *testing.T) {
	isolate(t)
	names := []string{"help"}
	for _, cmd := range newRootCommand(&app{}).Commands() {
		names = append(names, cmd.Name())
	}
	for _, name := range names {
		argv := []string{programName, name, "--help"}
		if name == "help" {
			argv = argv[:2]
		}
		help, _, _ := runInProcess(t, &app{}, argv...)
		if !strings.Contains(help, "Examples:") {
			t.Errorf("%s has no examples", name)
		}
		for line := range strings.Lines(help) {
			example, isExample := strings.CutPrefix(line, "  "+programName+" ")
			if !isExample && utf8.RuneCountInString(line) > helpWidth+1 {
				t.Errorf("the help of %s is too wide: %q", name, line)
			}
			if isExample && !strings.Contains(line, "[flags]") {
				example, _, _ = strings.Cut(example, " | ")
				cmd, args, err := newRootCommand(&app{}).Find(strings.Fields(example))
				if err != nil || cmd.ParseFlags(args) != nil {
					t.Errorf("this example does not parse: %s", line)
				}
			}
		}
	}
}
