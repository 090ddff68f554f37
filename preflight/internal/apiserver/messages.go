package apiserver

import "keda-preflight/preflight/internal/message"

type typeMismatch struct{ Expected, Actual string }

// The descriptions of problems. Each follows a field's name. Their parameters are comparable, because a Problem is.
var (
	notDNSLabel                 = message.Fixed("must be at most 63 lower-case letters, digits and hyphens")
	duplicateValue              = message.Fixed("is duplicated")
	portOutOfRange              = message.Fixed("must be between 1 and 65535")
	notPortName                 = message.Fixed("must be a port's name: at most 15 lower-case letters, digits and hyphens, with a letter")
	required                    = message.Fixed("is required")
	forbiddenWithRecreate       = message.Fixed("is forbidden with the Recreate strategy")
	zeroWithoutSurge            = message.Fixed("may not be 0 when maxSurge is 0")
	jobNameTooLong              = message.Fixed("get the Job's name, which must then be at most 63 characters")
	notCronSchedule             = message.Fixed("must be a cron schedule of five fields")
	notJobRestartPolicy         = message.Fixed("must be OnFailure or Never in a Job")
	multipleVolumeTypes         = message.Fixed("has more than one type of volume")
	existsWithValue             = message.Fixed("is Exists, which takes no value")
	valueFromWithValue          = message.Fixed("may not be set together with value")
	undefinedVolume             = message.Fixed("names no volume of the pod")
	notRelativePath             = message.Fixed("must be a relative path without ..")
	privilegedWithoutEscalation = message.Fixed("is privileged, so allowPrivilegeEscalation may not be false")
	multipleProbeHandlers       = message.Fixed("has more than one of exec, httpGet, tcpSocket and grpc")
	noProbeHandler              = message.Fixed("needs one of exec, httpGet, tcpSocket and grpc")
	notOne                      = message.Fixed("must be 1")
	headlessForbidden           = message.Fixed("may not be None with this type")
	needsExternalType           = message.Fixed("needs the type NodePort or LoadBalancer")
	portNameRequired            = message.Fixed("is required where there are several ports")
	duplicatePort               = message.Fixed("has the same port and protocol as another entry")
	selectorMismatch            = message.Fixed("does not match spec.selector")
	needsAPIGroup               = message.Fixed("must include the API group of the target, such as apps/v1")
	belowMinReplicas            = message.Fixed("may not be less than minReplicas")
	duplicateEntry              = message.Fixed("repeats an earlier entry")
	notBase64                   = message.Fixed("must be base64")
	notQuantity                 = message.Fixed("must be a quantity, such as 500m or 1Gi")
	notIntOrString              = message.Fixed("must be an integer or a string")
	notTimestamp                = message.Fixed("must be a time, such as 2006-01-02T15:04:05Z")

	wrongType         = message.Define[typeMismatch]("must be {{.Expected}}, not {{.Actual}}")
	notInteger        = message.Define[int]("must be an integer of at most {{.}} bits")
	notOfGoType       = message.Define[string]("is not a valid {{.}}")
	notInEnum         = message.Define[string]("must be {{.}}")
	needsOneOf        = message.Define[string]("needs {{.}}")
	needsOneSuchAs    = message.Define[string]("needs a source, such as {{.}}")
	needsOneItemWith  = message.Define[string]("needs exactly one item with {{.}}: true")
	exclusiveFields   = message.Define[string]("has {{.}}, which are mutually exclusive")
	dataTooLarge      = message.Define[int]("must be at most {{.}} bytes in total")
	requestAboveLimit = message.Define[string]("has more {{.}} than the limit")

	// These take the text of a Kubernetes validation library.
	invalidKey       = message.Define[message.External]("has a key whose {{.}}")
	invalidName      = message.Define[message.External]("is not a valid name: {{.}}")
	invalidValue     = message.Define[message.External]("is invalid: {{.}}")
	unsupportedValue = message.Define[message.External]("is not one of the {{.}}")
	schemaViolation  = message.Define[message.External]("{{.}}")
)
