package release

import (
	"strconv"
	"strings"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/kubectl"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/upgrade"
)

type pendingOperation struct {
	Status   string
	Revision int
}

var (
	operationPending = message.Reason[pendingOperation]("release-pending",
		"is {{.Status}} at revision {{.Revision}}, so Helm refuses to upgrade it")
	nonePending = message.Reason[int]("no-release-pending", `no operation is pending in {{count . "release"}}`)

	unlessRunning   = message.Define[message.Message]("unless that Helm command is still running, {{.}}")
	deleteRecord    = message.Define[string]("delete the unfinished record, which deletes no deployed object: {{.}}")
	finishUninstall = message.Define[string]("finish the uninstall: {{.}}")
)

// PendingCheck reports the releases that are locked by an operation that never finished.
var PendingCheck = analysis.Check{
	ID:           "release.pending",
	Title:        "Is a Helm release stuck in an operation that never finished?",
	Reads:        releaseInputs,
	NeedsCluster: true,
	Run:          func(p *analysis.Pass) []model.Finding { return checkReleases(p, checkPendingRelease, nonePending.With) },
}

// checkPendingRelease fails only if Helm upgrades the release. Flux unlocks a release automatically.
func checkPendingRelease(release model.Release, upgradedBy model.Tool) []model.Finding {
	if !strings.HasPrefix(release.LatestStatus, "pending-") && release.LatestStatus != "uninstalling" {
		return nil
	}
	// A rollback fails if the unfinished revision removed an object, so deleting the record is the fallback.
	remediation := deleteRecord.With(kubectl.Command("delete", getRecordRef(release, release.LatestRevision)))
	switch {
	case release.LatestStatus == "uninstalling":
		remediation = finishUninstall.With(upgrade.Helm(release, "uninstall", "-n", release.Namespace, "--", release.Name))
	case release.Status == "deployed":
		command := upgrade.Helm(release, "rollback", "-n", release.Namespace, "--", release.Name, strconv.Itoa(release.Revision))
		remediation = message.Join(", or ", rollBack.With(command), remediation)
	}
	finding := model.Finding{
		Status:      model.Warn,
		Subject:     getSubject(release),
		Reason:      operationPending.With(pendingOperation{release.LatestStatus, release.LatestRevision}),
		Remediation: unlessRunning.With(remediation),
	}
	if upgradedBy == model.Helm {
		finding.Status = model.Fail
	}
	return []model.Finding{finding}
}
