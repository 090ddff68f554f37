package helm

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"helm.sh/helm/v3/pkg/chart"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/source/fetch/download"
)

const schemaFile = "values.schema.json"

// schemaValidator validates values with the library that both SDKs use. Their validators reject every HTTP $ref, which older releases
// resolve.
type schemaValidator struct {
	renderer              model.Renderer
	noFetch               bool
	redactor              *redact.Redactor
	externalRefs, fetched []string
	// missing is set if a referenced schema is unavailable, which makes the validation inconclusive.
	missing *model.MissingData
}

// Load resolves a $ref to another document.
func (s *schemaValidator) Load(url string) (any, error) {
	switch scheme, _, _ := strings.Cut(url, ":"); {
	case scheme == "urn":
		return true, nil // Helm accepts every value.
	case scheme != "http" && scheme != "https":
		return nil, errors.New("a $ref must be local to the schema or an HTTP URL")
	}
	s.externalRefs = append(s.externalRefs, redact.URLCredentials(url))
	switch {
	case s.rejectsExternalRefs():
		return nil, errors.New("not supported")
	case s.noFetch:
		s.missing = newMissingSchema(url, "was not fetched")
		return nil, errors.New("not fetched")
	}
	document, err := fetchSchema(url)
	if err != nil {
		s.missing = newMissingSchema(url, "cannot be fetched as JSON")
	}
	s.fetched = append(s.fetched, redact.URLCredentials(url))
	return document, err
}

func fetchSchema(url string) (any, error) {
	client := download.NewClient(download.MaxSize)
	client.Timeout = 15 * time.Second
	response, err := client.Get(url)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, errors.New("the server responded with " + response.Status)
	}
	return jsonschema.UnmarshalJSON(response.Body)
}

func newMissingSchema(url, problem string) *model.MissingData {
	reason := schemaFile + " refers to " + redact.URLCredentials(url) + ", which " + problem
	return &model.MissingData{Reason: reason, Kind: model.UnreadableSource}
}

// rejectsExternalRefs is false if the exact Helm version is unknown: the values are then validated, and chart.render warns.
func (s *schemaValidator) rejectsExternalRefs() bool {
	return s.renderer.ExternalRefs == model.RejectsExternalRefs
}

// externalRefError is the URL of a $ref that the renderer does not resolve.
type externalRefError string

func (e externalRefError) Error() string {
	return schemaFile + " has a $ref to the external URL " + string(e)
}

// validateChart returns an error for each value that the schema of loaded or of a subchart rejects.
func (s *schemaValidator) validateChart(loaded *chart.Chart, values map[string]any) (all []model.RenderError) {
	if loaded.Schema != nil {
		all = s.convertError(path.Join(loaded.Name(), schemaFile), s.validate(loaded.Schema, values))
	}
	for _, subchart := range loaded.Dependencies() {
		// Coalescing has already rejected subchart values that are not a map.
		if subchartValues, isSet := values[subchart.Name()].(map[string]any); isSet {
			all = append(all, s.validateChart(subchart, subchartValues)...)
		}
	}
	return all
}

func (s *schemaValidator) validate(text []byte, values map[string]any) error {
	const address = "file:///" + schemaFile
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return err
	}
	compiler, fetchedBefore, refsBefore := jsonschema.NewCompiler(), len(s.fetched), len(s.externalRefs)
	compiler.UseLoader(s)
	if err := compiler.AddResource(address, document); err != nil {
		return err
	}
	schema, err := compiler.Compile(address)
	switch {
	case err == nil:
		return schema.Validate(values)
	case s.rejectsExternalRefs() && len(s.externalRefs) > refsBefore:
		return externalRefError(s.externalRefs[refsBefore])
	case s.missing != nil:
		return nil
	case len(s.fetched) > fetchedBefore:
		// The library would quote what the host sent.
		return fmt.Errorf("it is not valid together with %s", strings.Join(s.fetched[fetchedBefore:], ", "))
	}
	return errors.New(redact.JoinLines(err.Error()))
}

var (
	schemaProblem = regexp.MustCompile(`(?m)^\s*- at '(.*?)': (.*)$`)
	// These patterns match the errors in which the library quotes a value.
	schemaString = regexp.MustCompile(`^'.*' (does not match pattern|is not valid \S+?)(:.*|$| '.*)`)
	schemaNumber = regexp.MustCompile(`got -?[\d.,]*\d`)
)

func (s *schemaValidator) convertError(source string, err error) (renderErrors []model.RenderError) {
	if err == nil {
		return nil
	}
	if _, isExternalRef := errors.AsType[externalRefError](err); isExternalRef {
		message := fmt.Sprintf("%v, which %s rejects", err, s.renderer.Controller)
		return []model.RenderError{{Source: model.Location{File: source}, Message: message, Stage: model.ExternalSchemaRef}}
	}
	for _, match := range schemaProblem.FindAllStringSubmatch(err.Error(), -1) {
		key := strings.ReplaceAll(strings.TrimPrefix(match[1], "/"), "/", ".")
		renderErrors = append(renderErrors, model.RenderError{
			Source: model.Location{File: source}, Path: match[1], Stage: model.ValuesSchema,
			Message: "values don't meet the specifications of the schema at " + cmp.Or(key, "the top level") + ": " +
				s.redactor.Redact(redactSchemaProblem(match[2])),
		})
	}
	if renderErrors == nil {
		message := schemaFile + " cannot be used: " + s.redactor.Redact(err.Error())
		return []model.RenderError{{Source: model.Location{File: source}, Message: message}}
	}
	return renderErrors
}

func redactSchemaProblem(problem string) string {
	if match := schemaString.FindStringSubmatch(problem); match != nil {
		problem = "the value " + match[1]
		if strings.HasPrefix(match[2], " ") {
			problem += match[2]
		}
	}
	return schemaNumber.ReplaceAllString(problem, "got "+redact.Masked)
}
