package matrix

import "fmt"

// TriggerType specifies which KEDA releases have a scaler.
type TriggerType struct {
	Type  string  `yaml:"type"`
	Since Version `yaml:"since"`
	// Removed is the first release without it, or zero.
	Removed Version `yaml:"removed"`
	Source  string  `yaml:"source"`
}

var triggerTypes = newTable[TriggerType]("triggers")

func (t TriggerType) key() string { return t.Type }

func (t TriggerType) validate() error {
	if t.Type == "" || t.Since.IsZero() || t.Source == "" {
		return fmt.Errorf("trigger %q needs type, since and source", t.Type)
	}
	return nil
}

// TriggerTypes returns every trigger type that any KEDA release has had, by name.
func (m *Matrix) TriggerTypes() map[string]TriggerType {
	types := map[string]TriggerType{}
	for _, row := range triggerTypes.rows(m) {
		types[row.Type] = row
	}
	return types
}
