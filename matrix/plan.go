package matrix

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Pair is a KEDA on a Kubernetes. A zero KEDA means that none is installed.
type Pair struct {
	KEDA       Version `json:"keda,omitzero"`
	Kubernetes Version `json:"kubernetes,omitzero"`
}

// Step changes either KEDA or Kubernetes.
type Step struct {
	Before, After Pair
	// Tested is false when KEDA does not test the pair that the step leads to.
	Tested bool
	// Chart is the release of KEDA's chart for a step that changes KEDA, if one is compatible.
	Chart Version
}

// ChangesKEDA distinguishes a step of KEDA from a step of Kubernetes.
func (s Step) ChangesKEDA() bool { return s.Before.KEDA != s.After.KEDA }

var (
	// ErrNotCovered means that the matrix has no row for a version.
	ErrNotCovered = errors.New("not in the matrix")
	// ErrNoPath means that KEDA would be broken at the target or on every path to it.
	ErrNoPath = errors.New("no working upgrade path")
)

// Plan orders the upgrades from one pair to another, Kubernetes one minor at a time.
// A zero version in to is chosen so that the plan ends on a tested pair.
//
// No step leads to a broken pair, so from a broken one the first step is a repair, and only that
// step may roll KEDA back. Among such plans it selects the one with the lowest distance from the tested
// windows, then the one with the fewest defective releases, then the fewest changes of KEDA.
func (m *Matrix) Plan(from, to Pair) ([]Step, error) {
	return m.plan(from, to, m.FindPatchedDefect)
}

func (m *Matrix) plan(from, to Pair, findDefect func(Version) (string, bool)) ([]Step, error) {
	moves, err := m.order(from, to, nil, findDefect)
	var steps []Step
	for _, move := range moves {
		steps = append(steps, move.Step)
	}
	return steps, err
}

func (m *Matrix) validateEndpoints(from, to Pair) error {
	switch {
	case from.Kubernetes.IsZero():
		return errors.New("a plan needs the Kubernetes version that runs")
	case to == Pair{}:
		return errors.New("a plan needs a Kubernetes or KEDA version to go to")
	case !to.Kubernetes.IsZero() && to.Kubernetes.Compare(from.Kubernetes) < 0:
		return fmt.Errorf("target Kubernetes %s is older than the %s that runs, and a cluster cannot be downgraded", to.Kubernetes, from.Kubernetes)
	}
	// The installed KEDA may be a vendor's patch, or one newer than the matrix, so only its minor must be covered.
	return cmp.Or(m.Covers(Pair{from.KEDA.WithoutPatch(), from.Kubernetes}), m.Covers(to))
}

// Covers returns an error that wraps ErrNotCovered unless the matrix knows each version that is not zero.
func (m *Matrix) Covers(pair Pair) error {
	if _, ok := m.Kubernetes(pair.Kubernetes); !ok && !pair.Kubernetes.IsZero() {
		oldest, newest := m.KubernetesRange()
		return fmt.Errorf("version %s of Kubernetes is %w, which covers %s", pair.Kubernetes, ErrNotCovered, Window{oldest, newest})
	}
	keda, ok := m.KEDA(pair.KEDA)
	switch all := m.KEDAs(); {
	case !ok && !pair.KEDA.IsZero():
		return fmt.Errorf("KEDA %s is %w, which covers %s", pair.KEDA, ErrNotCovered, Window{all[0].Version, all[len(all)-1].Version})
	case pair.KEDA.HasPatch && !slices.Contains(keda.Releases, pair.KEDA):
		return fmt.Errorf("KEDA %s is %w, where the newest %s is %s", pair.KEDA, ErrNotCovered, keda.Version, keda.Newest())
	}
	return nil
}

func (m *Matrix) explainNoPath(from, to Pair) error {
	kubernetes := cmp.Or(to.Kubernetes, from.Kubernetes)
	keda, _ := m.KEDA(to.KEDA)
	missing := m.Missing(keda, kubernetes)
	if len(missing) == 0 {
		return fmt.Errorf("%w: no KEDA in the matrix works on every Kubernetes on the way to %s", ErrNoPath, kubernetes)
	}
	err := fmt.Errorf("%w: KEDA %s needs %s, which Kubernetes %s does not serve", ErrNoPath, to.KEDA, missing[0].APIVersion, kubernetes)
	if tested, ok := m.NewestTestedOn(kubernetes); ok {
		return fmt.Errorf("%w; KEDA %s is the newest tested there", err, tested.Version)
	}
	return err
}
