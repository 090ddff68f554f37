package platform

import (
	"slices"
	"strings"
	"time"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/overlay"
	"keda-preflight/preflight/internal/image"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type registryImage struct {
	// Repository identifies the problem, so that a new tag of the same image is not a new one.
	Repository      string
	Image           string `message:"volatile"`
	Registry, Since string
}

var (
	registryFrozen = message.Reason[registryImage]("registry-frozen",
		"runs {{.Image}}, and {{.Registry}} has had no updates since {{.Since}} and may be shut down")
	registryShutDown = message.Reason[registryImage]("registry-shut-down",
		"runs {{.Image}}, which {{.Registry}} has not served since {{.Since}}, so a new node cannot pull it")
	registriesActive = message.Reason[int]("registries-active",
		`none of {{count . "image"}} is in a registry that is known to be shut down or frozen`)

	replaceImage   = message.Fixed("use an image that is maintained, or copy this one to your own registry")
	changeRegistry = message.Define[matrix.Registry]("replace {{.Path}} with {{.MovedTo}} in the image; " +
		"if the nodes pull through a mirror that retains the old images, waive this finding")
)

// WorkloadRegistryCheck reports the images in a registry that is frozen or shut down.
var WorkloadRegistryCheck = analysis.Check{
	ID:    "workload.registry",
	Title: "Can a new node pull each image?",
	Reads: overlay.PodInputs,
	Run:   checkRegistries,
}

func checkRegistries(p *analysis.Pass) []model.Finding {
	sets := overlay.ListAdmittedPods(p)
	if len(sets) == 0 {
		return analysis.SkipAbsent(p, "pod")
	}
	date := p.Now.Format(time.DateOnly)
	registries := lists.Filter(p.Matrix.Registries(), func(r matrix.Registry) bool { return r.Since <= date })
	slices.SortFunc(registries, func(a, b matrix.Registry) int { return len(b.Path) - len(a.Path) })
	var findings []model.Finding
	findTemplate := newTemplateFinder(p)
	references := map[string]image.Normalized{}
	for _, set := range sets {
		for _, text := range set.Images {
			reference, isCached := references[text]
			if !isCached {
				reference = image.Normalize(text)
				references[text] = reference
			}
			containsImage := func(r matrix.Registry) bool { return strings.HasPrefix(reference.Repository+"/", r.Path+"/") }
			registry, found := lists.Find(registries, containsImage)
			if found && !isStillServed(registry, reference) {
				finding := reportRegistry(p, set, text, reference, registry)
				if registry.MovedTo != "" {
					finding.Edits = findTemplate(set.Origin).replaceRegistry(text, registry.Path, registry.MovedTo)
				}
				findings = append(findings, finding)
			}
		}
	}
	return analysis.PassIfEmpty(findings, model.Topic("images"), registriesActive.With(len(references)))
}

func isStillServed(registry matrix.Registry, reference image.Normalized) bool {
	repository := strings.TrimPrefix(reference.Repository, registry.Path+"/")
	return slices.Contains(registry.ExceptTags, reference.Tag) || slices.Contains(registry.ExceptRepositories, repository)
}

// reportRegistry fails only if the image is about to be pulled again. A digest may remain after its tags are deleted.
func reportRegistry(p *analysis.Pass, set model.PodSet, text string, reference image.Normalized, registry matrix.Registry) model.Finding {
	parameters := registryImage{reference.Repository, text, registry.Path, registry.Since}
	finding := analysis.NewOriginFinding(set.Origin, model.Warn, registryFrozen.With(parameters))
	if registry.Shut {
		finding.Reason = registryShutDown.With(parameters)
		if !reference.Pinned && (set.InChange || p.ReplacesNodes()) {
			finding.Status = model.Fail
		}
	}
	finding.Cause, finding.Remediation = model.Cause{Kind: "registry", Name: registry.Path}, replaceImage
	if registry.MovedTo != "" {
		finding.Remediation = changeRegistry.With(registry)
	}
	return finding
}
