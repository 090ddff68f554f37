package collect

import (
	"cmp"

	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
)

// collector describes how one input is read. The list of collectors defines what a run reads, what a snapshot contains,
// and the read-only role.
type collector struct {
	input input.Name
	// permissions are rules of the role, each as "VERBS GROUPS RESOURCES [NAMES]", with commas within each and core for that group.
	permissions []string
	read        func(*collection) store
}

// store assigns a collector's value to the new Facts. It is called after all collectors have returned.
type store func(*model.Facts)

var collectors = append([]collector{
	newCollector(input.Distribution, (*collection).readDistribution, "list core nodes"),
	newCollector(input.KEDA, (*collection).readRunningKEDA, "list apps deployments"),
	newCollector(input.Operators, (*collection).readOperators, "list apps deployments"),
	newCollector(input.Releases, (*collection).readAuditedReleases, "list core configmaps,secrets"),
	newCollector(input.KEDAReleases, func(c *collection) model.Fact[[]model.Release] { return c.kedaRecords() },
		"list core configmaps,secrets"),
	newCollector(input.KEDAObjects, func(c *collection) model.Fact[[]model.KEDAObject] { return c.kedaObjects() },
		"list keda.sh scaledobjects,scaledjobs,triggerauthentications,clustertriggerauthentications"),
	newCollector(input.HPAs, (*collection).readHPAs, "list autoscaling horizontalpodautoscalers"),
	newCollector(input.Workloads, (*collection).readWorkloads, "list apps deployments,statefulsets"),
	newCollector(input.LimitRanges, (*collection).readLimitRanges, "list core limitranges"),
	{input.AutoscalerDetails, []string{
		"get,list core configmaps,secrets", "get,list apps deployments,statefulsets",
	}, (*collection).readAutoscalerDetails},
	newCollector(input.MetricsAPI, (*collection).readMetricsAPI, "get apiregistration.k8s.io apiservices v1beta1.external.metrics.k8s.io"),
	{input.APIUse, []string{
		"list " + commonGroups + ",certificates.k8s.io,coordination.k8s.io,extensions,resource.k8s.io,storagemigration.k8s.io *",
		"get - /metrics",
	}, (*collection).readAPIUse},
	{input.LiveObjects, []string{
		"get,list core configmaps,endpoints,limitranges,namespaces,persistentvolumeclaims,persistentvolumes,pods,podtemplates," +
			"replicationcontrollers,resourcequotas,secrets,serviceaccounts,services",
		"get,list " + commonGroups + ",apps,keda.sh,eventing.keda.sh *",
		// KEDA's chart can contain these.
		"get,list cert-manager.io certificates,issuers,clusterissuers",
		"get,list monitoring.coreos.com podmonitors,prometheusrules,servicemonitors",
	}, (*collection).readInventory},
	{input.Owner.Name, []string{
		"get,list argoproj.io applications,applicationsets,appprojects",
		"get,list helm.toolkit.fluxcd.io helmreleases",
		"get,list kustomize.toolkit.fluxcd.io kustomizations",
		"get,list source.toolkit.fluxcd.io gitrepositories,helmcharts,helmrepositories,ocirepositories",
	}, (*collection).readAllOwners},
	{input.GitOps, []string{
		"get,list core configmaps", "get admissionregistration.k8s.io validatingwebhookconfigurations",
	}, (*collection).readGitOpsSettings},
	ruleCollector,
}, platformCollectors...)

const commonGroups = "admissionregistration.k8s.io,apiextensions.k8s.io,apiregistration.k8s.io,autoscaling,batch,discovery.k8s.io," +
	"flowcontrol.apiserver.k8s.io,networking.k8s.io,node.k8s.io,policy,rbac.authorization.k8s.io,scheduling.k8s.io,storage.k8s.io"

// newCollector returns the row of an input that has one value for the cluster.
func newCollector[T any](in input.OfCluster[T], read func(*collection) model.Fact[T], permissions ...string) collector {
	return collector{in.Name, permissions, func(c *collection) store {
		fact := read(c)
		return func(f *model.Facts) { *in.At(&f.Cluster) = fact }
	}}
}

// inScope returns an input for one namespace, or for all: from the live cluster, or else from the snapshot.
// The fact is incomplete if the snapshot covers fewer namespaces than were requested.
func inScope[T any](c *collection, in input.OfCluster[T], namespace string, live func() model.Fact[T]) model.Fact[T] {
	if c.live != nil {
		return live()
	}
	fact := getStoredFact(c, in)
	if c.storedScope != "" && namespace != c.storedScope {
		return model.Found(fact.Value, cmp.Or(fact.Missing(), model.OnlyNamespace(c.storedScope)))
	}
	return fact
}

// readClusterWide is inScope for an input that is not limited to a namespace.
func readClusterWide[T any](c *collection, in input.OfCluster[T], live func() model.Fact[T]) model.Fact[T] {
	return inScope(c, in, c.storedScope, live)
}

func getStoredFact[T any](c *collection, in input.OfCluster[T]) model.Fact[T] {
	fact := *in.At(&c.stored)
	if c.stored.APIsOnly && !fact.Complete {
		fact.MissingData = cmp.Or(fact.MissingData, model.NoCluster)
	}
	return fact
}

// scope is the one namespace that the run is limited to, or "". It waits for the change only if that can widen it.
func (c *collection) scope() string {
	if c.Namespace+c.storedScope == "" || c.namesKEDA() {
		return ""
	}
	if !c.namesObjects() {
		return cmp.Or(c.Namespace, c.storedScope)
	}
	return c.change().Scope
}

// audits is model.Facts.AuditsCluster. It waits for the change only if the request does not determine the result.
func (c *collection) audits() bool {
	if !c.namesObjects() {
		return true
	}
	f := c.change()
	return f.AuditsCluster()
}
