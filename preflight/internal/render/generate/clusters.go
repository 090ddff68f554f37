package generate

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/placeholder"
)

// Cluster is what one of Argo CD's cluster Secrets says, without its credentials.
type Cluster struct {
	Name, Server, Project string
	Labels, Annotations   map[string]string
}

// Local is the cluster that Argo CD runs in, which needs no Secret.
var Local = Cluster{Name: "in-cluster", Server: "https://kubernetes.default.svc"}

func (s *applicationSet) clusters(g generator) ([]parameters, error) {
	known, complete := s.Clusters, s.ClustersKnown
	s.result.UnknownClusters = !complete
	chosen := lists.Filter(known, func(c Cluster) bool { return selects(g.Selector, c.Labels) })
	switch hasSelector := len(g.Selector.MatchLabels)+len(g.Selector.MatchExpressions) > 0; {
	case !complete && len(chosen) == 0 && (hasSelector || s.readsMetadata):
		chosen = []Cluster{standIn(g.Selector)}
	case !hasSelector && !slices.ContainsFunc(known, func(c Cluster) bool { return c.Server == Local.Server }):
		chosen = append(chosen, Local)
	}
	var all []parameters
	for _, cluster := range chosen {
		own := parameters{"name": cluster.Name, "nameNormalized": normalize(cluster.Name), "server": cluster.Server, "project": cluster.Project}
		if cluster.Labels != nil {
			metadata := map[string]any{"labels": cluster.Labels}
			if own["metadata"] = metadata; len(cluster.Annotations) > 0 {
				metadata["annotations"] = cluster.Annotations
			}
		}
		own, err := s.withValues(s.styled(own), g.Values)
		if err != nil {
			return nil, err
		}
		all = append(all, own)
	}
	if g.FlatList {
		return []parameters{{"clusters": all}}, nil
	}
	return all, nil
}

// standIn returns a cluster that the selector chooses.
func standIn(selector metav1.LabelSelector) Cluster {
	cluster := Cluster{Name: StandInName, Server: "https://" + StandInName, Labels: map[string]string{}, Annotations: map[string]string{Unfilled: ""}}
	maps.Copy(cluster.Labels, selector.MatchLabels)
	for _, e := range selector.MatchExpressions {
		if e.Operator == metav1.LabelSelectorOpIn || e.Operator == metav1.LabelSelectorOpExists {
			cluster.Labels[e.Key] = append(slices.Clone(e.Values), Unfilled)[0]
		}
	}
	return cluster
}

// StandInName is the name of the cluster that stands in for unknown ones, and Unfilled is each label and annotation of it that no selector gives.
var StandInName, Unfilled = placeholder.For("cluster"), placeholder.For("value")
