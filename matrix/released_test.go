package matrix

import (
	"reflect"
	"testing"
)

// Load rejects a table or key that it does not know, so one that was renamed or dropped fails here.
func TestReleasedMatrixFileLoadsEveryRow(t *testing.T) {
	m, err := Load("../fixtures/formats/matrix-1-every-key.yaml")
	if err != nil {
		t.Fatal(err)
	}
	rows := 0
	for _, lists := range m.overrides {
		rows += reflect.ValueOf(lists[0]).Len()
	}
	if len(m.overrides) != 15 || rows != 26 {
		t.Errorf("got %d rows in %d tables, want 26 in 15", rows, len(m.overrides))
	}
}
