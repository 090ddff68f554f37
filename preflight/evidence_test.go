package preflight_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"keda-preflight/preflight"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
)

// withheldMissingData has the causes for which each input is withheld. Nil represents a fact that an older snapshot does not
// contain.
var withheldMissingData = map[string]*model.MissingData{
	"a server error":    {Reason: "withheld by the test", Kind: model.ServerError},
	"a 403":             {Reason: "withheld by the test", Kind: model.Forbidden, Detail: "list on everything"},
	"an older snapshot": nil,
}

// evidence is one fact or unit.
type evidence struct {
	name string
	// withhold marks it as missing, retaining its value if isPartial, and returns a function that restores it.
	withhold func(missing *model.MissingData, isPartial bool) (restore func())
}

// findPassesWithoutEvidence withholds each item of a case's evidence in turn. If that changes the results, the checks depend on the
// item, and none may pass unless it is complete.
func findPassesWithoutEvidence(selected []analysis.Check, variants []*model.Facts) (violations []string) {
	runChecks := func(restore func()) (results []string, isUnknown bool) {
		defer restore()
		findings := analysis.Run(selected, variants...)
		for _, f := range findings {
			results = append(results, fmt.Sprint(f.Status, " ", f.Object, f.Subject, f.Path))
		}
		hasStatus := func(status model.Status) bool {
			return slices.ContainsFunc(findings, func(f model.Finding) bool { return f.Status == status })
		}
		return results, hasStatus(model.Unknown) && !hasStatus(model.Pass)
	}
	completeResults, _ := runChecks(func() {})
	serverError := withheldMissingData["a server error"]
	for _, item := range findEvidence(reflect.ValueOf(variants), "", map[any]bool{}) {
		// Most items do not affect the results, and cost only this run.
		if results, _ := runChecks(item.withhold(serverError, false)); slices.Equal(completeResults, results) {
			continue
		}
		var pieceFaults []string
		for cause, missing := range withheldMissingData {
			if results, isUnknown := runChecks(item.withhold(missing, false)); !isUnknown {
				pieceFaults = append(pieceFaults, fmt.Sprintf("after %s, got %q", cause, results))
			}
		}
		if results, isUnknown := runChecks(item.withhold(serverError, true)); !isUnknown {
			pieceFaults = append(pieceFaults, fmt.Sprintf("with part of it, got %q", results))
		}
		if len(pieceFaults) > 0 {
			violations = append(violations, fmt.Sprintf("without %s: want unknown and no pass; %s", item.name, strings.Join(pieceFaults, "; ")))
		}
	}
	return violations
}

// findEvidence finds every complete fact and every unit, so that a new input is tested without being listed.
func findEvidence(v reflect.Value, name string, seen map[any]bool) (all []evidence) {
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() || seen[v.Interface()] || v.Type().Elem().PkgPath() != reflect.TypeFor[model.Facts]().PkgPath() {
			return nil
		}
		seen[v.Interface()] = true
		if unit, isUnit := v.Interface().(*model.Unit); isUnit && len(unit.Objects) > 0 && strings.HasSuffix(name, ".Change.Units") {
			all = append(all, evidence{name, func(missing *model.MissingData, isPartial bool) func() {
				withheld := *unit
				withheld.MissingData = model.Fact[any]{MissingData: missing}.Missing()
				if !isPartial {
					withheld.Objects = nil
				}
				return replaceValue(v.Elem(), v.Elem().Set, reflect.ValueOf(withheld))
			}})
		}
		return append(all, findEvidence(v.Elem(), name, seen)...)
	case reflect.Slice:
		for i := 0; v.Type().Elem().Kind() != reflect.Uint8 && i < v.Len(); i++ {
			all = append(all, findEvidence(v.Index(i), name, seen)...)
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			all = append(all, newFactEvidence(value, func(other reflect.Value) { v.SetMapIndex(key, other) }, name+"["+describeKey(key)+"]")...)
		}
	case reflect.Struct:
		if isFact(v) {
			return newFactEvidence(v, v.Set, name)
		}
		for field, value := range v.Fields() {
			if field.IsExported() {
				all = append(all, findEvidence(value, name+"."+field.Name, seen)...)
			}
		}
	}
	return all
}

func describeKey(key reflect.Value) string {
	switch key := key.Interface().(type) {
	case *model.Object:
		return key.Describe()
	case *model.Unit:
		return key.Name
	default:
		return fmt.Sprint(key)
	}
}

func isFact(v reflect.Value) bool { return strings.HasPrefix(v.Type().Name(), "Fact[") }

func newFactEvidence(v reflect.Value, set func(reflect.Value), name string) []evidence {
	if !isFact(v) || !v.FieldByName("Complete").Bool() {
		return nil
	}
	return []evidence{{name, func(missing *model.MissingData, isPartial bool) func() {
		withheld := reflect.New(v.Type()).Elem()
		withheld.FieldByName("MissingData").Set(reflect.ValueOf(missing))
		if isPartial {
			withheld.FieldByName("Value").Set(v.FieldByName("Value"))
		}
		return replaceValue(v, set, withheld)
	}}}
}

func replaceValue(v reflect.Value, set func(reflect.Value), other reflect.Value) (restore func()) {
	original := reflect.ValueOf(v.Interface())
	set(other)
	return func() { set(original) }
}

func TestUnrecordedReadIsDetected(t *testing.T) {
	f := &model.Facts{}
	f.Cluster.Releases = model.Known([]model.Release{{Name: "shop"}})
	for want, releases := range []func(*analysis.Pass) model.Fact[[]model.Release]{
		func(p *analysis.Pass) model.Fact[[]model.Release] { return p.Read(input.Releases) },
		func(p *analysis.Pass) model.Fact[[]model.Release] { return p.Unrecorded().Read(input.Releases) },
	} {
		check := analysis.Check{ID: "test", Reads: input.Of(input.Releases), Run: func(p *analysis.Pass) []model.Finding {
			return []model.Finding{{Status: []model.Status{model.Pass, model.Fail}[len(releases(p).Value)]}}
		}}
		if violations := findPassesWithoutEvidence([]analysis.Check{check}, []*model.Facts{f}); len(violations) != want {
			t.Errorf("want %d faults, got %q", want, violations)
		}
	}
}

// findPassesWithoutEvidence cannot test a check that has no case in which it reports a problem.
func TestEveryCheckHasPositiveAndNegativeCases(t *testing.T) {
	for _, check := range preflight.Checks() {
		var cases string
		for _, path := range must(filepath.Glob(filepath.Join(casesDirectory, check.ID, "*.txtar"))) {
			cases += string(must(os.ReadFile(path)))
		}
		expectsStatus := func(status string) bool { return strings.Contains(cases, ".want --\n"+status) }
		// Behaviour that requires a live server is tested against one, and the case states that.
		fires := expectsStatus("fail") || expectsStatus("warn") || expectsStatus("unknown") || strings.Contains(cases, "real-server tests")
		if !fires || !expectsStatus("pass") && !expectsStatus("skipped") {
			t.Errorf("%s needs both in %s", check.ID, casesDirectory)
		}
	}
}
