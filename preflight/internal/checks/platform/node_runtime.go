package platform

import (
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/overlay"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type nodeFeature struct {
	Nodes message.Message
	Name  string
	Since matrix.Version
}

type nodeCounts struct {
	Target           matrix.Version
	Nodes, Workloads int
}

var (
	runtimeRemoved     = message.Reason[nodeFeature]("runtime-removed", "{{.Nodes}}kubelet {{.Since}} and later cannot use {{.Name}}")
	runtimeUnsupported = message.Reason[nodeFeature]("runtime-unsupported",
		"{{.Nodes}}{{.Name}} is not supported with Kubernetes {{.Since}} or later")
	nodeImageRemoved = message.Reason[nodeFeature]("node-image-removed",
		"{{.Nodes}}the platform has no image of {{.Name}} for Kubernetes {{.Since}} or later")
	cgroupV1 = message.Reason[nodeFeature]("cgroup-v1",
		"{{.Nodes}}{{.Name}} uses cgroup v1 by default, on which kubelet {{.Since}} and later does not start")
	nodeNotReady = message.Reason[message.Message]("node-not-ready", "{{.}}not ready, which may block a drain or a rolling upgrade")
	socketUnused = message.Reason[nodeFeature]("runtime-socket-unused",
		"mounts {{.Name}}, which lists no pods since Kubernetes {{.Since}} unless the node runs cri-dockerd")
	socketRemoved = message.Reason[nodeFeature]("runtime-socket-removed",
		"mounts {{.Name}}, which no longer exists after the nodes migrate from Docker for Kubernetes {{.Since}}")
	nodesSupported = message.Reason[nodeCounts]("nodes-supported",
		`Kubernetes {{.Target}} removes nothing that {{count .Nodes "node"}} and {{count .Workloads "workload"}} are known to need`)

	migrateRuntime   = message.Define[string]("migrate the nodes to {{.}} before their kubelets are upgraded")
	replaceNodeImage = message.Define[string]("replace the nodes with ones that run {{.}}")
	migrateCgroups   = message.Define[string]("unless `stat -fc %T /sys/fs/cgroup` prints cgroup2fs on the nodes, " +
		"migrate them to cgroup v2, or set {{.}} in the kubelet configuration")
	repairNodes = message.Fixed(
		"repair each node, or delete it if its machine no longer exists; `kubectl describe node` shows the reason")
	removeSocketMount = message.Fixed("remove the hostPath volume, and use the socket of the nodes' runtime or a tool that needs none")
)

// NodeRuntimeCheck reports the container runtimes and node images that the target version does not support.
var NodeRuntimeCheck = analysis.Check{
	ID:    "node.runtime",
	Title: "Does the target version support each node's container runtime and OS?",
	Reads: input.Of(input.Nodes, input.Distribution, settingInputs),
	Run:   checkNodeRuntimes,
}

func checkNodeRuntimes(p *analysis.Pass) []model.Finding {
	nodes, workloads, features := overlay.ListCheckedClusterWide(p, input.Nodes), overlay.ListWorkloads(p), newFeatureIndex(p)
	if len(nodes)+len(workloads) == 0 {
		return analysis.SkipAbsent(p, "node or pod")
	}
	findings := checkNodePools(nodes, func(node model.Node, nodeList message.Message) []model.Finding {
		return slices.Concat(checkRuntime(features, node, nodeList), checkNodeImage(p, features, node, nodeList), checkReadiness(node, nodeList))
	})
	for _, set := range workloads {
		findings = append(findings, checkSockets(p, features, nodes, set)...)
	}
	if len(nodes) > 0 {
		p.RecordMissing("nodes", target.MissingFromMatrix(p))
	}
	return analysis.PassIfEmpty(findings, nodesSubject, nodesSupported.With(nodeCounts{target.Minor(p), len(nodes), len(workloads)}))
}

