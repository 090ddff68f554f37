package report

import (
	"fmt"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/lists"
)

// Plan is an ordered list of upgrades.
type Plan struct {
	SchemaVersion int `json:"schemaVersion"`
	// Context is the kubeconfig context of the cluster that was read, if any.
	Context string      `json:"context,omitempty"`
	From    matrix.Pair `json:"from"`
	To      matrix.Pair `json:"to"`
	// Tested is false if no path of tested pairs leads to the target.
	Tested bool `json:"tested"`
	// Blockers is the sum of the steps' Blockers.
	Blockers int      `json:"blockers"`
	Notes    []string `json:"notes,omitempty"`
	Steps    []Step   `json:"steps"`
	// Offline is true if neither a cluster nor a snapshot was read.
	Offline bool `json:"-"`
}

// The values of Step.Component. Any other value is the name of an add-on.
const (
	ComponentKEDA       = "keda"
	ComponentKubernetes = "kubernetes"
	ComponentNodes      = "nodes"
)

// Step is one upgrade.
type Step struct {
	Component string `json:"component"`
	// Namespace is the namespace of an add-on.
	Namespace string `json:"namespace,omitempty"`
	// From is empty if the step installs KEDA.
	From string `json:"from"`
	To   string `json:"to"`
	// Tested is true if KEDA tests the pair of versions after the step.
	Tested bool `json:"tested"`
	// Outside describes each support window of KEDA or an add-on that excludes the Kubernetes version after the step.
	Outside []string `json:"outside,omitempty"`
	// AddOnOutside is true if Outside includes an add-on's window.
	AddOnOutside bool `json:"-"`
	// Chart is the version of the component's chart that installs To.
	Chart string `json:"chart,omitempty"`
	// RepositoryChart is the chart name that Command passes to Helm with --repo, if any.
	RepositoryChart string `json:"-"`
	// Reason is why an add-on is upgraded, and ReleaseNotes is the URL of the notes of To.
	Reason       string `json:"reason,omitempty"`
	ReleaseNotes string `json:"releaseNotes,omitempty"`
	// Migrate is the command that migrates the stored versions of CRDs. It must succeed before Command.
	Migrate string `json:"migrate,omitempty"`
	// Check is the preflight command for Command.
	Check string `json:"check,omitempty"`
	// Command performs the step, and Advice describes the manual actions.
	Command string `json:"command,omitempty"`
	Advice  string `json:"advice,omitempty"`
	// Verify is a command that fails unless the step succeeded.
	Verify string `json:"verify,omitempty"`
	// Rollback is the command that reverts the step, and RollbackAdvice describes the manual actions.
	Rollback       string `json:"rollback,omitempty"`
	RollbackAdvice string `json:"rollbackAdvice,omitempty"`
	// FixFirst has the problems that this step, and no earlier one, causes in what is installed.
	FixFirst []Finding `json:"fixFirst,omitempty"`
	// Blockers counts the causes of the failures in FixFirst that are not waived.
	Blockers int `json:"blockers"`
}

// Waive applies the waivers and ignored checks of policy to the steps' findings, and recounts the blockers.
func (p *Plan) Waive(policy Policy) {
	policy.FailOn = nil
	stepReport := New(Cluster{Context: p.Context}, nil)
	p.Blockers = 0
	for i := range p.Steps {
		step := &p.Steps[i]
		stepReport.Findings = step.FixFirst
		stepReport.Judge(policy)
		step.Blockers = len(step.groupFindings(blockerLabel))
		p.Blockers += step.Blockers
	}
	for _, stale := range stepReport.StaleWaivers {
		if stale.Problem == expired {
			p.Notes = append(p.Notes, fmt.Sprintf("the waiver of %s at %s expired on %s", stale.Check, stale.Source, stale.Expires))
		}
	}
}

// HasUnknown reports whether a step has an unknown finding that is not waived.
func (p *Plan) HasUnknown() bool {
	return slices.ContainsFunc(p.Steps, func(step Step) bool { return len(step.groupFindings(unknownLabel)) > 0 })
}

// groupFindings groups the step's findings that have a label. Each blocker is one cause; other groups merge if their text is equal.
func (s Step) groupFindings(label string) []*causeGroup {
	groups := groupByCause(lists.Filter(selectProblems(s.FixFirst), func(f *Finding) bool { return f.planLabel() == label }))
	if label == blockerLabel {
		return groups
	}
	return mergeSimilarGroups(groups)
}
