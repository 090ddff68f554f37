package api

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/message"
)

type (
	schemaCounts   struct{ Supplied, Embedded int }
	missingSchemas struct {
		ObjectCount int
		Groups      []string
	}
	releaseRange struct {
		Component      string
		Oldest, Newest matrix.Version
	}
	violationParameters struct {
		Field            message.Pointer
		Schema           message.Message `message:"volatile"`
		Expected, Actual string
	}
	fieldInReleases struct {
		Field    message.Pointer
		Releases message.Message
	}
	unservedVersion struct {
		Kind     matrix.Kind
		Releases message.Message `message:"volatile"`
	}
	similarField struct{ Name, Similar string }
	nearMiss     struct{ Kind, Similar matrix.Kind }
)

var (
	noCustomResources  = message.FixedReason("no-custom-resources", "the change has no custom resource")
	validatedElsewhere = message.FixedReason("schemas-checked-elsewhere", "apply.dry-run or api.served covers each custom resource")
	schemasMatch       = message.Reason[schemaCounts]("schemas-match", `validated {{if .Supplied}}{{count .Supplied "custom resource"}} `+
		`against --schema-location{{if .Embedded}}, and {{end}}{{end}}`+
		`{{if .Embedded}}{{count .Embedded "custom resource"}} against the embedded names, types and required fields{{end}}`)

	schemaMissing = message.Reason[missingSchemas]("schema-missing",
		`{{count .ObjectCount "object"}} not validated: no schema is available in {{join .Groups ", "}}`)
	supplySchemas = message.Fixed("pass the CRDs to -f, pass JSON schemas with --schema-location, or run against the cluster")

	componentReleases = message.Define[releaseRange]("{{.Component}} {{.Oldest}}{{if ne .Oldest .Newest}} to {{.Newest}}{{end}}")

	fieldNotInSchema = message.Reason[violationParameters]("schema-field-unknown", "has {{.Field}}, which is not a field in {{.Schema}}")
	correctFieldName = message.Define[similarField](
		"{{if .Similar}}rename {{.Name}} to {{.Similar}}{{else}}check the spelling and indentation of {{.Name}}, or remove it{{end}}")
	fieldOnlyIn             = message.Reason[fieldInReleases]("schema-field-in-other-release", "has {{.Field}}, which exists only in {{.Releases}}")
	removeFieldOrUseRelease = message.Define[fieldInReleases]("remove {{.Field}}, or use {{.Releases}}")

	requiredFieldMissing = message.Reason[violationParameters]("schema-field-required", "has no {{.Field}}, which {{.Schema}} requires")
	setRequiredField     = message.Define[violationParameters]("set {{.Field}}")

	fieldTypeMismatch = message.Reason[violationParameters]("schema-type-mismatch",
		"has {{.Field}} of type {{.Actual}}, but {{.Schema}} requires {{.Expected}}")
	correctFieldType = message.Define[violationParameters](`{{if and (eq .Expected "string") (ne .Actual "object" ) (ne .Actual "array")}}` +
		"put the value of {{.Field}} in quotes{{else}}set {{.Field}} to a value of type {{.Expected}}{{end}}")

	valueRejected = message.Reason[violationParameters]("schema-value-invalid",
		`{{with .Field}}has a value in {{.}} that {{end}}violates the "{{.Expected}}" constraint of {{.Schema}}`)
	correctFieldValue = message.Define[violationParameters](`change {{or .Field "the object"}} as {{.Schema}} specifies`)

	versionNotServed = message.Reason[unservedVersion]("schema-version-not-served", "uses {{.Kind}}, which {{.Releases}} does not serve")
	useReleases      = message.Define[message.Message]("remove the object, or use {{.}}")

	groupInvalid = message.Reason[string]("api-group-invalid",
		"uses API group {{.}}, which is not built in and cannot be that of a CRD, because it has no dot")
	kindMisspelled = message.Reason[nearMiss]("kind-near-miss", "uses {{.Kind}}, which is not known and is similar to {{.Similar}}")
)
