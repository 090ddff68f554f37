package release

import (
	"strconv"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type revisions struct{ Failed, Deployed int }

var (
	installFailed = message.Reason[int]("release-install-failed",
		"failed at revision {{.}} and was never deployed, so only some of its objects may exist")
	upgradeFailed = message.Reason[revisions]("release-upgrade-failed",
		"failed at revision {{.Failed}}, so its objects may be a mix of revisions {{.Failed}} and {{.Deployed}}")
	noneFailed = message.Reason[int]("no-release-failed", `the last operation did not fail in {{count . "release"}}`)

	retryUpgrade = message.Define[string]("find the error with `{{.}}`, fix it, and upgrade the release again")
	rollBack     = message.Define[string]("roll back with `{{.}}`")
)

// FailedCheck reports the releases whose last install or upgrade failed.
var FailedCheck = analysis.Check{
	ID:           "release.failed",
	Title:        "Did the last install or upgrade of each Helm release finish?",
	Reads:        releaseInputs,
	NeedsCluster: true,
	Run:          func(p *analysis.Pass) []model.Finding { return checkReleases(p, checkFailedRelease, noneFailed.With) },
}

func checkFailedRelease(release model.Release, _ model.Tool) []model.Finding {
	if release.LatestStatus != "failed" {
		return nil
	}
	finding := model.Finding{
		Status:      model.Warn,
		Subject:     getSubject(release),
		Reason:      installFailed.With(release.LatestRevision),
		Remediation: retryUpgrade.With(buildHelmCommand(release, "history")),
	}
	if release.Status == "deployed" {
		finding.Reason = upgradeFailed.With(revisions{release.LatestRevision, release.Revision})
		command := buildHelmCommand(release, "rollback", strconv.Itoa(release.Revision))
		finding.Remediation = message.Join(", or ", finding.Remediation, rollBack.With(command))
	}
	return []model.Finding{finding}
}
