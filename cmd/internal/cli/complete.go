package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"keda-preflight/matrix"
	"keda-preflight/preflight"
)

// complete registers a flag's completions. It calls values only when a shell requests them.
func complete(cmd *cobra.Command, flag string, values func() []string) {
	isList := cmd.Flags().Lookup(flag).Value.Type() == "stringSlice"
	// This fails only for a flag that is missing or completed twice.
	_ = cmd.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		earlier := ""
		if isList {
			earlier = typed[:strings.LastIndexByte(typed, ',')+1]
		}
		return filterCompletions(values(), earlier, typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	})
}

// filterCompletions returns the values that start with typed when they follow earlier, the list's previous items.
func filterCompletions(values []string, earlier, typed string) []string {
	var matches []string
	for _, value := range values {
		if strings.HasPrefix(earlier+value, typed) {
			matches = append(matches, earlier+value)
		}
	}
	return matches
}

func completeWith(values ...string) func() []string { return func() []string { return values } }

func listCheckIDs() []string {
	var ids []string
	for _, check := range preflight.Checks() {
		ids = append(ids, cobra.CompletionWithDesc(check.ID, check.Title))
	}
	return ids
}

// listCheckPatterns returns the prefixes, then the IDs.
func listCheckPatterns() []string {
	var prefixes []string
	for _, check := range preflight.Checks() {
		prefix, _, _ := strings.Cut(check.ID, ".")
		prefixes = append(prefixes, cobra.CompletionWithDesc(prefix, "every "+prefix+" check"))
	}
	slices.Sort(prefixes)
	return append(slices.Compact(prefixes), listCheckIDs()...)
}

// Versions are listed newest first.

func listKEDAVersions() []string {
	var versions []string
	for _, keda := range slices.Backward(matrix.Default().KEDAs()) {
		for _, release := range slices.Backward(keda.Releases) {
			versions = append(versions, release.String())
		}
	}
	return versions
}

func listChartVersions() []string {
	var versions []string
	for _, chart := range slices.Backward(matrix.Default().Charts()) {
		versions = append(versions, cobra.CompletionWithDesc(chart.Version.String(), "KEDA "+chart.AppVersion.String()))
	}
	return versions
}

func listKubernetesVersions() []string {
	var versions []string
	for _, minor := range slices.Backward(matrix.Default().KubernetesMinors()) {
		versions = append(versions, minor.Version.String())
	}
	return versions
}
