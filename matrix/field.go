package matrix

import "errors"

// Field is the lifecycle of a field of a built-in type that not every Kubernetes stores.
// A field without a row is stored wherever its parent is.
type Field struct {
	// Type is the Go type in the linked k8s.io/api, such as "core/v1.PodSpec", and Name the field's JSON name.
	Type string `yaml:"type" json:"type"`
	Name string `yaml:"name" json:"name"`
	// Introduced is the first Kubernetes that knows the field, and Removed the first that no longer does.
	Introduced Version `yaml:"introduced,omitempty" json:"introduced,omitzero"`
	Removed    Version `yaml:"removed,omitempty" json:"removed,omitzero"`
	// Gate is the feature gate without which a server drops the field.
	Gate string `yaml:"gate,omitempty" json:"gate,omitempty"`
	// Enabled is the first Kubernetes that has Gate on by default, and zero when none has.
	Enabled Version `yaml:"enabled,omitempty" json:"enabled,omitzero"`
	// KeptValue is the one value that a server stores even with Gate off.
	KeptValue string `yaml:"keptValue,omitempty" json:"keptValue,omitempty"`
	Source    string `yaml:"source" json:"source"`
}

// KnownOn reports whether a server of version v has the field in its schema.
func (f Field) KnownOn(v Version) bool {
	return f.Introduced.CompareMinor(v) <= 0 && (f.Removed.IsZero() || v.CompareMinor(f.Removed) < 0)
}

// GatedOn reports whether a stock server of version v has the field's feature gate off.
func (f Field) GatedOn(v Version) bool {
	return f.Gate != "" && (f.Enabled.IsZero() || v.CompareMinor(f.Enabled) < 0)
}

func (f Field) key() string { return f.Type + "." + f.Name }

func (f Field) validate() error {
	switch {
	case f.Type == "" || f.Name == "":
		return errors.New("type and name are both needed")
	case f.Gate == "" && !f.Enabled.IsZero():
		return errors.New("enabled needs the gate that is enabled")
	}
	return validateSource(f.Source)
}

var fieldTable = newTable[Field]("fields")

type fieldsByType struct{}

// FieldsOf returns the rows of a type, by field name.
func (m *Matrix) FieldsOf(goType string) map[string]Field {
	return derive(m, fieldsByType{}, func() map[string]map[string]Field {
		index := map[string]map[string]Field{}
		for _, field := range fieldTable.rows(m) {
			if index[field.Type] == nil {
				index[field.Type] = map[string]Field{}
			}
			index[field.Type][field.Name] = field
		}
		return index
	})[goType]
}
