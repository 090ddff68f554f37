package cluster

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keda-preflight/preflight/internal/model"
)

// httpError is an HTTP error status whose body is not a Kubernetes Status.
type httpError int

func (e httpError) Error() string {
	return fmt.Sprintf("the server responded with %d %s", int(e), http.StatusText(int(e)))
}

// decodeError converts an unsuccessful response into an *apierrors.StatusError or an httpError.
func decodeError(received response) error {
	var status metav1.Status
	envelope, err := decodeEnvelope(received.body)
	if err == nil && envelope.Kind == "Status" && status.Unmarshal(envelope.Raw) == nil {
		return &apierrors.StatusError{ErrStatus: status}
	}
	if json.Unmarshal(received.body, &status, serverJSON) == nil && status.Kind == "Status" {
		status.Code = cmp.Or(status.Code, int32(received.status))
		return &apierrors.StatusError{ErrStatus: status}
	}
	return httpError(received.status)
}

// GetStatusCode returns the HTTP status of an unsuccessful response, or 0 for any other error.
func GetStatusCode(err error) int {
	code, _ := errors.AsType[httpError](err)
	return cmp.Or(int(GetStatus(err).Code), int(code))
}

// GetStatus returns the API server's Status in err, or the zero value if there is none.
func GetStatus(err error) metav1.Status {
	if statusErr, ok := errors.AsType[*apierrors.StatusError](err); ok {
		return statusErr.ErrStatus
	}
	return metav1.Status{}
}

// replaceContextError replaces ctx.Err(), which client-go returns, with the cause, which names the timeout.
func replaceContextError(ctx context.Context, err error) error {
	if err != nil && errors.Is(err, ctx.Err()) {
		return context.Cause(ctx)
	}
	return err
}

// describeError omits the request's URL and the response's body, in which a proxy or an admission webhook can put any text.
func describeError(err error) string {
	if code := GetStatusCode(err); code != 0 {
		return httpError(code).Error()
	}
	return err.Error()
}

// MissingData describes err, the error of verb on the query's resource. It returns nil if err is nil.
func (q Query) MissingData(verb string, err error) *model.MissingData {
	if err == nil {
		return nil
	}
	target := q.Resource
	if group := model.GroupOf(q.APIVersion); group != "" {
		target += "." + group
	}
	if q.Namespace != "" {
		target += " in namespace " + q.Namespace
	} else if q.Namespaced {
		target += " in all namespaces"
	}
	kind := model.ServerError
	switch GetStatusCode(err) {
	case http.StatusForbidden:
		return &model.MissingData{Reason: fmt.Sprintf("forbidden to %s %s", verb, target), Kind: model.Forbidden, Detail: verb + " on " + target}
	case http.StatusUnauthorized:
		kind = model.Unauthorized
	}
	return &model.MissingData{Reason: fmt.Sprintf("could not %s %s: %s", verb, target, describeError(err)), Kind: kind}
}
