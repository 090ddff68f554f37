package fetch

import (
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/redact"
)

// UnresolvedError reports an input that is unavailable to this run.
type UnresolvedError struct{ MissingData *model.MissingData }

func (u UnresolvedError) Error() string { return u.MissingData.Reason }

// NewNotFetchedError returns the error for a remote input that --no-fetch prevents reading.
func NewNotFetchedError(what string) error {
	return UnresolvedError{
		MissingData: &model.MissingData{
			Reason: "needs " + redact.URLCredentials(what) + ", which was not fetched", Kind: model.NotFetched, Cause: "--no-fetch",
		},
	}
}

// NewUnresolvedValueError returns the error for a field that contains a placeholder.
func NewUnresolvedValueError(what string) error {
	return UnresolvedError{
		MissingData: &model.MissingData{
			Reason: what + " uses a variable or an encrypted value that the input does not define", Kind: model.UnresolvedReference,
		},
	}
}
