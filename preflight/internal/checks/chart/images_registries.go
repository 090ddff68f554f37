package chart

import (
	"slices"
	"strings"

	"keda-preflight/preflight/internal/checks/internal/helmvalues"
	"keda-preflight/preflight/internal/image"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// checkRegistryCount reports the chart's registry before the user's, or the user's registry twice.
// The user's registry before another one is the layout of a mirror, which is valid.
func (c *imageChecker) checkRegistryCount(use image.Use) []model.Finding {
	first, remainder := image.CutRegistry(use.Name)
	second, _ := image.CutRegistry(remainder)
	firstValue, isFirstFromValues := findRegistryValue(use.Name, c.values)
	value, isSecondFromValues := findRegistryValue(remainder, c.values)
	isInstalled := slices.ContainsFunc(c.currentImages, func(current image.Use) bool { return current.Name == use.Name })
	if first == "" || isFirstFromValues && first != second || !isSecondFromValues || isInstalled {
		return nil
	}
	problem := imageProblem{status: model.Fail, key: value.key}
	if isFirstFromValues {
		problem.template, problem.remediation = registryRepeated, removeRegistry.With(value.key)
		if slices.Equal(firstValue.key, value.key) {
			problem.remediation = setRegistryOnce.With(value.key)
		}
		return c.report(use, problem)
	}
	// If the user's value only looks like a registry, as in gcr.io/example.com/project, the chart's default has the same prefix.
	if second == "" || strings.HasPrefix(getString(c.unit.Chart.Defaults, value.key), second+"/") {
		return nil
	}
	problem.template, problem.remediation = twoRegistries, separateRegistry.With(value.key)
	if registryKey, found := c.findRegistryKey(value.key, first); found {
		problem.cause = c.getRegistryCause()
		if registry, repository := image.CutRegistry(value.text); registry != "" && repository != "" {
			problem.edits = []model.Edit{
				{Operation: model.SetField, Path: value.key.Pointer(), Value: repository, InValues: true},
				{Operation: model.SetField, Path: registryKey.Pointer(), Value: registry, InValues: true},
			}
		}
		if !slices.ContainsFunc(c.moves, func(move registryMove) bool { return slices.Equal(move.From, value.key) }) {
			c.moves = append(c.moves, registryMove{value.key, registryKey})
		}
	}
	return c.report(use, problem)
}

func (c *imageChecker) getRegistryCause() model.Cause {
	return model.Cause{Kind: "default registry of", Name: c.unit.Name}
}

// mergeRegistryMoves gives all findings about the chart's default registry one remediation that resolves them all.
func (c *imageChecker) mergeRegistryMoves(findings []model.Finding) []model.Finding {
	remediation := moveRegistries.With(c.moves)
	// Many other charts print the slash even after an empty registry.
	if c.unit.Chart.IsKEDA {
		keys := lists.Map(c.moves, func(move registryMove) model.Key { return move.To })
		remediation = message.Join(", or ", clearRegistry.With(c.describeAssignment("", keys...)), remediation)
	}
	for i := range findings {
		if findings[i].Cause == c.getRegistryCause() {
			findings[i].Remediation = remediation
		}
	}
	return findings
}

// checkMirror reports an image that the user's values no longer direct to the user's registry.
func (c *imageChecker) checkMirror(use image.Use) []model.Finding {
	current, isInstalled := c.findCurrentImage(use)
	_, isFromValues := findRegistryValue(use.Name, c.values)
	isAnotherSource := func(other image.Use) bool { return !c.isMirrored(other) || other.Registry() == use.Registry() }
	problem := imageProblem{status: model.Warn}
	switch {
	case isFromValues:
		if !isInstalled || !omitsUpstreamRegistry(use, current) || !c.isMirrored(current) {
			return nil
		}
		problem.template, problem.remediation = mirrorPathChanged, updateMirror
		problem.parameters.CurrentImage = c.redactImage(current.Name)
	case isInstalled && c.isMirrored(current) && current.Registry() != use.Registry():
		value, _ := findRegistryValue(current.Name, c.currentValues)
		problem.template, problem.remediation = mirrorIgnored, setMirror
		problem.key, problem.cause = value.key, helmvalues.NewCause(c.unit, value.key)
	case isInstalled:
		return c.checkDefaultRegistry(use, current)
	case len(c.currentImages) > 0 && !slices.ContainsFunc(c.currentImages, isAnotherSource):
		problem.template, problem.remediation = imageNotMirrored, mirrorImage
	default:
		return nil
	}
	return c.report(use, problem)
}

// omitsUpstreamRegistry reports whether current is MIRROR/REGISTRY/PATH and use is MIRROR/PATH.
func omitsUpstreamRegistry(use, current image.Use) bool {
	_, path := image.CutRegistry(current.Name)
	upstream, _ := image.CutRegistry(path)
	return upstream != "" && strings.Replace(current.Name, "/"+upstream+"/", "/", 1) == use.Name
}

// checkDefaultRegistry reports a repository in the user's values that the new chart pulls from another registry.
func (c *imageChecker) checkDefaultRegistry(use, current image.Use) []model.Finding {
	_, path := image.CutRegistry(use.Name)
	_, currentPath := image.CutRegistry(current.Name)
	_, wasFromValues := findRegistryValue(current.Name, c.currentValues)
	value, isSpecified := lists.Find(c.values, func(value scalarValue) bool { return image.Parse(value.text).Name == path })
	if !isSpecified || wasFromValues || c.currentChart == nil || path != currentPath || use.SharesRegistry(current.Reference) {
		return nil
	}
	if image.Parse(getString(c.unit.Chart.Defaults, value.key)).Name == path {
		return nil
	}
	problem := imageProblem{status: model.Warn, template: registryChanged, key: value.key, remediation: setRegistry.With(current.Registry())}
	problem.parameters.Registry = current.Registry()
	if registryKey, found := c.findRegistryKey(value.key, use.Registry()); found {
		problem.remediation = retainRegistry.With(c.describeAssignment(current.Registry(), registryKey))
		problem.edits = []model.Edit{{Operation: model.SetField, Path: registryKey.Pointer(), Value: current.Registry(), InValues: true}}
	}
	return c.report(use, problem)
}

// findRegistryKey returns the sibling of repositoryKey whose default is registry, unless a global value may override it.
func (c *imageChecker) findRegistryKey(repositoryKey model.Key, registry string) (model.Key, bool) {
	defaults, parent := c.unit.Chart.Defaults, repositoryKey[:len(repositoryKey)-1]
	isRegistry := func(value scalarValue) bool { return value.text == registry }
	isSiblingRegistry := func(value scalarValue) bool { return isRegistry(value) && len(value.key) == 1 }
	sibling, found := lists.Find(listStrings(defaults.Below(parent)), isSiblingRegistry)
	hasGlobal := slices.ContainsFunc(listStrings(defaults.Below(model.Key{"global"})), isRegistry)
	return parent.With(sibling.key...), found && (!hasGlobal || repositoryKey[0] == "global")
}

// isMirrored reports whether the registry of an installed image is from a value that is still set and is not the default.
func (c *imageChecker) isMirrored(current image.Use) bool {
	value, isFromValues := findRegistryValue(current.Name, c.currentValues)
	return isFromValues && getString(c.unit.Chart.Values, value.key) == value.text &&
		!strings.HasPrefix(getString(c.currentChart.Defaults, value.key)+"/", current.Registry()+"/")
}
