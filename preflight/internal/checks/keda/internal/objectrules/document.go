package objectrules

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/rules"
)

// Document is a Subject in the form that the rule engine reads. It is built from the object's facts, which a snapshot has too,
// so every value that could be a credential is model.Redacted.
type Document struct {
	Subject
	fields *rules.Document
}

// NewDocument returns the Document of subject.
func (e *Evaluator) NewDocument(subject Subject) Document {
	spec := expandFields(subject.Spec)
	var triggers []any
	for _, trigger := range subject.Triggers {
		fields := expandFields(trigger)
		delete(fields, matrix.AuthenticationKey)
		if trigger["authenticationRef.name"] == "" {
			fields[matrix.AuthenticationKey] = map[string]any{}
		} else if authentication := e.authentications()[autoscaling.AuthenticationRef(subject.KEDAObject, trigger)]; authentication != nil {
			fields[matrix.AuthenticationKey] = expandFields(authentication.Spec)
		}
		triggers = append(triggers, fields)
	}
	if len(triggers) > 0 {
		spec["triggers"] = triggers
	}
	object := map[string]any{"apiVersion": autoscaling.Group + "/v1alpha1", "kind": subject.Kind, "spec": spec}
	return Document{subject, rules.NewObjectDocument(object)}
}

func expandFields(fields model.Fields) map[string]any {
	expanded := map[string]any{}
	for path, value := range fields {
		jsontree.SetDotted(expanded, path, value)
	}
	return expanded
}
