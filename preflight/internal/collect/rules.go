package collect

import (
	"cmp"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/collect/livefacts"
	"keda-preflight/preflight/internal/components"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/inventory"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/rules"
)

// ruleGroups are the API groups of the add-ons' kinds that the built-in rules select.
const ruleGroups = "ceph.rook.io,cert-manager.io,cilium.io,crd.projectcalico.org,external-secrets.io," +
	"gateway.envoyproxy.io,gateway.networking.k8s.io,http.keda.sh,image.toolkit.fluxcd.io,inference.networking.x-k8s.io," +
	"karpenter.k8s.aws,karpenter.sh,kyverno.io,longhorn.io,monitoring.coreos.com," +
	"networking.istio.io,notification.toolkit.fluxcd.io,objectbucket.io,operator.tigera.io,policy.networking.k8s.io," +
	"postgresql.cnpg.io,projectcalico.org,traefik.containo.us,traefik.io"

var ruleCollector = collector{input.RuleMatches.Name, []string{
	"list apps daemonsets,deployments,statefulsets", "list core configmaps,nodes,secrets,services",
	"list " + commonGroups + ",keda.sh," + ruleGroups + " *",
	"list argoproj.io applications,applicationsets,appprojects",
	"list source.toolkit.fluxcd.io buckets,gitrepositories,helmcharts,helmrepositories,ocirepositories",
	"list helm.toolkit.fluxcd.io helmreleases", "list kustomize.toolkit.fluxcd.io kustomizations",
}, (*collection).readRuleEvidence}

// readRuleEvidence reads input.ComponentWorkloads, and the matches of the rules that they and the change activate.
func (c *collection) readRuleEvidence() store {
	if c.stored.APIsOnly || !c.Inputs.Has(input.RuleMatches) {
		return func(f *model.Facts) { f.Cluster.ComponentWorkloads.MissingData = model.NoCluster }
	}
	change := new(c.change().Facts)
	request := components.NewRequest(change, c.Matrix, &change.Change, change.Cluster.Version, change.Scope)
	readsAllRules, namespace := c.AnyChange || c.AnyAddOn, request.Namespace()

	var workloads model.Fact[[]model.PodSet]
	if readsAllRules || request.NeedsWorkloads() {
		workloads = inScope(c, input.Templates, namespace, func() model.Fact[[]model.PodSet] { return c.listTemplates(namespace) })
		workloads = model.Join(workloads, c.readVersionCRDs(request))
	}
	var keda []model.KEDA
	if readsAllRules || request.NeedsKEDA() {
		keda = c.readRunningKEDA().Value
	}
	instances := request.ListInstances(workloads.Value, keda)
	selected, inputs := selectRules(c.Matrix, instances, readsAllRules)

	var matches map[string]model.Fact[[]model.RuleMatch]
	if c.live != nil {
		query := livefacts.RuleQuery{Matcher: rules.NewMatcher(selected), Inputs: inputs, Namespace: namespace}
		matches = c.newPlatformReader().RuleMatches(query)
	} else {
		matches = c.getStoredMatches(inputs, namespace)
	}
	return func(f *model.Facts) { f.Cluster.ComponentWorkloads, f.Cluster.RuleMatches = workloads, matches }
}

// readVersionCRDs reads the installed version of each add-on that has no workload, for a snapshot, a plan or a change of it.
func (c *collection) readVersionCRDs(request components.Request) model.Fact[[]model.PodSet] {
	var objects []*model.Object
	var missing *model.MissingData
	for _, addOn := range c.Matrix.AddOns() {
		isChanged := request.ChangesAddOn(addOn.Name)
		if addOn.VersionCRD.Name == "" || !isChanged && !c.AnyChange && !c.AnyAddOn {
			continue
		}
		ref := inventory.NewVersionCRDRef(addOn)
		live := c.objects().Get(c.ctx, []model.Ref{ref})[ref]
		if live.Value != nil {
			objects = append(objects, &model.Object{Ref: ref, JSON: live.Value})
		} else if isChanged {
			missing = cmp.Or(missing, live.Missing())
		}
	}
	return model.Found(inventory.ListVersionCRDs(c.Matrix, objects), missing)
}

// selectRules returns the active rules of instances, or all their rules, with the inputs to read for them.
func selectRules(m *matrix.Matrix, instances []components.Instance, selectsAll bool) (selected []matrix.Rule, inputs []rules.Input) {
	if selectsAll {
		for _, name := range lists.Distinct(lists.Map(instances, func(instance components.Instance) string { return instance.Name })) {
			selected = append(selected, m.Rules(name)...)
		}
		return selected, rules.NewMatcher(selected).Inputs()
	}
	for _, evaluation := range components.ListEvaluations(m, instances) {
		selected, inputs = append(selected, evaluation.Rule), append(inputs, evaluation.ListClusterInputs()...)
	}
	return selected, inputs
}

// getStoredMatches returns a snapshot's matches. A selector that the snapshot does not have is missing data,
// unless the snapshot shows that the selector has nothing to select.
func (c *collection) getStoredMatches(inputs []rules.Input, namespace string) map[string]model.Fact[[]model.RuleMatch] {
	matches := map[string]model.Fact[[]model.RuleMatch]{}
	for _, in := range inputs {
		fact, isStored := c.stored.RuleMatches[in.Key]
		if !isStored && !c.mayHaveSubjects(in) {
			fact.Complete = true
		}
		if c.storedScope != "" && namespace != c.storedScope {
			fact = model.Found(fact.Value, cmp.Or(fact.MissingData, model.OnlyNamespace(c.storedScope)))
		}
		matches[in.Key] = fact
	}
	return matches
}

func (c *collection) mayHaveSubjects(in rules.Input) bool {
	if in.Chart != "" {
		releases := c.stored.Releases
		return !releases.Complete || slices.ContainsFunc(releases.Value, func(release model.Release) bool { return release.Chart == in.Chart })
	}
	if len(in.Images) > 0 {
		templates := c.stored.Platform.Templates
		return !templates.Complete || slices.ContainsFunc(templates.Value, func(set model.PodSet) bool { return inventory.RunsImage(set, in.Images) })
	}
	return slices.ContainsFunc(in.Kinds, func(groupKind string) bool {
		kind := livefacts.ParseGroupKind(groupKind)
		query, missing := cluster.ResolveQueryInGroup(c.stored.Discovery, kind, cluster.CompareByStability)
		objects := c.stored.Inventory.Kinds[model.InventoryKey(kind)]
		return missing != nil || query != nil && (!objects.Complete || len(objects.Value) > 0)
	})
}
