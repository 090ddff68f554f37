package release

import (
	"cmp"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/shell"
	"keda-preflight/preflight/internal/upgrade"
)

type chartUpgrade struct {
	Requirements []message.Message
	Command      string
}

type failedRecords struct {
	DeployedRevision            int
	Kind, Name, Status, Command string
}

type reinstallation struct{ Kinds, Commands []string }

var (
	stopRendering = message.Define[matrix.Kind]("no longer render {{.APIVersion}} {{.Kind}}")
	renderAs      = message.Define[matrix.Kind]("render {{.Kind}} as {{.APIVersion}}")

	reinstallCRDs = message.Define[[]string](`install the CRD that serves {{join . " and "}} again, then upgrade the release`)
	chooseChart   = message.Define[[]message.Message](`choose a chart version or values that {{join . " and "}}`)
	upgradeFirst  = message.Define[chartUpgrade](
		`first upgrade the release to a chart version or values that {{join .Requirements " and "}}: {{.Command}}`)
	rewriteManifest   = message.Define[string]("rewrite the stored manifest with the mapkubeapis plugin, then upgrade the chart: {{.}}")
	deleteThenRewrite = message.Define[failedRecords]("delete the records after revision {{.DeployedRevision}}, " +
		"up to {{.Kind}} {{.Name}} ({{.Status}}), then rewrite the stored manifest with the mapkubeapis plugin: {{.Command}}")
	reinstallRelease = message.Define[reinstallation](`the mapkubeapis plugin would not rewrite this release's {{join .Kinds " and "}}, ` +
		"so delete its history and install it again over its objects, with a chart that renders served APIs in $CHART: " +
		`{{join .Commands " && "}}`)
)

// storedAPIMigration accumulates the steps for one release, because one upgrade or rewrite fixes all of its objects.
type storedAPIMigration struct {
	// For the APIs that are still served, the chart must stop rendering removals and must render replacements.
	removals, replacements []matrix.Kind
	missingCRDs            []string
	// isBlocked is true if a built-in API is already not served, so that Helm cannot upgrade the release.
	isBlocked bool
	// unmappedKinds are the removed kinds that the mapkubeapis plugin would not rewrite.
	unmappedKinds []string
}

func (m *storedAPIMigration) addObject(p *analysis.Pass, release model.Release, object model.Ref) {
	kind := matrix.Kind{APIVersion: object.APIVersion, Kind: object.Kind}
	api, isBuiltIn := p.Matrix.API(kind.APIVersion, kind.Kind)
	switch {
	case isServedNow(p, object):
		alternative, found := p.Matrix.Alternative(api, p.Cluster.Version)
		if found && alternative.ServedOn(p.KubeVersion()) {
			m.replacements = append(m.replacements, matrix.Kind{APIVersion: alternative.APIVersion, Kind: kind.Kind})
		} else {
			m.removals = append(m.removals, kind)
		}
	case !isBuiltIn:
		m.missingCRDs = append(m.missingCRDs, kind.String())
	default:
		m.isBlocked = true
		isNonCanonical := slices.Contains(release.NonCanonicalObjects, model.Ref{APIVersion: kind.APIVersion, Kind: kind.Kind})
		if isNonCanonical || !p.Matrix.MapKubeAPIsKnows(kind) {
			m.unmappedKinds = append(m.unmappedKinds, kind.String())
		}
	}
}

func (m *storedAPIMigration) buildRemediation(release model.Release) message.Message {
	var steps []message.Message
	if len(m.missingCRDs) > 0 {
		steps = append(steps, reinstallCRDs.With(lists.Distinct(m.missingCRDs)))
	}
	requirements := append(lists.Map(sortKinds(m.removals), stopRendering.With), lists.Map(sortKinds(m.replacements), renderAs.With)...)
	if len(requirements) > 0 && m.isBlocked {
		steps = append(steps, chooseChart.With(requirements))
	} else if len(requirements) > 0 {
		steps = append(steps, upgradeFirst.With(chartUpgrade{requirements, buildHelmCommand(release, "upgrade", "CHART")}))
	}
	if len(m.unmappedKinds) > 0 {
		steps = append(steps, reinstallRelease.With(reinstallation{lists.Distinct(m.unmappedKinds), buildReinstallCommands(release)}))
	} else if m.isBlocked {
		steps = append(steps, suggestMapKubeAPIs(release))
	}
	return message.Join("; ", steps...)
}

// sortKinds returns the distinct kinds, sorted.
func sortKinds(kinds []matrix.Kind) []matrix.Kind {
	return slices.Compact(slices.SortedFunc(slices.Values(kinds), func(a, b matrix.Kind) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.APIVersion, b.APIVersion))
	}))
}

// suggestMapKubeAPIs first deletes the revisions that failed after the deployed one, because the plugin rewrites the newest.
func suggestMapKubeAPIs(release model.Release) message.Message {
	command := buildHelmCommand(release, "mapkubeapis")
	if release.LatestRevision == release.Revision {
		return rewriteManifest.With(command)
	}
	latest := getRecordRef(release, release.LatestRevision)
	return deleteThenRewrite.With(failedRecords{release.Revision, latest.Kind, latest.Name, release.LatestStatus, command})
}

// buildReinstallCommands relies on Helm adopting the objects that are annotated with the release's name.
// The first command verifies the chart before anything is deleted.
func buildReinstallCommands(release model.Release) []string {
	namespace, name, valuesFile := release.Namespace, release.Name, release.Name+"-values.yaml"
	selector := "owner=helm,name=" + name
	return []string{
		`helm show chart "$CHART"`,
		upgrade.Helm(release, "get", "values", "--namespace", namespace, "--output", "yaml", "--", name) + " > " + shell.Quote(valuesFile),
		shell.Command("kubectl", "delete", "--namespace", namespace, "--selector", selector, "--", strings.ToLower(release.Storage)),
		upgrade.Helm(release, "install", "--namespace", namespace, "--values", valuesFile, "--no-hooks", "--", name) + ` "$CHART"`,
	}
}
