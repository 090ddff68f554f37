package drift

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"sync"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// ReplicasCheck reports the workloads whose manifest sets the replica count that an autoscaler manages.
var ReplicasCheck = analysis.Check{
	ID:           "drift.replicas",
	Placeholders: analysis.ComparesSubtrees,
	Title:        "Does a manifest pin replicas on a workload that an autoscaler scales?",
	Reads:        input.Of(comparisonInputs, input.KEDAObjects, input.HPAs),
	Run:          runReplicasCheck,
}

const (
	replicasPointer = "/spec/replicas"
	// hpaManager and kedaManager are the field managers that write through the scale subresource.
	hpaManager  = "kube-controller-manager"
	kedaManager = "keda"
)

type pinnedReplicas struct {
	// Replicas does not identify the problem, but a placeholder in it is found through the finding's path.
	Replicas   string `message:"volatile"`
	Kind, Name string
	Mode       gitops.Mode
	Reverts    bool
}

var (
	replicasNotPinned = message.Reason[int]("replicas-not-pinned",
		`no autoscaler conflicts with the replicas of {{count . "workload"}}`)
	replicasPinned = message.Reason[pinnedReplicas]("replicas-pinned",
		"sets replicas: {{.Replicas}} while {{.Kind}} {{.Name}} scales it, so {{.Mode}} shows every scaling as drift"+
			"{{if .Reverts}} and it is reverted{{end}}")

	autoscalerLocation = message.Define[model.Origin]("{{.Kind}} {{.Name}} is in {{.Source}}")
	kedaNotTrusted     = message.Fixed(
		"managedFieldsManagers trusts " + hpaManager + ", but KEDA scales to zero, to idle and to a paused count as " + kedaManager)
	removeReplicas = message.Fixed(
		"remove spec.replicas from the manifest, or make the chart omit it (the sync that removes it can briefly scale to 1)")
)

func runReplicasCheck(p *analysis.Pass) []model.Finding {
	changeUnits := p.Change().Units
	if skipped := skipIfNotCompared(p, changeUnits...); skipped != nil {
		return skipped
	}
	getAutoscalers := sync.OnceValue(func() map[model.Ref]autoscaler { return indexAutoscalers(p) })
	evaluate := func(c comparison, object *model.Object) []model.Finding {
		replicas := c.getComparedReplicas(object)
		if replicas == "" {
			return nil
		}
		scaler, isScaled := getAutoscalers()[object.Identity()]
		if !isScaled {
			return nil
		}
		return c.checkReplicas(object, replicas, scaler)
	}
	findings, workloadCount := evaluateCompared(p, readOptionalState(p), changeUnits, mayBeScaled, evaluate)
	return analysis.PassIfEmpty(findings, model.Topic("workloads"), replicasNotPinned.With(workloadCount))
}

func mayBeScaled(object *model.Object) bool {
	return object.Is("apps", "Deployment") || object.Is("apps", "StatefulSet") ||
		!crd.Is(object.Ref) && bytes.Contains(object.JSON, []byte(`"replicas":`))
}

// autoscaler is a ScaledObject or an HPA.
type autoscaler struct {
	model.Origin
	// fixedReplicas is the only count that it allows, or "" if it has a range.
	fixedReplicas string
	// isScaledByKEDA is true if KEDA, and not only its HPA, writes the count: to zero, to idle or when paused.
	isScaledByKEDA bool
}

// indexAutoscalers returns each autoscaler after the change, by the identity of its target.
func indexAutoscalers(p *analysis.Pass) map[model.Ref]autoscaler {
	objects, hpas := kedastate.KEDAObjectsAfter(p), kedastate.HPAsAfter(p)
	autoscalers := map[model.Ref]autoscaler{}
	fixedReplicas := indexFixedHPAs(p)
	for _, hpa := range hpas.Value {
		if hpa.ScaledObject == "" {
			autoscalers[hpa.Target.Identity()] = autoscaler{Origin: hpa.Origin, fixedReplicas: fixedReplicas[hpa.Identity()]}
		}
	}
	for _, object := range objects.Value {
		if object.Kind != autoscaling.ScaledObject {
			continue
		}
		minimum := cmp.Or(object.Spec["minReplicaCount"], "0")
		scaler := autoscaler{Origin: object.Origin}
		scaler.isScaledByKEDA = minimum == "0" || object.Spec["idleReplicaCount"] != "" || object.PausesReplicas
		if !scaler.isScaledByKEDA && minimum == object.Spec["maxReplicaCount"] {
			scaler.fixedReplicas = minimum
		}
		autoscalers[object.Target.Identity()] = scaler
	}
	return autoscalers
}

// indexFixedHPAs returns the replica count of each HPA in the change whose minimum equals its maximum.
func indexFixedHPAs(p *analysis.Pass) map[model.Ref]string {
	fixedReplicas := map[model.Ref]string{}
	for _, object := range p.Change().Objects() {
		var hpa struct {
			Spec struct {
				MinReplicas int `json:"minReplicas"`
				MaxReplicas int `json:"maxReplicas"`
			} `json:"spec"`
		}
		if !isHPA(object) || object.Decode(&hpa) != nil {
			continue
		}
		if cmp.Or(hpa.Spec.MinReplicas, 1) == hpa.Spec.MaxReplicas {
			fixedReplicas[object.Identity()] = strconv.Itoa(hpa.Spec.MaxReplicas)
		}
	}
	return fixedReplicas
}

// getComparedReplicas returns the count that the tool compares with the live count, or "" if there is none.
func (c comparison) getComparedReplicas(object *model.Object) string {
	if !bytes.Contains(object.JSON, []byte(`"replicas"`)) {
		return ""
	}
	value, isSet := jsontree.Lookup(c.rules.Strip(object, object.Map()), replicasPointer)
	switch {
	case value != nil:
		return fmt.Sprint(value)
	case isSet && c.rules.Mode(object) == gitops.ThreeWay:
		return "null" // The default diff treats it as a removal. A server-side apply sends nothing.
	default:
		return ""
	}
}

// checkReplicas suggests no edit, because the removal of spec.replicas can scale a running workload down.
func (c comparison) checkReplicas(object *model.Object, replicas string, scaler autoscaler) []model.Finding {
	trustsHPA := c.rules.Trusts(object, hpaManager)
	if replicas == scaler.fixedReplicas || trustsHPA && (!scaler.isScaledByKEDA || c.rules.Trusts(object, kedaManager)) {
		return nil
	}
	reason := replicasPinned.With(pinnedReplicas{replicas, scaler.Kind, scaler.Name, c.rules.Mode(object), c.unit.Sync.Reverts})
	finding := newWarning(object, replicasPointer, reason)
	if !scaler.Source.IsZero() {
		finding.Evidence = append(finding.Evidence, autoscalerLocation.With(scaler.Origin))
	}
	if trustsHPA {
		finding.Evidence = append(finding.Evidence, kedaNotTrusted)
	}
	finding.Remediation = withFallback(removeReplicas, suggestPatch(c.unit))
	// Removing spec.replicas would scale the workload to 1 once, so only the ignore rule is applied.
	finding.Patch, finding.CanApplyPatch = gitops.PatchAndKeep(c.unit, object, replicasPointer), true
	return []model.Finding{finding}
}
