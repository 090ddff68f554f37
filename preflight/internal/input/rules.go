package input

import "keda-preflight/preflight/internal/model"

// The inputs of the upgrade rules.
var (
	// ComponentWorkloads are the workloads in which installed components are detected. Unlike Templates, they are read for a change too.
	ComponentWorkloads = ofCluster("installed add-ons", func(c *model.Cluster) *model.Fact[[]model.PodSet] { return &c.ComponentWorkloads })

	// RuleMatches are the cluster's matches of the selector with a key.
	RuleMatches = Keyed[string, []model.RuleMatch]{"upgrade rules", func(f *model.Facts, key string) model.Fact[[]model.RuleMatch] {
		if f.Cluster.APIsOnly {
			return model.Fact[[]model.RuleMatch]{MissingData: model.NoCluster}
		}
		return f.Cluster.RuleMatches[key]
	}}
)
