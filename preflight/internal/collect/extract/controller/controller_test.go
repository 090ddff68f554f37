package controller

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/source/manifest"
)

func formatControllers(controllers []model.Controller) string {
	var parts []string
	for _, c := range controllers {
		parts = append(parts, strings.TrimSuffix(fmt.Sprintf("%s@%s %v", c.Name, c.Release, c.FeatureGates), " map[]"))
	}
	return strings.Join(parts, "; ")
}

func formatFluxControllers(release string) string {
	return fmt.Sprintf("helm-controller@%s; kustomize-controller@%[1]s; source-controller@%[1]s", release)
}

func TestObjectsIdentifyTheirControllers(t *testing.T) {
	newDeployment := func(labels, container string) string {
		return "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a, labels: {" + labels + "}}, " +
			"spec: {template: {spec: {containers: [{name: a, " + container + "}]}}}}"
	}
	newObject := func(apiVersion, kind, spec string) string {
		return "{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: a}, spec: {" + spec + "}}"
	}
	newInstance := func(spec string) string { return newObject("fluxcd.controlplane.io/v1", "FluxInstance", spec) }
	newApplication := func(source string) string {
		return newObject("argoproj.io/v1alpha1", "Application", "source: {"+source+"}")
	}
	const fluxLabels = "app.kubernetes.io/part-of: flux, app.kubernetes.io/version: v2.7.5"
	for _, c := range [][2]string{
		{newDeployment("", "image: 'quay.io/argoproj/argocd:v3.5.1'"), "argo-cd@3.5.1"},
		{newDeployment("", "image: 'mirror.example.test/argoproj-argocd:latest'"), "argo-cd@"},
		{newDeployment("", "image: 'quay.io/argoprojlabs/argocd-image-updater:v0.16.0'"), ""},
		{newDeployment("", "image: 'rancher/helm-controller:v0.16.0'"), ""},
		{newDeployment("", "image: 'ghcr.io/fluxcd/helm-controller:v1.4.5'"), "helm-controller@2.7"},
		{newDeployment("", "image: 'ghcr.io/fluxcd/helm-controller:v1.99.0'"), "helm-controller@"},
		{newDeployment(fluxLabels, "image: 'ghcr.io/fluxcd/helm-controller:v1.4.5'"), "helm-controller@2.7.5"},
		{newDeployment(fluxLabels, "image: 'ghcr.io/fluxcd/helm-controller:v1.5.0'"), "helm-controller@2.8"},
		{
			newDeployment(fluxLabels, "image: mirror/kustomize-controller, args: ['--feature-gates=A=true,B=true', --feature-gates, B=false]"),
			"kustomize-controller@2.7.5 map[A:true B:false]",
		},
		{newInstance("distribution: {version: 2.x}"), formatFluxControllers("")},
		{newInstance("distribution: {version: 2.7.x}"), formatFluxControllers("2.7")},
		{
			newInstance("distribution: {version: 2.8.1}, kustomize: {patches: [{target: {name: '(helm|source)-controller'}, " +
				"patch: '[{op: add, path: /spec/template/spec/containers/0/args/-, value: --feature-gates=A=true}]'}]}"),
			"helm-controller@2.8.1 map[A:true]; kustomize-controller@2.8.1; source-controller@2.8.1 map[A:true]",
		},
		{newApplication("chart: argo-cd, targetRevision: 9.5.11"), "argo-cd@3.3"},
		{newApplication("chart: argo-cd, targetRevision: 9.5.*"), "argo-cd@3.4"},
		{newApplication("chart: argo-cd, targetRevision: '*'"), ""},
		{newApplication("chart: argo-cd-extras, targetRevision: 9.5.11"), ""},
		{newApplication("repoURL: 'https://github.com/argoproj/argo-cd.git', path: manifests/ha, targetRevision: v3.1.2"), "argo-cd@3.1.2"},
		{newObject("helm.toolkit.fluxcd.io/v2", "HelmRelease", "chart: {spec: {chart: argo-cd, version: 7.x}}"), "argo-cd@2.14"},
		{
			newObject("source.toolkit.fluxcd.io/v1", "OCIRepository", "url: 'oci://ghcr.io/fluxcd/flux-manifests', ref: {tag: v2.6.4}"),
			formatFluxControllers("2.6.4"),
		},
	} {
		text, err := yaml.YAMLToJSON([]byte(c[0]))
		if err != nil {
			t.Fatal(err)
		}
		objects, err := manifest.ParseCompact(text)
		if err != nil {
			t.Fatal(err)
		}
		got := formatControllers(slices.Concat(DefinedBy(matrix.Default(), objects[0]), InstalledBy(matrix.Default(), objects[0])))
		if got != c[1] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[1])
		}
	}
}

func TestInstallManifestURLsIdentifyTheRelease(t *testing.T) {
	for url, want := range map[string]string{
		"https://raw.githubusercontent.com/argoproj/argo-cd/v3.4.4/manifests/install.yaml": "argo-cd@3.4.4",
		"https://raw.githubusercontent.com/argoproj/argo-cd/stable/manifests/install.yaml": "",
		"github.com/argoproj/argo-cd//manifests/cluster-install?ref=v2.14.11":              "argo-cd@2.14.11",
		"github.com/argoproj/argo-rollouts/manifests?ref=v1.8.0":                           "",
		"https://github.com/fluxcd/flux2/releases/download/v2.9.4/install.yaml":            formatFluxControllers("2.9.4"),
	} {
		if got := formatControllers(InstalledByURL(url)); got != want {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
}
