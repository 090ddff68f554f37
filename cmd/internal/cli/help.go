package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"keda-preflight/preflight/report"
)

// Headings under which help lists flags, in this order.
const (
	changeHeading  = "Change"
	chartHeading   = "Chart"
	clusterHeading = "Cluster"
	resultHeading  = "Results"
	otherHeading   = "General"
	kubectlHeading = "kubectl flags"

	headingKey = "heading"
	helpWidth  = 80
)

var headings = []string{changeHeading, chartHeading, clusterHeading, resultHeading, otherHeading, kubectlHeading}

// addFlags defines flags that help lists under one heading, in the order of their definition.
func addFlags(cmd *cobra.Command, heading string, define func(*pflag.FlagSet)) {
	group := newFlagGroup()
	define(group)
	cmd.Flags().SortFlags = false
	group.VisitAll(func(flag *pflag.Flag) {
		_ = group.SetAnnotation(flag.Name, headingKey, []string{heading})
		cmd.Flags().AddFlag(flag)
	})
}

func newFlagGroup() *pflag.FlagSet {
	group := pflag.NewFlagSet("", pflag.ContinueOnError)
	group.SortFlags = false
	return group
}

func headingOf(flag *pflag.Flag) string {
	if heading := flag.Annotations[headingKey]; len(heading) > 0 {
		return heading[0]
	}
	return otherHeading
}

func selectFlags(cmd *cobra.Command, heading string) *pflag.FlagSet {
	group := newFlagGroup()
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if headingOf(flag) == heading && !flag.Hidden {
			group.AddFlag(flag)
		}
	})
	return group
}

func (a *app) writeUsage(cmd *cobra.Command) error {
	var out strings.Builder
	section := func(title, body string) {
		if body != "" {
			fmt.Fprintf(&out, "\n%s:\n%s\n", title, strings.TrimRight(body, "\n"))
		}
	}
	useLine := cmd.UseLine()
	if cmd.HasAvailableSubCommands() {
		useLine = cmd.CommandPath() + " COMMAND [flags]"
	}
	section("Usage", "  "+useLine)
	section("Examples", strings.ReplaceAll(cmd.Example, programName+" ", a.name+" "))
	width := min(cmp.Or(a.width(), helpWidth), 120)
	section("Commands", formatCommands(cmd, width))
	for _, heading := range headings {
		group := selectFlags(cmd, heading)
		if heading == kubectlHeading {
			section(heading, formatFlagNames(group, width))
		} else {
			section(heading, group.FlagUsagesWrapped(width))
		}
	}
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(&out, "\nRun \"%s COMMAND --help\" for details.\n", cmd.CommandPath())
	}
	_, err := fmt.Fprint(cmd.OutOrStderr(), strings.TrimPrefix(out.String(), "\n"))
	return err
}

func formatCommands(cmd *cobra.Command, width int) string {
	var terms []definition
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			terms = append(terms, definition{"  " + sub.Name(), sub.Short})
		}
	}
	return formatDefinitions(terms, width)
}

type definition struct{ term, text string }

// formatDefinitions formats two columns, wrapping the second unless width is 0.
func formatDefinitions(definitions []definition, width int) (list string) {
	indent := 0
	for _, d := range definitions {
		indent = max(indent, len(d.term)+2)
	}
	for _, d := range definitions {
		list += report.Style{Width: width}.Paragraph(fmt.Sprintf("%-*s", indent, d.term), d.text)
	}
	return list
}

// formatFlagNames lists flags without descriptions, because they are kubectl's.
func formatFlagNames(group *pflag.FlagSet, width int) string {
	var names []string
	group.VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return strings.TrimRight(report.Style{Width: width}.Paragraph("  ", strings.Join(names, " ")), "\n")
}
