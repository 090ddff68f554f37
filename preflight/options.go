package preflight

import (
	"io"
	"time"

	"k8s.io/client-go/tools/clientcmd"
)

// DefaultTimeout limits a run whose Options specify no Timeout.
const DefaultTimeout = 2 * time.Minute

// Options specifies the change to check and the cluster to check it against.
// The zero value audits the cluster of the current kubeconfig context.
type Options struct {
	// Kubeconfig configures access to the live cluster. Nil means kubectl's default rules.
	Kubeconfig clientcmd.ClientConfig
	// Context is the kubeconfig context's name, as shown in the report.
	// When Kubeconfig is nil it also selects that context.
	Context string
	// Snapshot is a file written by [Snapshot], or pasted `kubectl api-versions` output,
	// to read in place of a live cluster. "-" is Stdin.
	Snapshot string
	// Offline checks against a default cluster from embedded data.
	Offline bool
	// FromKubeVersion and FromKEDA specify the installed versions if the cluster cannot report them.
	FromKubeVersion, FromKEDA string
	// FromAddOns are the installed versions of add-ons, each as NAME=VERSION. They take precedence over the cluster's.
	FromAddOns []string
	// Distribution overrides detection: aks, eks, gke, openshift, k3s, microk8s, kind, kubeadm, rke2 or cluster-api.
	Distribution string
	// Namespace is the namespace of the release and of objects that specify none. It also limits what is read from the cluster,
	// unless the change deploys KEDA, which affects every namespace.
	Namespace string

	// KubeVersion is the Kubernetes version to upgrade to.
	KubeVersion string
	// KEDA and KEDAChart install or upgrade KEDA, by its own version or its chart's.
	KEDA, KEDAChart string
	// AddOns are the add-ons to install or upgrade, each as NAME=VERSION.
	AddOns []string
	// Chart is a Helm chart to install or upgrade.
	Chart Chart
	// Manifests are files, directories, kustomizations, or "-" for Stdin.
	Manifests []string
	// Baseline is a Git revision or a directory that has Manifests before the change. Problems that it also has do not affect the
	// verdict, and it represents the current state if there is no cluster.
	Baseline string
	// IncludeUnaffected makes an offline run with a Baseline render and check the units that the change cannot affect too.
	// The verdict is the same, and the report also has the existing problems of those units.
	IncludeUnaffected bool
	// Exclude omits the files and directories that match, by the rules of .gitignore.
	Exclude []string
	// Plugins maps the name of an Argo CD config management plugin to how its sources are rendered: kustomize, helm or directory.
	// The name "" matches a source that names no plugin. The sources of any other plugin are unknown.
	Plugins map[string]string
	// NoFetch contacts nothing but the cluster. What would need fetching is unknown.
	NoFetch bool
	// AllowLocalRepos are the directories of the repositories that a source may name by a file:// URL or a path.
	// A source that names any other is unknown.
	AllowLocalRepos []string
	// SchemaLocations are paths or URLs of JSON schemas, in kubeconform's template syntax, for custom resources whose CRD is not available.
	SchemaLocations []string
	// ArgoCDApp and FluxRelease name an Application or HelmRelease in the cluster,
	// as NAME or NAMESPACE/NAME. Chart.Version tries another version of its chart.
	ArgoCDApp, FluxRelease string
	// ApplyWith is the tool that applies the change: helm, kubectl, argocd or flux.
	// Empty means what owns the live objects, else Helm for a chart and kubectl for manifests.
	ApplyWith string
	// HelmVersion is the major version of the Helm that renders and applies charts: 3 or 4.
	// Zero selects it from the version of Argo CD or Flux, or from the stored release.
	HelmVersion int
	// ServerSide specifies that the tool applies server-side.
	ServerSide bool
	// These specify that the tool runs with the Helm or kubectl flag of the same name.
	CreateNamespace, ForceConflicts, TakeOwnership bool

	// ServerDryRun also sends dry-run writes, which store nothing but need write permission.
	ServerDryRun bool
	// CheckPermissions checks that the current identity may make every write of the change.
	CheckPermissions bool
	// Only limits the run to these check IDs or prefixes, such as "drift".
	Only []string
	// MatrixFiles add to or override the embedded version data.
	MatrixFiles []string
	// Timeout limits the whole run. What is not read by then is reported as unknown.
	Timeout time.Duration
	// RenderTimeout and RenderMemory, in MiB, limit each chart and kustomization. See [StartWorkers].
	RenderTimeout time.Duration
	RenderMemory  int

	// Stdin is what "-" reads. Nil means os.Stdin.
	Stdin io.Reader
	// Progress is called at each stage of the run. It may be called from several goroutines.
	Progress func(stage string)
	// Now is the date that end-of-life dates are compared with. Zero means the current date.
	Now time.Time
}

// Chart names a Helm chart and its values, as Helm's own flags do.
type Chart struct {
	// Ref is a directory, an archive, repo/name, a name in Repo, or an oci:// reference.
	Ref     string
	Repo    string
	Version string
	// Release is the release's name. Empty means the chart's name.
	Release string

	ValueFiles                                   []string
	Set, SetString, SetFile, SetJSON, SetLiteral []string
	// These select how the installed release's values are reused, as Helm's flags of the same names do.
	ReuseValues, ResetValues, ResetThenReuseValues bool

	// FromRef and FromVersion specify the installed chart if no cluster can report it. FromVersion alone is a version of Ref.
	// FromValueFiles are its values. If there are none, it has the values of the new chart.
	FromRef, FromVersion string
	FromValueFiles       []string

	Username, Password               string
	CAFile, CertFile, KeyFile        string
	InsecureSkipTLSVerify, PlainHTTP bool
}
