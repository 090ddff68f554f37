package upgrade

import (
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/shell"
)

// poolCommands upgrade one pool that a provider manages, by the label that marks such a pool. {} represents the minor.
var poolCommands = map[string]string{
	model.AKSPool: `az aks nodepool upgrade --resource-group "$RESOURCE_GROUP" --cluster-name "$CLUSTER" ` +
		`--name {pool} --kubernetes-version {}`,
	model.EKSPool: `aws eks update-nodegroup-version --cluster-name "$CLUSTER" --nodegroup-name {pool} --kubernetes-version {}`,
	model.GKEPool: `gcloud container clusters upgrade "$CLUSTER" --node-pool {pool} --cluster-version {}`,
}

var nodeAdvice = map[string]string{
	model.EKS: "upgrade the kube-proxy add-on to {} as well",
	model.Kubeadm: "one node at a time, the control plane's first: drain it with this command, install kubeadm and the kubelet of {}, " +
		"run `kubeadm upgrade node`, restart the kubelet, and uncordon it",
	model.K3s:        "drain each agent, and run the k3s installer again there, with INSTALL_K3S_CHANNEL=v{}",
	model.RKE2:       "drain each agent, run the RKE2 installer again there, with INSTALL_RKE2_CHANNEL=v{}, and restart rke2-agent",
	model.MicroK8s:   "drain each other node, and refresh its snap to the channel {}/stable",
	model.ClusterAPI: "set the version of each MachineDeployment to {} in the management cluster",
}

// Nodes moves the nodes that are behind a minor to it.
func Nodes(distribution string, nodes []model.Node, minor matrix.Version) Procedure {
	var commands, others []string
	for _, node := range nodes {
		switch kubelet, _ := matrix.ParseVersion(node.Kubelet); {
		case kubelet.CompareMinor(minor) >= 0:
		case poolCommands[node.PoolLabel] != "":
			replacer := strings.NewReplacer("{pool}", shell.Quote(node.Pool), "{}", minor.String())
			commands = append(commands, replacer.Replace(poolCommands[node.PoolLabel]))
		case node.Pool == "":
			others = append(others, "outside any pool")
		default:
			others = append(others, "in pool "+node.Pool)
		}
	}
	procedure := Procedure{
		Command: strings.Join(lists.Distinct(commands), " && "), Advice: strings.ReplaceAll(nodeAdvice[distribution], "{}", minor.String()),
		Verify: `kubectl wait nodes --all --for condition=Ready && ` +
			`! kubectl get nodes -o custom-columns=:status.nodeInfo.kubeletVersion --no-headers | grep -vF v` + minor.String() + `.`,
		RollbackAdvice: "replace a node that fails with one of the earlier version, which the control plane still allows",
	}
	switch {
	case distribution == model.Kubeadm && len(commands) == 0:
		procedure.Command = `kubectl drain "$NODE" --ignore-daemonsets --delete-emptydir-data`
	case len(others) > 0 && len(commands) > 0:
		procedure.Advice = joinClauses("the command does not upgrade the nodes "+strings.Join(lists.Distinct(others), " and ")+
			": drain them, and replace them with the tool that created them", procedure.Advice)
	case len(commands) == 0 && (procedure.Advice == "" || distribution == model.EKS && len(others) > 0):
		procedure.Advice = "drain each node, and upgrade or replace it with the tool that installed it; " +
			"upgrade kube-proxy to " + minor.String() + " as well"
	}
	return procedure
}
