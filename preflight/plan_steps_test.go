package preflight_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keda-preflight/preflight"
	"keda-preflight/preflight/report"
)

func stepOf(t *testing.T, plan *preflight.UpgradePlan, component string) preflight.Step {
	t.Helper()
	at := slices.IndexFunc(plan.Steps, func(step preflight.Step) bool { return step.Component == component })
	if at < 0 {
		t.Fatalf("no step of %s in %+v", component, plan.Steps)
	}
	return plan.Steps[at]
}

func TestPlanFitsEachDistributionAndItsPools(t *testing.T) {
	for _, c := range []struct{ gitVersion, distribution, poolLabel, controlPlane, nodes string }{
		{"v1.30.1", "aks", "kubernetes.azure.com/agentpool", "--control-plane-only --kubernetes-version 1.31", "az aks nodepool upgrade"},
		{"v1.30.1-eks-1", "", "eks.amazonaws.com/nodegroup", "aws eks update-cluster-version", "--nodegroup-name 'a b' --kubernetes-version 1.31"},
		{"v1.30.1-eks-1", "", "karpenter.sh/nodepool", "aws eks update-cluster-version", ""},
		{"v1.30.1-gke.1", "", "cloud.google.com/gke-nodepool", "--master", "--node-pool 'a b'"},
		{"v1.30.1", "kubeadm", "", "kubeadm upgrade apply", "kubectl drain"},
		{"v1.30.1+rke2r1", "", "", "", ""},
		{"v1.30.1", "", "", "", ""},
	} {
		plan := must(planFor(t, fmt.Sprintf("gitVersion: %s\nplatform: {nodes: {value: [{name: a, kubelet: v1.30.1, pool: a b, poolLabel: %q}]}}", c.gitVersion, c.poolLabel),
			preflight.Options{KubeVersion: "1.31", Distribution: c.distribution}))
		for component, want := range map[string]string{preflight.ComponentKubernetes: c.controlPlane, preflight.ComponentNodes: c.nodes} {
			step := stepOf(t, plan, component)
			if !strings.Contains(step.Command, want) || want == "" && (step.Command != "" || step.Advice == "" || strings.Contains(step.Advice, "kubeadm")) ||
				step.Verify == "" || step.RollbackAdvice == "" {
				t.Errorf("%s %s: want %q in %+v", c.gitVersion, c.distribution, want, step)
			}
		}
	}
}

func TestPlanNamesTheNodesThatItsCommandLeavesOut(t *testing.T) {
	const managed = "{name: a, kubelet: v1.30.1, pool: a, poolLabel: eks.amazonaws.com/nodegroup}"
	for nodes, want := range map[string]string{
		managed: "upgrade the kube-proxy",
		managed + ", {name: b, kubelet: v1.30.1}, {name: c, kubelet: v1.30.1, pool: default, poolLabel: karpenter.sh/nodepool}": "the command does not upgrade the nodes in pool default and outside any pool: drain them",
	} {
		plan := must(planFor(t, "gitVersion: v1.30.1-eks-1\nplatform: {nodes: {value: ["+nodes+"]}}", preflight.Options{KubeVersion: "1.31"}))
		if advice := stepOf(t, plan, preflight.ComponentNodes).Advice; !strings.HasPrefix(advice, want) {
			t.Errorf("got %q, want %q", advice, want)
		}
	}
}

func withAddOn(image, manager, chart string) string {
	return fmt.Sprintf(`
gitVersion: v1.31.1
releases: {complete: true, value: [{name: ours, namespace: ops, storage: ConfigMap, status: deployed, %s}]}
platform:
  templates: {value: [{apiVersion: apps/v1, kind: Deployment, namespace: ops, name: main, images: [%q], manager: {name: ours, namespace: ops, installer: %s}}]}
`, chart, image, manager)
}

