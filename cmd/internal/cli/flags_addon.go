package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"keda-preflight/matrix"
	"keda-preflight/preflight"
)

func addAddOnFlags(cmd *cobra.Command, opts *preflight.Options) {
	addFlags(cmd, changeHeading, func(flags *pflag.FlagSet) {
		flags.StringSliceVar(&opts.AddOns, "addon", nil, "add-on to upgrade, as `NAME=VERSION`")
	})
	addFlags(cmd, clusterHeading, func(flags *pflag.FlagSet) {
		flags.StringSliceVar(&opts.FromAddOns, "from-addon", nil, "installed add-on, as `NAME=VERSION`, if it cannot be detected")
	})
	complete(cmd, "addon", listAddOnVersions)
	complete(cmd, "from-addon", listAddOnVersions)
}

func listAddOnVersions() (pairs []string) {
	for _, addOn := range matrix.Default().AddOns() {
		for _, row := range slices.Backward(addOn.Versions) {
			pairs = append(pairs, addOn.Name+"="+cmp.Or(row.Release, row.Version).String())
		}
	}
	return slices.Compact(pairs)
}
