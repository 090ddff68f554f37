package argocd

import (
	"fmt"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source/fetch"
)

// findPluginType returns the type that the user configured for the source's plugin, or "".
// It is also "" if the source passes arguments to the plugin, since only the plugin defines their effect.
func (t *argoJob) findPluginType(appSource applicationSource) model.SourceType {
	if appSource.Plugin == nil || appSource.hasPluginArguments() {
		return ""
	}
	return t.Plugins[appSource.getPluginName()]
}

// getPluginName returns "" if Argo CD discovers the plugin.
func (s applicationSource) getPluginName() string {
	name, _ := (*s.Plugin)["name"].(string)
	return name
}

func (s applicationSource) hasPluginArguments() bool {
	env, _ := (*s.Plugin)["env"].([]any)
	parameters, _ := (*s.Plugin)["parameters"].([]any)
	return len(env)+len(parameters) > 0
}

// replacePlugin returns the source with the block of its plugin's configured type instead of the plugin, if there is such a type.
func (t *argoJob) replacePlugin(appSource applicationSource) applicationSource {
	sourceType := t.findPluginType(appSource)
	switch sourceType {
	case model.KustomizeSource:
		appSource.Kustomize = &argoCDKustomize{}
	case model.HelmSource:
		appSource.Helm = &argoCDHelm{}
	case model.DirectorySource:
		appSource.Directory = &argoCDDirectory{}
	default:
		return appSource
	}
	t.AddNote("rendered the sources of plugin %q as %s", appSource.getPluginName(), sourceType)
	appSource.Plugin = nil
	return appSource
}

func newPluginError(appSource applicationSource) error {
	name := appSource.getPluginName()
	if appSource.hasPluginArguments() {
		return renderer.NewUnsupportedError(fmt.Sprintf("a source that passes env or parameters to a config management plugin (%q)", name))
	}
	return fetch.UnresolvedError{MissingData: &model.MissingData{
		Reason: fmt.Sprintf("a source with a config management plugin (%q) cannot be rendered by keda-preflight", name),
		Kind:   model.UnconfiguredPlugin, Detail: name,
	}}
}
