package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"keda-preflight/cmd/internal/config"
	"keda-preflight/docs"
	"keda-preflight/preflight"
)

func newExplainCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "explain [CHECK-ID]",
		Short: "Print a check's documentation, or list the checks",
		Long:  "Prints a check's documentation: the problem, its fix and the check's limits.\nWith no ID, or with a prefix, it lists the checks.",
		Example: `  keda-preflight explain
  keda-preflight explain keda.required-api`,
		ValidArgsFunction: func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return filterCompletions(listCheckIDs(), "", typed), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			switch len(args) {
			case 0:
				return a.listChecks(preflight.Checks())
			case 1:
				return a.explain(args[0])
			default:
				return fmt.Errorf("explain takes one check, not %d: run it once for each", len(args))
			}
		},
	}
}

func (a *app) explain(pattern string) error {
	if err := config.ValidateCheckPattern(pattern); err != nil {
		return err
	}
	if checks := config.FindChecks(pattern); checks[0].ID != pattern {
		return a.listChecks(checks)
	}
	page, err := docs.Checks.ReadFile("checks/" + pattern + ".md")
	if err == nil {
		_, err = a.stdout.Write(page)
	}
	return err
}

func (a *app) listChecks(checks []preflight.CheckInfo) error {
	var terms []definition
	for _, check := range checks {
		terms = append(terms, definition{check.ID, check.Title})
	}
	_, err := fmt.Fprint(a.stdout, formatDefinitions(terms, a.width()))
	return err
}
