package api

import (
	"crypto/sha256"
	"maps"
	"slices"
	"strings"
	"sync"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/crschema"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// SchemaCheck validates the custom resources that apply.dry-run has no schema for, and reports those that have none at all.
var SchemaCheck = analysis.Check{
	ID:           "api.schema",
	Title:        "Does each custom resource match its schema?",
	Reads:        input.Of(writes.Inputs, input.DryRun, input.KEDA, input.SuppliedSchema),
	NeedsObjects: true,
	Run:          checkSchemas,
}

// schemaSource is the evidence that an object is validated against.
type schemaSource int

const (
	// noSource is for an object that has no schema.
	noSource schemaSource = iota
	// reportedElsewhere is for an object whose kind is not served, or whose schema is missing data.
	reportedElsewhere
	dryRunSource
	locationSource
	embeddedSource
)

// resource is a custom resource of the change.
type resource struct {
	*model.Object
	plan *apply.Plan
	// isToolObject is true for an object of model.Change.ToolUnits, which no other check validates.
	isToolObject bool
}

type schemaChecker struct {
	p         *analysis.Pass
	releases  *releaseResolver
	compiled  parallel.Memo[model.Ref, crschema.JSONSchema]
	nearKinds parallel.Memo[matrix.Kind, matrix.Kind]
}

type schemaResult struct {
	source   schemaSource
	findings []model.Finding
}

func checkSchemas(p *analysis.Pass) []model.Finding {
	resources := listCustomResources(p)
	if len(resources) == 0 {
		return analysis.Skip(noCustomResources)
	}
	checker := &schemaChecker{p: p, releases: newReleaseResolver(p)}
	var findings []model.Finding
	var withoutSchema []resource
	counts := map[schemaSource]int{}
	for index, result := range parallel.Map(resources, checker.validate) {
		findings = append(findings, result.findings...)
		counts[result.source]++
		if result.source == noSource {
			withoutSchema = append(withoutSchema, resources[index])
		}
	}
	findings = append(findings, reportMissingSchemas(p, withoutSchema)...)
	if len(findings) == 0 && counts[locationSource]+counts[embeddedSource] == 0 {
		return analysis.Skip(validatedElsewhere)
	}
	summary := schemasMatch.With(schemaCounts{counts[locationSource], counts[embeddedSource]})
	return analysis.PassIfEmpty(findings, analysis.ChangeSubject, summary)
}

func listCustomResources(p *analysis.Pass) (resources []resource) {
	change := p.Change()
	for index, unit := range change.ListAllUnits() {
		isToolUnit := index >= len(change.Units)
		if isToolUnit && unit.Destination != "" && change.Destination != "" && unit.Destination != change.Destination {
			continue
		}
		getPlan := sync.OnceValue(func() *apply.Plan { return writes.NewPlan(p, unit) })
		for _, object := range unit.Objects {
			if change.AlreadyChecked[object] || apiserver.IsBuiltIn(object.Ref) {
				continue
			}
			if _, isRemovedBuiltIn := p.Matrix.API(object.APIVersion, object.Kind); !isRemovedBuiltIn {
				resources = append(resources, resource{object, getPlan(), isToolUnit})
			}
		}
	}
	return resources
}

// validate uses the first source that has a schema for the resource.
func (c *schemaChecker) validate(r resource) schemaResult {
	isServed, isCRDUnreadable := false, false
	if !r.isToolObject {
		serving := c.p.Serves(r.APIVersion, r.Kind)
		if serving == model.NotServed || c.p.IsCancelled() {
			return schemaResult{source: reportedElsewhere}
		}
		if c.p.Unrecorded().Get(input.DryRun, r.Object).Complete {
			return schemaResult{source: dryRunSource}
		}
		definition := c.p.Get(input.Schema, r.Object)
		if definition.Value != nil || c.hasKEDASchema(r) {
			return schemaResult{source: dryRunSource}
		}
		isServed, isCRDUnreadable = serving == model.Served, !definition.Complete && !definition.Missing().Inapplicable
	}
	supplied := c.p.Get(input.SuppliedSchema, r.TypeRef())
	if supplied.Value != nil {
		return schemaResult{locationSource, c.validateSupplied(r, supplied.Value)}
	}
	if group := c.p.Matrix.GroupSchema(r.Group()); group != nil && group.Kinds[r.Kind] != nil {
		if result := c.validateEmbedded(r, group, isServed); result.source != noSource || !isServed {
			return result
		}
	}
	switch {
	case !supplied.Complete, isCRDUnreadable:
		return schemaResult{source: reportedElsewhere}
	case isServed:
		return schemaResult{source: noSource}
	default:
		return c.reportUnknownKind(r)
	}
}

// hasKEDASchema reports whether apply.dry-run validates the resource against the fields of KEDA's releases.
func (c *schemaChecker) hasKEDASchema(r resource) bool {
	hasKind := func(keda matrix.KEDA) bool { return slices.Contains(keda.Kinds, getKind(r.Object)) }
	isUncovered := func(keda model.KEDA) bool { return !kedastate.HasKEDARules(keda.Version) }
	return r.Group() == autoscaling.Group && slices.ContainsFunc(c.p.Matrix.KEDAs(), hasKind) &&
		!slices.ContainsFunc(c.p.Unrecorded().KEDAAfter().Value, isUncovered)
}

func (c *schemaChecker) validateSupplied(r resource, supplied *model.SuppliedSchema) (findings []model.Finding) {
	schema, err := c.compiled.Do(r.TypeRef(), func() (crschema.JSONSchema, error) { return crschema.CompileJSONSchema(supplied.JSON) })
	if err != nil {
		reason := "schema " + supplied.Address + " " + err.Error()
		c.p.RecordMissing(input.SuppliedSchema.Name, &model.MissingData{Reason: reason, Kind: model.UnreadableSchema})
		return nil
	}
	for _, violation := range r.dropUnresolved(schema.Validate(r.Map())) {
		findings = append(findings, r.reportViolation(violation, message.Verbatim(supplied.Address), true))
	}
	return findings
}

// reportMissingSchemas returns one finding for all the resources, and a second for those that the baseline has unchanged.
func reportMissingSchemas(p *analysis.Pass, resources []resource) (findings []model.Finding) {
	if len(resources) == 0 {
		return nil
	}
	type objectState struct {
		ref            model.Ref
		checksum       model.Checksum
		isUnreferenced bool
	}
	inBaseline := map[objectState]bool{}
	if baseline := p.Change().Baseline; baseline != nil {
		for _, unit := range baseline.Change.ListAllUnits() {
			for _, object := range unit.Objects {
				inBaseline[objectState{object.Ref, sha256.Sum256(object.JSON), unit.Unreferenced}] = true
			}
		}
	}
	isUnchanged := func(r resource) bool {
		return len(inBaseline) > 0 && inBaseline[objectState{r.Ref, sha256.Sum256(r.JSON), r.plan.Unit.Unreferenced}]
	}
	for _, partition := range lists.GroupBy(resources, isUnchanged) {
		kindsByGroup := map[string][]string{}
		for _, r := range partition {
			kindsByGroup[r.Group()] = append(kindsByGroup[r.Group()], r.Kind)
		}
		groups := slices.Sorted(maps.Keys(kindsByGroup))
		evidence := lists.Map(groups, func(group string) message.Message {
			return message.Verbatim(group + ": " + strings.Join(lists.Distinct(kindsByGroup[group]), ", "))
		})
		findings = append(findings, model.Finding{
			Status: model.Unknown, Subject: model.Topic("custom resources"), Cause: model.Cause{Kind: "missing schemas"},
			Reason: schemaMissing.With(missingSchemas{len(partition), groups}), Evidence: message.Truncate(evidence),
			Remediation: supplySchemas, Baseline: isUnchanged(partition[0]),
		})
	}
	return findings
}
