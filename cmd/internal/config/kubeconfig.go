package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // kubectl has this provider built in
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

const (
	// ServiceAccountDirectory contains a pod's credentials.
	ServiceAccountDirectory = "/var/run/secrets/kubernetes.io/serviceaccount"
	inClusterContext        = "in-cluster"
)

// KubeOptions are the values of kubectl's flags. They fill client-go's overrides directly: cli-runtime's loader falls back to
// localhost:8080, and discards a pod's credentials if a flag such as --as is specified.
type KubeOptions struct {
	Path      string
	Overrides clientcmd.ConfigOverrides
	UserExtra []string
}

// Load returns the kubeconfig. In a pod that has none, it builds one from the credentials in serviceAccountDirectory.
func (k *KubeOptions) Load(serviceAccountDirectory string) (*Kubeconfig, error) {
	rules := k.newLoadingRules()
	config, err := rules.Load()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("kubeconfig %s does not exist: specify another with --kubeconfig", k.Path)
	} else if err != nil {
		return nil, fmt.Errorf("%w: repair the kubeconfig, or specify another with --kubeconfig", err)
	}
	overrides := k.Overrides
	if overrides.AuthInfo.ImpersonateUserExtra, err = parseUserExtra(k.UserExtra); err != nil {
		return nil, err
	}
	if len(config.Contexts)+len(config.Clusters) == 0 && overrides.ClusterInfo.Server == "" {
		config = newInClusterConfig(serviceAccountDirectory, overrides.AuthInfo.Token)
		if config == nil {
			return nil, errors.New("no kubeconfig was found: set KUBECONFIG or --kubeconfig, " +
				"or check without a cluster: --offline --kube-version VERSION")
		}
	}
	return &Kubeconfig{config, overrides, rules}, nil
}

func (k *KubeOptions) newLoadingRules() *clientcmd.ClientConfigLoadingRules {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = k.Path
	rules.MigrationRules = nil
	return rules
}

// ListContexts returns the names of the contexts, or nil if the kubeconfig cannot be read.
func (k *KubeOptions) ListContexts() []string {
	config, err := k.newLoadingRules().Load()
	if err != nil {
		return nil
	}
	return slices.Sorted(maps.Keys(config.Contexts))
}

func parseUserExtra(pairs []string) (map[string][]string, error) {
	var extra map[string][]string
	for _, pair := range pairs {
		key, value, found := strings.Cut(pair, "=")
		if !found {
			return nil, fmt.Errorf("--as-user-extra %q has no value: write KEY=VALUE", pair)
		}
		if extra == nil {
			extra = map[string][]string{}
		}
		extra[key] = append(extra[key], value)
	}
	return extra, nil
}

// newInClusterConfig returns nil outside a pod.
func newInClusterConfig(directory, token string) *clientcmdapi.Config {
	host, port := os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT")
	if host == "" || port == "" {
		return nil
	}
	user := &clientcmdapi.AuthInfo{}
	if token == "" {
		user.TokenFile = filepath.Join(directory, "token")
		if _, err := os.Stat(user.TokenFile); err != nil {
			return nil
		}
	}
	// Without the file, the namespace is "default", as in client-go.
	namespace, _ := os.ReadFile(filepath.Join(directory, "namespace"))
	config := clientcmdapi.NewConfig()
	config.CurrentContext = inClusterContext
	config.AuthInfos[inClusterContext] = user
	config.Clusters[inClusterContext] = &clientcmdapi.Cluster{
		Server:               "https://" + net.JoinHostPort(host, port),
		CertificateAuthority: filepath.Join(directory, "ca.crt"),
	}
	config.Contexts[inClusterContext] = &clientcmdapi.Context{
		Cluster:   inClusterContext,
		AuthInfo:  inClusterContext,
		Namespace: strings.TrimSpace(string(namespace)),
	}
	return config
}

// Kubeconfig is the loaded file with the flags that override it.
type Kubeconfig struct {
	*clientcmdapi.Config
	overrides clientcmd.ConfigOverrides
	access    clientcmd.ConfigAccess
}

// SelectContext returns the name of the context to use. It is empty when flags alone describe the cluster.
func (k *Kubeconfig) SelectContext() (string, error) {
	name := cmp.Or(k.overrides.CurrentContext, k.CurrentContext)
	if name == "" && k.overrides.ClusterInfo.Server == "" && k.overrides.Context.Cluster == "" {
		return "", errors.New("the kubeconfig has no current context: choose one with --context" + k.DescribeContexts())
	}
	return name, nil
}

// NewClientConfig returns the client configuration of a context, with the overrides applied.
func (k *Kubeconfig) NewClientConfig(context string) (clientcmd.ClientConfig, error) {
	if context != "" && k.Contexts[context] == nil {
		return nil, fmt.Errorf("the kubeconfig has no context %q: choose another%s", context, k.DescribeContexts())
	}
	overrides := k.overrides
	overrides.CurrentContext = context
	return clientcmd.NewNonInteractiveClientConfig(*k.Config, context, &overrides, k.access), nil
}

// ListContexts returns the sorted names of the contexts.
func (k *Kubeconfig) ListContexts() []string { return slices.Sorted(maps.Keys(k.Contexts)) }

// DescribeContexts returns a suffix for an error message that lists the contexts.
func (k *Kubeconfig) DescribeContexts() string {
	if names := k.ListContexts(); len(names) > 0 && len(names) <= 8 {
		return " (it has " + strings.Join(names, ", ") + ")"
	}
	return " (kubectl config get-contexts lists them)"
}
