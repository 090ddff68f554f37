package api

import (
	"maps"
	"slices"
	"sync"

	kubeversion "k8s.io/apimachinery/pkg/version"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/crschema"
	"keda-preflight/preflight/internal/inventory"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// releaseResolver finds the version of a component that will run after the change.
type releaseResolver struct {
	change     *model.Change
	listAddOns func() []inventory.Installation
}

func newReleaseResolver(p *analysis.Pass) *releaseResolver {
	return &releaseResolver{p.Change(), sync.OnceValue(func() []inventory.Installation {
		return inventory.FindAddOns(p.Matrix, p.Change().Platform.Templates.Value)
	})}
}

// controllerByComponent has the GitOps controller whose release is that of a component.
var controllerByComponent = map[string]string{"flux": model.KustomizeController, "argo-cd": model.ArgoCDController}

// findVersion returns the zero Version if no version is known, or if the change has several.
func (r *releaseResolver) findVersion(component string, unit *model.Unit) matrix.Version {
	if target := r.change.AddOnTargets[component]; !target.IsZero() {
		return target
	}
	return r.findDeployedVersion(component, unit)
}

// findDeployedVersion is findVersion without --addon, whose upgrade the change need not contain.
func (r *releaseResolver) findDeployedVersion(component string, unit *model.Unit) matrix.Version {
	var versions []matrix.Version
	for _, installation := range r.listAddOns() {
		if installation.AddOn.Name == component {
			versions = append(versions, installation.Version.WithoutPatch())
		}
	}
	if installed := r.change.InstalledAddOns[component]; !installed.IsZero() && len(versions) == 0 {
		return installed
	}
	if controller, isGitOps := controllerByComponent[component]; isGitOps && len(versions) == 0 {
		return unit.Controllers.Find(controller).Release
	}
	if len(slices.Compact(versions)) != 1 {
		return matrix.Version{}
	}
	return versions[0]
}

// validateEmbedded validates against the installed release or, if that is not known, the newest that serves the apiVersion.
// isServed is true if the cluster or the change shows that it is served.
func (c *schemaChecker) validateEmbedded(r resource, group *matrix.GroupSchema, isServed bool) schemaResult {
	var served matrix.ReleaseSet
	root, isKnown := group.Kinds[r.Kind][crd.VersionOf(r.APIVersion)]
	if isKnown {
		served, _ = group.FieldReleases(root, group.AllReleases())
	}
	installed := group.FindRelease(c.releases.findVersion(group.Component, r.plan.Unit))
	if isServed && installed&served == 0 {
		installed = 0
	}
	var findings []model.Finding
	switch {
	case served == 0 && isServed:
		return schemaResult{source: noSource}
	case installed != 0 && installed&served == 0:
		return schemaResult{embeddedSource, []model.Finding{c.reportUnservedVersion(r, model.Fail, group, installed, served)}}
	case served == 0:
		return schemaResult{noSource, []model.Finding{c.reportUnservedVersion(r, model.Warn, group, group.AllReleases(), served)}}
	case installed == 0 && !isServed && served&group.AllReleases().Newest() == 0:
		findings = append(findings, c.reportUnservedVersion(r, model.Warn, group, listLaterReleases(group, served), served))
	}

	release, candidates := installed, installed
	if installed == 0 {
		release, candidates = served.Newest(), served
	}
	for _, violation := range r.dropUnresolved(crschema.ValidateFields(group, root, release, r.Map())) {
		rejecting := candidates &^ violation.AcceptedBy
		if rejecting != candidates {
			rejecting &= listLaterReleases(group, violation.AcceptedBy)
		}
		// A later release may add a field that no known release has.
		isCertain := rejecting == candidates && (installed != 0 || violation.Kind != crschema.UnknownField)
		finding := r.reportViolation(violation, describeReleases(group, rejecting), isCertain)
		if violation.Kind == crschema.UnknownField && violation.AcceptedBy != 0 {
			parameters := fieldInReleases{message.Pointer(violation.Path), describeReleases(group, violation.AcceptedBy)}
			finding.Reason, finding.Remediation = fieldOnlyIn.With(parameters), removeFieldOrUseRelease.With(parameters)
		}
		findings = append(findings, finding)
	}
	return schemaResult{embeddedSource, findings}
}

// listLaterReleases returns the releases after the newest of set.
func listLaterReleases(group *matrix.GroupSchema, set matrix.ReleaseSet) matrix.ReleaseSet {
	return group.AllReleases() &^ (set.Newest()<<1 - 1)
}

func describeReleases(group *matrix.GroupSchema, set matrix.ReleaseSet) message.Message {
	oldest, newest := group.Bounds(set)
	return componentReleases.With(releaseRange{group.Component, oldest, newest})
}

// reportUnservedVersion takes the releases that may be installed and do not serve the apiVersion, and those that serve it.
func (c *schemaChecker) reportUnservedVersion(
	r resource, status model.Status, group *matrix.GroupSchema, rejecting, served matrix.ReleaseSet,
) model.Finding {
	parameters := unservedVersion{Kind: getKind(r.Object), Releases: describeReleases(group, rejecting)}
	finding := analysis.NewObjectFinding(r.Object, status, versionNotServed.With(parameters))
	finding.Path = "/apiVersion"
	var successor string
	var servingSuccessor matrix.ReleaseSet
	for _, version := range slices.SortedFunc(maps.Keys(group.Kinds[r.Kind]), kubeversion.CompareKubeAwareVersionStrings) {
		if present, _ := group.FieldReleases(group.Kinds[r.Kind][version], group.AllReleases()); present&rejecting.Newest() != 0 {
			successor, servingSuccessor = r.Group()+"/"+version, present
		}
	}
	switch {
	case successor != "":
		unit := r.plan.Unit
		use := kindUse{kind: getKind(r.Object), isFromChart: unit.Chart != nil, owner: unit.Owner}
		fix := use.rewriteCustom(c.p, successor)(r.Object)
		finding.Remediation = fix.remediation
		// The release that runs when the edit is merged must serve it too. For a warning, no release is known.
		deployed := c.releases.findDeployedVersion(group.Component, unit)
		if status == model.Fail && (deployed.IsZero() || group.FindRelease(deployed)&servingSuccessor != 0) {
			finding.Edits = fix.edits
		}
	case served != 0:
		finding.Remediation = useReleases.With(describeReleases(group, served))
	default:
		finding.Remediation = stopUsingKind.With(r.Kind)
	}
	return finding
}

func (r resource) suggestKind(kind matrix.Kind) message.Message {
	if kind.Kind != r.Kind {
		return correctKind.With(kind)
	}
	return kindUse{kind: kind, isFromChart: r.plan.Unit.Chart != nil}.suggestAPIVersion(kind.APIVersion)
}
