// Package objectrules passes KEDA's objects, as they will be after the change, to the rule engine and describes its matches.
// It also evaluates the built-in conditions of rules, the scalers' settings and the objects' references.
package objectrules

import (
	"slices"
	"sync"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/scaler"
)

// Inputs are the inputs that an Evaluator reads.
var Inputs = input.Of(input.KEDA, input.KEDAObjects, input.HPAs, input.Workloads, input.LimitRanges, input.AutoscalerDetails)

// Evaluator indexes KEDA's objects and their HPAs and workloads. Each index is built on first use,
// so an input is recorded as missing only if a rule needs it. It is not safe for concurrent use.
type Evaluator struct {
	pass    *analysis.Pass
	scalers *scaler.Catalog

	// unresolvedWorkloads are those whose resource requests a rule needs, in a run without a cluster.
	unresolvedWorkloads map[model.Ref]bool
	// hiddenValueCount counts the values that a rule needs and that this run cannot read.
	hiddenValueCount int

	objects                  func() []model.KEDAObject
	resolver                 func() *autoscaling.Resolver
	producers                func() map[string][]*model.Object
	authentications          func() map[model.Ref]*model.KEDAObject
	triggersByAuthentication func() map[model.Ref][]TriggerRef
	byTarget, byHPAName      func() ownerIndex
	externalHPAs             func() map[model.Ref][]model.HPA
	hpasByName               func() map[model.Ref]model.HPA
	workloads                func() model.Fact[map[model.Ref]model.Workload]
	resourceDefaults         func() model.Fact[map[string][]string]
}

// NewEvaluator returns an Evaluator that reads its inputs from p.
func NewEvaluator(p *analysis.Pass) *Evaluator {
	e := &Evaluator{pass: p, scalers: scaler.NewCatalog(p.Matrix), unresolvedWorkloads: map[model.Ref]bool{}}
	e.objects = sync.OnceValue(func() []model.KEDAObject { return kedastate.KEDAObjectsAfter(p).Value })
	e.resolver = sync.OnceValue(e.newResolver)
	e.producers = sync.OnceValue(e.indexProducers)
	e.authentications = sync.OnceValue(func() map[model.Ref]*model.KEDAObject { return autoscaling.IndexAuthentications(e.objects()) })
	e.triggersByAuthentication = sync.OnceValue(func() map[model.Ref][]TriggerRef { return indexTriggersByAuthentication(e.objects()) })
	e.byTarget = sync.OnceValue(func() ownerIndex { return newOwnerIndex(e.objects(), getTarget) })
	e.byHPAName = sync.OnceValue(func() ownerIndex { return newOwnerIndex(e.objects(), getHPARef) })
	e.externalHPAs = sync.OnceValue(func() map[model.Ref][]model.HPA { return indexExternalHPAs(kedastate.HPAsAfter(p).Value) })
	e.hpasByName = sync.OnceValue(func() map[model.Ref]model.HPA { return indexHPAsByName(e.externalHPAs()) })
	e.workloads = sync.OnceValue(func() model.Fact[map[model.Ref]model.Workload] { return indexWorkloads(kedastate.WorkloadsAfter(p)) })
	e.resourceDefaults = sync.OnceValue(func() model.Fact[map[string][]string] { return indexResourceDefaults(kedastate.LimitRangesAfter(p)) })
	return e
}

// UnresolvedWorkloadCount counts the workloads whose resource requests a rule needed, and that are not in the input.
func (e *Evaluator) UnresolvedWorkloadCount() int { return len(e.unresolvedWorkloads) }

// HiddenValueCount counts the values that a rule needed, and that are in a vault, in the cluster or behind a placeholder.
func (e *Evaluator) HiddenValueCount() int { return e.hiddenValueCount }

// Subject is an object that the run evaluates.
type Subject struct {
	*model.KEDAObject
	// IsIndirect marks a live ScaledObject that is evaluated only because the change has its workload or an HPA for it.
	IsIndirect bool
}

// ListSubjects returns every object in scope if KEDA or the whole cluster is under review, and otherwise
// the objects that the change contains or affects. It includes the authentications that they use.
func (e *Evaluator) ListSubjects() []Subject {
	p := e.pass
	includesAll, changedWorkloads := kedastate.IsUnderReview(p), findChangedWorkloads(p)
	if !includesAll && len(changedWorkloads)+len(p.Change().KEDAObjects) == 0 {
		return nil
	}
	objects := e.objects()
	isSelected := func(object *model.KEDAObject) bool {
		return object.InChange || includesAll && (p.Scope == "" || p.Scope == object.Namespace)
	}
	usedAuthentications := map[model.Ref]bool{}
	for i := range objects {
		if object := &objects[i]; isSelected(object) {
			for _, trigger := range object.Triggers {
				usedAuthentications[autoscaling.AuthenticationRef(object, trigger)] = true
			}
		}
	}
	var subjects []Subject
	for i := range objects {
		object := &objects[i]
		switch {
		case isSelected(object), usedAuthentications[object.Identity()]:
			subjects = append(subjects, Subject{KEDAObject: object})
		case changedWorkloads[object.Target.Identity()]:
			subjects = append(subjects, Subject{KEDAObject: object, IsIndirect: true})
		}
	}
	return subjects
}

// FindAuthentication returns the authentication that a trigger of subject references.
func (e *Evaluator) FindAuthentication(subject Subject, triggerIndex int) (Subject, bool) {
	authentication := e.authentications()[autoscaling.AuthenticationRef(subject.KEDAObject, subject.Triggers[triggerIndex])]
	return Subject{KEDAObject: authentication}, authentication != nil
}

// findChangedWorkloads returns the workloads that the change contains, and the targets of its HPAs.
func findChangedWorkloads(p *analysis.Pass) map[model.Ref]bool {
	if p.Cluster.APIsOnly {
		return nil // There is no live ScaledObject to affect.
	}
	changed := map[model.Ref]bool{}
	for _, object := range p.Change().Objects() {
		if slices.Contains(autoscaling.WorkloadKinds, object.Kind) && object.Group() == "apps" {
			changed[object.Identity()] = true
		}
	}
	for _, hpa := range kedastate.ReadChangedHPAs(p) {
		changed[hpa.Target.Identity()] = true
	}
	return changed
}
