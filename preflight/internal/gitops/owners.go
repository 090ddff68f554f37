package gitops

import (
	"slices"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// Govern makes a tool, configured by sync, the applier of a unit. A flag that the user gave stays set.
func Govern(unit *model.Unit, tool model.Tool, sync model.Sync) {
	applier := &unit.Applier
	applier.Tool, unit.Sync = tool, sync
	switch {
	case tool == model.Flux && slices.Contains(sync.Options, InstallServerSide):
		applier.ServerSide = true
	case sync.ServerSideApply != nil:
		applier.ServerSide = applier.ServerSide || *sync.ServerSideApply
	case tool == model.Flux && unit.Chart != nil && unit.Chart.Installed.Value != nil:
		applier.ServerSide = applier.ServerSide || unit.Chart.Installed.Value.ServerSide
	}
	applier.CreateNamespace = applier.CreateNamespace || sync.CreateNamespace
}

// UsualNamespace is where Argo CD's own manifests install it.
const UsualNamespace = "argocd"

// SettingsFor chooses the Argo CD that runs an Application: the one in its namespace, else the usual or the only one.
func SettingsFor(owner model.Ref, all []model.ArgoCDSettings) model.ArgoCDSettings {
	for _, namespace := range []string{owner.Namespace, UsualNamespace, ""} {
		if settings, found := lists.Find(all, func(s model.ArgoCDSettings) bool { return s.Namespace == namespace }); found {
			return settings
		}
	}
	if len(all) == 1 {
		return all[0]
	}
	return model.ArgoCDSettings{}
}
