package policy

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/policy"
	"keda-preflight/preflight/internal/render/generate"
)

type applicationSource struct {
	RepoURL string `json:"repoURL"`
}

type application struct {
	Spec struct {
		Project  string              `json:"project"`
		Source   applicationSource   `json:"source"`
		Sources  []applicationSource `json:"sources"`
		Hydrator *struct {
			DrySource  applicationSource `json:"drySource"`
			SyncSource applicationSource `json:"syncSource"`
		} `json:"sourceHydrator"`
		Destination policy.Destination `json:"destination"`
	} `json:"spec"`
}

// sourceField is a repoURL and its JSON pointer.
type sourceField struct{ path, repoURL string }

func (a *application) listSources() []sourceField {
	if hydrator := a.Spec.Hydrator; hydrator != nil {
		return []sourceField{
			{"/spec/sourceHydrator/drySource/repoURL", hydrator.DrySource.RepoURL},
			{"/spec/sourceHydrator/syncSource/repoURL", hydrator.SyncSource.RepoURL},
		}
	}
	if len(a.Spec.Sources) == 0 {
		return []sourceField{{"/spec/source/repoURL", a.Spec.Source.RepoURL}}
	}
	var fields []sourceField
	for i, source := range a.Spec.Sources {
		fields = append(fields, sourceField{jsontree.Item("/spec/sources", i) + "/repoURL", source.RepoURL})
	}
	return fields
}

// checkProjects also returns the count of the Applications whose project was found.
func checkProjects(s *clusterState) (findings []model.Finding, applicationCount int) {
	change := s.pass.Change()
	applications := policy.ListApplications(change)
	if len(applications) == 0 {
		return nil, 0
	}
	ownedUnits := map[*model.Object][]*model.Unit{}
	for _, unit := range change.Units {
		ownedUnits[unit.Owner] = append(ownedUnits[unit.Owner], unit)
	}
	configuration := listArgoCDConfiguration(change)
	definitions := listProjects(s, configuration)
	projects := map[*model.Object]*project{}
	for _, object := range applications {
		app := policy.Decode[application](object.JSON)
		found, isFound := selectProject(definitions, cmp.Or(app.Spec.Project, "default"), object.Namespace)
		if !isFound {
			continue
		}
		if projects[found.Object] == nil {
			projects[found.Object] = loadProject(s, found, definitions, configuration)
		}
		p := projects[found.Object]
		applicationCount++
		findings = append(findings, p.checkApplication(object, app)...)
		for _, unit := range ownedUnits[object] {
			findings = append(findings, p.checkObjects(unit, app)...)
		}
	}
	return findings, applicationCount
}

// listArgoCDConfiguration returns the objects of the whole input that configure projects. They need not be in this variant:
// an Application deploys to one cluster, and its project is in the cluster of Argo CD.
func listArgoCDConfiguration(change *model.Change) []definition {
	units := slices.Clone(change.Units)
	if change.Graph != nil {
		for _, node := range change.Graph.Nodes {
			if !node.Unreferenced {
				units = append(units, node.Units...)
			}
		}
	}
	var found []definition
	for _, unit := range units {
		for _, object := range unit.Objects {
			isConfiguration := object.Is(model.ArgoCDGroup, policy.Projects.Kind) || isArgoCDConfigMap(object) ||
				object.Kind != "CustomResourceDefinition" && bytes.Contains(object.JSON, []byte(policy.ArgoCDSecretLabel))
			if isConfiguration {
				found = append(found, definition{object, unit})
			}
		}
	}
	return found
}

func isArgoCDConfigMap(object *model.Object) bool {
	return object.Is("", "ConfigMap") && object.Name == gitops.SettingsConfigMap
}

// listProjects prefers a project of this variant to another of the input, and both to the cluster's.
func listProjects(s *clusterState, configuration []definition) []definition {
	projects, _ := s.requireObjects(policy.Projects)
	isInVariant := map[string]bool{}
	for _, each := range projects {
		isInVariant[each.Name] = each.unit != nil || isInVariant[each.Name]
	}
	for _, each := range configuration {
		if each.Is(model.ArgoCDGroup, policy.Projects.Kind) && !isInVariant[each.Name] {
			projects = slices.DeleteFunc(projects, func(other definition) bool { return other.unit == nil && other.Name == each.Name })
			projects = append(projects, each)
		}
	}
	return projects
}

// selectProject prefers the Application's namespace. It finds nothing if several different projects could apply.
func selectProject(projects []definition, name, namespace string) (selected definition, isFound bool) {
	candidates := lists.Filter(projects, func(each definition) bool { return each.Name == name })
	if local := lists.Filter(candidates, func(each definition) bool { return each.Namespace == namespace }); len(local) > 0 {
		candidates = local
	}
	if len(candidates) == 0 {
		return selected, false
	}
	return candidates[0], !slices.ContainsFunc(candidates, func(each definition) bool { return !bytes.Equal(each.JSON, candidates[0].JSON) })
}