func TestPlanPrintsAnAddOnsCommandOnlyForItsMakersChart(t *testing.T) {
	const certManager = "jetstack/cert-manager-controller:v1.14.4"
	for _, c := range []struct{ component, cluster, want string }{
		{"cert-manager", withAddOn(certManager, "helm", "chart: cert-manager, chartVersion: v1.14.4"),
			"HELM_DRIVER=configmap helm upgrade ours cert-manager --repo https://charts.jetstack.io --namespace ops --version 1.15.5 --reset-then-reuse-values"},
		{"karpenter", withAddOn("karpenter/controller:1.1.0", "helm", "chart: karpenter, chartVersion: 1.1.0"), "helm upgrade ours oci://public.ecr.aws/karpenter/karpenter --namespace ops"},
		{"cert-manager", withAddOn(certManager, "helm", "chart: cert-manager, chartVersion: 0.24.1"), "upgrade release ops/ours to a chart"},
		{"cert-manager", withAddOn(certManager, "helm", "chart: platform, chartVersion: 1.14.4"), "upgrade release ops/ours to a chart"},
		{"karpenter", withAddOn("karpenter/controller:0.37.0", "helm", "chart: karpenter, chartVersion: 0.37.0"), "v1 migration guide"},
		{"cert-manager", withAddOn(certManager, "argocd", "chart: other"), "Argo CD Application ours"},
		{"cert-manager", withAddOn(certManager, "manifests", "chart: other"), "with the tool that installed the current version"},
	} {
		step := stepOf(t, must(planFor(t, c.cluster, preflight.Options{KubeVersion: "1.32"})), c.component)
		if !strings.Contains(step.Command+step.Advice, c.want) || (step.Command != "") != strings.Contains(c.want, "helm upgrade") {
			t.Errorf("want %q in %+v", c.want, step)
		}
	}
}

