package baseline

import (
	"fmt"
	"strings"
	"testing"

	"keda-preflight/preflight/internal/model"
)

// newUnit returns the unit of a pruning Kustomization with one ConfigMap for each "name=value".
func newUnit(owner, file, destination string, configMaps ...string) *model.Unit {
	ref := model.Ref{APIVersion: model.FluxKustomizeGroup + "/v1", Kind: "Kustomization", Name: owner}
	unit := &model.Unit{
		Name: owner, File: file, Destination: destination, Owner: &model.Object{Ref: ref, JSON: []byte(`{"spec":{"prune":true}}`)},
	}
	for _, configMap := range configMaps {
		name, value, _ := strings.Cut(configMap, "=")
		unit.Objects = append(
			unit.Objects, &model.Object{Ref: model.Ref{APIVersion: "v1", Kind: "ConfigMap", Name: name}, JSON: []byte(value)},
		)
	}
	return unit
}

func newGraph(units []*model.Unit) *model.Graph {
	root := &model.GraphNode{Root: &model.Root{Name: "cluster.yaml"}}
	nodes := []*model.GraphNode{root}
	for _, unit := range units {
		unit.Node = &model.GraphNode{
			Root: root.Root, Parent: root, Owner: unit.Owner, Cluster: unit.Destination, Units: []*model.Unit{unit},
		}
		nodes = append(nodes, unit.Node)
	}
	graph := model.NewGraph(nodes)
	graph.Units = units
	return graph
}

func TestDiff(t *testing.T) {
	type units = []*model.Unit
	failed := newUnit("a", "a.yaml", "")
	failed.MissingData = &model.MissingData{Kind: model.InvalidSource}
	for _, test := range []struct {
		name             string
		baseline, change units
		// want has the current state of each unit of the result that has one.
		want string
	}{
		{"unchanged", units{newUnit("a", "a.yaml", "", "x=1")}, units{newUnit("a", "a.yaml", "", "x=1")}, ""},
		{"changed", units{newUnit("a", "a.yaml", "", "x=1")}, units{newUnit("a", "a.yaml", "", "x=2")}, "a: x=1;"},
		{"moved file", units{newUnit("a", "a.yaml", "", "x=1")}, units{newUnit("a", "b.yaml", "", "x=2")}, "a: x=1;"},
		{"failed baseline", units{failed}, units{newUnit("a", "a.yaml", "", "x=2")}, "a: failed-baseline;"},
		{"failed baseline of a removed owner", units{failed, newUnit("b", "b.yaml", "")}, units{newUnit("b", "b.yaml", "")}, "removed a: failed-baseline;"},
		{
			"the same file is paired first",
			units{newUnit("a", "staging.yaml", "", "x=1"), newUnit("a", "prod.yaml", "", "x=2")},
			units{newUnit("a", "prod.yaml", "", "x=3")}, "a: x=2;",
		},
		{"renamed destination", units{newUnit("a", "a.yaml", "eu", "x=1")}, units{newUnit("a", "a.yaml", "europe", "x=2")}, "a: x=1;"},
		{"unrelated destination", units{newUnit("a", "a.yaml", "eu", "x=1")}, units{newUnit("a", "a.yaml", "us", "y=2")}, ""},
		{
			"removed owner, of which one object moves",
			units{newUnit("a", "a.yaml", "", "x=1", "y=1")}, units{newUnit("b", "b.yaml", "", "y=1")}, "removed a: x=1; y=1b;",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			change := newGraph(test.change)
			var got strings.Builder
			for _, unit := range Diff(change, newGraph(test.baseline)).Graph.Units {
				if unit.Current == nil {
					continue
				}
				if unit.Removed {
					got.WriteString("removed ")
				}
				got.WriteString(unit.Name + ":")
				for _, object := range unit.Current.Objects {
					fmt.Fprintf(&got, " %s=%s%s;", object.Name, object.JSON, object.MovesTo)
				}
				if missing := unit.Current.MissingData; missing != nil {
					fmt.Fprintf(&got, " %s;", missing.Kind)
				}
			}
			if got.String() != test.want {
				t.Errorf("got %q, want %q", got.String(), test.want)
			}
			if len(change.Units) != len(test.change) || change.Units[0].Current != nil {
				t.Error("Diff modified its argument")
			}
		})
	}
}
