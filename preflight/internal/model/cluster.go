package model

import "keda-preflight/matrix"

// Source is the origin of the cluster's facts.
type Source string

// The sources of a cluster.
const (
	Live     Source = "live"
	Snapshot Source = "snapshot"
	Offline  Source = "offline"
)

// The distributions that are recognised.
const (
	AKS        = "aks"
	EKS        = "eks"
	GKE        = "gke"
	OpenShift  = "openshift"
	K3s        = "k3s"
	MicroK8s   = "microk8s"
	Kind       = "kind"
	Kubeadm    = "kubeadm"
	RKE2       = "rke2"
	ClusterAPI = "cluster-api"
)

// Distributions lists the names that --distribution takes.
var Distributions = []string{AKS, EKS, GKE, OpenShift, K3s, MicroK8s, Kind, Kubeadm, RKE2, ClusterAPI}

// Cluster is the current state of a cluster. Its JSON form is the body of a snapshot, so no field contains Secret data, Helm values,
// environment values or credentials, and no JSON key is ever renamed.
type Cluster struct {
	Server

	// Distribution is "" if no distribution was detected.
	Distribution Fact[string] `json:"distribution,omitzero"`
	// KEDA has the running versions, which the user may specify. Operators has the installation method of each, which only its
	// Deployment shows.
	KEDA      Fact[[]KEDA]    `json:"keda,omitzero"`
	Operators Fact[[]KEDA]    `json:"kedaOperators,omitzero"`
	Releases  Fact[[]Release] `json:"releases,omitzero"`
	// KEDAReleases are the releases that contain KEDA. They are collected even if no other release is read.
	KEDAReleases Fact[[]Release] `json:"-"`

	Autoscaling Autoscaling `json:"autoscaling,omitzero"`
	APIUse      APIUse      `json:"apiUse,omitzero"`
	Inventory   Inventory   `json:"inventory,omitzero"`
	GitOps      GitOps      `json:"gitOps,omitzero"`
	Platform    Platform    `json:"platform,omitzero"`

	// ComponentWorkloads are Platform.Templates, for the namespaces that the upgrade rules need.
	ComponentWorkloads Fact[[]PodSet] `json:"-"`
	// RuleMatches has the matches of each selector of the upgrade rules, by its key.
	RuleMatches map[string]Fact[[]RuleMatch] `json:"ruleMatches,omitempty"`
}

// Server is the cluster data that every run requires.
type Server struct {
	Source Source `json:"-"`
	// APIsOnly marks a cluster of which only the version and the APIs can be known:
	// an offline one, or pasted `kubectl api-versions` output.
	APIsOnly bool   `json:"-"`
	Context  string `json:"context,omitempty"`
	// DefaultNamespace is the context's namespace, the default for objects that specify none.
	DefaultNamespace string `json:"defaultNamespace,omitempty"`

	// GitVersion is the server's raw version string, including the vendor suffix. Helm compares against it.
	GitVersion string         `json:"gitVersion"`
	Version    matrix.Version `json:"-"`
	// Minor is the server's raw minor version if that is not an integer, such as "31+" on EKS.
	Minor     string    `json:"minor,omitempty"`
	Discovery Discovery `json:"discovery"`
}

// Discovery lists the APIs that a server serves.
type Discovery struct {
	// Served contains the kinds of each apiVersion whose discovery succeeded.
	Served map[string][]Resource `json:"served"`
	// Failed contains the error of each registered apiVersion whose discovery failed.
	Failed map[string]string `json:"failed,omitempty"`
	// KindsUnlisted contains the served apiVersions whose kinds the source does not list.
	KindsUnlisted []string `json:"kindsUnlisted,omitempty"`
}

// Resource is one served kind.
type Resource struct {
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	Namespaced bool   `json:"namespaced,omitempty"`
}

// Resource finds a served kind.
func (d Discovery) Resource(apiVersion, kind string) (Resource, bool) {
	for _, resource := range d.Served[apiVersion] {
		if resource.Kind == kind {
			return resource, true
		}
	}
	return Resource{}, false
}

// HasGroup reports whether any version of an API group is registered, even if its discovery failed.
func (d Discovery) HasGroup(group string) bool {
	return HasGroup(d.Served, group) || HasGroup(d.Failed, group)
}

// HasGroup reports whether any key is a version of an API group.
func HasGroup[V any](byAPIVersion map[string]V, group string) bool {
	for apiVersion := range byAPIVersion {
		if GroupOf(apiVersion) == group {
			return true
		}
	}
	return false
}

// MissingAPIVersion returns the MissingData of a registered apiVersion whose discovery failed, or nil.
func (d Discovery) MissingAPIVersion(apiVersion string) *MissingData {
	if _, failed := d.Failed[apiVersion]; !failed {
		return nil
	}
	return &MissingData{Reason: apiVersion + " did not answer discovery", Kind: DiscoveryFailed}
}
