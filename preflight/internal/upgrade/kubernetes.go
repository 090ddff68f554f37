package upgrade

import (
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
)

// distribution describes the upgrade of one. In each text, {} represents the minor.
type distribution struct {
	command, advice, rollback string
}

const (
	restoreEtcd = "a control plane cannot be downgraded: back up etcd first, and restore that backup with the previous binaries"
	noRollback  = "assume that no rollback is possible: test the step on a copy of the cluster first"
)

var distributions = map[string]distribution{
	model.AKS: {
		command:  `az aks upgrade --resource-group "$RESOURCE_GROUP" --name "$CLUSTER" --control-plane-only --kubernetes-version {}`,
		rollback: noRollback,
	},
	model.EKS: {command: `aws eks update-cluster-version --name "$CLUSTER" --kubernetes-version {}`, rollback: noRollback},
	model.GKE: {command: `gcloud container clusters upgrade "$CLUSTER" --master --cluster-version {}`, rollback: noRollback},
	model.Kubeadm: {
		command: `kubeadm upgrade apply "v{}.$PATCH"`,
		advice: "install kubeadm {} and run this on one control-plane node, then `kubeadm upgrade node` on the others; " +
			"if a tool such as Kubespray drives kubeadm, use that tool",
		rollback: restoreEtcd,
	},
	model.MicroK8s: {command: "sudo snap refresh microk8s --channel={}/stable", rollback: "revert the snap on each node that was refreshed"},
	model.OpenShift: {
		command:  `oc adm upgrade --to="$OPENSHIFT_VERSION"`,
		advice:   "choose the OpenShift release that ships Kubernetes {}; it upgrades the nodes too",
		rollback: noRollback,
	},
	model.K3s: {advice: "run the k3s installer again on each server, with INSTALL_K3S_CHANNEL=v{}", rollback: restoreEtcd},
	model.RKE2: {
		advice:   "run the RKE2 installer again on each server, with INSTALL_RKE2_CHANNEL=v{}, and restart rke2-server",
		rollback: restoreEtcd,
	},
	model.ClusterAPI: {advice: "set the version of the cluster's control plane to {} in its management cluster", rollback: restoreEtcd},
	model.Kind: {
		advice:   "kind does not upgrade in place: create a cluster from a {} node image",
		rollback: "keep the old cluster until the new one works",
	},
	"": {
		advice:   "upgrade the control plane to {} with the tool that installed it; specify that tool with --distribution to get a command",
		rollback: restoreEtcd,
	},
}

// Kubernetes moves a control plane to a minor. A distribution that is not known gets no command.
func Kubernetes(name string, minor matrix.Version) Procedure {
	d, known := distributions[name]
	if !known {
		d = distributions[""]
	}
	at := strings.NewReplacer("{}", minor.String()).Replace
	return Procedure{
		Command: at(d.command), Advice: at(d.advice), RollbackAdvice: d.rollback,
		Verify: at(`kubectl get --raw /version | grep -F '"v{}.' && kubectl get --raw /readyz`),
	}
}
