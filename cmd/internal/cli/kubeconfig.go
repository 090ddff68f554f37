package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/client-go/tools/clientcmd"

	"keda-preflight/cmd/internal/config"
)

// addKubeFlags adds kubectl's flags to cmd, and binds them to options.
func addKubeFlags(cmd *cobra.Command, options *config.KubeOptions) {
	addFlags(cmd, clusterHeading, func(flags *pflag.FlagSet) {
		flags.StringVar(&options.Path, "kubeconfig", "", "kubeconfig `FILE` (default $KUBECONFIG, then ~/.kube/config)")
		flags.StringVar(&options.Overrides.CurrentContext, "context", "", "`NAME` of the kubeconfig context")
		flags.StringVarP(&options.Overrides.Context.Namespace, "namespace", "n", "",
			"`NAME` of the release's namespace; also limits cluster reads to it")
	})
	addFlags(cmd, kubectlHeading, func(flags *pflag.FlagSet) {
		names := clientcmd.RecommendedConfigOverrideFlags("")
		names.CurrentContext.LongName = ""
		names.ContextOverrideFlags.Namespace.LongName = ""
		// As in kubectl's plugins and in Helm, these two are not for the API server.
		names.AuthOverrideFlags.Username.LongName = ""
		names.AuthOverrideFlags.Password.LongName = ""
		names.ClusterOverrideFlags.APIServer.ShortName = "s"
		clientcmd.BindOverrideFlags(&options.Overrides, flags, names)
		flags.StringArrayVar(&options.UserExtra, "as-user-extra", nil, "KEY=VALUE of the user to impersonate")
		flags.String("cache-dir", "", "accepted as in kubectl; discovery is never cached")
	})
	complete(cmd, "context", options.ListContexts)
}
