package matrix

import "errors"

// settingChanges has the settings that one minor adds to and removes from the Kubernetes components.
// Each map is from a kind of Feature to names, separated by spaces.
type settingChanges struct {
	Version Version           `yaml:"version"`
	Adds    map[string]string `yaml:"adds"`
	Removes map[string]string `yaml:"removes"`
	Source  string            `yaml:"source"`
}

func (s settingChanges) key() string { return s.Version.String() }

func (s settingChanges) version() Version { return s.Version }

func (s settingChanges) validate() error {
	if s.Version.IsZero() || s.Version.HasPatch {
		return errors.New("version must name a minor, such as 1.34")
	}
	return validateSource(s.Source)
}
