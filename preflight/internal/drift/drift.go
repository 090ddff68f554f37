// Package drift compares a manifest with what a server stores for it, as a GitOps tool does.
// Everything in it is a pure function.
package drift

import (
	"bytes"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// Mode is how a tool compares a manifest with the cluster.
type Mode int

const (
	// ThreeWay is Argo CD's default: it works out what kubectl apply would change.
	ThreeWay Mode = iota
	// StructuredMerge is Argo CD with ServerSideApply=true: it imitates that merge on its own.
	StructuredMerge
	// DryRun is Argo CD's server-side diff, and Flux: they ask the server what would change.
	DryRun
)

// Sync is one object as a tool applies and compares it.
type Sync struct {
	Desired []byte
	// Schema is that of the object's CRD, and nil for a built-in kind.
	Schema *model.Schema
	Mode   Mode
	// ServerSide is true when the tool applies server-side, which rejects unknown fields.
	ServerSide bool
	// DryRunResponse is what a dry run says that the server stores. Without it, that is predicted.
	DryRunResponse []byte
	// Ignore, if set, returns an object without what the tool is told to ignore. It may change its argument.
	Ignore func(map[string]any) map[string]any

	// alwaysMerge disables the isCovered fast path, so that a test can compare it with the merge.
	alwaysMerge bool
}

var (
	// ErrRejected means that the server would not store the object at all.
	ErrRejected = errors.New("the server refuses the object")
	// ErrNoSchema means that neither a Go type nor a CRD describes the object.
	ErrNoSchema = errors.New("no schema describes the object")
)

// Compare returns the differences that the tool still shows after a sync, ordered by path.
func Compare(s apiserver.Server, sync Sync) ([]Difference, error) {
	if sync.Schema != nil || sync.DryRunResponse != nil || sync.Ignore != nil {
		return compare(s, sync)
	}
	key := comparisonKey{s, sync.Mode, sync.ServerSide, sync.alwaysMerge}
	differences, err := comparisons.DoIfLarge(sync.Desired, key, func() ([]Difference, error) { return compare(s, sync) })
	return slices.Clone(differences), err
}

type comparisonKey struct {
	server                  apiserver.Server
	mode                    Mode
	serverSide, alwaysMerge bool
}

var comparisons parallel.ContentMemo[comparisonKey, []Difference]

func compare(s apiserver.Server, sync Sync) ([]Difference, error) {
	if apiserver.IsTooLarge(sync.Desired) {
		return nil, ErrRejected
	}
	object := subject{server: s, written: sync.Desired, desired: jsontree.Decode(sync.Desired), response: jsontree.Decode(sync.DryRunResponse)}
	apiVersion, _ := object.desired["apiVersion"].(string)
	kind, _ := object.desired["kind"].(string)
	object.kind = apiserver.KindOf(model.Ref{APIVersion: apiVersion, Kind: kind}, sync.Schema)
	switch {
	case object.kind.GoType != nil:
		object.goType = apiserver.TypeOf(object.kind.GoType)
	case object.kind.Is("autoscaling", "HorizontalPodAutoscaler"):
		return compareUntypedHPA(s, sync), nil
	case sync.Schema == nil:
		return nil, ErrNoSchema
	}
	object.dropUncompared(object.desired)
	if sync.Mode == DryRun && !sync.ServerSide {
		return compareMixedApplies(object, sync), nil
	}
	accepted, losses := object.pruneLostFields()
	switch {
	case sync.ServerSide && slices.ContainsFunc(losses, func(loss Difference) bool { return loss.rejected }):
		return nil, ErrRejected
	case sync.Mode == DryRun:
		// The server treats a manifest the same each time, so a dry run equals what it stored.
		return nil, nil
	}
	sent := accepted
	if !sync.ServerSide && bytes.Contains(sync.Desired, []byte("null")) {
		// kubectl apply leaves nulls out of a new object, and sends them as deletions after that.
		sent = jsontree.WithoutNulls(accepted)
	}
	predicted, err := object.store(sent)
	if err != nil {
		return nil, err
	}
	c := comparison{subject: object, Sync: sync, predicted: predicted, stored: object.getStoredObject(predicted)}
	if len(losses) == 0 && !sync.alwaysMerge && c.isCovered() {
		return nil, nil
	}
	shown := c.findDifferences(object.desired)
	if len(shown) == 0 || len(losses) == 0 {
		return shown, nil
	}
	return attributeToLosses(shown, losses, c.findDifferences(accepted)), nil
}

// subject is a manifest with what describes its kind.
type subject struct {
	written []byte
	// desired is the part of it that is compared, and response is nil without a dry run.
	desired, response map[string]any
	server            apiserver.Server
	kind              apiserver.Kind
	// goType is nil for a custom resource.
	goType *apiserver.Type
}

// pruneLostFields returns the manifest without the fields that the server does not keep, and those fields.
// A dry run's response overrides the matrix, since a cluster may have a gate on that is off by default.
func (o subject) pruneLostFields() (accepted map[string]any, losses []Difference) {
	for _, loss := range o.server.Losses(o.kind, o.written) {
		_, isCompared := jsontree.Lookup(o.desired, loss.Path)
		if kept, found := jsontree.Lookup(o.response, loss.Path); isCompared && (!found || loss.Field.KeptValue != "" && kept == loss.Field.KeptValue) {
			losses = append(losses, Difference{Path: loss.Path, Cause: Cause(loss.Reason), Field: loss.Field, Hint: loss.Hint, rejected: loss.Rejected})
		}
	}
	if accepted = o.desired; len(losses) > 0 {
		accepted = jsontree.Clone(o.desired)
	}
	for _, loss := range losses {
		jsontree.Remove(accepted, loss.Path)
	}
	// The server keeps some fields that our Go types lack. They are taken to be stored as sent.
	for _, untyped := range o.goType.DropUntyped(accepted) {
		jsontree.Remove(o.desired, untyped)
	}
	return accepted, losses
}

func (o subject) store(accepted map[string]any) (map[string]any, error) {
	stored, err := o.server.Store(o.kind, accepted)
	if err != nil {
		return nil, ErrRejected
	}
	o.dropUncompared(stored)
	return stored, nil
}

// dropUncompared removes what the server or the tool manages, and so never differs.
func (o subject) dropUncompared(object map[string]any) {
	delete(object, "status")
	metadata := jsontree.Map(object, "metadata")
	for _, key := range []string{"namespace", "creationTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid"} {
		delete(metadata, key)
	}
	if annotations := jsontree.Map(metadata, "annotations"); annotations[corev1.LastAppliedConfigAnnotation] != nil {
		if delete(annotations, corev1.LastAppliedConfigAnnotation); len(annotations) == 0 {
			delete(metadata, "annotations")
		}
	}
	// Argo CD brings both sides of these to one form.
	switch {
	case o.kind.Is("", "Secret"):
		maskSecret(object)
	case o.kind.Is("", "Endpoints"):
		delete(object, "subsets")
	}
}

// maskSecret moves stringData into data and keeps of each value only whether it is null, empty or set.
func maskSecret(secret map[string]any) {
	masked := map[string]any{}
	for _, field := range []string{"data", "stringData"} {
		for key, value := range jsontree.Map(secret, field) {
			if masked[key] = value; value != nil && value != "" {
				masked[key] = "c2V0"
			}
		}
		delete(secret, field)
	}
	if len(masked) > 0 {
		secret["data"] = masked
	}
}

// getStoredObject returns the stored object: the server's response if there is one, else the prediction.
func (o subject) getStoredObject(predicted map[string]any) map[string]any {
	if o.response == nil {
		return predicted
	}
	stored := o.response
	stored["apiVersion"] = o.desired["apiVersion"]
	o.dropUncompared(stored)
	o.goType.DropUntyped(stored)
	if spec := jsontree.Map(stored, "spec"); spec != nil && o.server.CorruptsDryRun(stored) {
		spec["metrics"] = apiserver.OriginalMetrics(jsontree.List(spec, "metrics"), len(jsontree.List(jsontree.Map(predicted, "spec"), "metrics")))
	}
	return stored
}
