package matrix

// Window is a range of Kubernetes minors, both ends included.
type Window struct {
	Min Version `yaml:"min" json:"min"`
	Max Version `yaml:"max" json:"max"`
}

// IsZero reports whether there is no window.
func (w Window) IsZero() bool { return w == Window{} }

// Contains reports whether the minor of kubernetes is in the window.
func (w Window) Contains(kubernetes Version) bool {
	return !w.IsZero() && w.Min.CompareMinor(kubernetes) <= 0 && kubernetes.CompareMinor(w.Max) <= 0
}

// String gives "1.26–1.28", "1.26" for one minor, and "" for no window.
func (w Window) String() string {
	if w.Min == w.Max {
		return w.Min.String()
	}
	return w.Min.String() + "–" + w.Max.String()
}

// distanceWithoutWindow ranks a release that publishes no window below any that does.
const distanceWithoutWindow = 100

func (w Window) distanceTo(kubernetes Version) int {
	if w.IsZero() {
		return distanceWithoutWindow
	}
	return max(0, w.Min.Minor-kubernetes.Minor, kubernetes.Minor-w.Max.Minor)
}
