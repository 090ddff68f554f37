package matrix

// Support is the level of compatibility of a KEDA with a Kubernetes.
type Support string

// The levels, from best to worst.
const (
	// Tested pairs are in KEDA's published window.
	Tested Support = "tested"
	// Untested pairs have every API that KEDA needs, and are outside its window.
	Untested Support = "untested"
	// Broken pairs lack an API that KEDA needs.
	Broken Support = "broken"
)

// Support returns the compatibility of keda with a stock server of version kubernetes.
func (m *Matrix) Support(keda KEDA, kubernetes Version) Support {
	switch {
	case len(m.Missing(keda, kubernetes)) > 0:
		return Broken
	case keda.Tested.Contains(kubernetes):
		return Tested
	default:
		return Untested
	}
}

// Missing returns the APIs that keda needs and a stock server of version kubernetes does not serve.
func (m *Matrix) Missing(keda KEDA, kubernetes Version) []Kind {
	var missing []Kind
	for _, required := range keda.Requires {
		if api, ok := m.API(required.APIVersion, required.Kind); !ok || !api.ServedOn(kubernetes) {
			missing = append(missing, required)
		}
	}
	return missing
}

// NewestTestedOn returns the last minor of KEDA that is tested on kubernetes.
func (m *Matrix) NewestTestedOn(kubernetes Version) (KEDA, bool) {
	return findLast(kedaTable.rows(m), func(k KEDA) bool { return m.Support(k, kubernetes) == Tested })
}
