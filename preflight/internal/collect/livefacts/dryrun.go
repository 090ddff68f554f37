package livefacts

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/model"
)

// DryRun sends a write as its tool would, and asks the server to store nothing.
// created contains the objects that the change creates, on which the write may depend.
func (c *Client) DryRun(ctx context.Context, q cluster.Query, write apply.Write, created apply.CreatedObjects) model.Fact[model.DryRun] {
	request, err := write.Request()
	if err != nil {
		return model.Known(model.DryRun{Rejection: write.NewRejection(metav1.Status{Message: "no patch can be made: " + err.Error()})})
	}
	var result model.DryRun
	warn := func(text string) { result.Warnings = append(result.Warnings, write.NewRedactFunc()(text)) }
	stored, err := c.sendWrite(ctx, q, write, request, warn)
	if status := cluster.GetStatus(err); apierrors.HasStatusCause(err, metav1.CauseTypeFieldManagerConflict) {
		if !write.TakesOverOwnFields() || !conflictsOnlyWith(write.Manager, status) {
			result.Conflict = write.NewRejection(status)
		}
		write.Force = true
		stored, err = c.sendWrite(ctx, q, write, request, warn)
	}
	switch status := cluster.GetStatus(err); {
	case err == nil && write.Object.Is("", "Secret"):
	case err == nil:
		result.Stored = stored
	case write.Recreates && apierrors.IsAlreadyExists(err):
		// It passed validation and admission, and the tool deletes the old one first.
	case created.Explains(status.Message):
		return model.Fact[model.DryRun]{MissingData: &model.MissingData{Reason: "waits for another object of the change", Inapplicable: true}}
	case isObjectRejection(status):
		result.Rejection = write.NewRejection(status)
	default:
		return model.Fact[model.DryRun]{MissingData: describeDryRunError(q, request.Verb, err)}
	}
	return model.Known(result)
}

// sendWrite returns the live object without a request if the tool would send an empty patch.
func (c *Client) sendWrite(
	ctx context.Context, q cluster.Query, write apply.Write, request apply.Request, onWarning func(string),
) ([]byte, error) {
	if request.Empty() {
		return write.Live.Value, nil
	}
	return c.SendDryRun(ctx, q, cluster.DryRunRequest{
		Verb: request.Verb, Name: write.Object.Name, ContentType: string(request.Patch), Body: request.Body,
		FieldManager: write.Manager, Strict: write.Strict, Force: write.Force && request.IsApply(), OnWarning: onWarning,
	})
}

func conflictsOnlyWith(manager string, status metav1.Status) bool {
	return !slices.ContainsFunc(status.Details.Causes, func(cause metav1.StatusCause) bool {
		return !strings.HasPrefix(cause.Message, "conflict with "+strconv.Quote(manager))
	})
}

var (
	authorizationError = regexp.MustCompile(`User "[^"]*" cannot |` +
		`is attempting to grant RBAC permissions|must have cluster-admin privileges`)
	objectRejection = regexp.MustCompile(`admission webhook "|failed calling webhook|` +
		`typed patch object|request is too large|larger than max|unrecognized type`)
)

const noDryRunSupport = "does not support dry run"

// isObjectRejection reports whether the real write would be rejected too, as opposed to an authorization or transient error.
func isObjectRejection(status metav1.Status) bool {
	switch {
	case authorizationError.MatchString(status.Message), strings.Contains(status.Message, noDryRunSupport):
		return false
	case objectRejection.MatchString(status.Message):
		return true
	}
	switch status.Code {
	case http.StatusBadRequest, http.StatusConflict, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return true
	case http.StatusForbidden, http.StatusNotFound:
		// Admission names the object or its missing dependency. A proxy does not.
		return status.Details != nil && status.Details.Kind != ""
	}
	return false
}

func describeDryRunError(q cluster.Query, verb string, err error) *model.MissingData {
	missing := q.MissingData(verb, err)
	missing.Reason = "no dry run: " + missing.Reason
	switch {
	case strings.Contains(err.Error(), noDryRunSupport):
		missing.Reason = "no dry run: an admission webhook for " + q.Resource + " has side effects, so the server does not call it"
		missing.Kind = model.DryRunUnsupported
	case cluster.GetStatusCode(err) == http.StatusForbidden:
		missing.Kind = model.DryRunForbidden
	}
	return missing
}
