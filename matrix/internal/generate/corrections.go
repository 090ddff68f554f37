package main

import (
	"path"
	"strings"

	"keda-preflight/matrix"
)

// This file has the server behaviour that k8s.io/api does not describe. Tests compare it with real servers.

func kubernetes(minor int) matrix.Version { return matrix.Version{Major: 1, Minor: minor} }

// resourceWithoutClient is served although no client is generated for it.
var resourceWithoutClient = matrix.Kind{APIVersion: "v1", Kind: "Binding"}

// outsideModule are the built-in APIs whose types live in other modules.
var outsideModule = []matrix.API{
	{
		APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Resource: "customresourcedefinitions",
		Introduced: kubernetes(16),
		Source:     "k8s.io/apiextensions-apiserver pkg/apis/apiextensions/v1",
	},
	{
		APIVersion: "apiextensions.k8s.io/v1beta1", Kind: "CustomResourceDefinition", Resource: "customresourcedefinitions",
		Introduced: kubernetes(7), Deprecated: kubernetes(16), Removed: kubernetes(22),
		Source: "k8s.io/apiextensions-apiserver pkg/apis/apiextensions/v1beta1",
	},
	{
		APIVersion: "apiregistration.k8s.io/v1", Kind: "APIService", Resource: "apiservices",
		Introduced: kubernetes(10),
		Source:     "k8s.io/kube-aggregator pkg/apis/apiregistration/v1",
	},
	{
		APIVersion: "apiregistration.k8s.io/v1beta1", Kind: "APIService", Resource: "apiservices",
		Introduced: kubernetes(7), Deprecated: kubernetes(19), Removed: kubernetes(22),
		Source: "k8s.io/kube-aggregator pkg/apis/apiregistration/v1beta1",
	},
}

func applyCorrections(api *matrix.API) {
	api.OffByDefault = offByDefault(*api)
	switch api.APIVersion + " " + api.Kind {
	// These deprecations are in hand-written methods, not in tags.
	case "v1 ComponentStatus":
		api.Deprecated = kubernetes(19)
	case "v1 Endpoints":
		api.Deprecated, api.Replacement, api.ReplacementKind = kubernetes(33), "discovery.k8s.io/v1", "EndpointSlice"
	// The server dropped these alphas, but their types stayed in the module.
	case "scheduling.k8s.io/v1alpha1 PriorityClass":
		api.Removed = kubernetes(23)
	case "node.k8s.io/v1alpha1 RuntimeClass":
		api.Removed = kubernetes(24)
	}
	switch api.APIVersion {
	case "rbac.authorization.k8s.io/v1alpha1":
		api.Removed = kubernetes(23)
	// Both came with 1.17: the first has the tag of its alpha, and the second has none.
	case "discovery.k8s.io/v1beta1", "flowcontrol.apiserver.k8s.io/v1alpha1":
		api.Introduced = kubernetes(17)
	}
}

// offByDefault is true for every alpha, and for betas new since 1.24 (KEP-3136) but one.
func offByDefault(api matrix.API) bool {
	switch {
	case isStable(api.APIVersion), api.APIVersion == "flowcontrol.apiserver.k8s.io/v1beta3":
		return false
	case strings.Contains(path.Base(api.APIVersion), "alpha"):
		return true
	default:
		return api.Introduced.CompareMinor(kubernetes(24)) >= 0
	}
}
