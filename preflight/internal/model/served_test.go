package model

import (
	"testing"

	"keda-preflight/matrix"
)

func TestServesOnAnotherVersion(t *testing.T) {
	minor := func(n int) matrix.Version { return matrix.Version{Major: 1, Minor: n} }
	f := Facts{Matrix: matrix.Default(), Cluster: Cluster{Server: Server{Source: Live, Version: minor(29), Discovery: Discovery{
		Served: map[string][]Resource{
			"apps/v1":                              {{Kind: "Deployment"}},
			"flowcontrol.apiserver.k8s.io/v1beta3": {{Kind: "FlowSchema"}},
			"admissionregistration.k8s.io/v1beta1": {{Kind: "ValidatingAdmissionPolicy"}},
			"example.test/v1":                      {{Kind: "Widget"}},
		},
		Failed: map[string]string{"down.test/v1": "503"},
	}}}}
	for _, c := range []struct {
		why, apiVersion, kind string
		minor                 int
		want                  Serving
	}{
		{"not yet removed", "flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", 31, Served},
		{"removed", "flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", 32, NotServed},
		{"not yet introduced", "admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", 29, NotServed},
		{"introduced", "admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", 30, Served},
		{"switched on", "admissionregistration.k8s.io/v1beta1", "ValidatingAdmissionPolicy", 30, Served},
		{"switched off", "autoscaling/v2", "HorizontalPodAutoscaler", 30, NotServed},
		{"a CRD stays", "example.test/v1", "Widget", 99, Served},
		{"no such CRD", "example.test/v1", "Gadget", 30, NotServed},
		{"its group is down", "down.test/v1", "Widget", 30, ServingUnknown},
		{"beyond the matrix", "apps/v1", "Deployment", 99, ServingUnknown},
		{"removed before the matrix ends", "flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", 99, NotServed},
	} {
		if got := f.ServesOn(minor(c.minor), c.apiVersion, c.kind); got != c.want {
			t.Errorf("%s: got %v, want %v", c.why, got, c.want)
		}
	}
}
