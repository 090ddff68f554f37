package matrix

import (
	"errors"
	"fmt"
	"slices"
)

// Edit is a mechanical fix. Its JSON pointers are relative to the matched object, container, item or Helm values.
type Edit struct {
	// Op is set, remove or move.
	Op    string `yaml:"op"`
	Path  string `yaml:"path"`
	Value any    `yaml:"value"`
	To    string `yaml:"to"`
}

func validateEdits(edits []Edit) error {
	for _, edit := range edits {
		switch {
		case !slices.Contains([]string{"set", "remove", "move"}, edit.Op):
			return fmt.Errorf("op is %q, expected set, remove or move", edit.Op)
		case !pointerSyntax.MatchString(edit.Path):
			return fmt.Errorf("path %q is not a JSON pointer, such as /spec/replicas", edit.Path)
		case (edit.Op == "set") != (edit.Value != nil):
			return errors.New("value is required with op set, and not valid with another op")
		case (edit.Op == "move") != (edit.To != ""):
			return errors.New("to is required with op move, and not valid with another op")
		case edit.To != "" && !pointerSyntax.MatchString(edit.To):
			return fmt.Errorf("to %q is not a JSON pointer, such as /spec/replicas", edit.To)
		}
	}
	return nil
}
