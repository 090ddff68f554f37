package kustomize

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"sync/atomic"

	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/yaml"

	"keda-preflight/preflight/internal/source/manifest"
	"keda-preflight/preflight/internal/worker"
)

// buildOffline rejects the HTTP requests that Kustomize itself would send: a plugin's configuration can be built from other files,
// so not all of its URLs are known in advance. Only a worker has exclusive use of http.DefaultTransport.
func buildOffline(request Request) Result {
	if !worker.IsWorker() {
		return build(request)
	}
	rejecting, original := new(rejectingTransport), http.DefaultTransport
	http.DefaultTransport = rejecting
	defer func() { http.DefaultTransport = original }()
	result := build(request)
	if rejecting.wasCalled.Load() {
		return Result{Inputs: result.Inputs, Unsupported: "a Kustomize plugin that reads a file over HTTP"}
	}
	return result
}

type rejectingTransport struct{ wasCalled atomic.Bool }

func (t *rejectingTransport) RoundTrip(*http.Request) (*http.Response, error) {
	t.wasCalled.Store(true)
	return nil, errStopped
}

var (
	// The fields of built-in plugins that name files are path, paths, targetFilePath, files, env and envs.
	fileField = regexp.MustCompile(`(?i)path|file|env`)
	httpURL   = regexp.MustCompile(`(?i)(^|=)https?:`)
	// substituteRemotes and substituteCharts add in-memory files with these names, so content is not what the build reads.
	overlaidFile = regexp.MustCompile(`(remote|helmCharts)\.[0-9a-f]`)
)

// pluginMayFetch replaces rejectingTransport outside a worker. entry is an item of generators, transformers or validators, and
// content is the file that it names, if any. The configuration in a directory or a remote entry is not known before the build.
func pluginMayFetch(entry string, content []byte) bool {
	if aliases := new(manifest.Budget); cmp.Or(aliases.Admit([]byte(entry), ""), aliases.Admit(content, "")) != nil {
		return true
	}
	factory := provider.NewDefaultDepProvider().GetResourceFactory()
	configs, err := factory.SliceFromBytes([]byte(entry))
	if err != nil {
		if len(content) == 0 || IsRemote(entry) || overlaidFile.MatchString(entry) {
			return true
		}
		configs, _ = factory.SliceFromBytes(content) // The build fails on the same error, before it runs a plugin.
	}
	return slices.ContainsFunc(configs, func(config *resource.Resource) bool {
		// A plugin decodes its configuration in the same two steps.
		var fields any
		text, err := config.AsYAML()
		return err == nil && yaml.Unmarshal(text, &fields) == nil && containsFileURL(fields, false)
	})
}

func containsFileURL(node any, isFileField bool) bool {
	switch node := node.(type) {
	case string:
		return isFileField && httpURL.MatchString(node)
	case []any:
		return slices.ContainsFunc(node, func(item any) bool { return containsFileURL(item, isFileField) })
	case map[string]any:
		for key, value := range node {
			if containsFileURL(value, fileField.MatchString(key)) {
				return true
			}
		}
	}
	return false
}
