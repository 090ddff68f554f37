package chart

import (
	"slices"
	"strings"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/checks/internal/units"
	"keda-preflight/preflight/internal/image"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// ImagesCheck reports the images that a chart builds from the user's values in an invalid or unintended way.
var ImagesCheck = analysis.Check{
	ID:    "chart.images",
	Title: "Will the upgrade run the intended images?",
	Reads: input.Of(kedastate.ValueInputs, input.Current),
	Run:   checkImages,
}

func checkImages(p *analysis.Pass) []model.Finding {
	findings, imageCount := checkStoredKEDAImages(p), 0
	for _, unit := range units.RenderedCharts(p) {
		checker := newImageChecker(p, unit)
		var unitFindings []model.Finding
		for _, use := range listImages(unit.Objects) {
			unitFindings = append(unitFindings, checker.checkImage(use)...)
			imageCount++
		}
		findings = append(findings, checker.mergeRegistryMoves(unitFindings)...)
	}
	if len(findings) == 0 && imageCount == 0 {
		return analysis.Skip(noImages)
	}
	return analysis.PassIfEmpty(findings, analysis.ChangeSubject, imagesValid.With(imageCount))
}

func listImages(objects []*model.Object) []image.Use {
	return slices.Concat(lists.Map(objects, image.In)...)
}

// imageChecker checks the images of one unit against those of its installed release.
type imageChecker struct {
	unit *model.Unit
	// values are the user's strings for the new chart, and currentValues those for the installed chart.
	values, currentValues []scalarValue
	// numbers are the user's numbers for both charts.
	numbers       []scalarValue
	currentImages []image.Use
	currentChart  *model.Chart
	// moves accumulates the registries that belong in another key.
	moves []registryMove
}

func newImageChecker(p *analysis.Pass, unit *model.Unit) *imageChecker {
	c := &imageChecker{unit: unit, values: listStrings(unit.Chart.Values), numbers: listNumbers(unit.Chart.Values)}
	current := p.Get(input.Current, unit).Value
	if current == nil {
		return c
	}
	c.currentImages, c.currentChart = listImages(current.Objects), current.Chart
	if current.Chart != nil {
		c.currentValues = listStrings(current.Chart.Values)
		c.numbers = append(c.numbers, listNumbers(current.Chart.Values)...)
	}
	return c
}

// imageProblem is a finding without its object.
type imageProblem struct {
	status   model.Status
	template message.Template[imageParameters]
	// report sets Image and Key of parameters.
	parameters imageParameters
	// key is the value that causes the problem, or nil.
	key         model.Key
	remediation message.Message
	edits       []model.Edit
	cause       model.Cause
}

func (c *imageChecker) report(use image.Use, problem imageProblem) []model.Finding {
	problem.parameters.Image, problem.parameters.Key = c.redactImage(use.Text), problem.key.String()
	finding := analysis.NewObjectFinding(use.Object, problem.status, problem.template.With(problem.parameters))
	finding.Path, finding.Remediation, finding.Cause = use.Path, problem.remediation, problem.cause
	finding.Edits = problem.edits
	if problem.key != nil {
		finding.ValueKeys = []model.Key{problem.key}
	}
	return []model.Finding{finding}
}

func (c *imageChecker) checkImage(use image.Use) []model.Finding {
	if findings := c.checkRegistryCount(use); findings != nil {
		return findings
	}
	// An operator may complete the reference in a custom resource, and Flux may substitute a variable.
	if apiserver.IsBuiltIn(use.Object.Ref) && !use.IsValid() && !strings.Contains(use.Text, "${") {
		return c.report(use, imageProblem{status: model.Fail, template: imageInvalid, remediation: c.suggestValidReference(use)})
	}
	return append(c.checkMirror(use), c.checkPinnedTag(use)...)
}

// suggestValidReference detects a numeric tag: a template prints a large number with an exponent, and printf's %s prints its type.
func (c *imageChecker) suggestValidReference(use image.Use) message.Message {
	var keys []string
	for _, number := range c.numbers {
		hasExponent := strings.Contains(number.text, "e+") && strings.Contains(use.Tag, number.text)
		if hasExponent || strings.Contains(use.Tag, "64="+number.text+")") {
			keys = append(keys, number.key.String())
		}
	}
	if len(keys) == 0 {
		return splitReference
	}
	return quoteTag.With(newNamedItems(lists.Distinct(keys)))
}

// findCurrentImage returns the installed image of the same container or, failing that, one with the same base name.
func (c *imageChecker) findCurrentImage(use image.Use) (image.Use, bool) {
	for _, matches := range []func(image.Use) bool{
		func(current image.Use) bool {
			return current.Object.Name == use.Object.Name && current.Container == use.Container
		},
		func(current image.Use) bool { return current.Base() == use.Base() },
		func(current image.Use) bool { return current.Container == use.Container && use.Container != "" },
	} {
		if current, found := lists.Find(c.currentImages, matches); found {
			return current, true
		}
	}
	return image.Use{}, false
}
