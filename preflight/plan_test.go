package preflight_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keda-preflight/preflight"
)

func planFor(t *testing.T, cluster string, opts preflight.Options) (*preflight.UpgradePlan, error) {
	opts.Snapshot = filepath.Join(t.TempDir(), "cluster.json")
	writeFile(t, opts.Snapshot, string(buildSnapshot(t, []byte(cluster))))
	return preflight.Plan(t.Context(), opts)
}

func TestPlanFitsTheInstallerAndTheDistribution(t *testing.T) {
	for installer, want := range map[string]string{
		"helm":      "helm upgrade 'my keda' keda --repo https://kedacore.github.io/charts --namespace keda --version 2.14.3 --reset-then-reuse-values",
		"argocd":    "targetRevision to 2.14.3",
		"flux":      "version to 2.14.3",
		"manifests": "/v2.14.1/keda-2.14.1.yaml",
		"aks-addon": "AKS chooses",
		"operator":  "Subscription",
	} {
		plan, err := planFor(t, `
gitVersion: v1.28.5-eks-5e0fdde
keda: {complete: true, value: [{version: 2.12.1, namespace: keda, name: operator, owner: my keda, installer: `+installer+`}]}
releases: {complete: true, value: [{name: my keda, namespace: keda, status: deployed, chart: keda, chartVersion: 2.12.1}]}
`, preflight.Options{KubeVersion: "1.29", KEDA: "2.14"})
		if err != nil || len(plan.Steps) != 2 {
			t.Fatalf("%s: got %+v, %v", installer, plan, err)
		}
		how := plan.Steps[0].Command + plan.Steps[0].Advice
		if !strings.Contains(how, want) || installer != "helm" && strings.Contains(how, "helm upgrade") {
			t.Errorf("%s: got %q, want %q", installer, how, want)
		}
		if command := plan.Steps[1].Command; !strings.HasPrefix(command, "aws eks ") || !strings.HasSuffix(command, " 1.29") {
			t.Errorf("the cluster is upgraded by %q", command)
		}
	}
}

func TestPlanListsEachFixOnceAtTheStepThatNeedsIt(t *testing.T) {
	plan, err := planFor(t, `
gitVersion: v1.23.4
releases:
  complete: true
  value:
    - name: shop
      namespace: shop
      status: deployed
      latestStatus: deployed
      objects:
        - {apiVersion: batch/v1beta1, kind: CronJob, name: nightly}
        - {apiVersion: autoscaling/v2beta2, kind: HorizontalPodAutoscaler, name: web}
`, preflight.Options{KubeVersion: "1.27"})
	if err != nil {
		t.Fatal(err)
	}
	got := map[string][]string{}
	for _, step := range plan.Steps {
		for _, finding := range step.FixFirst {
			if finding.Check == "release.stored-api" {
				got[step.To] = append(got[step.To], finding.Object.Name)
			}
		}
	}
	if diff := cmp.Diff(map[string][]string{"1.25": {"nightly"}, "1.26": {"web"}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestPlanDoesNotGuessTheKEDAThatRuns(t *testing.T) {
	for _, keda := range []string{"{complete: false, gap: {reason: forbidden}}", "{complete: true, value: [{namespace: keda, name: by-digest}]}"} {
		cluster := "gitVersion: v1.28.1\nkeda: " + keda
		if _, err := planFor(t, cluster, preflight.Options{KubeVersion: "1.29"}); !errors.Is(err, preflight.ErrStartUnknown) {
			t.Errorf("%s: got %v", keda, err)
		}
		if plan, err := planFor(t, cluster, preflight.Options{KubeVersion: "1.29", FromKEDA: "2.14"}); err != nil || len(plan.Steps) != 1 {
			t.Errorf("%s, once named: got %+v, %v", keda, plan, err)
		}
	}
}

func TestPlanKnowsThatAKEDAStepReplacesItsRelease(t *testing.T) {
	plan, err := planFor(t, `
gitVersion: v1.23.4
keda: {complete: true, value: [{version: 2.4.0, namespace: keda, name: keda-operator, installer: helm, owner: keda}]}
releases:
  complete: true
  value:
    - {name: keda, namespace: keda, objects: [{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, name: own}]}
    - {name: keda-extras, namespace: keda, objects: [{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, name: other}]}
`, preflight.Options{KubeVersion: "1.25"})
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, step := range plan.Steps {
		for _, finding := range step.FixFirst {
			if finding.Check == "release.stored-api" {
				got[finding.Object.Name] = string(finding.Status)
			}
		}
	}
	if diff := cmp.Diff(map[string]string{"own": "warn", "other": "fail"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestPlanKeepsTheChartThatKEDAIsADependencyOf(t *testing.T) {
	plan, err := planFor(t, `
gitVersion: v1.29.1
keda: {complete: true, value: [{version: 2.14.0, namespace: ops, name: keda-operator, installer: helm, owner: base}]}
releases: {complete: true, value: [{name: base, namespace: ops, chart: platform}]}
`, preflight.Options{KEDA: "2.16"})
	if err != nil {
		t.Fatal(err)
	}
	want := "set the keda dependency of chart platform to 2.16.1, and upgrade release ops/base with that chart"
	if step := plan.Steps[0]; step.Command != "" || step.Advice != want {
		t.Errorf("got %+v, want the advice %q", step, want)
	}
}

func TestPlanKnowsAKSByItsAddOn(t *testing.T) {
	plan, err := planFor(t, `
gitVersion: v1.28.1
keda: {complete: true, value: [{version: 2.14.0, namespace: kube-system, name: keda-operator, installer: aks-addon}]}
`, preflight.Options{KubeVersion: "1.29"})
	if err != nil || !strings.HasPrefix(plan.Steps[0].Command, "az aks upgrade ") {
		t.Errorf("got %+v, %v", plan, err)
	}
}
