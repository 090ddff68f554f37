package kustomize

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestPartitionedBuildEqualsFullBuild(t *testing.T) {
	const widget = "{apiVersion: example.test/v1, kind: Widget, metadata: {name: w%d}, spec: {size: 1}}\n"
	archive := `
-- account.yaml --
{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}
-- binding.yaml --
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: a}, subjects: [{kind: ServiceAccount, name: a}]}
-- gadget.yaml --
{apiVersion: example.test/v1, kind: Gadget, metadata: {name: g}}
-- duplicate.yaml --
` + fmt.Sprintf(widget, 0)
	var names []string
	for i := range filesPerPartition + 2 {
		names = append(names, fmt.Sprint(i, ".yaml"))
		archive += fmt.Sprintf("-- base/%d.yaml --\n", i) + fmt.Sprintf(widget, i)
	}
	directory := extractArchive(t, archive+"-- base/kustomization.yaml --\nresources: ["+strings.Join(names, ", ")+"]\n")
	const resources = "resources: [account.yaml, base, gadget.yaml, binding.yaml]\n"
	for kustomization, wantPartitions := range map[string]bool{
		resources + "namespace: a\nnamePrefix: b-\nconfigMapGenerator: [{name: a, files: [base/0.yaml]}]": true,
		resources + "patches:\n- {target: {kind: Widget}, patch: '{kind: A, metadata: {name: a}, spec: {a: b}}'}\n" +
			"- patch: '{apiVersion: example.test/v1, kind: Gadget, metadata: {name: g}, spec: {a: b}}'": true,
		resources + "patches: [{path: duplicate.yaml}]": false,
		resources + "sortOptions: {order: legacy}":      false,
		"resources: [base, duplicate.yaml]":             false,
		"resources: [base, absent.yaml]":                false,
	} {
		request := Request{Directory: directory, Files: map[string][]byte{directory + "/kustomization.yaml": []byte(kustomization)}}
		got, isPartitioned := buildInPartitions(request)
		if isPartitioned != wantPartitions {
			t.Errorf("%q: partitioned is %t", kustomization, isPartitioned)
		}
		if isPartitioned && !reflect.DeepEqual(got, run(request, scope{})) {
			t.Errorf("%q: the result differs from that of a full build", kustomization)
		}
	}
}
