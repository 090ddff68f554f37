package platform

import (
	"slices"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

var (
	nodesSubject = model.Topic("nodes")
	nodeList     = message.Define[[]string](`{{count (len .) "node"}} ({{list .}}): `)
)

// nodeCheck returns the findings for one node. Each reason starts with nodeList, and the findings do not otherwise depend on it.
type nodeCheck func(node model.Node, nodeList message.Message) []model.Finding

// checkNodePools returns one finding for all the nodes of a pool that have the same problem.
func checkNodePools(nodes []model.Node, check nodeCheck) (findings []model.Finding) {
	type groupKey struct{ pool, reason string }
	type nodeProblem struct {
		key          groupKey
		node         model.Node
		findingIndex int
	}
	var problems []nodeProblem
	for _, node := range nodes {
		for i, finding := range check(node, message.Message{}) {
			problems = append(problems, nodeProblem{groupKey{node.Pool, finding.Reason.Key()}, node, i})
		}
	}
	for _, group := range lists.GroupBy(problems, func(problem nodeProblem) groupKey { return problem.key }) {
		names := lists.Map(group, func(problem nodeProblem) string { return problem.node.Name })
		slices.Sort(names)
		first := group[0]
		finding := check(first.node, nodeList.With(names))[first.findingIndex]
		finding.Subject, finding.Source = nodesSubject, first.node.Source
		if first.node.Pool != "" {
			finding.Subject = model.Topic("node pool " + first.node.Pool)
		}
		finding.Evidence = message.Truncate(lists.Map(names, message.Verbatim))
		// Each pool is upgraded separately, so it has a cause of its own.
		finding.Cause.Kind = finding.Subject.Name
		findings = append(findings, finding)
	}
	return findings
}
