package matrix

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// controllerNames are the GitOps controllers that the tables can describe. All but the first are Flux's.
var controllerNames = []string{"argo-cd", "helm-controller", "kustomize-controller", "source-controller"}

func validateControllerName(name string) error {
	if !slices.Contains(controllerNames, name) {
		return fmt.Errorf("controller must be one of %s, not %q", strings.Join(controllerNames, ", "), name)
	}
	return nil
}

// ControllerBehaviour is a behaviour of Argo CD or Flux that depends on its release or on a feature gate.
// The versions of a Flux controller are releases of Flux, such as 2.10, and not the controller's own.
type ControllerBehaviour struct {
	Controller string `yaml:"controller"`
	Name       string `yaml:"name"`
	// Since is the first release that has the behaviour by default, and Until the first that no longer has it. Either may be zero.
	Since Version `yaml:"since"`
	Until Version `yaml:"until"`
	// Backports are the first patches that have it in minors before Since.
	Backports []Version `yaml:"backports"`
	// EnabledBy and DisabledBy name a feature gate whose explicit value overrides the default.
	EnabledBy  string `yaml:"enabledBy"`
	DisabledBy string `yaml:"disabledBy"`
	// OptIn marks a behaviour that no release has by default.
	OptIn  bool   `yaml:"optIn"`
	Source string `yaml:"source"`
}

func (b ControllerBehaviour) key() string { return b.Name }

func (b ControllerBehaviour) validate() error {
	hasRange := !b.Since.IsZero() || !b.Until.IsZero()
	switch {
	case b.Name == "":
		return errors.New("name is required")
	case b.EnabledBy != "" && b.DisabledBy != "":
		return errors.New("enabledBy and disabledBy are mutually exclusive")
	case b.OptIn && (b.EnabledBy == "" || hasRange):
		return errors.New("optIn requires enabledBy, and excludes since and until")
	case !hasRange && b.EnabledBy == "" && b.DisabledBy == "":
		return errors.New("one of since, until, enabledBy and disabledBy is required")
	case !b.Until.IsZero() && b.Since.Compare(b.Until) >= 0:
		return fmt.Errorf("since %s must be less than until %s", b.Since, b.Until)
	}
	if err := validateControllerName(b.Controller); err != nil {
		return err
	}
	return validateSource(b.Source)
}

// IsActive reports whether a controller of that release, started with those feature gates, has the behaviour.
// The zero release means the newest, and a release without a patch means the newest patch of its minor.
func (b ControllerBehaviour) IsActive(release Version, featureGates map[string]bool) bool {
	if enabled, isSet := featureGates[b.EnabledBy]; isSet && b.EnabledBy != "" {
		return enabled
	}
	if disabled, isSet := featureGates[b.DisabledBy]; isSet && b.DisabledBy != "" {
		return !disabled
	}
	isAtLeast := func(bound Version) bool {
		return release.IsZero() || release.Compare(bound) >= 0 || !release.HasPatch && release.CompareMinor(bound) == 0
	}
	isBackported := slices.ContainsFunc(b.Backports, func(patch Version) bool { return release.CompareMinor(patch) == 0 && isAtLeast(patch) })
	return !b.OptIn && (isAtLeast(b.Since) || isBackported) && (b.Until.IsZero() || !isAtLeast(b.Until))
}

var controllerTable = newTable[ControllerBehaviour]("controllers")

// ControllerBehaviour returns the row of the controllers table with that name.
func (m *Matrix) ControllerBehaviour(name string) (ControllerBehaviour, bool) {
	return findLast(controllerTable.rows(m), func(b ControllerBehaviour) bool { return b.Name == name })
}

// controllerRelease relates a minor of Argo CD or Flux to the versions that appear in manifests.
type controllerRelease struct {
	Controller string  `yaml:"controller"`
	Release    Version `yaml:"release"`
	// Tag is the minor of the controller's image tag, where that differs from Release.
	Tag Version `yaml:"tag"`
	// Chart is the first version of the Helm chart that installs Release.
	Chart  Version `yaml:"chart"`
	Source string  `yaml:"source"`
}

func (r controllerRelease) key() string { return r.Controller + " " + r.Release.String() }

func (r controllerRelease) version() Version { return r.Release }

func (r controllerRelease) validate() error {
	if r.Release.IsZero() || r.Tag.IsZero() && r.Chart.IsZero() {
		return errors.New("release and one of tag and chart are required")
	}
	if err := validateControllerName(r.Controller); err != nil {
		return err
	}
	return validateSource(r.Source)
}

var controllerReleaseTable = newTable[controllerRelease]("controller-releases")

// ControllerReleaseOfTag returns the minor of Flux that ships a controller with that image tag, or zero if the table has none.
func (m *Matrix) ControllerReleaseOfTag(controller string, tag Version) Version {
	row, _ := findLast(controllerReleaseTable.rows(m), func(r controllerRelease) bool {
		return r.Controller == controller && !r.Tag.IsZero() && r.Tag.CompareMinor(tag) == 0
	})
	return row.Release
}

// ControllerReleaseOfChart returns the minor that a version of a controller's Helm chart installs, or zero if the table has none.
func (m *Matrix) ControllerReleaseOfChart(controller string, chart Version) Version {
	row, _ := findLast(controllerReleaseTable.rows(m), func(r controllerRelease) bool {
		return r.Controller == controller && !r.Chart.IsZero() && r.Chart.Compare(chart) <= 0
	})
	return row.Release
}