func TestPlanSaysWhichStepLeavesAWindow(t *testing.T) {
	plan := must(planFor(t, withAddOn("autoscaling/cluster-autoscaler:v1.31.0", "manifests", "chart: other"), preflight.Options{KubeVersion: "1.32"}))
	var got []string
	for _, step := range plan.Steps {
		got = append(got, fmt.Sprint(step.Component, " ", step.Outside))
	}
	want := []string{"kubernetes [cluster-autoscaler 1.31.0 is supported on Kubernetes 1.31, not on 1.32]", "cluster-autoscaler []"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPlanPutsEachBlockerAtItsStepAndHonoursWaivers(t *testing.T) {
	plan := must(planFor(t, `
gitVersion: v1.29.1
context: prod
apiUse: {requested: {complete: true}}
platform:
  nodes: {value: [{name: a, kubelet: v1.29.1}]}
  pods: {value: [{apiVersion: apps/v1, kind: StatefulSet, namespace: shop, name: cache, images: ["bitnami/redis:7.0.5"], count: 1}]}
  volumes:
    value:
      - {apiVersion: v1, kind: PersistentVolume, name: one, plugin: rbd}
      - {apiVersion: v1, kind: PersistentVolume, name: two, plugin: rbd}
`, preflight.Options{KubeVersion: "1.31", Now: testDay}))
	blockers := func() (got []string) {
		for _, step := range plan.Steps {
			got = append(got, fmt.Sprint(step.Component, " ", step.To, " ", step.Blockers))
		}
		return append(got, fmt.Sprint(plan.Blockers))
	}
	if diff := cmp.Diff([]string{"kubernetes 1.30 0", "kubernetes 1.31 1", "nodes 1.31 1", "2"}, blockers()); diff != "" {
		t.Error(diff)
	}
	plan.Waive(report.Policy{Now: testDay, Waivers: []report.Waiver{
		{Check: "workload.registry", Context: "prod"}, {Check: "workload", Context: "lab"}, {Check: "workload", Expires: "2020-01-01"},
	}})
	if diff := cmp.Diff([]string{"kubernetes 1.30 0", "kubernetes 1.31 1", "nodes 1.31 0", "1"}, blockers()); diff != "" || len(plan.Notes) != 1 {
		t.Error(diff, plan.Notes)
	}
}

func TestPlanMendsADeadWebhookBeforeNodesCatchUp(t *testing.T) {
	plan := must(planFor(t, `
gitVersion: v1.30.1
platform:
  nodes: {value: [{name: a, kubelet: v1.27.1}]}
  webhooks:
    value:
      - apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        name: guard
        hook: pods.guard.example.com
        service: {namespace: guard, name: guard}
        rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
`, preflight.Options{KubeVersion: "1.31", Now: testDay}))
	isDead := func(f report.Finding) bool { return f.Check == "webhook.backend" && f.Status == report.Fail }
	if first := plan.Steps[0]; first.Component != preflight.ComponentNodes || !slices.ContainsFunc(first.FixFirst, isDead) {
		t.Errorf("got %+v", plan.Steps)
	}
}

// Missing evidence blocks the first step that needs it, although that is no Kubernetes upgrade.
func TestPlanLeavesUnreadWebhooksUnknown(t *testing.T) {
	plan := must(planFor(t, `
gitVersion: v1.29.1
keda: {complete: true, value: [{version: 2.14.1, namespace: keda, name: keda-operator}]}
platform: {webhooks: {complete: false, gap: {reason: forbidden, kind: forbidden}}}
`, preflight.Options{KubeVersion: "1.30"}))
	isUnknown := func(f report.Finding) bool { return f.Check == "webhook.backend" && f.Status == report.Unknown }
	if plan.Steps[0].Component != preflight.ComponentKEDA || !slices.ContainsFunc(plan.Steps[0].FixFirst, isUnknown) {
		t.Errorf("got %+v", plan.Steps)
	}
}

func TestPlanIsNotBlockedByWhatItsCommandPrevents(t *testing.T) {
	// As a dependency, KEDA's chart gets no command.
	for chart, blockers := range map[string]int{"chart: keda": 0, "chart: platform, kedaKey: keda": 1} {
		release := "{name: keda, namespace: keda, status: deployed, chartVersion: 2.14.2, valuePaths: [image.keda.repository], " + chart + "}"
		plan := must(planFor(t, `
gitVersion: v1.30.1
keda: {complete: true, value: [{version: 2.14.0, namespace: keda, name: keda-operator, installer: helm, owner: keda, image: mirror.test/keda}]}
releases: {complete: true, value: [`+release+`]}
`, preflight.Options{KubeVersion: "1.33"}))
		step := stepOf(t, plan, preflight.ComponentKEDA)
		isOfImage := func(f report.Finding) bool { return f.Path == "/image/keda/repository" }
		if plan.Blockers != blockers || !slices.ContainsFunc(step.FixFirst, isOfImage) || strings.Contains(step.Command, "--set image.keda.registry=") != (blockers == 0) {
			t.Errorf("%s: want %d blockers in %+v", chart, blockers, plan)
		}
	}
}

func TestPlanGoesBackToTheDeployedRevision(t *testing.T) {
	const keda, addOn = "helm rollback keda --namespace keda", "helm rollback ours --namespace ops"
	for _, c := range []struct {
		history, health string
		want            []string
	}{
		{"revision: 3, status: deployed, latestRevision: 3, latestStatus: deployed", "running", []string{keda, addOn, addOn, keda}},
		{"revision: 3, status: deployed, latestRevision: 4, latestStatus: failed", "scaled-to-zero", []string{
			"helm rollback keda 3 --namespace keda, warn keda.health, warn release.failed", "helm rollback ours 3 --namespace ops, warn release.failed", addOn, keda,
		}},
		{"revision: 1, status: failed, latestRevision: 1, latestStatus: failed", "running", []string{", warn release.failed", ", warn release.failed", addOn, keda}},
	} {
		plan := must(planFor(t, fmt.Sprintf(`
gitVersion: v1.30.1
keda: {complete: true, value: [{version: 2.14.1, namespace: keda, name: keda-operator, installer: helm, owner: keda, health: %s}]}
releases:
  complete: true
  value:
    - {name: keda, namespace: keda, chart: keda, chartVersion: 2.14.3, %s}
    - {name: ours, namespace: ops, chart: other, %[2]s}
    - {name: bystander, namespace: ops, chart: other, %[2]s}
platform:
  templates: {value: [{apiVersion: apps/v1, kind: Deployment, namespace: ops, name: main, images: ["cluster-autoscaler:v1.30.1"], manager: {name: ours, namespace: ops, installer: helm}}]}
`, c.health, c.history), preflight.Options{KubeVersion: "1.32", KEDA: "2.19"}))
		var got []string
		for _, step := range plan.Steps {
			if step.Component == preflight.ComponentKubernetes {
				continue
			}
			text := step.Rollback
			for _, finding := range step.FixFirst {
				if finding.Check == "keda.health" || finding.Check == "release.failed" {
					text += fmt.Sprint(", ", finding.Status, " ", finding.Check)
				}
			}
			got = append(got, text)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s:\n%s", c.history, diff)
		}
	}
}
