package preflight

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/collect"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/helm/helmvalues"
	"keda-preflight/preflight/internal/source/schemas"
	"keda-preflight/preflight/internal/textfile"
	"keda-preflight/preflight/internal/worker"
)

// request validates and parses the options before anything is read.
func (opts Options) request(inputs input.Set) (collect.Request, error) {
	c := opts.Chart
	r := collect.Request{
		Inputs: inputs, Kubeconfig: opts.Kubeconfig, Context: opts.Context, Snapshot: opts.Snapshot, Offline: opts.Offline,
		Distribution: opts.Distribution, Namespace: opts.Namespace,
		Chart: charts.Source{
			Ref: c.Ref, Repo: c.Repo, Version: c.Version, Username: c.Username, Password: c.Password,
			CAFile: c.CAFile, CertFile: c.CertFile, KeyFile: c.KeyFile, InsecureSkipTLSVerify: c.InsecureSkipTLSVerify, PlainHTTP: c.PlainHTTP,
		},
		Values: helmvalues.Flags{
			Files: c.ValueFiles, Set: c.Set, SetString: c.SetString, SetFile: c.SetFile, SetJSON: c.SetJSON, SetLiteral: c.SetLiteral,
		},
		Release: c.Release, Manifests: opts.Manifests, ArgoCDApp: opts.ArgoCDApp, FluxRelease: opts.FluxRelease,
		Baseline: opts.Baseline, Exclude: opts.Exclude, NoFetch: opts.NoFetch, AllowLocalRepos: opts.AllowLocalRepos,
		Plugins: convertPlugins(opts.Plugins), OmitsUnaffected: !opts.IncludeUnaffected,
		Applier: model.Applier{
			Tool: model.Tool(opts.ApplyWith), ServerSide: opts.ServerSide,
			CreateNamespace: opts.CreateNamespace, ForceConflicts: opts.ForceConflicts, TakeOwnership: opts.TakeOwnership,
		},
		HelmVersion:  opts.HelmVersion,
		ServerDryRun: opts.ServerDryRun, CheckPermissions: opts.CheckPermissions,
		Now: cmp.Or(opts.Now, time.Now()), Timeout: cmp.Or(opts.Timeout, DefaultTimeout), Stdin: opts.Stdin, Progress: opts.Progress,
	}
	r.Limits = worker.Limits{Time: opts.RenderTimeout, MiB: opts.RenderMemory}
	r.FromChart, r.FromValues, r.Reuse = c.getInstalledSource(r.Chart), c.FromValueFiles, c.reuse()
	if r.Stdin == nil {
		r.Stdin = os.Stdin
	}
	err := cmp.Or(parseVersions(opts, &r), validateNames(opts), validateCombination(opts), c.validateInstalledChart(opts.ApplyWith))
	if err == nil {
		r.SchemaLocations, err = schemas.ParseLocations(opts.SchemaLocations)
	}
	if err == nil {
		err = loadMatrix(opts, &r)
	}
	return r, err
}

func parseVersions(opts Options, r *collect.Request) error {
	for _, option := range []struct {
		flag, text string
		into       *matrix.Version
	}{
		{"--kube-version", opts.KubeVersion, &r.Kube},
		{"--from-kube-version", opts.FromKubeVersion, &r.FromKube},
		{"--keda", opts.KEDA, &r.KEDA},
		{"--keda-chart", opts.KEDAChart, &r.KEDAChart},
		{"--from-keda", opts.FromKEDA, &r.FromKEDA},
	} {
		if err := option.into.UnmarshalText([]byte(option.text)); err != nil {
			return fmt.Errorf("%s: %w", option.flag, err)
		}
	}
	// A vendor suffix affects whether a chart's kubeVersion matches, so the raw string is preserved.
	r.StatedGitVersion = "v" + strings.TrimLeft(cmp.Or(opts.FromKubeVersion, opts.KubeVersion), "vV")
	if specified := cmp.Or(r.FromKube, r.Kube); !specified.HasPatch {
		r.StatedGitVersion = "v" + specified.String() + ".0"
	}
	return nil
}

func convertPlugins(plugins map[string]string) map[string]model.SourceType {
	converted := map[string]model.SourceType{}
	for name, sourceType := range plugins {
		converted[name] = model.SourceType(sourceType)
	}
	return converted
}

