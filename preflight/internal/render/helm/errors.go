package helm

import (
	"errors"
	"path"
	"regexp"
	"strconv"
	"strings"

	"helm.sh/helm/v3/pkg/chart"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/source/manifest"
)

func findMissingDependencies(loaded *chart.Chart) []model.RenderError {
	var renderErrors []model.RenderError
	for _, dependency := range loaded.Metadata.Dependencies {
		if !charts.HasSubchart(loaded, dependency.Name) {
			renderErrors = append(renderErrors, model.RenderError{
				Source:  model.Location{File: path.Join(loaded.Name(), "Chart.yaml")},
				Message: "dependency " + dependency.Name + " is found in Chart.yaml, but missing in charts/ directory",
				Stage:   model.Dependencies,
			})
		}
	}
	return renderErrors
}

// parseTemplateLocation reads the "template:line" of an error of text/template.
func parseTemplateLocation(text string) model.Location {
	file, position, _ := strings.Cut(text, ":")
	line, _ := strconv.Atoi(position) // An error that has no line leaves it 0.
	return model.Location{File: file, Line: line}
}

// ConvertTemplateError converts an error of Helm to a RenderError with a location and without values.
func ConvertTemplateError(err error, redactor *redact.Redactor) []model.RenderError {
	renderError := model.RenderError{Message: strings.ReplaceAll(err.Error(), undefinedSuffix, "")}
	if strings.Contains(err.Error(), undefinedSuffix+`" not defined`) {
		renderError.Stage = model.MissingFunction
	}
	if parseErr, ok := errors.AsType[*manifest.Error](err); ok {
		renderError.Source, renderError.Message = model.Location{File: parseErr.File}, parseErr.Problem
	} else if match := errorLocation.FindStringSubmatch(renderError.Message); match != nil {
		renderError.Source, renderError.Message = parseTemplateLocation(match[1]), renderError.Message[len(match[0]):]
	}
	// Go's template parser quotes fragments of the value in too many forms to redact them all.
	hint := ""
	if outer, inner, found := strings.Cut(renderError.Message, "error calling tpl: "); found && redactor.Redact(inner) != inner {
		renderError.Message, hint = outer, `the value given to tpl is not a template that renders; a literal {{ is written {{ "{{" }}`
	}
	renderError.Message = redact.JoinLines(yamlContent.ReplaceAllString(redactor.Redact(renderError.Message), "$1 "+redact.Masked) + hint)
	return []model.RenderError{renderError}
}

var (
	errorLocation = regexp.MustCompile(`^(?:execution error at \(|parse error at \(|template: |YAML parse error on )` +
		`([^\s:)]+(?::\d+)?)(?::\d+)?\)?: `)
	// yamlContent matches the errors in which the YAML library quotes rendered content.
	yamlContent = regexp.MustCompile("(?s)(invalid map key|unsupported map key|unknown anchor|cannot decode|cannot unmarshal !!).*")
)
