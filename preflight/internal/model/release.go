package model

// Release is an installed Helm release, as of the revision that Helm would upgrade from.
type Release struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	// Storage is the kind that stores the record: Secret or ConfigMap.
	Storage  string `json:"storage"`
	Revision int    `json:"revision"`
	Status   string `json:"status"`
	// LatestRevision and LatestStatus differ from Revision and Status after a failed or unfinished upgrade.
	LatestRevision int    `json:"latestRevision"`
	LatestStatus   string `json:"latestStatus"`

	Chart        string `json:"chart,omitempty"`
	ChartVersion string `json:"chartVersion,omitempty"`
	// KubeVersion is the chart's constraint. It is nil in the earliest snapshots, which omit it.
	KubeVersion *string `json:"kubeVersion,omitempty"`
	Deprecated  bool    `json:"deprecated,omitempty"`
	// ServerSide is true when Helm 4 applied the revision server-side.
	ServerSide bool `json:"serverSide,omitempty"`
	// Objects are those of the stored manifest. Hooks are not among them.
	Objects []Ref `json:"objects,omitempty"`
	// NonCanonicalObjects are the kinds among them that are not in the only format that the mapkubeapis plugin matches.
	NonCanonicalObjects []Ref `json:"oddlyWritten,omitempty"`
	// KEDAKey is the values key of KEDA's chart, if that is a subchart.
	KEDAKey string `json:"kedaKey,omitempty"`
	// ValuePaths are the keys that the user set for KEDA's chart, such as "image.keda.tag", and never their values.
	ValuePaths []string `json:"valuePaths,omitempty"`
	// BlankValuePaths are those of ValuePaths that are set to null, false or something empty.
	BlankValuePaths []string `json:"blankValuePaths,omitempty"`
	// Tokens is the policy that a KEDA chart with token settings derives from the values. It is nil in a snapshot that does not have it.
	Tokens *TokenPolicy `json:"tokens,omitempty"`
	// MissingData is set when the record could not be decoded.
	MissingData *MissingData `json:"gap,omitempty"`
}
