package policy

import (
	"encoding/base64"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/policy"
)

// clusterState is the cluster after the change. It is safe for concurrent use.
type clusterState struct {
	pass  *analysis.Pass
	plans map[*model.Unit]*apply.Plan
	// changed has the deployed objects of the change, by API group and kind.
	changed map[model.Ref][]definition
	// isPartial is true if a unit was not rendered, so an object that is not found may still be in the change.
	isPartial  bool
	namespaces parallel.Memo[string, model.Fact[*corev1.Namespace]]
	// builtInCount counts the evaluations of Pod Security, PriorityClasses and StorageClasses.
	builtInCount atomic.Int64
}

// definition is an object of the change, or of the cluster if unit is nil.
type definition struct {
	*model.Object
	unit *model.Unit
}

func getGroupKind(ref model.Ref) model.Ref { return model.Ref{APIVersion: ref.Group(), Kind: ref.Kind} }

func newClusterState(p *analysis.Pass) *clusterState {
	s := &clusterState{pass: p, plans: map[*model.Unit]*apply.Plan{}, changed: map[model.Ref][]definition{}}
	for _, unit := range p.Change().Units {
		s.plans[unit] = writes.NewPlan(p, unit)
		s.isPartial = s.isPartial || unit.IsUnrendered()
		if unit.Unreferenced {
			continue
		}
		for _, object := range unit.Objects {
			kind := getGroupKind(object.Ref)
			s.changed[kind] = append(s.changed[kind], definition{object, unit})
		}
	}
	return s
}

func (s *clusterState) isRedacted(d definition) bool {
	return d.unit == nil && s.pass.LiveState().IsRedacted()
}

// findChanged returns the objects of the change that ref selects. An empty name or namespace selects all.
func (s *clusterState) findChanged(ref model.Ref) []definition {
	var found []definition
	for _, each := range s.changed[getGroupKind(ref)] {
		if (ref.Name == "" || each.Name == ref.Name) && (ref.Namespace == "" || each.Namespace == ref.Namespace) {
			found = append(found, each)
		}
	}
	return found
}

// findObjects returns the objects that ref selects, with those of the change in place of the cluster's.
// The caller must report the missing data if it affects a result.
func (s *clusterState) findObjects(ref model.Ref) ([]definition, *model.MissingData) {
	found := s.findChanged(ref)
	if ref.Name != "" && len(found) > 0 {
		return found[len(found)-1:], nil
	}
	isChanged := map[model.Ref]bool{}
	for _, each := range found {
		isChanged[each.Identity()] = true
	}
	live := s.pass.Unrecorded().Get(input.PolicyObjects, ref)
	for _, object := range live.Value {
		if !isChanged[object.Identity()] && (ref.Namespace == "" || object.Namespace == ref.Namespace) {
			found = append(found, definition{Object: object})
		}
	}
	return found, live.Missing()
}

// requireObjects is findObjects, and records the missing data.
func (s *clusterState) requireObjects(ref model.Ref) (found []definition, isComplete bool) {
	found, missing := s.findObjects(ref)
	s.pass.RecordMissing(input.PolicyObjects.Name, missing)
	return found, missing == nil
}

var placeholderNamespace = &model.MissingData{Reason: "the name of the namespace is not known", Inapplicable: true}

// getNamespace returns a namespace after the change. One that does not exist is assumed to be created without labels.
// The value of an incomplete fact has only the name.
func (s *clusterState) getNamespace(name string) model.Fact[*corev1.Namespace] {
	fact, _ := s.namespaces.Do(name, func() (model.Fact[*corev1.Namespace], error) {
		data, missing := s.readNamespace(name)
		if missing != nil {
			data = nil
		}
		namespace := policy.Decode[corev1.Namespace](data)
		namespace.Name = name
		namespace.Labels = labels.Merge(namespace.Labels, labels.Set{corev1.LabelMetadataName: name})
		return model.Found(namespace, missing), nil
	})
	return fact
}

func (s *clusterState) readNamespace(name string) ([]byte, *model.MissingData) {
	ref := model.NamespaceRef(name)
	if changed := s.findChanged(ref); len(changed) > 0 {
		last := changed[len(changed)-1]
		r := s.newRequest(last.unit, last.Object)
		if missing := r.write.Live.Missing(); missing != nil && !missing.Inapplicable {
			return nil, missing
		}
		object, _ := r.getObject()
		return jsontree.Encode(object), nil
	}
	if placeholder.In(name) {
		return nil, placeholderNamespace
	}
	live := s.pass.Unrecorded().Get(input.Live, &model.Object{Ref: ref})
	return live.Value, live.Missing()
}

// request is the write of one object. It is not safe for concurrent use.
type request struct {
	*clusterState
	write apply.Write
	// getObject returns the object as validating admission receives it: merged with the live object, and defaulted.
	// With an error, it returns the object as far as it was computed. The result must not be modified.
	getObject func() (map[string]any, error)
}

func (s *clusterState) newRequest(unit *model.Unit, object *model.Object) *request {
	r := &request{clusterState: s, write: s.plans[unit].Write(object)}
	r.getObject = sync.OnceValues(r.computeObject)
	return r
}

// isUpdate uses the unit's current manifest as the live object in a run without a cluster.
// That is deferred to here because most objects are subject to no rule.
func (r *request) isUpdate() bool {
	r.write = r.write.AssumeCurrentState()
	return r.write.Updates()
}

func (r *request) computeObject() (map[string]any, error) {
	object := r.write.Desired()
	if r.isUpdate() {
		merged, err := r.write.Result()
		if err != nil {
			return object, err
		}
		object = merged
	}
	ref := r.write.Object.Ref
	if ref.Is("", "Namespace") {
		jsontree.Child(jsontree.Child(object, "metadata"), "labels")[corev1.LabelMetadataName] = ref.Name
	}
	schema := r.pass.Unrecorded().Get(input.Schema, r.write.Object).Value
	stored, err := writes.NewServer(r.pass).Store(apiserver.KindOf(ref, schema), object)
	if err != nil {
		return object, err
	}
	if ref.Is("", "Secret") {
		moveStringData(stored)
	}
	return stored, nil
}

// moveStringData does what the API server's conversion of a Secret does. A placeholder stays recognizable.
func moveStringData(secret map[string]any) {
	for key, value := range jsontree.Map(secret, "stringData") {
		text, _ := value.(string)
		if !placeholder.In(text) {
			text = base64.StdEncoding.EncodeToString([]byte(text))
		}
		jsontree.Child(secret, "data")[key] = text
	}
	delete(secret, "stringData")
}

func (r *request) newFinding(status model.Status, path string, reason, remediation message.Message) model.Finding {
	finding := analysis.NewObjectFinding(r.write.Object, status, reason)
	finding.Path, finding.Remediation = path, remediation
	return finding
}
