package kustomize

import (
	"reflect"
	"testing"
)

func TestRequestsWithEqualHashHaveEqualResults(t *testing.T) {
	const configMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n"
	root := extractArchive(t, "-- listed/kustomization.yaml --\nresources: [a.yaml]\n-- listed/a.yaml --\n"+configMap+
		"-- unknown-field/kustomization.yaml --\nresources: [../listed]\nunknown: 1\n"+
		"-- no-resources/kustomization.yaml --\nbases: [../listed]\n-- unlisted/a.yaml --\n"+configMap)
	const plain, reconciled = "", `{"metadata": {"name": "a"}, "spec": {"interval": "1m", "postBuild": {"substitute": {"A": "a"}}}}`
	for _, c := range []struct {
		directory, first, second string
		isEqual                  bool
	}{
		{"listed", plain, reconciled, true},
		{"unknown-field", plain, reconciled, false},
		{"no-resources", plain, reconciled, false},
		{"unlisted", plain, reconciled, false},
		{"unlisted", `{"metadata": {"name": "b"}, "spec": {"prune": true}}`, reconciled, true},
		{"listed", `{"spec": {"targetNamespace": "a"}}`, reconciled, false},
		{"listed", `{"spec": {"targetNamespace": "a"}}`, `{"spec": {"targetNamespace": "b"}}`, false},
	} {
		newRequest := func(owner string) Request {
			request := Request{Root: root, Directory: root + "/" + c.directory, Unrestricted: true}
			if owner != plain {
				request.Flux = []byte(owner)
			}
			return request
		}
		first, second := newRequest(c.first), newRequest(c.second)
		hasEqualHash, hasEqualResult := first.Hash() == second.Hash(), reflect.DeepEqual(build(first), build(second))
		if hasEqualHash != c.isEqual || hasEqualResult != c.isEqual {
			t.Errorf("%+v: equal hash is %t, and equal result is %t", c, hasEqualHash, hasEqualResult)
		}
	}
}
