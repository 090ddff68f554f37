package kustomize

import (
	"fmt"
	"testing"
)

// BenchmarkManyResources shows what buildInChunks saves.
func BenchmarkManyResources(b *testing.B) {
	const resourceCount = 1000
	archive, kustomization := "", "-- kustomization.yaml --\nresources:\n"
	for i := range resourceCount {
		archive += fmt.Sprintf("-- %d.yaml --\n{apiVersion: v1, kind: ConfigMap, metadata: {name: a%[1]d, namespace: a}}\n", i)
		kustomization += fmt.Sprintf("- %d.yaml\n", i)
	}
	directory := extractArchive(b, archive+kustomization)
	buildWhole := func(request Request) Result { return run(request, scope{}) }
	for name, buildRequest := range map[string]func(Request) Result{"chunks": build, "whole": buildWhole} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if result := buildRequest(Request{Root: directory, Directory: directory}); len(result.Objects) != resourceCount {
					b.Fatalf("got %d objects and the error %q", len(result.Objects), result.Error)
				}
			}
		})
	}
}
