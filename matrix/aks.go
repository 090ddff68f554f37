package matrix

import "fmt"

type aksKEDARow struct {
	Kubernetes Version `yaml:"kubernetes"`
	// KEDA has two minors, oldest first, where Microsoft's documents disagree.
	KEDA   []Version `yaml:"keda"`
	Source string    `yaml:"source"`
}

var aksKEDA = newTable[aksKEDARow]("aks-keda")

func (r aksKEDARow) key() string { return r.Kubernetes.WithoutPatch().String() }

func (r aksKEDARow) validate() error {
	if r.Kubernetes.IsZero() || len(r.KEDA) == 0 || r.Source == "" {
		return fmt.Errorf("the AKS row for %q needs kubernetes, keda and source", r.Kubernetes)
	}
	return nil
}

// AKSKEDA returns the KEDA minors, oldest first, that the AKS add-on is documented to run on a Kubernetes version.
func (m *Matrix) AKSKEDA(kubernetes Version) []Version {
	row, _ := findLast(aksKEDA.rows(m), func(r aksKEDARow) bool { return r.Kubernetes.CompareMinor(kubernetes) == 0 })
	return row.KEDA
}
