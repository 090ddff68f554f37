package platform

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/overlay"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/collect/extract/platform"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type skewParameters struct {
	Nodes           message.Message
	Component       string
	Version, Target matrix.Version
	Skew, MaxSkew   int
}

type unparsedVersion struct {
	Nodes           message.Message
	Component, Text string
}

type skewUpgrade struct {
	Component string
	Minimum   matrix.Version
	// NeedsPlan is true if the current control plane is older than Minimum.
	NeedsPlan, BeforeControlPlane bool
}

var (
	componentTooNew = message.Reason[skewParameters]("node-component-too-new",
		"{{.Nodes}}{{.Component}} {{.Version}} is newer than Kubernetes {{.Target}}, which the skew policy does not allow")
	componentTooOld = message.Reason[skewParameters]("node-component-too-old",
		"{{.Nodes}}{{.Component}} {{.Version}} is {{.Skew}} minors behind Kubernetes {{.Target}}, and the skew policy allows {{.MaxSkew}}")
	versionUnparsed = message.Reason[unparsedVersion]("node-component-version-unknown",
		`{{.Nodes}}cannot parse the {{.Component}} version {{printf "%q" .Text}}`)
	kubeletMissing = message.Reason[message.Message]("kubelet-not-reporting", "{{.}}no kubelet has reported its version")
	skewAllowed    = message.Reason[nodeCounts]("skew-allowed",
		`{{count .Nodes "kubelet"}} and {{count .Workloads "kube-proxy workload"}} may run with Kubernetes {{.Target}}`)

	startKubelet        = message.Fixed("start the kubelet, or delete the Node if its machine no longer exists")
	compareSkewManually = message.Fixed("compare it with the version skew policy yourself, and waive this finding")
	upgradeControlPlane = message.Define[skewParameters](
		"upgrade the control plane to {{.Version}} first, or downgrade to {{.Component}} {{.Target}}")
	upgradeComponent = message.Define[skewUpgrade]("upgrade {{.Component}} to ≥{{.Minimum}}" +
		"{{if .NeedsPlan}} between the control plane upgrades; the plan command shows the order{{else if .BeforeControlPlane}} first{{end}}")
)

// NodeSkewCheck reports the kubelets and kube-proxy workloads that violate the version skew policy.
var NodeSkewCheck = analysis.Check{
	ID:    "node.skew",
	Title: "Is each kubelet and kube-proxy within the version skew policy?",
	Reads: input.Of(input.Nodes, overlay.PodInputs),
	Run:   checkNodeSkew,
}

func checkNodeSkew(p *analysis.Pass) []model.Finding {
	nodes := overlay.ListCheckedClusterWide(p, input.Nodes)
	proxies := lists.Filter(overlay.ListAdmittedPods(p), func(set model.PodSet) bool { return set.Program == platform.KubeProxy })
	if len(nodes)+len(proxies) == 0 {
		return analysis.SkipAbsent(p, "node or kube-proxy")
	}
	findings := checkNodePools(nodes, func(node model.Node, nodeList message.Message) []model.Finding {
		if node.Kubelet == "" {
			cause := model.Cause{Name: "without a kubelet"}
			return []model.Finding{{Status: model.Warn, Reason: kubeletMissing.With(nodeList), Remediation: startKubelet, Cause: cause}}
		}
		return checkComponentSkew(p, platform.Kubelet, node.Kubelet, nodeList)
	})
	for _, proxy := range proxies {
		for _, finding := range checkComponentSkew(p, platform.KubeProxy, proxy.Tag, message.Message{}) {
			finding.Object, finding.Source = proxy.Ref, proxy.Source
			findings = append(findings, finding)
		}
	}
	return analysis.PassIfEmpty(findings, nodesSubject, skewAllowed.With(nodeCounts{target.Minor(p), len(nodes), len(proxies)}))
}

func checkComponentSkew(p *analysis.Pass, component, versionText string, nodeList message.Message) []model.Finding {
	version, err := matrix.ParseVersion(versionText)
	if err != nil {
		return []model.Finding{{
			Status:      model.Unknown,
			Reason:      versionUnparsed.With(unparsedVersion{nodeList, component, versionText}),
			Remediation: compareSkewManually,
			Cause:       model.Cause{Name: component + " of unknown version"},
		}}
	}
	window := p.Matrix.NodeWindow(version, "")
	if window.Contains(p.KubeVersion()) {
		return nil
	}
	skew := skewParameters{Nodes: nodeList, Component: component, Version: version.WithoutPatch(), Target: target.Minor(p)}
	finding := model.Finding{Status: model.Fail, Cause: model.Cause{Name: component + " " + skew.Version.String()}}
	if version.CompareMinor(skew.Target) > 0 {
		finding.Reason, finding.Remediation = componentTooNew.With(skew), upgradeControlPlane.With(skew)
		return []model.Finding{finding}
	}
	oldest := skew.Target
	for p.Matrix.NodeWindow(matrix.Version{Major: oldest.Major, Minor: oldest.Minor - 1}, "").Contains(p.KubeVersion()) {
		oldest.Minor--
	}
	skew.Skew, skew.MaxSkew = skew.Target.Minor-version.Minor, window.Max.Minor-version.Minor
	finding.Reason = componentTooOld.With(skew)
	finding.Remediation = upgradeComponent.With(skewUpgrade{
		Component:          component,
		Minimum:            oldest,
		NeedsPlan:          oldest.CompareMinor(p.Cluster.Version) > 0,
		BeforeControlPlane: p.UpgradesKubernetes(),
	})
	return []model.Finding{finding}
}
