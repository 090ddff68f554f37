package objectrules

import (
	"fmt"
	"slices"

	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/shell"
)

type (
	// conflict is a resource, and the other object that uses it.
	conflict struct{ Resource, Other message.Message }

	hpaInChange struct {
		Name   string
		Source model.Location
	}
)

var (
	sharedWorkload = message.Define[conflict]("scales {{.Resource}}, as {{.Other}} does")
	sharedHPAName  = message.Define[conflict]("names its HPA {{.Resource}}, as {{.Other}} does")
	takenHPAName   = message.Define[conflict]("names its HPA {{.Resource}}, and an HPA of that name scales {{.Other}}")
	externalHPA    = message.Define[conflict]("scales {{.Resource}}, which {{.Other}} already manages")

	removeHPA   = message.Define[hpaInChange]("remove HorizontalPodAutoscaler {{.Name}} from {{.Source}}: KEDA creates its own")
	deleteHPA   = message.Define[string]("delete the HPA first: {{.}}")
	transferHPA = message.Fixed("transfer the HPA to the ScaledObject with the transfer-hpa-ownership annotation and the HPA's name")
)

const transferPatch = `metadata:
  annotations:
    scaledobject.keda.sh/transfer-hpa-ownership: "true"
spec:
  advanced:
    horizontalPodAutoscalerConfig:
      name: %q
`

func (e *Evaluator) findSharedWorkload(object *model.KEDAObject, _ []string) []Match {
	other := e.byTarget().findConflict(object)
	if other == nil || object.Target.Name == "" {
		return nil
	}
	return []Match{{Path: targetPath, Description: sharedWorkload.With(conflict{describeRef(object.Target), describeRef(other.Ref)})}}
}

func (e *Evaluator) findSharedHPAName(object *model.KEDAObject, _ []string) []Match {
	other := e.byHPAName().findConflict(object)
	if other == nil || other.Target == object.Target || object.Name == "" {
		return nil
	}
	description := sharedHPAName.With(conflict{message.Verbatim(getHPARef(object).Name), describeRef(other.Ref)})
	return []Match{{Path: getHPANamePath(object), Description: description}}
}

// findTakenHPAName matches if the HPA of another workload has the name. findExternalHPA covers an HPA of the same workload.
func (e *Evaluator) findTakenHPAName(object *model.KEDAObject, _ []string) []Match {
	hpa, found := e.hpasByName()[getHPARef(object)]
	if !found || hpa.Target == object.Target || object.Target.Name == "" {
		return nil
	}
	description := takenHPAName.With(conflict{message.Verbatim(hpa.Name), describeRef(hpa.Target)})
	return []Match{{Path: getHPANamePath(object), Description: description, IsCausedByChange: hpa.InChange}}
}

func (e *Evaluator) findExternalHPA(object *model.KEDAObject, exemptions []string) []Match {
	canTransfer := slices.Contains(exemptions, "transfer")
	for _, hpa := range e.externalHPAs()[object.Target] {
		isTransferred := canTransfer && object.TransfersHPA && object.Spec[autoscaling.HPANameField] == hpa.Name
		isOptedOut := hpa.OptsOut && slices.Contains(exemptions, "hpa-opt-out")
		if !isTransferred && !isOptedOut {
			return []Match{newExternalHPAMatch(object, hpa, canTransfer)}
		}
	}
	return nil
}

func newExternalHPAMatch(object *model.KEDAObject, hpa model.HPA, canTransfer bool) Match {
	match := Match{
		Path:             targetPath,
		Description:      externalHPA.With(conflict{describeRef(object.Target), describeRef(hpa.Ref)}),
		Remediation:      deleteHPA.With(shell.Command("kubectl", "delete", "hpa", "--namespace", hpa.Namespace, "--", hpa.Name)),
		IsCausedByChange: hpa.InChange,
	}
	switch {
	case hpa.InChange:
		match.Remediation = removeHPA.With(hpaInChange{hpa.Name, hpa.Source})
	case canTransfer:
		match.Remediation = message.Join(", or ", transferHPA, match.Remediation)
		match.Patch = fmt.Sprintf(transferPatch, hpa.Name)
	}
	return match
}