func validateNames(opts Options) error {
	for _, name := range slices.Sorted(maps.Keys(opts.Plugins)) {
		if !slices.Contains(model.SourceTypes, model.SourceType(opts.Plugins[name])) {
			return fmt.Errorf("plugin %q has the unknown type %q: choose kustomize, helm or directory", name, opts.Plugins[name])
		}
	}
	for _, directory := range opts.AllowLocalRepos {
		if info, err := os.Stat(directory); err != nil || !info.IsDir() {
			return fmt.Errorf("--allow-local-repo %q is not a directory", directory)
		}
	}
	switch {
	case opts.Distribution != "" && !slices.Contains(model.Distributions, opts.Distribution):
		return fmt.Errorf("--distribution %q is not known: choose one of %s", opts.Distribution, strings.Join(model.Distributions, ", "))
	case opts.ApplyWith != "" && !slices.Contains(model.Tools, model.Tool(opts.ApplyWith)):
		return fmt.Errorf("--apply-with %q is not known: choose helm, kubectl, argocd or flux", opts.ApplyWith)
	case !slices.Contains([]int{0, 3, 4}, opts.HelmVersion):
		return fmt.Errorf("--helm-version %d is not supported: choose 3 or 4", opts.HelmVersion)
	case opts.Namespace != "" && len(validation.IsDNS1123Label(opts.Namespace)) > 0:
		return fmt.Errorf("%q is not a namespace name: use at most 63 lower-case letters, digits and hyphens", opts.Namespace)
	case opts.Chart.Release != "" && helm.ValidateReleaseName(opts.Chart.Release) != nil:
		return fmt.Errorf(
			"--release %q is not a name that Helm accepts: use at most 53 lower-case letters, digits, hyphens and dots", opts.Chart.Release)
	case opts.RenderTimeout < 0 || opts.RenderMemory < 0 || opts.RenderMemory > 1<<20:
		return errors.New("--render-timeout takes a duration such as 1m, and --render-memory a number of MiB such as 2048")
	case opts.Timeout < 0:
		return errors.New("--timeout is negative: give a duration such as 2m")
	}
	return nil
}

func validateCombination(opts Options) error {
	chart := opts.Chart
	isLive := !opts.Offline && opts.Snapshot == ""
	hasValues := len(slices.Concat(chart.ValueFiles, chart.Set, chart.SetString, chart.SetFile, chart.SetJSON, chart.SetLiteral)) > 0
	hasSource := opts.ArgoCDApp != "" || opts.FluxRelease != "" || len(opts.Manifests) > 0
	stdinReaders := lists.Filter(slices.Concat(opts.Manifests, chart.ValueFiles, chart.FromValueFiles, []string{opts.Snapshot}),
		func(path string) bool { return path == textfile.Stdin })
	switch {
	case opts.Offline && opts.Snapshot != "":
		return errors.New("--offline and --snapshot each name a cluster: give one of them")
	case opts.Offline && opts.KubeVersion == "" && opts.FromKubeVersion == "":
		return errors.New("--offline needs a Kubernetes version: add --kube-version, such as --kube-version 1.34")
	case isLive && opts.FromKubeVersion != "":
		return errors.New("a live cluster gives its own version: leave out --from-kube-version, or add --offline")
	case !isLive && (opts.ServerDryRun || opts.CheckPermissions):
		return errors.New("--server-dry-run and --check-permissions ask a live cluster: leave them out with --offline and --snapshot")
	case chart.Ref == "" && (hasValues || chart.Repo != "" || chart.Release != ""):
		return errors.New("--values, --set, --repo and --release describe a chart: name it with --chart")
	case opts.HelmVersion == 3 && opts.ServerSide && chart.Ref != "" && cmp.Or(model.Tool(opts.ApplyWith), model.Helm) == model.Helm:
		return errors.New("--server-side needs Helm 4: remove it, or pass --helm-version 4")
	case chart.Ref == "" && chart.Version != "" && !hasSource:
		return errors.New("--chart-version needs a chart: name it with --chart, or use --keda-chart for KEDA's")
	case opts.Baseline != "" && (len(opts.Manifests) == 0 || slices.Contains(opts.Manifests, textfile.Stdin)):
		return errors.New("--baseline compares two revisions of files: pass a file or a directory to -f, or use --from-chart for a chart")
	case len(opts.Exclude) > 0 && len(opts.Manifests) == 0:
		return errors.New("--exclude applies to the files of -f: pass a directory to -f")
	case len(stdinReaders) > 1:
		return errors.New("standard input can be read only once: give - to one flag")
	}
	return nil
}
