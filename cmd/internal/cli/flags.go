package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"keda-preflight/cmd/internal/config"
	"keda-preflight/preflight"
)

var (
	distributions = []string{"aks", "eks", "gke", "openshift", "k3s", "microk8s", "kind", "kubeadm", "rke2", "cluster-api"}
	tools         = []string{"helm", "kubectl", "argocd", "flux"}
)

// formatChoices returns "a, b or c".
func formatChoices(choices []string) string {
	last := len(choices) - 1
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}

// clusterFlags select the cluster that a command reads.
type clusterFlags struct {
	cmd  *cobra.Command
	kube config.KubeOptions
	// opts also receives the flags of the change, for commands that take one.
	opts preflight.Options
}

func addClusterFlags(cmd *cobra.Command) *clusterFlags {
	c := &clusterFlags{cmd: cmd}
	addKubeFlags(cmd, &c.kube)
	addFlags(cmd, clusterHeading, func(flags *pflag.FlagSet) {
		flags.StringVar(&c.opts.Snapshot, "snapshot", "", "read the cluster from a snapshot `FILE`, or from kubectl api-versions output")
		flags.BoolVar(&c.opts.Offline, "offline", false, "use no cluster: assume the defaults of --kube-version")
		flags.StringVar(&c.opts.FromKubeVersion, "from-kube-version", "", "installed Kubernetes `VERSION`, with --offline")
		flags.StringVar(&c.opts.FromKEDA, "from-keda", "", "installed KEDA `VERSION`, if it cannot be detected")
		flags.StringVar(&c.opts.Distribution, "distribution", "", "distribution `NAME`, if it is not detected: "+formatChoices(distributions))
	})
	addFlags(cmd, otherHeading, func(flags *pflag.FlagSet) {
		flags.StringArrayVar(&c.opts.MatrixFiles, "matrix", nil, "`FILE` that extends or overrides the built-in version data")
		flags.DurationVar(&c.opts.Timeout, "timeout", preflight.DefaultTimeout, "maximum `DURATION` of the run; incomplete checks are unknown")
	})
	complete(cmd, "from-kube-version", listKubernetesVersions)
	complete(cmd, "from-keda", listKEDAVersions)
	complete(cmd, "distribution", completeWith(distributions...))
	return c
}

// buildOptions returns the library's options for the one cluster that the flags name.
func (c *clusterFlags) buildOptions(a *app) (preflight.Options, error) {
	opts, err := c.buildCommonOptions(a)
	if err != nil || opts.Offline || opts.Snapshot != "" {
		return opts, err
	}
	kubeconfig, err := c.kube.Load(a.serviceAccount)
	if err != nil {
		return opts, err
	}
	if opts.Context, err = kubeconfig.SelectContext(); err != nil {
		return opts, err
	}
	opts.Kubeconfig, err = kubeconfig.NewClientConfig(opts.Context)
	return opts, err
}

// buildCommonOptions returns the options that are the same for every context.
func (c *clusterFlags) buildCommonOptions(a *app) (preflight.Options, error) {
	opts := c.opts
	opts.Namespace = c.kube.Overrides.Context.Namespace
	opts.Stdin, opts.Now = a.stdin, a.now
	if opts.Timeout <= 0 {
		return opts, fmt.Errorf("--timeout %s is not positive: use a duration such as 30s or 5m", opts.Timeout)
	}
	return opts, rejectEmptyValues(c.cmd)
}

var nonEmptyFlags = []string{
	"keda", "keda-chart", "kube-version", "chart", "argocd-app", "flux-release", "snapshot", "filename", "baseline", "values",
	"from-chart", "from-chart-version", "from-values", "config",
}

// rejectEmptyValues detects --keda "$UNSET", which would otherwise check nothing and pass.
func rejectEmptyValues(cmd *cobra.Command) error {
	for _, name := range nonEmptyFlags {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && isEmpty(flag.Value) {
			return fmt.Errorf("--%s is empty: set a value, or omit the flag", name)
		}
	}
	return nil
}

