package input

import "keda-preflight/preflight/internal/model"

// The inputs that a Kubernetes upgrade affects.
var (
	Nodes      = ofCluster("nodes", func(c *model.Cluster) *model.Fact[[]model.Node] { return &c.Platform.Nodes })
	Pods       = ofCluster("pods", func(c *model.Cluster) *model.Fact[[]model.PodSet] { return &c.Platform.Pods })
	Templates  = ofCluster("pod templates", func(c *model.Cluster) *model.Fact[[]model.PodSet] { return &c.Platform.Templates })
	Budgets    = ofCluster("disruption budgets", func(c *model.Cluster) *model.Fact[[]model.Budget] { return &c.Platform.Budgets })
	Volumes    = ofCluster("volumes", func(c *model.Cluster) *model.Fact[[]model.Volume] { return &c.Platform.Volumes })
	CSIDrivers = ofCluster("CSI drivers", func(c *model.Cluster) *model.Fact[[]model.Origin] { return &c.Platform.CSIDrivers })
	Webhooks   = ofCluster("webhooks", func(c *model.Cluster) *model.Fact[[]model.Webhook] { return &c.Platform.Webhooks })
	Services   = ofCluster("webhooks' Services", func(c *model.Cluster) *model.Fact[[]model.Service] { return &c.Platform.Services })
	Namespaces = ofCluster("namespaces", func(c *model.Cluster) *model.Fact[[]model.Namespace] { return &c.Platform.Namespaces })
	Configs    = ofCluster("cluster configuration", func(c *model.Cluster) *model.Fact[[]model.Config] { return &c.Platform.Configs })

	// Platform is all of them.
	Platform = Of(Nodes, Pods, Templates, Budgets, Volumes, CSIDrivers, Webhooks, Services, Namespaces, Configs)
)
