package render

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"sync"

	"sigs.k8s.io/yaml"

	"keda-preflight/preflight/internal/collect/extract/controller"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/vfs"
)

// controllerIndex has the evidence in the input of which Argo CD and Flux run. It is modified only between phases of tasks.
type controllerIndex struct {
	// rendered are the controllers that the rendered objects define, by destination cluster.
	rendered map[string][]locatedController
	// declared returns those that the unrendered files define or install.
	declared func() []locatedController
}

type locatedController struct {
	model.Controller
	file string
}

func locateControllers(file string, controllers []model.Controller) (located []locatedController) {
	for _, each := range controllers {
		located = append(located, locatedController{each, file})
	}
	return located
}

func (s *scheduler) initControllerIndex() {
	s.controllerIndex = controllerIndex{rendered: map[string][]locatedController{}, declared: sync.OnceValue(s.findDeclaredControllers)}
}

func (s *scheduler) indexControllers(object *model.Object, cluster string) {
	if defined := controller.DefinedBy(s.Facts.Matrix, object); defined != nil {
		s.controllerIndex.rendered[cluster] = append(s.controllerIndex.rendered[cluster], locateControllers(object.File(), defined)...)
	}
}

func (s *scheduler) findDeclaredControllers() (declared []locatedController) {
	m := s.Facts.Matrix
	for _, e := range s.candidates {
		var controllers []model.Controller
		switch e.Kind {
		case source.File:
			for _, object := range e.Objects {
				controllers = append(append(controllers, controller.DefinedBy(m, object)...), controller.InstalledBy(m, object)...)
			}
		case source.Kustomization:
			controllers = s.findKustomizationControllers(e.Path)
		case source.Chart:
			controllers = s.findDependencyControllers(filepath.Join(e.Path, source.ChartFile))
		}
		declared = append(declared, locateControllers(e.Name, controllers)...)
	}
	return declared
}

func (s *scheduler) findKustomizationControllers(path string) (controllers []model.Controller) {
	text, _ := s.Files.FS.ReadText(path) // The build reports an unreadable file.
	if !bytes.Contains(text, []byte("argo-cd")) && !bytes.Contains(text, []byte("fluxcd/")) {
		return nil
	}
	kustomization, _ := kustomize.Parse(text)
	for _, reference := range kustomize.References(kustomization) {
		controllers = append(controllers, controller.InstalledByURL(reference)...)
	}
	for _, chart := range kustomization.HelmCharts {
		controllers = append(controllers, controller.InstalledByChart(s.Facts.Matrix, chart.Repo, chart.Name, chart.Version)...)
	}
	return controllers
}

func (s *scheduler) findDependencyControllers(path string) (controllers []model.Controller) {
	var metadata struct {
		Dependencies []struct{ Repository, Name, Version string }
	}
	text, _ := s.Files.FS.ReadText(path) // The renderer reports an unreadable or invalid file.
	_ = yaml.Unmarshal(text, &metadata)
	for _, chart := range metadata.Dependencies {
		controllers = append(controllers, controller.InstalledByChart(s.Facts.Matrix, chart.Repository, chart.Name, chart.Version)...)
	}
	return controllers
}

// FindControllers returns the controllers that reconcile an object of file in cluster. In order of precedence:
// those that the change deploys there, those that the cluster runs, and those that the files declare.
// Among several in the input, the one whose path is closest to file comes first.
func (s *scheduler) FindControllers(cluster, file string) model.Controllers {
	found := model.Controllers{Matrix: s.Facts.Matrix}
	appendClosestFirst := func(located []locatedController) {
		for _, each := range slices.SortedStableFunc(slices.Values(located), func(a, b locatedController) int {
			return vfs.GetProximity(b.file, file) - vfs.GetProximity(a.file, file)
		}) {
			found.Detected = append(found.Detected, each.Controller)
		}
	}
	appendClosestFirst(s.controllerIndex.rendered[cluster])
	found.Detected = append(found.Detected, s.Cluster.ListControllers()...)
	appendClosestFirst(s.controllerIndex.declared())
	return found
}

// renderWithDeployedControllers reruns each task that was rendered before the controller that reconciles it, if that matters.
func (s *scheduler) renderWithDeployedControllers(ctx context.Context) {
	var stale []*task
	for _, t := range s.tasks {
		if t.Owner == nil || len(t.Behaviours) == 0 {
			continue
		}
		controllers := t.GetControllers()
		for name, result := range t.Behaviours {
			if controllers.HasBehaviour(name) != result {
				t.children, stale = nil, append(stale, t)
				break
			}
		}
	}
	s.runTasks(ctx, stale)
	s.runQueue(ctx)
}
