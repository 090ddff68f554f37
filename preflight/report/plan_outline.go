package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/english"
	"keda-preflight/preflight/internal/lists"
)

// planItem is one entry under a step, in either format.
type planItem struct {
	label, text string
	// command can be pasted, and details go under the text.
	command string
	details []string
	// isTask marks an item that has a checkbox in Markdown.
	isTask bool
}

func formatStepTitle(step Step) string {
	names := map[string]string{ComponentKEDA: "KEDA", ComponentKubernetes: "Kubernetes", ComponentNodes: "Nodes"}
	title := fmt.Sprintf("%s %s → %s", cmp.Or(names[step.Component], step.Component), cmp.Or(step.From, "none"), step.To)
	if step.Chart != "" {
		title += " (chart " + step.Chart + ")"
	}
	if step.Namespace != "" {
		title += " in namespace " + step.Namespace
	}
	return title
}

// isUntested marks only the steps that choose the pair of KEDA and Kubernetes.
func isUntested(step Step) bool {
	return !step.Tested && (step.Component == ComponentKEDA || step.Component == ComponentKubernetes)
}

// The labels of findings, in the order in which a step lists them.
const (
	blockerLabel    = "Blocker"
	unknownLabel    = "Unknown"
	adviceLabel     = "Advice"
	planWaivedLabel = "Waived"
)

func (f *Finding) planLabel() string {
	switch {
	case f.Waiver != nil:
		return planWaivedLabel
	case f.Status == Fail:
		return blockerLabel
	case f.Status == Warn:
		return adviceLabel
	default:
		return unknownLabel
	}
}

// listStepItems returns the items in execution order.
func listStepItems(step Step) []planItem {
	items := []planItem{{label: "Why", text: step.Reason}, {label: "Notes", text: step.ReleaseNotes}}
	for _, label := range []string{blockerLabel, unknownLabel, adviceLabel, planWaivedLabel} {
		for _, group := range step.groupFindings(label) {
			items = append(items, newFindingItem(label, slices.Concat(group.findings, group.duplicates)))
		}
	}
	for _, window := range step.Outside {
		items = append(items, planItem{label: "Outside", text: window})
	}
	return slices.DeleteFunc(append(items,
		planItem{label: "Migrate", command: step.Migrate, isTask: true},
		planItem{label: "Check", command: step.Check, isTask: true},
		planItem{label: "Do", text: step.Advice, command: step.Command, isTask: true},
		planItem{label: "Verify", command: step.Verify, isTask: true},
		planItem{label: "Revert", text: step.RollbackAdvice, command: step.Rollback},
	), func(item planItem) bool { return item.text == "" && item.command == "" })
}

// maxOtherFindings limits the findings, and the remediations, that an item lists after its first.
const maxOtherFindings = 4

func newFindingItem(label string, findings []*Finding) planItem {
	first := findings[0]
	subject := describePlanSubject(first)
	var others, fixes []string
	for _, finding := range findings {
		other := describePlanSubject(finding)
		if finding.Message != first.Message {
			other += ": " + finding.Message
		}
		if other != subject {
			others = append(others, "Also: "+other)
		}
		if finding.Remediation != "" {
			fixes = append(fixes, "Fix: "+finding.Remediation)
		}
	}
	others, fixes = lists.Distinct(others), lists.Distinct(fixes)
	if len(others) > maxOtherFindings {
		others = append(others[:maxOtherFindings], fmt.Sprintf("And %d more; -o json lists them", len(others)-maxOtherFindings))
	}
	fixes = fixes[:min(len(fixes), 1+maxOtherFindings)]
	if first.Waiver != nil {
		fixes = []string{"Reason: " + first.Waiver.Reason}
	}
	return planItem{
		label:   label,
		text:    fmt.Sprintf("%s [%s]", subject, first.Check),
		details: slices.Concat([]string{"Why: " + first.Message}, others, fixes),
		isTask:  label == blockerLabel || label == unknownLabel,
	}
}

func describePair(pair matrix.Pair) string {
	if pair.KEDA.IsZero() {
		return "Kubernetes " + pair.Kubernetes.String()
	}
	return fmt.Sprintf("KEDA %s on Kubernetes %s", pair.KEDA, pair.Kubernetes)
}

func describePlanSubject(finding *Finding) string {
	subject := cmp.Or(finding.Subject, "cluster")
	if object := finding.Object; object.Name != "" {
		subject = object.Kind + " " + path.Join(object.Namespace, object.Name)
	}
	if location := cmp.Or(finding.Path, finding.Source); location != "" {
		subject += " (" + location + ")"
	}
	return subject
}

// summarizeSteps counts the steps, and states whether they stay in every support window.
func summarizeSteps(plan *Plan) string {
	kinds, untested := map[string]int{}, 0
	var outside []string
	for i, step := range plan.Steps {
		kinds[step.Component]++
		if isUntested(step) {
			untested++
		}
		if step.AddOnOutside {
			outside = append(outside, fmt.Sprint(i+1))
		}
	}
	kubernetes, keda, nodes := kinds[ComponentKubernetes], kinds[ComponentKEDA], kinds[ComponentNodes]
	steps := fmt.Sprintf("Steps: %d of Kubernetes, %d of KEDA", kubernetes, keda)
	if addOns := len(plan.Steps) - kubernetes - keda - nodes; nodes+addOns > 0 {
		steps += fmt.Sprintf(", %d of nodes, %d of add-ons", nodes, addOns)
	}
	switch {
	case len(plan.Steps) == 0 && plan.Tested:
		return "Nothing to do."
	case len(plan.Steps) == 0:
		return "Nothing to do, but the pair is untested and no tested upgrade path starts from it."
	case plan.To.KEDA.IsZero():
		steps += ". No KEDA is installed."
	case plan.Tested:
		steps += ". KEDA is tested on each Kubernetes version in the plan."
	default:
		steps += fmt.Sprintf(". No tested path exists: %d of them end on an untested pair.", untested)
	}
	if len(outside) > 0 {
		steps += " No path keeps every add-on in its support window: see step " + strings.Join(outside, ", ") + "."
	}
	return steps
}

// summarizeFindings returns the last line. It notes an offline run, which cannot find blockers.
func summarizeFindings(plan *Plan) string {
	groups := map[string]int{}
	var blocked []string
	for i, step := range plan.Steps {
		for _, label := range []string{unknownLabel, adviceLabel, planWaivedLabel} {
			groups[label] += len(step.groupFindings(label))
		}
		if step.Blockers > 0 {
			blocked = append(blocked, fmt.Sprint(i+1))
		}
	}
	verdict := english.Count(plan.Blockers, "blocker")
	if len(blocked) > 0 {
		verdict += ", before step " + strings.Join(blocked, ", ")
	}
	for _, other := range [][2]string{{unknownLabel, "unknown"}, {adviceLabel, "to consider"}, {planWaivedLabel, "waived"}} {
		if groups[other[0]] > 0 {
			verdict += fmt.Sprintf("; %d %s", groups[other[0]], other[1])
		}
	}
	if plan.Offline {
		verdict += "; no cluster was read"
	}
	return verdict + "."
}
