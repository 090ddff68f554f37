// Package writes has what the checks of several areas need to evaluate the writes of a change.
package writes

import (
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// Inputs are the inputs that determine how a tool writes an object.
var Inputs = input.Of(input.LiveObjects, input.Schema, input.Installed, input.Owner)

// NewPlan returns the plan of a unit. The plan records no missing data, because a check first uses it to select writes.
// The check must read input.Live for each object whose live state decides a result.
func NewPlan(p *analysis.Pass, unit *model.Unit) *apply.Plan {
	return apply.NewPlan(unit, p.Unrecorded().LiveState())
}

// IsSent reports whether the tool sends the write to the server.
func IsSent(write apply.Write) bool { return write.Method != apply.Skip }

// NewServer returns the model of the API server that the change is applied to.
func NewServer(p *analysis.Pass) apiserver.Server {
	return apiserver.Server{Matrix: p.Matrix, Version: p.KubeVersion()}
}

var (
	kindNotServed = message.Reason[model.Ref]("unchecked-kind-not-served", "was not checked, because {{.APIVersion}} {{.Kind}} is not served")
	fixAPIServed  = message.Fixed("fix what the check api.served reports first")
)

// NewNotServedFinding returns the unknown finding for an object that cannot be checked, because its kind is not served.
func NewNotServedFinding(object *model.Object) model.Finding {
	finding := analysis.NewObjectFinding(object, model.Unknown, kindNotServed.With(object.TypeRef()))
	finding.Remediation = fixAPIServed
	return analysis.WithExplanation(checkid.APIServed, finding)
}

// NewServiceCause returns the cause of the findings about the unavailable Service of a webhook.
func NewServiceCause(service model.Ref) model.Cause {
	return model.Cause{Kind: "Service", Name: service.Namespace + "/" + service.Name}
}
