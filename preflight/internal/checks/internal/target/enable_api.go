package target

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/message"
)

var enableAPI = message.Define[string]("start the API server with --runtime-config={{.}}=true")

// EnableAPIRemediation returns the remediation for a built-in API that is disabled.
func EnableAPIRemediation(api matrix.API) message.Message { return enableAPI.With(api.APIVersion) }
