package matrix

import (
	"errors"
	"fmt"

	"github.com/Masterminds/semver/v3"
)

// Chart describes one release of KEDA's Helm chart.
type Chart struct {
	Version Version `yaml:"version" json:"version"`
	// AppVersion is the KEDA that it installs.
	AppVersion Version `yaml:"appVersion" json:"appVersion"`
	// KubeVersion is the constraint in Chart.yaml, if any.
	KubeVersion string `yaml:"kubeVersion,omitempty" json:"kubeVersion,omitempty"`
	// Renders are the kinds of object that it renders with default values.
	Renders []Kind `yaml:"renders" json:"renders"`
	Source  string `yaml:"source" json:"source"`
}

func (c Chart) key() string { return c.Version.String() }

func (c Chart) version() Version { return c.Version }

func (c Chart) validate() error {
	if !c.Version.HasPatch || !c.AppVersion.HasPatch {
		return errors.New("version and appVersion must name a patch, such as 2.20.2")
	}
	if _, err := semver.NewConstraint(c.KubeVersion); c.KubeVersion != "" && err != nil {
		return fmt.Errorf("kubeVersion: %w", err)
	}
	if len(c.Renders) == 0 {
		return errors.New("renders must list the kinds that this chart renders")
	}
	return validateSource(c.Source)
}

var chartTable = newTable[Chart]("charts")

// Charts returns every release of KEDA's chart, oldest first.
func (m *Matrix) Charts() []Chart { return chartTable.rows(m) }

// Chart returns the chart of version v. A minor gives its newest patch.
func (m *Matrix) Chart(v Version) (Chart, bool) {
	return findLast(chartTable.rows(m), func(c Chart) bool { return v.covers(c.Version) })
}

// ChartFor returns the newest chart that installs a KEDA version, or any patch of a minor.
func (m *Matrix) ChartFor(keda Version) (Chart, bool) {
	return findLast(chartTable.rows(m), func(c Chart) bool { return keda.covers(c.AppVersion) })
}

// ChartOn is ChartFor among the charts whose kubeVersion admits a Kubernetes.
func (m *Matrix) ChartOn(keda, kubernetes Version) (Chart, bool) {
	return findLast(chartTable.rows(m), func(c Chart) bool { return keda.covers(c.AppVersion) && c.Admits(kubernetes.String()) })
}

// Admits reports whether Helm accepts the chart on a server that reports gitVersion.
// A vendor's suffix matters here, as it does to Helm.
func (c Chart) Admits(gitVersion string) bool {
	if c.KubeVersion == "" {
		return true
	}
	constraint, err := semver.NewConstraint(c.KubeVersion)
	if err != nil {
		return false
	}
	version, err := semver.NewVersion(gitVersion)
	return err == nil && constraint.Check(version)
}
