package collect

import (
	"cmp"
	"fmt"

	"k8s.io/client-go/tools/clientcmd"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/collect/extract/operator"
	"keda-preflight/preflight/internal/collect/livefacts"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/textfile"
)

// source is the origin of the cluster's facts: an API server, a snapshot, or the default cluster of an offline run.
type source struct {
	// live is nil offline and with a snapshot. When it is set, stored has only the context and its namespace.
	live *livefacts.Client
	// clusterReader is set for every kind of source.
	clusterReader cluster.Reader
	stored        model.Cluster
	// storedScope is the one namespace that a snapshot was limited to, if any.
	storedScope string
}

// open selects the source that r specifies. It sends no request.
func open(r *Request) (source, error) {
	kubeVersion := cmp.Or(r.FromKube, r.Kube)
	switch {
	case r.Offline:
		stock := cluster.Stock(r.Matrix, kubeVersion, r.StatedGitVersion)
		operator.AddKinds(stock.Discovery.Served, r.Matrix, r.FromKEDA)
		return newStoredSource(stock, ""), nil
	case r.Snapshot != "":
		return openSnapshot(r, kubeVersion)
	}
	kubeconfig := r.Kubeconfig
	if kubeconfig == nil {
		overrides := &clientcmd.ConfigOverrides{CurrentContext: r.Context}
		kubeconfig = clientcmd.NewNonInteractiveDeferredLoadingClientConfig(clientcmd.NewDefaultClientConfigLoadingRules(), overrides)
	}
	live, err := cluster.Connect(kubeconfig, r.Timeout, r.Namespace)
	if err != nil {
		return source{}, err
	}
	// Connect has just loaded the same configuration.
	raw, _ := kubeconfig.RawConfig()
	namespace, _, _ := kubeconfig.Namespace()
	server := model.Server{Context: cmp.Or(r.Context, raw.CurrentContext), DefaultNamespace: namespace}
	return source{clusterReader: live, live: &livefacts.Client{Live: live}, stored: model.Cluster{Server: server}}, nil
}

func openSnapshot(r *Request, kubeVersion matrix.Version) (source, error) {
	file := textfile.Name(r.Snapshot)
	text, err := textfile.Read(r.Snapshot, r.Stdin)
	if err != nil {
		return source{}, fmt.Errorf("--snapshot %w", err)
	}
	if !cluster.IsSnapshot(text) {
		stored, err := cluster.ParseAPIVersions(r.Matrix, text, file, kubeVersion, r.StatedGitVersion)
		return newStoredSource(stored, ""), err
	}
	stored, scope, err := cluster.ParseSnapshot(text, file)
	switch {
	case err != nil:
		return source{}, err
	case !r.FromKube.IsZero():
		return source{}, fmt.Errorf("%s contains its cluster's version: remove --from-kube-version", file)
	case r.Namespace != "" && scope != "" && scope != r.Namespace:
		return source{}, fmt.Errorf("%s covers only namespace %s: take a snapshot of %s", file, scope, r.Namespace)
	}
	return newStoredSource(stored, scope), nil
}

func newStoredSource(stored model.Cluster, scope string) source {
	return source{clusterReader: cluster.NewStored(stored), stored: stored, storedScope: scope}
}

func (c *collection) readServer() (model.Server, error) {
	if c.live != nil {
		c.progress("reading the cluster")
	}
	server, err := c.clusterReader.Discover(c.ctx)
	server.Context, server.DefaultNamespace = c.stored.Context, c.stored.DefaultNamespace
	return server, err
}

// namespace is the namespace of the objects that specify none.
func (c *collection) namespace() string {
	return cmp.Or(c.Namespace, c.storedScope, c.stored.DefaultNamespace, "default")
}

// target is the Kubernetes to upgrade to. Without a cluster, a single version is the current one.
func (c *collection) target(server model.Server) (matrix.Version, error) {
	switch {
	case c.Kube.IsZero(), server.APIsOnly && c.FromKube.IsZero():
		return matrix.Version{}, nil
	case c.Kube.CompareMinor(server.Version) < 0:
		return c.Kube, fmt.Errorf("--kube-version %s is older than the cluster's %s, and Kubernetes cannot be downgraded: "+
			"specify a newer version, or check %[1]s alone with --offline", c.Kube, server.Version)
	}
	return c.Kube, nil
}

func (c *collection) readDistribution() model.Fact[string] {
	if c.Distribution != "" {
		return model.Known(c.Distribution)
	}
	byNodes := readClusterWide(c, input.Distribution, func() model.Fact[string] { return c.live.NodeDistribution(c.ctx) })
	if name := cluster.ServerDistribution(c.server()); name != "" {
		return model.Known(name)
	}
	return byNodes
}

// readAPIUse reads the clients of the APIs that the target removes. Without a fixed target, the newest version is used.
func (c *collection) readAPIUse() store {
	f, use := c.change().Facts, c.stored.APIUse
	target := f.KubeVersion()
	if c.AnyChange || c.AnyTarget {
		_, target = c.Matrix.KubernetesRange()
	}
	if c.live != nil && target.CompareMinor(f.Cluster.Version) != 0 {
		use = c.live.APIUse(c.ctx, &f, f.APIsRemovedBy(target))
	}
	if c.storedScope != "" && f.Scope == "" {
		use.Requested = model.Fact[[]model.APIResource]{MissingData: model.OnlyNamespace(c.storedScope)}
	}
	return func(f *model.Facts) { f.Cluster.APIUse = use }
}

// readInventory reads, for a snapshot, the objects that a later change may update.
func (c *collection) readInventory() store {
	var objects model.Inventory
	if c.AnyChange {
		objects = c.live.Inventory(c.ctx, new(c.change().Facts))
	}
	return func(f *model.Facts) { f.Cluster.Inventory = objects }
}
