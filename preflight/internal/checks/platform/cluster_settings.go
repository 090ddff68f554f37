package platform

import (
	"cmp"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/overlay"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/collect/extract/platform"
	"keda-preflight/preflight/internal/inventory"
	"keda-preflight/preflight/internal/model"
)

// ClusterSettingsCheck reports the flags, feature gates and configuration APIs that stop a Kubernetes component from starting.
var ClusterSettingsCheck = analysis.Check{
	ID:    "cluster.settings",
	Title: "Does the target accept each feature gate and flag?",
	Reads: settingInputs,
	Run:   checkSettings,
}

func checkSettings(p *analysis.Pass) []model.Finding {
	settings, configs, features := listSettings(p), overlay.ListConfigs(p), newFeatureIndex(p)
	var findings []model.Finding
	for _, config := range configs {
		if config.Unreadable != "" {
			finding := analysis.NewOriginFinding(config.Origin, model.Unknown, configInvalid.With(config.Unreadable))
			finding.Remediation = correctConfig.With(config.Unreadable)
			findings = append(findings, finding)
		}
	}
	if len(settings)+len(findings) == 0 {
		return analysis.SkipAbsent(p, "pod or configuration of a Kubernetes component")
	}
	isKubeadm := inventory.DetectDistribution("", configs) == model.Kubeadm
	for _, use := range settings {
		finding, isRejected := checkSetting(p, features, use)
		switch {
		case !isRejected:
			continue
		case use.InChange:
		case !p.UpgradesKubernetes():
			// A component that is older than the API server may still accept it.
			finding.Status = model.Warn
		case isKubeadm && isOnlyInStaticPod(use, settings):
			finding.Status, finding.Remediation = model.Warn, removeKubeadmFlag
		}
		findings = append(findings, finding)
	}
	p.RecordMissing("cluster", target.MissingFromMatrix(p))
	return analysis.PassIfEmpty(findings, model.Topic("settings"), settingsValid.With(settingCount{target.Minor(p), len(settings)}))
}

// isOnlyInStaticPod reports whether use is a flag of a static pod that no ConfigMap sets too.
func isOnlyInStaticPod(use settingUse, settings []settingUse) bool {
	isInConfigMap := func(other settingUse) bool { return other.Kind == "ConfigMap" && other.Setting == use.Setting }
	return use.IsStatic && use.Setting.Kind == use.Setting.Program && !slices.ContainsFunc(settings, isInConfigMap)
}

var settingNouns = map[string]string{
	platform.FeatureGate:     "feature gate",
	platform.KubeadmGate:     "feature gate",
	platform.AdmissionPlugin: "admission plugin",
	platform.CloudProvider:   "in-tree cloud provider",
	platform.ConfigAPI:       "configuration API",
}

func checkSetting(p *analysis.Pass, features *featureIndex, use settingUse) (finding model.Finding, isRejected bool) {
	setting := use.Setting
	if settingNouns[setting.Kind] == "" && setting.Kind != setting.Program {
		return finding, false
	}
	name, _, _ := strings.Cut(setting.Name, "=")
	feature, state := features.findByName(setting.Kind, name)
	componentGate, componentState := features.findByName(setting.Program+"-"+setting.Kind, name)
	if setting.Kind == platform.FeatureGate && componentState == removed {
		feature, state = componentGate, componentState
	}
	// The row of a locked gate has the rejected value in its name.
	lockedGate, lockState := features.findByName(setting.Kind, setting.Name)

	parameters := settingParameters{Component: setting.Program, Noun: cmp.Or(settingNouns[setting.Kind], "flag"), Name: name}
	status, template := model.Fail, settingRemoved
	switch {
	case setting.Kind == platform.ConfigAPI && isMigratedByKubeadm(p, use, feature):
		return finding, false
	case state == removed:
		parameters.Since = feature.Removed
	case state == disabled && !isReenabled(p, feature):
		template, parameters.Since, parameters.EnabledBy = settingDisabled, feature.Disabled, feature.EnabledBy
	case lockState == removed:
		template, parameters.Since, parameters.Name = settingLocked, lockedGate.Removed, setting.Name
	case feature.Introduced.CompareMinor(p.KubeVersion()) > 0 && use.InChange && strings.HasSuffix(setting.Kind, platform.FeatureGate):
		status, template = model.Warn, settingTooNew
		parameters.Since, parameters.Target = feature.Introduced, target.Minor(p)
	default:
		return finding, false
	}

	finding = analysis.NewOriginFinding(use.Origin, status, template.With(parameters))
	finding.Cause = model.Cause{Kind: parameters.Noun, Name: parameters.Name}
	switch {
	case setting.Kind == platform.CloudProvider:
		finding.Remediation = useExternalCloud
	case feature.Replacement != "" && status == model.Fail:
		finding.Remediation = migrateConfig.With(feature.Replacement)
	default:
		finding.Remediation = removeSetting.With(name)
	}
	return finding, true
}

// isMigratedByKubeadm reports whether use is in kubeadm's own ConfigMap, and an upgrade rewrites that before feature is removed.
func isMigratedByKubeadm(p *analysis.Pass, use settingUse, feature matrix.Feature) bool {
	return use.Setting.Program == platform.Kubeadm && !use.InChange && feature.Removed.CompareMinor(p.Cluster.Version.NextMinor()) > 0
}
