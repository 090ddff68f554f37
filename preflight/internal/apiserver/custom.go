package apiserver

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celmodel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// customValidator is a CRD's schema, compiled by the libraries that a server uses.
type customValidator struct {
	structural *schema.Structural
	openAPI    validation.SchemaValidator
	rules      *cel.Validator
}

func compile(custom *model.Schema) (*customValidator, error) {
	parsed, err := parse(custom)
	if err != nil {
		return nil, err
	}
	openAPI, _, err := validation.NewSchemaValidator(parsed.props)
	return &customValidator{parsed.Structural, openAPI, cel.NewValidator(parsed.Structural, true, celconfig.PerCallLimit)}, err
}

// ValidateCustom returns what a custom resource breaks of its schema. old is the live object of an update, or nil.
// It modifies both. The error says that the schema itself is unusable.
func (s Server) ValidateCustom(custom *model.Schema, object, old map[string]any) ([]Problem, error) {
	if custom.OpenAPI == nil {
		return nil, nil
	}
	c, err := model.Compile(custom, nil, func() (*customValidator, error) { return compile(custom) })
	if err != nil {
		return nil, err
	}
	var problems []Problem
	for _, loss := range s.prune(custom, object) {
		// Validate reads the object's own metadata.
		if loss.Reason <= Unsupported && !strings.HasPrefix(loss.Path, "/metadata/") {
			problems = append(problems, Problem{Path: loss.Path, Kind: UnknownField})
		}
	}
	defaultCustom(custom, object)
	if old != nil {
		s.prune(custom, old)
		defaultCustom(custom, old)
	}
	for _, fieldError := range s.validateSchema(c, object, old) {
		problems = append(problems, newSchemaProblem(fieldError))
	}
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Description.String(), b.Description.String()))
	})
	return slices.Compact(problems), nil
}

// HasTransitionRules reports whether a schema has a rule that compares an update with the live object.
func HasTransitionRules(custom *model.Schema) bool {
	return bytes.Contains(custom.OpenAPI, []byte("oldSelf"))
}

func (s Server) validateSchema(c *customValidator, object, old map[string]any) field.ErrorList {
	var fieldErrors field.ErrorList
	var ruleOptions []cel.Option
	if old != nil && s.Behaves("CRDValidationRatcheting") {
		correlated := common.NewCorrelatedObject(object, old, &celmodel.Structural{Structural: c.structural})
		ruleOptions = append(ruleOptions, cel.WithRatcheting(correlated))
		fieldErrors = validation.ValidateCustomResourceUpdate(nil, object, old, c.openAPI, validation.WithRatcheting(correlated))
	} else {
		fieldErrors = validation.ValidateCustomResource(nil, object, c.openAPI)
	}
	if old == nil || len(listtype.ValidateListSetsAndMaps(nil, c.structural, old)) == 0 {
		fieldErrors = append(fieldErrors, listtype.ValidateListSetsAndMaps(nil, c.structural, object)...)
	}
	if len(fieldErrors) > 0 || c.rules == nil || !s.Behaves("CustomResourceValidationExpressions") {
		return fieldErrors
	}
	var previous any // A nil map in an interface would count as an old object.
	if old != nil {
		previous = old
	}
	fieldErrors, _ = c.rules.Validate(context.Background(), nil, c.structural, object, previous, celconfig.RuntimeCELCostBudget, ruleOptions...)
	return fieldErrors
}

// newSchemaProblem converts an error of the server's validation library, without the invalid value.
func newSchemaProblem(err *field.Error) Problem {
	problem := Problem{Path: jsontree.Pointer(err.Field)}
	_, detail, isFromOpenAPI := strings.Cut(err.Detail, " in body ")
	switch {
	case err.Type == field.ErrorTypeRequired:
		problem.Description = required
	case err.Type == field.ErrorTypeDuplicate:
		problem.Description = duplicateEntry
	case err.Type == field.ErrorTypeNotSupported:
		problem.Description = unsupportedValue.With(message.External(err.Detail))
	case isFromOpenAPI:
		detail, _, _ = strings.Cut(detail, `: "`)
		problem.Description = schemaViolation.With(message.External(detail))
		// The library names the expected type only in its text.
		if expected, isWrongType := strings.CutPrefix(detail, "must be of type "); expected == "string" {
			problem.Kind = UnquotedString
		} else if isWrongType {
			problem.Kind = WrongType
		}
	default:
		problem.Description = invalidValue.With(message.External(err.Detail))
	}
	return problem
}
