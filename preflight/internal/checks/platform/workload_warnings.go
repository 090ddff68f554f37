package platform

import (
	"regexp"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// warningOfAnotherCheck matches the API server's warnings that api.deprecated and apply.dry-run report in more detail.
var warningOfAnotherCheck = regexp.MustCompile(`^unknown field "|^\S+ \w+ is deprecated in v1\.\d+\+, unavailable in `)

// reportServerWarnings reports the Warning headers of the dry runs, except those that mention one of an object's reportedNames.
func reportServerWarnings(p *analysis.Pass, reportedNames map[model.Ref][]string) (findings []model.Finding, dryRunCount int) {
	change := p.Change()
	if !change.ServerDryRun {
		return nil, 0
	}
	for _, object := range change.Objects() {
		response := p.Get(input.DryRun, object)
		if response.Complete {
			dryRunCount++
		}
		for _, warning := range response.Value.Warnings {
			isMentioned := func(name string) bool { return strings.Contains(strings.ToLower(warning), strings.ToLower(name)) }
			if slices.ContainsFunc(reportedNames[object.Ref], isMentioned) || warningOfAnotherCheck.MatchString(warning) {
				continue
			}
			finding := analysis.NewObjectFinding(object, model.Warn, serverWarning.With(message.External(warning)))
			finding.Remediation = followWarning
			findings = append(findings, finding)
		}
	}
	return findings, dryRunCount
}
