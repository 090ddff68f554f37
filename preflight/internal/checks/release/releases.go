package release

import (
	"fmt"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/upgrade"
)

var (
	releaseInputs     = input.Of(input.Releases, input.Installed, input.Owner, input.LiveObjects)
	noReleaseUpgraded = message.FixedReason("no-release-upgraded", "the change upgrades no Helm release")
)

// releaseCheck checks one release. upgradedBy is empty if the change does not upgrade it.
type releaseCheck func(release model.Release, upgradedBy model.Tool) []model.Finding

// checkReleases checks the installed releases that the change upgrades and, in an audit, all the others.
// summarize returns the reason of a pass.
func checkReleases(p *analysis.Pass, check releaseCheck, summarize func(releaseCount int) message.Message) []model.Finding {
	var findings []model.Finding
	checked := map[model.Subject]bool{}
	for _, unit := range p.Change().Units {
		if !apply.NewPlan(unit, p.LiveState()).KeepsRelease() {
			continue
		}
		if release := p.Get(input.Installed, unit.Chart).Value; release != nil {
			checked[getSubject(*release)] = true
			findings = append(findings, check(*release, unit.Applier.Tool)...)
		}
	}
	if p.AuditsCluster() {
		for _, release := range p.Read(input.Releases).Value {
			if subject := getSubject(release); p.InScope(release.Namespace) && !checked[subject] {
				checked[subject] = true
				findings = append(findings, check(release, "")...)
			}
		}
	} else if len(checked) == 0 {
		return analysis.Skip(noReleaseUpgraded)
	}
	return analysis.PassIfEmpty(findings, model.Topic("Helm releases"), summarize(len(checked)))
}

func getSubject(release model.Release) model.Subject {
	return model.SubjectOfRelease(release.Namespace, release.Name)
}

// getRecordRef returns the Secret or ConfigMap that stores one revision of a release.
func getRecordRef(release model.Release, revision int) model.Ref {
	name := fmt.Sprintf("sh.helm.release.v1.%s.v%d", release.Name, revision)
	return model.Ref{APIVersion: "v1", Kind: release.Storage, Namespace: release.Namespace, Name: name}
}

// buildHelmCommand returns `helm VERB --namespace NAMESPACE -- NAME ARGUMENTS...` for a release.
func buildHelmCommand(release model.Release, verb string, arguments ...string) string {
	return upgrade.Helm(release, append([]string{verb, "--namespace", release.Namespace, "--", release.Name}, arguments...)...)
}
