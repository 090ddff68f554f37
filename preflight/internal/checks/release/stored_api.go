package release

import (
	"cmp"
	"fmt"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type storedAPI struct {
	Release, APIVersion string
	// RemovedBy is the target version if it removes the API, and otherwise zero.
	RemovedBy   matrix.Version
	IsServedNow bool
}

type storedRevision struct {
	Revision                    int
	Status, Chart, ChartVersion string
}

type releaseProblem struct {
	Release string
	Problem message.Message
}

var (
	storedAPIUnserved = message.Reason[storedAPI]("stored-api-not-served", "is stored in release {{.Release}} as {{.APIVersion}}, "+
		"which {{if set .RemovedBy}}Kubernetes {{.RemovedBy}}{{else}}this cluster{{end}} does not serve, "+
		"so Helm {{if .IsServedNow}}will not be able to{{else}}cannot{{end}} upgrade the release")
	storedAPIUndecided = message.Reason[releaseProblem]("stored-api-undecided", "is stored in release {{.Release}}, and {{.Problem}}")
	recordUnreadable   = message.Reason[releaseProblem]("release-record-unreadable", "release {{.Release}}: {{.Problem}}")
	storedAPIsServed   = message.Reason[int]("stored-apis-served", `no removed API is stored in {{count . "release"}}`)

	baseRevision = message.Define[storedRevision](
		"Helm would upgrade from revision {{.Revision}} ({{.Status}}) of chart {{.Chart}} {{.ChartVersion}}")
)

// StoredAPICheck reports the objects in a release's stored manifest whose API is not served. Helm cannot upgrade such a release.
var StoredAPICheck = analysis.Check{
	ID:           "release.stored-api",
	Title:        "Can Helm still upgrade each installed release?",
	Reads:        releaseInputs,
	NeedsCluster: true,
	Run:          checkStoredAPIs,
}

func checkStoredAPIs(p *analysis.Pass) []model.Finding {
	check := func(release model.Release, upgradedBy model.Tool) []model.Finding {
		if upgradedBy != "" {
			// Helm reads the stored manifest before it applies anything, including the release's own CRDs.
			return checkStoredManifest(p.WithoutCRDs(), release)
		}
		return checkStoredManifest(p, release)
	}
	return checkReleases(p, check, storedAPIsServed.With)
}

func checkStoredManifest(p *analysis.Pass, release model.Release) []model.Finding {
	source := model.Location{Origin: fmt.Sprintf("%s, revision %d", getSubject(release), release.Revision)}
	if release.MissingData != nil {
		problem := analysis.NewMissingFinding(model.Subject{}, release.MissingData).Reason
		return []model.Finding{{
			Status:      model.Unknown,
			Object:      getRecordRef(release, release.Revision),
			Source:      source,
			Reason:      recordUnreadable.With(releaseProblem{release.Name, problem}),
			Remediation: analysis.RemediationFor(release.MissingData),
		}}
	}
	var findings []model.Finding
	var migration storedAPIMigration
	for _, object := range release.Objects {
		var finding model.Finding
		switch p.Serves(object.APIVersion, object.Kind) {
		case model.Served:
			continue
		case model.NotServed:
			finding = reportUnservedObject(p, release, object)
			migration.addObject(p, release, object)
		default:
			finding = analysis.NewMissingFinding(model.Subject{}, p.MissingDiscovery(object.APIVersion))
			finding.Reason = storedAPIUndecided.With(releaseProblem{release.Name, finding.Reason})
		}
		if resource, _ := p.ResourceOf(object.APIVersion, object.Kind); resource.Namespaced {
			object.Namespace = cmp.Or(object.Namespace, release.Namespace)
		}
		finding.Object, finding.Source = object, source
		findings = append(findings, finding)
	}
	remediation := migration.buildRemediation(release)
	for i := range findings {
		findings[i].Remediation = message.First(findings[i].Remediation, remediation)
	}
	return findings
}

func reportUnservedObject(p *analysis.Pass, release model.Release, object model.Ref) model.Finding {
	parameters := storedAPI{Release: release.Name, APIVersion: object.APIVersion, IsServedNow: isServedNow(p, object)}
	if api, isBuiltIn := p.Matrix.API(object.APIVersion, object.Kind); isBuiltIn && api.RemovedBy(p.KubeVersion()) {
		parameters.RemovedBy = target.Minor(p)
	}
	return model.Finding{
		Status:   model.Fail,
		Reason:   storedAPIUnserved.With(parameters),
		Evidence: []message.Message{baseRevision.With(storedRevision{release.Revision, release.Status, release.Chart, release.ChartVersion})},
		Cause:    model.ReleaseCause(release.Namespace, release.Name),
	}
}

// isServedNow reports whether the cluster may serve the API of object before the change.
func isServedNow(p *analysis.Pass, object model.Ref) bool {
	return p.WithoutCRDs().ServesOn(p.Cluster.Version, object.APIVersion, object.Kind) != model.NotServed
}
