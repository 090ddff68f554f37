package policy

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/policy"
	"keda-preflight/preflight/internal/render/generate"
)

// project is an AppProject with the rules that Argo CD adds from global projects, scoped repositories and scoped clusters.
type project struct {
	definition
	state *clusterState
	rules policy.ProjectRules
	// clusters has the name and the server of each registered cluster.
	clusters []policy.Destination
	// missing is set if argocd-cm or Argo CD's Secrets could not be read.
	missing *model.MissingData
	// isUncertain is true if any rule may be incomplete, and hasUnreadSecrets if the sources and destinations may be.
	isUncertain, hasUnreadSecrets bool
}

func decodeRules(object definition) policy.ProjectRules {
	return policy.Decode[struct {
		Spec policy.ProjectRules `json:"spec"`
	}](object.JSON).Spec
}

func loadProject(s *clusterState, object definition, projects, configuration []definition) *project {
	p := &project{definition: object, state: s, rules: decodeRules(object)}
	// An earlier release stored no spec in a snapshot.
	p.isUncertain = placeholder.In(object.JSON) || s.isRedacted(object) && object.Map()["spec"] == nil
	p.addScopedResources(configuration)
	p.inheritGlobalProjects(projects, configuration)
	return p
}

func (p *project) addScopedResources(configuration []definition) {
	live := p.state.pass.Unrecorded().Get(input.PolicyObjects, policy.ArgoCDSecretsRef(p.Namespace))
	p.missing = live.Missing()
	for _, each := range configuration {
		p.addSecret(each.Object, false)
	}
	for _, object := range live.Value {
		p.addSecret(object, p.state.pass.LiveState().IsRedacted())
	}
	p.clusters = append(p.clusters, policy.Destination{Server: generate.Local.Server, Name: generate.Local.Name})
}

func (p *project) addSecret(object *model.Object, isRedacted bool) {
	if !bytes.Contains(object.JSON, []byte(policy.ArgoCDSecretLabel)) {
		return
	}
	if !object.Is("", "Secret") || isRedacted {
		// For example, an ExternalSecret whose template has the key project.
		p.hasUnreadSecrets = p.hasUnreadSecrets || object.Group() != model.ArgoCDGroup && bytes.Contains(object.JSON, []byte(`"project":`))
		return
	}
	secret := policy.Decode[corev1.Secret](object.JSON)
	getValue := func(key string) string { return cmp.Or(secret.StringData[key], string(secret.Data[key])) }
	isScoped := getValue("project") == p.Name
	if placeholder.In(getValue("project")) || isScoped && placeholder.In(getValue("url")+getValue("server")) {
		p.hasUnreadSecrets = true
	}
	switch secretType := secret.Labels[policy.ArgoCDSecretLabel]; {
	case secretType == "repository" && isScoped:
		p.rules.SourceRepos = append(p.rules.SourceRepos, getValue("url"))
	case secretType == "cluster":
		server := strings.TrimRight(getValue("server"), "/")
		p.clusters = append(p.clusters, policy.Destination{Server: server, Name: getValue("name")})
		if !isScoped {
			return
		}
		for namespace := range strings.SplitSeq(cmp.Or(getValue("namespaces"), "*"), ",") {
			p.rules.Destinations = append(p.rules.Destinations, policy.Destination{Server: server, Namespace: strings.TrimSpace(namespace)})
		}
	}
}

func (p *project) inheritGlobalProjects(projects, configuration []definition) {
	configs, missing := p.state.findObjects(policy.ArgoCDConfigRef(p.Namespace))
	p.missing = cmp.Or(p.missing, missing)
	if index := slices.IndexFunc(configuration, func(each definition) bool { return isArgoCDConfigMap(each.Object) }); index >= 0 {
		configs = configuration[index:]
	}
	if len(configs) == 0 {
		return
	}
	text, isSet := policy.Decode[corev1.ConfigMap](configs[0].JSON).Data["globalProjects"]
	var globals []struct {
		ProjectName   string               `json:"projectName"`
		LabelSelector metav1.LabelSelector `json:"labelSelector"`
	}
	if isSet && p.state.isRedacted(configs[0]) || yaml.Unmarshal([]byte(text), &globals) != nil {
		p.isUncertain = true
		return
	}
	for _, global := range globals {
		selector, err := metav1.LabelSelectorAsSelector(&global.LabelSelector)
		if err != nil || global.ProjectName == p.Name || !selector.Matches(labels.Set(apply.MetadataOf(p.JSON).Labels)) {
			continue
		}
		if inherited, isFound := selectProject(projects, global.ProjectName, p.Namespace); isFound {
			p.rules.Inherit(decodeRules(inherited))
		} else {
			p.isUncertain = true
		}
	}
}