// report returns a failure, or unknown if data that was not read could permit the object.
func (p *project) report(object *model.Object, path, field string, isUncertain bool, reason message.Template[projectViolation]) model.Finding {
	violation := projectViolation{p.Name, field, p.Source}
	finding := analysis.NewObjectFinding(object, model.Fail, reason.With(violation))
	finding.Path, finding.Remediation = path, permitInProject.With(violation)
	if p.state.pass.RecordMissing(input.PolicyObjects.Name, p.missing) || p.isUncertain || isUncertain {
		finding.Status, finding.Reason, finding.Remediation = model.Unknown, projectUndecided.With(violation), supplyProjectData
		finding.Cause = model.Cause{Kind: "AppProject", Name: p.Name}
	}
	return finding
}

func (p *project) checkApplication(object *model.Object, app *application) []model.Finding {
	var findings []model.Finding
	for _, source := range app.listSources() {
		if source.repoURL != "" && !p.rules.PermitsSource(source.repoURL) {
			// A project without sourceRepos relies on scoped repositories, which are rarely in the input.
			isUncertain := placeholder.In(source.repoURL) || p.hasUnreadSecrets || len(p.rules.SourceRepos) == 0 && p.state.pass.Cluster.APIsOnly
			findings = append(findings, p.report(object, source.path, "sourceRepos", isUncertain, sourceNotPermitted))
		}
	}
	if isPermitted, isUncertain := p.matchDestination(app.Spec.Destination); !isPermitted {
		findings = append(findings, p.report(object, "/spec/destination", "destinations", isUncertain, destinationNotPermitted))
	}
	return findings
}

// checkObjects evaluates the kind and the namespace of each object that an Application deploys.
func (p *project) checkObjects(unit *model.Unit, app *application) []model.Finding {
	var findings []model.Finding
	for _, object := range unit.Objects {
		if !writes.IsSent(p.state.plans[unit].Write(object)) {
			continue
		}
		isNamespaced, isScopeKnown := p.findScope(object)
		if field := p.rules.FindKindRestriction(object.Ref, isNamespaced); field != "" {
			isUncertain := !isScopeKnown && p.rules.FindKindRestriction(object.Ref, !isNamespaced) == ""
			findings = append(findings, p.report(object, "", field, isUncertain, kindNotPermitted))
			continue
		}
		destination := app.Spec.Destination
		if !isNamespaced || object.Namespace == "" || object.Namespace == cmp.Or(destination.Namespace, "default") {
			continue
		}
		destination.Namespace = object.Namespace
		if isPermitted, isUncertain := p.matchDestination(destination); !isPermitted {
			findings = append(findings, p.report(object, "/metadata/namespace", "destinations", isUncertain, destinationNotPermitted))
		}
	}
	return findings
}

// findScope uses the embedded schemas for a kind that neither the cluster nor the change defines.
func (p *project) findScope(object *model.Object) (isNamespaced, isKnown bool) {
	if _, isDefined := p.state.pass.ResourceOf(object.APIVersion, object.Kind); isDefined {
		return object.Namespace != "", true
	}
	schema := p.state.pass.Matrix.GroupSchema(object.Group())
	if schema == nil || schema.Kinds[object.Kind] == nil {
		return object.Namespace != "", false
	}
	return !slices.Contains(schema.ClusterScoped, object.Kind), true
}

// matchDestination completes the cluster's name or server from the registered clusters.
// If the cluster is not among them, a rejection is uncertain when an entry uses the attribute that is not known.
func (p *project) matchDestination(target policy.Destination) (isPermitted, isUncertain bool) {
	if target.Name == "" && target.Server == "" {
		return true, false // The Application is invalid, whatever its project permits.
	}
	target.Server = strings.TrimRight(target.Server, "/")
	index := slices.IndexFunc(p.clusters, func(cluster policy.Destination) bool {
		return target.Server != "" && cluster.Server == target.Server || target.Server == "" && cluster.Name == target.Name
	})
	if index >= 0 {
		target.Server, target.Name = p.clusters[index].Server, p.clusters[index].Name
	}
	isUncertain = p.hasUnreadSecrets || placeholder.In(target.Server+target.Name+target.Namespace) ||
		strings.Contains(target.Server+target.Name, generate.StandInName) || len(p.rules.Destinations) == 0 && p.state.pass.Cluster.APIsOnly
	for _, entry := range p.rules.Destinations {
		if target.Name == "" && entry.Name != "" && entry.Name != "*" || target.Server == "" && entry.Server != "" && entry.Server != "*" {
			isUncertain = true
		}
	}
	// Every cluster has both attributes, so that "*" matches the one that is not known.
	target.Name, target.Server = cmp.Or(target.Name, placeholder.For("name")), cmp.Or(target.Server, placeholder.For("server"))
	return p.rules.PermitsDestination(target), isUncertain
}