// isReadyOnKubelet reports whether a node is ready with a kubelet of at least version minimum, which overrides the matrix.
func isReadyOnKubelet(node model.Node, minimum matrix.Version) bool {
	kubelet, err := matrix.ParseVersion(node.Kubelet)
	return err == nil && kubelet.CompareMinor(minimum) >= 0 && !node.NotReady
}

func checkRuntime(features *featureIndex, node model.Node, nodeList message.Message) []model.Finding {
	feature, state := features.findByPattern("runtime", node.Runtime)
	runtime := strings.Replace(node.Runtime, "://", " ", 1)
	finding := model.Finding{Cause: model.Cause{Name: runtime}, Remediation: migrateRuntime.With(feature.Replacement)}
	switch {
	case state == available, state == removed && (node.CRIDockerd || isReadyOnKubelet(node, feature.Removed)):
		return nil
	case state == removed:
		finding.Status, finding.Reason = model.Fail, runtimeRemoved.With(nodeFeature{nodeList, runtime, feature.Removed})
	default:
		finding.Status, finding.Reason = model.Warn, runtimeUnsupported.With(nodeFeature{nodeList, runtime, feature.Deprecated})
	}
	return []model.Finding{finding}
}

func checkNodeImage(p *analysis.Pass, features *featureIndex, node model.Node, nodeList message.Message) []model.Finding {
	feature, state := features.findByPattern("node-image", node.OSImage)
	if state == removed && !isReadyOnKubelet(node, feature.Removed) &&
		slices.Contains(feature.Distributions, p.Read(input.Distribution).Value) {
		return []model.Finding{{
			Status:      model.Fail,
			Reason:      nodeImageRemoved.With(nodeFeature{nodeList, node.OSImage, feature.Removed}),
			Remediation: replaceNodeImage.With(feature.Replacement),
			Cause:       model.Cause{Name: node.OSImage},
		}}
	}
	feature, state = features.findByPattern("cgroup-v1", node.OSImage)
	if state < disabled || isReadyOnKubelet(node, feature.Disabled) || state == disabled && isReenabled(p, feature) {
		return nil
	}
	// The API does not expose a node's cgroup version, so this is never a failure.
	return []model.Finding{{
		Status:      model.Warn,
		Reason:      cgroupV1.With(nodeFeature{nodeList, node.OSImage, feature.Disabled}),
		Remediation: migrateCgroups.With(strings.Replace(feature.EnabledBy, "=", ": ", 1)),
		Cause:       model.Cause{Name: "cgroup v1"},
	}}
}

func checkReadiness(node model.Node, nodeList message.Message) []model.Finding {
	if !node.NotReady {
		return nil
	}
	cause := model.Cause{Name: "not ready"}
	return []model.Finding{{Status: model.Warn, Reason: nodeNotReady.With(nodeList), Remediation: repairNodes, Cause: cause}}
}

// checkSockets fails only if the socket exists now and the upgrade removes it.
func checkSockets(p *analysis.Pass, features *featureIndex, nodes []model.Node, set model.PodSet) (findings []model.Finding) {
	runsDocker := func(node model.Node) bool { return strings.HasPrefix(node.Runtime, "docker://") }
	mustMigrate := func(node model.Node) bool {
		return runsDocker(node) && len(checkRuntime(features, node, message.Message{})) > 0
	}
	for _, socket := range set.Sockets {
		feature, state := features.findByPattern("socket", socket)
		if state != removed {
			continue
		}
		finding := analysis.NewOriginFinding(set.Origin, model.Warn, socketUnused.With(nodeFeature{Name: socket, Since: feature.Removed}))
		switch {
		case slices.ContainsFunc(nodes, mustMigrate):
			finding.Status, finding.Reason = model.Fail, socketRemoved.With(nodeFeature{Name: socket, Since: target.Minor(p)})
		case slices.ContainsFunc(nodes, runsDocker), len(nodes) == 0 && p.AuditsNodes() && !p.Cluster.APIsOnly && !p.Read(input.Nodes).Complete:
			continue
		}
		finding.Cause, finding.Remediation = model.Cause{Name: "Docker's socket"}, removeSocketMount
		findings = append(findings, finding)
	}
	return findings
}
