package keda

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type (
	// testedPair is a KEDA minor that is tested on a Kubernetes minor.
	testedPair struct{ KEDA, Kubernetes matrix.Version }

	upgradeKEDAParameters struct {
		Minimum matrix.Version
		// Note is the result of findNewestTested.
		Note      message.Message
		NeedsPlan bool
		Method    message.Message
	}

	upgradeKubernetesParameters struct {
		Minimum, OlderKEDA matrix.Version
		IsInstalled        bool
	}

	timedParameters struct {
		Fix   message.Message
		Since matrix.Version
	}
)

var (
	newestTested = message.Define[testedPair](" ({{.KEDA}} is the newest tested on Kubernetes {{.Kubernetes}})")
	upgradeKEDA  = message.Define[upgradeKEDAParameters]("upgrade KEDA to ≥{{.Minimum}}{{.Note}}" +
		"{{if .NeedsPlan}}; the plan command puts the two upgrades in a safe order{{end}}{{if set .Method}}: {{.Method}}{{end}}")
	upgradeKubernetes = message.Define[upgradeKubernetesParameters]("upgrade Kubernetes to ≥{{.Minimum}}" +
		"{{if set .OlderKEDA}}, or {{if .IsInstalled}}downgrade to{{else}}stay on{{end}} KEDA {{.OlderKEDA}}{{end}}")

	fixWithUpgrade   = message.Define[timedParameters]("with the upgrade and not before, {{.Fix}}")
	fixBeforeUpgrade = message.Define[timedParameters]("before the upgrade, {{.Fix}}")
	fixFromVersion   = message.Define[timedParameters]("once KEDA {{.Since}} or later runs, {{.Fix}}")
)

// findLaterKEDA returns the oldest minor after row that satisfies predicate.
func findLaterKEDA(m *matrix.Matrix, row matrix.KEDA, predicate func(matrix.KEDA) bool) (matrix.KEDA, bool) {
	return lists.Find(m.KEDAs(), func(k matrix.KEDA) bool { return k.Version.Compare(row.Version) > 0 && predicate(k) })
}

// findNewestTested returns the newest KEDA that is tested on the target Kubernetes, and a note that names it.
// The note is zero if there is none from minimum on.
func findNewestTested(p *analysis.Pass, minimum matrix.Version) (newest matrix.KEDA, note message.Message) {
	newest, found := p.Matrix.NewestTestedOn(p.KubeVersion())
	if found && newest.Version.Compare(minimum) >= 0 {
		note = newestTested.With(testedPair{newest.Version, target.Minor(p)})
	}
	return newest, note
}

// describeKEDAUpgrade returns the remediation that upgrades keda to minimum or later.
func describeKEDAUpgrade(p *analysis.Pass, keda model.KEDA, minimum matrix.Version) message.Message {
	newest, note := findNewestTested(p, minimum)
	parameters := upgradeKEDAParameters{Minimum: minimum, Note: note}
	switch {
	case note.IsZero() || p.Change().KEDA != nil:
	case p.UpgradesKubernetes():
		parameters.NeedsPlan = true
	default:
		chart, _ := p.Matrix.ChartFor(newest.Newest())
		parameters.Method = kedastate.DescribeUpgradeMethod(p, keda, newest.Newest(), chart.Version)
	}
	return upgradeKEDA.With(parameters)
}

// describeKubernetesUpgrade returns the remediation that upgrades Kubernetes to minimum or later.
// Its alternative is the newest KEDA that is tested on the target Kubernetes, if that is older than row.
func describeKubernetesUpgrade(p *analysis.Pass, row matrix.KEDA, minimum matrix.Version) message.Message {
	parameters := upgradeKubernetesParameters{Minimum: minimum}
	if newest, found := p.Matrix.NewestTestedOn(p.KubeVersion()); found && newest.Version.Compare(row.Version) < 0 {
		parameters.OlderKEDA, parameters.IsInstalled = newest.Version, p.Change().KEDA == nil
	}
	return upgradeKubernetes.With(parameters)
}

// addTiming states when to apply a fix to an object, given that KEDA accepts it from version since on.
func addTiming(m *matrix.Matrix, fix message.Message, since, installed, next matrix.Version) message.Message {
	obsolete, _ := m.Quirk("keda-taken-as-out-of-use", installed)
	isUpgrade := !installed.IsZero() && installed.Compare(next) < 0
	parameters := timedParameters{fix, since}
	switch {
	case isUpgrade && since.Compare(installed) > 0:
		return fixWithUpgrade.With(parameters)
	case isUpgrade:
		return fixBeforeUpgrade.With(parameters)
	case installed.IsZero() && since.Compare(obsolete.Ended) > 0:
		return fixFromVersion.With(parameters)
	}
	return fix
}
