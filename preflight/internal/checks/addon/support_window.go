// Package addon has the checks of the add-ons that the matrix describes.
package addon

import (
	"cmp"
	"slices"
	"time"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/overlay"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/inventory"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// SupportWindowCheck reports the add-ons that are retired, or that their maintainers do not support on the target version.
var SupportWindowCheck = analysis.Check{
	ID:    "addon.support-window",
	Title: "Is each add-on supported on this Kubernetes?",
	Reads: input.Of(input.Templates),
	Run:   checkSupportWindows,
}

func checkSupportWindows(p *analysis.Pass) []model.Finding {
	installations := inventory.FindAddOns(p.Matrix, overlay.InQuestion(p, input.Templates))
	if p.AuditsPlatform() && len(p.Change().Units) == 0 {
		installations = inventory.OverrideVersions(p.Matrix, installations, p.Change().InstalledAddOns)
	}
	installations = inventory.OverrideVersions(p.Matrix, installations, p.Change().AddOnTargets)
	if len(installations) == 0 {
		return analysis.SkipAbsent(p, "add-on that the matrix knows")
	}
	return lists.Map(installations, func(installation inventory.Installation) model.Finding { return checkSupportWindow(p, installation) })
}

func checkSupportWindow(p *analysis.Pass, installation inventory.Installation) model.Finding {
	addOn, version, kubernetes := installation.AddOn, installation.Version, target.Minor(p)
	parameters := supportParameters{Name: addOn.Name, Version: version, Claim: addOn.Claim, Target: kubernetes}
	if addOn.Retired <= p.Now.Format(time.DateOnly) {
		parameters.Retired = addOn.Retired
	}
	row, isKnown := addOn.Row(version)
	oldest, newest := addOn.Versions[0], addOn.Versions[len(addOn.Versions)-1]

	finding := analysis.NewOriginFinding(installation.Workload.Origin, model.Unknown, message.Message{})
	finding.Subject = model.SubjectOfVersion(addOn.Name, version)
	if installation.Image != "" {
		finding.Evidence = append(finding.Evidence, imageEvidence.With(installation.Image))
	}
	finding.Evidence = append(finding.Evidence, message.Verbatim(addOn.Source))
	switch {
	case version.IsZero():
		finding.Reason, finding.Remediation = versionUnknown.With(parameters), specifyTag
	case !isKnown && version.Compare(oldest.Version) > 0:
		parameters.Bound = newest.Version
		finding.Reason, finding.Remediation = notInMatrix.With(parameters), extendMatrix
	case !isKnown && kubernetes.CompareMinor(cmp.Or(oldest.Max, oldest.Min)) <= 0:
		parameters.Bound = oldest.Version
		finding.Reason, finding.Remediation = olderThanMatrix.With(parameters), extendMatrix
	case !isKnown:
		parameters.Bound, parameters.Window = oldest.Version, oldest.Window()
		finding.Status, finding.Reason, finding.Remediation = model.Warn, tooOld.With(parameters), suggestSupportedVersion(p, installation)
	case row.Contains(kubernetes):
		parameters.Window = row.Window()
		finding.Status, finding.Reason = model.Pass, insideWindow.With(parameters)
	default:
		parameters.Window = row.Window()
		finding.Status, finding.Reason, finding.Remediation = model.Warn, outsideWindow.With(parameters), suggestSupportedVersion(p, installation)
	}
	if parameters.Retired != "" {
		finding.Remediation = message.Join("; ", finding.Remediation, replaceProject)
		if finding.Status == model.Pass {
			finding.Status = model.Warn
		}
	}
	return finding
}

// suggestSupportedVersion names an older version only if Kubernetes is below the minimum of the installed one.
// An older row that contains a later Kubernetes, for example because it has no max, is no reason to downgrade.
func suggestSupportedVersion(p *analysis.Pass, installation inventory.Installation) message.Message {
	addOn, kubernetes := installation.AddOn, p.KubeVersion()
	parameters := addOnUpgrade{Name: addOn.Name, Claim: addOn.Claim, Target: target.Minor(p)}
	if next, found := addOn.FindUpgrade(installation.Version, kubernetes); found {
		parameters.Version, parameters.Window = next.Version, next.Window()
		parameters.OneMinorAtATime, parameters.IsOutsideWindow = addOn.OneMinorAtATime, !next.Contains(kubernetes)
		parameters.NeedsOrdering = p.UpgradesKubernetes() && !installation.Workload.InChange
		return upgradeAddOn.With(parameters)
	}
	installed, isKnown := addOn.Row(installation.Version)
	if !isKnown || kubernetes.CompareMinor(installed.Min) >= 0 {
		return findNewerRelease.With(parameters)
	}
	remediation := upgradeKubernetes.With(installed.Min)
	for _, row := range slices.Backward(addOn.Versions) {
		if row.Contains(kubernetes) {
			parameters.Version = row.Version
			return message.Join(", or ", remediation, useOlderVersion.With(parameters))
		}
	}
	return remediation
}
