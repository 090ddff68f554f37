package keda

import (
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/upgrade"
)

// ManagedCheck reports a second KEDA, and a KEDA whose version the platform chooses.
var ManagedCheck = analysis.Check{
	ID:    "keda.managed",
	Title: "Does the platform manage this KEDA, or would the change install a second one?",
	Reads: input.Of(input.Operators, input.KEDAReleases),
	Run:   checkManaged,
}

func checkManaged(p *analysis.Pass) []model.Finding {
	if !kedastate.IsUnderReview(p) {
		return analysis.Skip(versionsUnchanged)
	}
	installed := p.Read(input.Operators).Value
	if p.Cluster.APIsOnly && !slices.ContainsFunc(installed, kedastate.IsPlatformManaged) {
		return analysis.Skip(installerNeedsCluster)
	}
	if len(installed) == 0 {
		return newPass(model.Topic("cluster"), noOperator)
	}
	var findings []model.Finding
	for i, keda := range installed {
		if p.Change().KEDA != nil {
			findings = append(findings, checkReplacement(p, keda)...)
		}
		if p.UpgradesKubernetes() {
			findings = append(findings, checkPlatformUpgrade(p, keda)...)
		}
		if first, found := lists.Find(installed[:i], func(other model.KEDA) bool { return watchSameNamespace(keda, other) }); found {
			findings = append(findings, reportDuplicateOperator(first, keda)...)
		}
	}
	return analysis.PassIfEmpty(findings, installed[0].Subject(), singleOperator.With(describeManager(installed[0])))
}

func watchSameNamespace(a, b model.KEDA) bool {
	return len(a.WatchNamespaces) == 0 ||
		slices.ContainsFunc(a.WatchNamespaces, func(namespace string) bool { return autoscaling.Watches(b, namespace) })
}

func reportOperator(keda model.KEDA, status model.Status, reason, remediation message.Message) []model.Finding {
	finding := model.Finding{Status: status, Subject: keda.Subject(), Reason: reason, Remediation: remediation}
	if keda.Name != "" {
		finding.Evidence = []message.Message{operatorImage.With(imageParameters{getOperatorRef(keda), keda.Image})}
	}
	return []model.Finding{finding}
}

// checkReplacement reports a change that would add its KEDA to installed instead of replacing it.
func checkReplacement(p *analysis.Pass, installed model.KEDA) []model.Finding {
	next := *p.Change().KEDA
	hasChart := kedastate.FindChartUnit(p) != nil
	isVersionOnly := next.Name == "" && next.Chart.IsZero() && !hasChart
	if installed.Installer == model.ByHelm && hasChart {
		kedastate.ListReleases(p) // Only the release record shows whether KEDA is a subchart.
	}
	describeUpgrade := func() message.Message {
		return message.Verbatim(upgrade.KEDA(p.Matrix, installed, next.Version, next.Chart).Advice)
	}
	switch {
	case installed.Parent() != "" && hasChart && watchSameNamespace(installed, next):
		return reportOperator(installed, model.Fail, kedaIsSubchart.With(parentRelease{installed.Parent(), installed.Owner}), describeUpgrade())
	case !kedastate.IsPlatformManaged(installed):
		return checkOperatorName(p, installed, next)
	case isVersionOnly && isInstalledByPlatform(p, installed, next.Version):
		return nil
	case isVersionOnly && installed.Installer == model.ByOperator:
		return reportOperator(installed, model.Warn, versionSetByOperator, message.Join("; ", describeUpgrade(), avoidSecondInstall))
	}
	reason := duplicatesManaged.With(managedParameters{describeManager(installed), describeKEDA(next)})
	return reportOperator(installed, model.Fail, reason, message.Join("; or ", keepPlatformKEDA, describeRemoval(installed)))
}

// isInstalledByPlatform reports whether the platform runs the minor of version after the change.
func isInstalledByPlatform(p *analysis.Pass, installed model.KEDA, version matrix.Version) bool {
	isSameMinor := func(other matrix.Version) bool { return other.CompareMinor(version) == 0 }
	if installed.Installer == model.ByAKS && p.UpgradesKubernetes() {
		return slices.ContainsFunc(p.Matrix.AKSKEDA(p.KubeVersion()), isSameMinor)
	}
	return isSameMinor(installed.Version)
}

// checkOperatorName fails a change whose operator has another namespace or name than the one that the user installed.
func checkOperatorName(p *analysis.Pass, installed, next model.KEDA) []model.Finding {
	isReplaced := func(keda model.KEDA) bool { return keda.Namespace == next.Namespace && keda.Name == next.Name }
	if next.Name == "" || installed.Name == "" || slices.ContainsFunc(p.Read(input.Operators).Value, isReplaced) ||
		!watchSameNamespace(installed, next) {
		return nil
	}
	flags := releaseFlags{Namespace: installed.Namespace}
	if installed.Installer == model.ByHelm && kedastate.FindChartUnit(p) != nil {
		flags.Release = installed.Owner
	}
	reason := addsSecondOperator.With(operatorPair{getOperatorRef(installed), getOperatorRef(next)})
	return reportOperator(installed, model.Fail, reason, message.Join("; or ", upgradeInPlace.With(flags), describeRemoval(installed)))
}

// reportDuplicateOperator reports the KEDA that the platform does not manage, or else the second.
func reportDuplicateOperator(first, second model.KEDA) []model.Finding {
	if kedastate.IsPlatformManaged(second) {
		first, second = second, first
	}
	reason := duplicateOperator.With(duplicateParameters{second.Namespace, describeKEDA(first), first.Namespace})
	return reportOperator(second, model.Fail, reason, message.Join("; or ", describeRemoval(second), separateNamespaces))
}

// checkPlatformUpgrade reports a KEDA that the platform may upgrade with Kubernetes.
func checkPlatformUpgrade(p *analysis.Pass, keda model.KEDA) []model.Finding {
	kubernetes, upgrades := target.Minor(p), kedastate.ListAKSUpgrades(p, keda)
	switch {
	case keda.Installer == model.ByOperator:
		return reportOperator(keda, model.Warn, catalogMayUpgrade.With(kubernetes), approveManually)
	case keda.Installer != model.ByAKS:
		return nil
	case len(p.Matrix.AKSKEDA(kubernetes)) == 0:
		return reportOperator(keda, model.Warn, aksVersionUndocumented.With(kubernetes), findAKSVersion)
	case len(upgrades) == 0:
		return nil
	}
	reason := aksUpgradesKEDA.With(aksUpgrade{kubernetes, upgrades})
	return reportOperator(keda, model.Warn, reason, fixObjectsFirst.With(upgrades[len(upgrades)-1]))
}
