package model

import "keda-preflight/matrix"

// APIUse records the clients that still use APIs that a later Kubernetes version removes.
type APIUse struct {
	// Writes contains, for each such API that was queried, the objects last written through it.
	Writes map[matrix.Kind]Fact[[]APIWrite] `json:"writes,omitempty"`
	// Requested are the deprecated APIs for which the server has received requests since it started.
	Requested Fact[[]APIResource] `json:"requested,omitzero"`
}

// APIWrite is one client's latest write to an object.
type APIWrite struct {
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	// Manager is the client's field manager. It is empty if only the last-applied annotation records the write.
	Manager string `json:"manager,omitempty"`
	// Day is the date of the write, as YYYY-MM-DD, if the server recorded it.
	Day string `json:"day,omitempty"`
	// LastApplied is true when the evidence is the last-applied annotation and not managedFields.
	LastApplied bool `json:"lastApplied,omitempty"`
}

// APIResource is a resource as the server's metrics name it.
type APIResource struct {
	APIVersion string `json:"apiVersion"`
	Resource   string `json:"resource"`
}

// APIsRemovedBy returns the built-in APIs that the cluster currently serves and Kubernetes version v does not.
func (f *Facts) APIsRemovedBy(v matrix.Version) []matrix.API {
	var lost []matrix.API
	for _, api := range f.Matrix.APIs() {
		if _, served := f.Cluster.Discovery.Resource(api.APIVersion, api.Kind); served && api.RemovedBy(v) {
			lost = append(lost, api)
		}
	}
	return lost
}