func isEmpty(value pflag.Value) bool {
	if list, isList := value.(pflag.SliceValue); isList {
		return len(list.GetSlice()) == 0 || slices.Contains(list.GetSlice(), "")
	}
	return value.String() == ""
}

func addVersionFlags(cmd *cobra.Command, keda, kubeVersion *string) {
	addFlags(cmd, changeHeading, func(flags *pflag.FlagSet) {
		flags.StringVar(kubeVersion, "kube-version", "", "Kubernetes `VERSION` to upgrade to")
		flags.StringVar(keda, "keda", "", "KEDA `VERSION` to install or upgrade to")
	})
	complete(cmd, "kube-version", listKubernetesVersions)
	complete(cmd, "keda", listKEDAVersions)
}

func addChangeFlags(cmd *cobra.Command, opts *preflight.Options) {
	addVersionFlags(cmd, &opts.KEDA, &opts.KubeVersion)
	addAddOnFlags(cmd, opts)
	addFlags(cmd, changeHeading, func(flags *pflag.FlagSet) {
		flags.StringVar(&opts.KEDAChart, "keda-chart", "", "`VERSION` of KEDA's chart to install or upgrade to")
		flags.StringArrayVarP(&opts.Manifests, "filename", "f", nil, "`PATH` of manifests: a file, a directory, a kustomization, or - for stdin")
		flags.StringVar(&opts.Baseline, "baseline", "", "count only findings that are new since `REF`, a Git revision or a directory")
		flags.BoolVar(&opts.IncludeUnaffected, "include-unaffected", false, "with --baseline, also check units that the change cannot affect")
		flags.StringArrayVar(&opts.Exclude, "exclude", nil, "exclude paths that match `GLOB`, in .gitignore syntax")
		flags.BoolVar(&opts.NoFetch, "no-fetch", false, "contact only the cluster; uncached remote sources are unknown")
		flags.StringArrayVar(&opts.AllowLocalRepos, "allow-local-repo", nil, "allow sources to reference the local repository `DIR`")
		flags.StringArrayVar(&opts.SchemaLocations, "schema-location", nil, "JSON schemas of custom resources, as a kubeconform `TEMPLATE`")
		flags.StringVar(&opts.ArgoCDApp, "argocd-app", "", "Argo CD Application in the cluster, as `NAME` or NAMESPACE/NAME")
		flags.StringVar(&opts.FluxRelease, "flux-release", "", "Flux HelmRelease in the cluster, as `NAME` or NAMESPACE/NAME")
		flags.StringVar(&opts.ApplyWith, "apply-with", "", "`TOOL` that applies the change: "+formatChoices(tools)+" (default: detected)")
		flags.IntVar(&opts.HelmVersion, "helm-version", 0, "`MAJOR` version of Helm, 3 or 4 (default: detected)")
		flags.BoolVar(&opts.ServerSide, "server-side", false, "the tool applies server-side")
		flags.BoolVar(&opts.CreateNamespace, "create-namespace", false, "the tool creates the release's namespace")
		flags.BoolVar(&opts.ForceConflicts, "force-conflicts", false, "the tool overrides conflicts with other field managers")
		flags.BoolVar(&opts.TakeOwnership, "take-ownership", false, "Helm adopts objects that it does not own")
		flags.BoolVar(&opts.ServerDryRun, "server-dry-run", false, "also send dry-run writes, which store nothing but need write permission")
		flags.BoolVar(&opts.CheckPermissions, "check-permissions", false, "verify that the current identity is authorized for every write")
	})
	addChartFlags(cmd, &opts.Chart)
	addFlags(cmd, resultHeading, func(flags *pflag.FlagSet) {
		flags.StringSliceVar(&opts.Only, "only", nil, "run only these `CHECKS`: IDs, or prefixes such as drift")
	})
	addFlags(cmd, otherHeading, func(flags *pflag.FlagSet) {
		flags.DurationVar(&opts.RenderTimeout, "render-timeout", preflight.DefaultRenderTimeout, "maximum `DURATION` of rendering one chart or kustomization")
		flags.IntVar(&opts.RenderMemory, "render-memory", preflight.DefaultRenderMemory, "memory limit in `MIB` for rendering one chart or kustomization")
	})
	complete(cmd, "keda-chart", listChartVersions)
	complete(cmd, "apply-with", completeWith(tools...))
	complete(cmd, "helm-version", completeWith("3", "4"))
	complete(cmd, "only", listCheckPatterns)
}

