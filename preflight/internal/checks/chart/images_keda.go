package chart

import (
	"cmp"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/chartmeta"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/upgrade"
)

type kedaImage struct {
	// Key is the parent of the image's repository and tag in the values.
	Key, Registry, Repository string
	Version                   matrix.Version
}

type helmSetting struct{ Key, Value string }

var (
	kedaRegistryPrepended = message.Reason[kedaImage]("keda-image-two-registries",
		"prepends {{.Registry}} to the stored {{.Key}}.repository, which already contains a registry, so the image cannot be pulled")
	kedaMirrorPathChanged = message.Reason[kedaImage]("keda-image-mirror-path-changed",
		"pulls {{.Repository}} from your registry, where the installed chart pulls {{.Registry}}/{{.Repository}}")
	kedaImageNotMirrored = message.Reason[kedaImage]("keda-image-not-mirrored",
		"adds {{.Registry}}/{{.Repository}}, while the installed images come from your own registry")
	kedaTagPinned = message.Reason[kedaImage]("keda-image-tag-pinned",
		"{{.Key}}.tag in the release values pins the image, so it is not upgraded to {{.Version}}")
	kedaRegistryAdded = message.Reason[string]("keda-image-default-registry",
		"prepends {{.}} to each image.*.repository, and the installed operator comes from your own registry")
	kedaImagesValid = message.Reason[string]("keda-images-valid", "no value of {{.}} results in a wrong image")

	upgradeWithCommand = message.Define[string]("upgrade with: {{.}}")
	setInUpgrade       = message.Define[helmSetting](`in the same upgrade, set {{.Key}} to "{{.Value}}"`)
	mirrorKEDAImage    = message.Define[string]("copy the image to your registry, and set {{.}}.repository to the copy")
	moveKEDARegistry   = message.Fixed(
		"in the same upgrade, move your registry from each image.*.repository to image.*.registry, unless it is there already")
)

// checkStoredKEDAImages checks a KEDA upgrade that is specified only by its version, using the keys that its release has stored.
func checkStoredKEDAImages(p *analysis.Pass) (findings []model.Finding) {
	next := p.Change().KEDA
	unit, _ := kedastate.FindChartOrSubchart(p)
	if next == nil || next.Name != "" || unit != nil {
		return nil
	}
	chart := findKEDAChartVersion(p)
	kedastate.ListReleases(p) // It records the releases that could not be read.
	// A chart has the version of its KEDA, which is the fallback for a chart that is not in the matrix.
	version := cmp.Or(chart, next.Version)
	for _, installed := range p.Read(input.Operators).Value {
		switch {
		case kedastate.IsPlatformManaged(installed):
		case !kedastate.HasChartRules(version) && (installed.Release != nil || !installed.Chart.IsZero()):
			missing := kedastate.NewUncoveredVersionMissingData("lists of chart images")
			findings = append(findings, analysis.NewMissingFinding(chartmeta.NewKEDASubject(version), missing))
		case chart.IsZero():
		case installed.Release == nil:
			findings = append(findings, checkOperatorImage(p, installed, chart)...)
		default:
			findings = append(findings, checkReleaseImages(p, installed, next.Version, chart)...)
		}
	}
	return findings
}

func checkReleaseImages(p *analysis.Pass, installed model.KEDA, keda, chart matrix.Version) []model.Finding {
	subject := chartmeta.NewKEDASubject(chart)
	release := model.SubjectOfRelease(installed.Release.Namespace, installed.Release.Name)
	command := upgrade.KEDA(p.Matrix, installed, keda, chart).Command
	var findings []model.Finding
	for _, problem := range upgrade.FindImageProblems(p.Matrix, installed, chart) {
		finding := reportStoredImage(problem, keda)
		finding.Subject, finding.Source = subject, model.Location{Origin: release.Name}
		switch {
		case problem.Set != "" && command != "":
			finding.Remediation = upgradeWithCommand.With(command)
			finding.Cause = model.ReleaseImagesCause(installed.Release.Namespace, installed.Release.Name)
		case problem.Set != "":
			key, value, _ := strings.Cut(problem.Set, "=")
			finding.Remediation = setInUpgrade.With(helmSetting{key, value})
		}
		findings = append(findings, finding)
	}
	return analysis.PassIfEmpty(findings, subject, kedaImagesValid.With(release.Name))
}

func reportStoredImage(problem upgrade.ImageProblem, keda matrix.Version) model.Finding {
	registry, repository, _ := strings.Cut(problem.Image.Repository, "/")
	parameters := kedaImage{problem.Image.Key, registry, repository, keda}
	finding, field := model.Finding{Status: model.Warn}, "repository"
	switch problem.Kind {
	case upgrade.TwoRegistries:
		finding.Status, finding.Reason = model.Fail, kedaRegistryPrepended.With(parameters)
	case upgrade.MovesInMirror:
		finding.Reason = kedaMirrorPathChanged.With(parameters)
	case upgrade.NotMirrored:
		finding.Reason, finding.Remediation = kedaImageNotMirrored.With(parameters), mirrorKEDAImage.With(parameters.Key)
	case upgrade.PinnedTag:
		finding.Reason, field = kedaTagPinned.With(parameters), "tag"
	}
	key := model.Key(strings.Split(parameters.Key, ".")).With(field)
	finding.Path, finding.ValueKeys = key.Pointer(), []model.Key{key}
	return finding
}

// checkOperatorImage is for a chart whose values are in Git. The operator's image shows a mirror, but not the value that sets it.
func checkOperatorImage(p *analysis.Pass, installed model.KEDA, chart matrix.Version) []model.Finding {
	images := p.Matrix.ChartImages(chart)
	if len(images) == 0 || installed.Chart.IsZero() || !upgrade.IsMirrored(installed) {
		return nil
	}
	if since := images[0].RegistryDefault; installed.Chart.Compare(since) >= 0 || chart.Compare(since) < 0 {
		return nil
	}
	registry, _, _ := strings.Cut(images[0].Repository, "/")
	return []model.Finding{{
		Status:      model.Warn,
		Subject:     chartmeta.NewKEDASubject(chart),
		Path:        "/image",
		Reason:      kedaRegistryAdded.With(registry),
		Remediation: moveKEDARegistry,
	}}
}
