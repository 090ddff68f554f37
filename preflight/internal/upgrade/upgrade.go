// Package upgrade builds the commands and instructions of an upgrade, for the tool that installed the component.
// Values that only the user knows are shell variables.
package upgrade

import (
	"fmt"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/shell"
)

// Procedure is one step of a runbook. Any part may be empty.
type Procedure struct {
	// Command performs the step, and Advice describes the manual actions.
	Command, Advice string
	// Migrate is a command that must succeed before Command.
	Migrate string
	// RepositoryChart is the chart name that Command passes to Helm with --repo, if any.
	RepositoryChart string
	// Check is the preflight command for Command, and Verify fails unless the step succeeded.
	Check, Verify string
	// Rollback is the command that reverts the step, and RollbackAdvice describes the manual actions.
	Rollback, RollbackAdvice string
}

func joinClauses(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// newGitProcedure is the step for what Argo CD or Flux applies.
func newGitProcedure(advice string, about ...any) Procedure {
	return Procedure{Advice: fmt.Sprintf(advice, about...), RollbackAdvice: "revert that commit"}
}

// formatRolloutStatus waits until a workload runs its new pods.
func formatRolloutStatus(workload model.Ref) string {
	resource := strings.ToLower(workload.Kind) + "/" + workload.Name
	return shell.Command("kubectl", "rollout", "status", "--namespace", workload.Namespace, "--timeout", "5m", "--", resource)
}