func addChartFlags(cmd *cobra.Command, chart *preflight.Chart) {
	// Helm's flag name is accepted too, so that a Helm command's flags can be reused.
	cmd.Flags().StringVar(&chart.Version, "version", "", "alias of --chart-version")
	cmd.Flags().Lookup("version").Hidden = true
	addFlags(cmd, chartHeading, func(flags *pflag.FlagSet) {
		flags.StringVar(&chart.Ref, "chart", "", "chart to install or upgrade; `REF` is a directory, an archive, repo/name or oci://")
		flags.StringVar(&chart.Repo, "repo", "", "`URL` of the chart repository")
		flags.StringVar(&chart.Version, "chart-version", "", "`VERSION` of the chart, or a range")
		flags.StringVar(&chart.Release, "release", "", "`NAME` of the release (default: the chart name)")
		flags.StringSliceVar(&chart.ValueFiles, "values", nil, "values `FILE`")
		flags.StringArrayVar(&chart.Set, "set", nil, "set values, as `KEY=VALUE`")
		flags.StringArrayVar(&chart.SetString, "set-string", nil, "set string values, as `KEY=VALUE`")
		flags.StringArrayVar(&chart.SetFile, "set-file", nil, "set values from files, as `KEY=FILE`")
		flags.StringArrayVar(&chart.SetJSON, "set-json", nil, "set JSON values, as `KEY=JSON`")
		flags.StringArrayVar(&chart.SetLiteral, "set-literal", nil, "set a literal string value, as `KEY=VALUE`")
		flags.BoolVar(&chart.ReuseValues, "reuse-values", false, "reuse the release's values and the old chart's defaults")
		flags.BoolVar(&chart.ResetValues, "reset-values", false, "discard the release's values")
		flags.BoolVar(&chart.ResetThenReuseValues, "reset-then-reuse-values", false, "reuse the release's values with the new chart's defaults")
		flags.StringVar(&chart.FromRef, "from-chart", "", "`REF` of the installed chart, if it cannot be read from a cluster")
		flags.StringVar(&chart.FromVersion, "from-chart-version", "", "installed `VERSION` of --from-chart, or else of --chart")
		flags.StringSliceVar(&chart.FromValueFiles, "from-values", nil, "values `FILE` of the installed chart (default: the new values)")
		flags.StringVar(&chart.Username, "username", "", "user `NAME` for the repository")
		flags.StringVar(&chart.Password, "password", "", "`PASSWORD` for the repository")
		flags.StringVar(&chart.CAFile, "ca-file", "", "CA bundle `FILE` for the repository")
		flags.StringVar(&chart.CertFile, "cert-file", "", "client certificate `FILE` for the repository")
		flags.StringVar(&chart.KeyFile, "key-file", "", "client key `FILE` for the repository")
		flags.BoolVar(&chart.InsecureSkipTLSVerify, "repo-insecure", false, "do not verify the repository's certificate")
		flags.BoolVar(&chart.PlainHTTP, "plain-http", false, "connect to an oci:// registry without TLS")
	})
}

// listInputPaths returns the values in opts that can be paths of local files.
func listInputPaths(opts preflight.Options) []string {
	paths := slices.Concat(opts.Manifests, opts.Chart.ValueFiles, opts.Chart.FromValueFiles, opts.MatrixFiles,
		[]string{opts.Chart.Ref, opts.Chart.FromRef, opts.Snapshot})
	for _, setting := range opts.Chart.SetFile {
		paths = append(paths, setting[strings.IndexByte(setting, '=')+1:])
	}
	return paths
}

// rejectArguments is for commands that take only flags.
func rejectArguments(remediation string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		return fmt.Errorf("%s takes no arguments, but got %q: %s", cmd.Name(), args[0], remediation)
	}
}
