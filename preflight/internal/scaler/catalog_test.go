package scaler

import (
	"testing"

	"keda-preflight/matrix"
)

func TestFirstDescribedIsWhereTheMatrixBegins(t *testing.T) {
	m := matrix.Default()
	catalog := NewCatalog(m)
	for name, trigger := range m.TriggerTypes() {
		for _, part := range m.ScalerParts(name) {
			if len(part.Settings) > 0 && part.Since.Compare(FirstDescribed) < 0 {
				t.Errorf("the settings of %s in KEDA %s are never judged", name, part.Since)
			}
		}
		exists := trigger.Since.Compare(FirstDescribed) <= 0 && (trigger.Removed.IsZero() || trigger.Removed.Compare(FirstDescribed) > 0)
		// The mock scaler reads no settings.
		if exists && name != "external-mock" && !catalog.Scaler(name).Describes(FirstDescribed) {
			t.Errorf("%s has no settings in KEDA %s", name, FirstDescribed)
		}
	}
}

func TestAPartWithNoSinceBeginsWhereTheQuirksTableSays(t *testing.T) {
	m := matrix.Default()
	row, holds := m.Quirk("keda-settings-not-described", matrix.Version{Major: 2, Minor: 13})
	if !holds || row.Ended != FirstDescribed {
		t.Errorf("the row ends at %q, and FirstDescribed is %q", row.Ended, FirstDescribed)
	}
	// The formats that all types share name no release.
	if since := m.ScalerParts("*")[0].Since; since != row.Ended {
		t.Errorf("got a part since %q, want %q", since, row.Ended)
	}
}
