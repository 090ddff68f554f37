package platform

import (
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/overlay"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/collect/extract/platform"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/inventory"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// WorkloadRemovedFeatureCheck reports the features that the API server accepts, but that no longer work on the target version.
var WorkloadRemovedFeatureCheck = analysis.Check{
	ID:    "workload.removed-feature",
	Title: "Does a workload use a feature that Kubernetes has removed?",
	Reads: input.Of(settingInputs, input.Volumes, input.CSIDrivers, input.Nodes, input.Distribution, writes.Inputs, input.DryRun),
	Run:   checkRemovedFeatures,
}

// featureChecker accumulates findings.
type featureChecker struct {
	p        *analysis.Pass
	features *featureIndex
	findings []model.Finding
	// reportedNames has the names of the features that are reported for each object.
	reportedNames map[model.Ref][]string
	findTemplate  func(model.Origin) podTemplate
}

func checkRemovedFeatures(p *analysis.Pass) []model.Finding {
	c := &featureChecker{p: p, features: newFeatureIndex(p), reportedNames: map[model.Ref][]string{}, findTemplate: newTemplateFinder(p)}
	workloads := overlay.ListWorkloads(p)
	for _, set := range workloads {
		c.checkPods(set)
	}
	volumes := lists.Filter(overlay.ListCheckedClusterWide(p, input.Volumes), func(volume model.Volume) bool {
		return volume.InChange || !volume.Released && p.InScope(volume.Claim.Namespace)
	})
	for _, volume := range volumes {
		if volume.Kind == "StorageClass" {
			c.checkProvisioner(volume.Origin, volume.Plugin)
		} else {
			c.checkVolumePlugin(volume.Origin, volume.Plugin)
		}
	}
	settings := listSettings(p)
	for _, use := range settings {
		c.checkProxyMode(use)
	}
	warnings, dryRunCount := reportServerWarnings(p, c.reportedNames)
	if len(workloads)+len(volumes)+len(settings)+dryRunCount == 0 {
		return analysis.SkipAbsent(p, "pod or volume")
	}
	if p.UpgradesKubernetes() {
		p.RecordMissing("cluster", target.MissingFromMatrix(p))
	}
	summary := featuresSupported.With(workloadCounts{len(workloads), len(volumes), target.Minor(p)})
	return analysis.PassIfEmpty(append(c.findings, warnings...), model.Topic("workloads"), summary)
}

func (c *featureChecker) addFinding(finding model.Finding, featureName string) {
	c.findings = append(c.findings, finding)
	c.reportedNames[finding.Object] = append(c.reportedNames[finding.Object], featureName)
}

// newFeatureFinding completes parameters with the versions of feature. The state must not be available.
func newFeatureFinding(origin model.Origin, feature matrix.Feature, state featureState, parameters featureParameters) model.Finding {
	status, template := model.Fail, featureRemoved
	switch state {
	case deprecated:
		status, template = model.Warn, featureDeprecated
		parameters.Since, parameters.Removed = feature.Deprecated, feature.Removed
	case disabled:
		template, parameters.Since, parameters.EnabledBy = featureDisabled, feature.Disabled, feature.EnabledBy
	default:
		parameters.Since = feature.Removed
	}
	finding := analysis.NewOriginFinding(origin, status, template.With(parameters))
	finding.Cause, finding.Remediation = model.Cause{Kind: feature.Kind, Name: feature.Name}, replaceFeature.With(feature.Replacement)
	return finding
}

func (c *featureChecker) checkProvisioner(origin model.Origin, provisioner string) {
	feature, state := c.features.findByName("provisioner", provisioner)
	if state == available {
		return
	}
	finding := newFeatureFinding(origin, feature, state, featureParameters{Use: usesProvisioner.With(provisioner), Effect: claimsStayPending})
	finding.Status, finding.Remediation = model.Warn, replaceStorageClass
	c.addFinding(finding, feature.Name)
}

// checkVolumePlugin checks a plugin that a pod or a PersistentVolume uses.
func (c *featureChecker) checkVolumePlugin(origin model.Origin, plugin string) {
	if feature, state := c.features.findByName("migrated-volume", plugin); state == removed {
		c.checkCSIDriver(origin, feature)
		return
	}
	feature, state := c.features.findByName("volume", plugin)
	if state == disabled && isReenabled(c.p, feature) {
		state = deprecated
	}
	if state == available {
		return
	}
	finding := newFeatureFinding(origin, feature, state, featureParameters{Use: usesVolumePlugin.With(plugin), Effect: mountFails})
	if feature.Replacement == "" {
		finding.Remediation = migrateVolume
	}
	c.addFinding(finding, feature.Name)
}

// checkCSIDriver checks a migrated plugin, which works if its CSI driver is installed.
func (c *featureChecker) checkCSIDriver(origin model.Origin, feature matrix.Feature) {
	p, driver := c.p, feature.Replacement
	if slices.ContainsFunc(overlay.After(p, input.CSIDrivers), func(installed model.Origin) bool { return installed.Name == driver }) {
		return
	}
	parameters := featureReplacement{feature.Name, driver, feature.Removed}
	finding := analysis.NewOriginFinding(origin, model.Fail, driverMissing.With(parameters))
	finding.Cause, finding.Remediation = model.Cause{Kind: "CSI driver", Name: driver}, installDriver.With(driver)
	switch {
	case p.Read(input.CSIDrivers).Complete:
	case p.Cluster.APIsOnly && getFeatureState(feature, p.Cluster.Version) == available:
		finding.Status, finding.Reason, finding.Remediation = model.Warn, driverRequired.With(parameters), verifyDriver.With(driver)
	default:
		return
	}
	c.addFinding(finding, driver)
}

func (c *featureChecker) checkPods(set model.PodSet) {
	for _, plugin := range set.Volumes {
		c.checkVolumePlugin(set.Origin, plugin)
	}
	for _, key := range set.Annotations {
		c.checkAnnotation(set, key)
	}
	for _, key := range set.NodeLabels {
		c.checkNodeLabel(set, key)
	}
	for _, key := range set.Tolerates {
		c.checkToleration(set, key)
	}
}

func (c *featureChecker) checkAnnotation(set model.PodSet, key string) {
	feature, state := c.features.findByName("annotation", key)
	if state == available {
		return
	}
	finding := newFeatureFinding(set.Origin, feature, state, featureParameters{Use: usesAnnotation.With(key), Effect: annotationIgnored})
	finding.Status, finding.Edits = model.Warn, c.findTemplate(set.Origin).replaceAnnotation(key)
	c.addFinding(finding, feature.Name)
}

// matchDistribution reports whether feature may apply to the cluster's distribution, and whether it is known to.
func (c *featureChecker) matchDistribution(feature matrix.Feature) (mayApply, applies bool) {
	if len(feature.Distributions) == 0 {
		return true, true
	}
	distribution := inventory.DetectDistribution(c.p.Read(input.Distribution).Value, overlay.ListConfigs(c.p))
	applies = slices.Contains(feature.Distributions, distribution)
	return applies || distribution == "", applies
}

func (c *featureChecker) checkNodeLabel(set model.PodSet, key string) {
	feature, state := c.features.findByName("node-label", key)
	if state == available {
		return
	}
	mayApply, applies := c.matchDistribution(feature)
	hasLabel := func(node model.Node) bool { return slices.Contains(node.Roles, key) }
	// An administrator may have restored the label.
	isRestored := state == removed && getFeatureState(feature, c.p.Cluster.Version) == removed &&
		slices.ContainsFunc(overlay.ListCheckedClusterWide(c.p, input.Nodes), hasLabel)
	if !mayApply || isRestored {
		return
	}
	parameters := featureParameters{Use: usesNodeLabel.With(key), Effect: podsUnschedulable, OnlyOnKubeadm: !applies}
	finding := newFeatureFinding(set.Origin, feature, state, parameters)
	if applies {
		finding.Edits = c.findTemplate(set.Origin).replaceNodeLabel(key, feature.Replacement)
	} else {
		finding.Status = model.Warn
	}
	c.addFinding(finding, feature.Name)
}

// checkToleration reports only pods that are intended to run on the tainted nodes.
func (c *featureChecker) checkToleration(set model.PodSet, key string) {
	feature, state := c.features.findByName("taint", key)
	requiresRole := slices.Contains(set.NodeLabels, feature.Name) || slices.Contains(set.NodeLabels, feature.Replacement)
	toleratesReplacement := slices.Contains(set.Tolerates, feature.Replacement) || slices.Contains(set.Tolerates, "")
	if state == available || toleratesReplacement || !requiresRole && set.Kind != "DaemonSet" {
		return
	}
	mayApply, applies := c.matchDistribution(feature)
	if !mayApply {
		return
	}
	reason := taintReplaced.With(featureReplacement{key, feature.Replacement, feature.Removed})
	finding := analysis.NewOriginFinding(set.Origin, model.Warn, reason)
	finding.Cause, finding.Remediation = model.Cause{Kind: "taint", Name: key}, addToleration.With(feature.Replacement)
	finding.Edits = c.findTemplate(set.Origin).addToleration(key, feature.Replacement)
	if applies && requiresRole && getFeatureState(feature, c.p.Cluster.Version) == available {
		finding.Status = model.Fail
	}
	c.addFinding(finding, key)
}

func (c *featureChecker) checkProxyMode(use settingUse) {
	if use.Setting.Kind != platform.ProxyMode {
		return
	}
	feature, state := c.features.findByName(platform.ProxyMode, strings.ToLower(use.Setting.Name))
	if state != available {
		parameters := featureParameters{Use: usesProxyMode.With(feature.Name), Effect: proxyFails}
		c.addFinding(newFeatureFinding(use.Origin, feature, state, parameters), feature.Name)
	}
}
