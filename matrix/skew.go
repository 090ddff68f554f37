package matrix

import "errors"

// skew is the number of minors by which a node may be older than the control plane.
type skew struct {
	// Distribution is empty for Kubernetes' own policy.
	Distribution string `yaml:"distribution"`
	// Since is the first kubelet for which the row applies.
	Since  Version `yaml:"since"`
	Minors int     `yaml:"minors"`
	Source string  `yaml:"source"`
}

func (s skew) key() string      { return s.Distribution + " " + s.Since.String() }
func (s skew) version() Version { return s.Since }

func (s skew) validate() error {
	if s.Minors < 1 {
		return errors.New("minors must be at least 1, or no control plane could be upgraded")
	}
	return validateSource(s.Source)
}

var skewTable = newTable[skew]("skew")

// NodeWindow returns the control planes that a kubelet or kube-proxy may run with: by Kubernetes'
// version skew policy and, when one is named, by the stricter rule of a distribution.
func (m *Matrix) NodeWindow(node Version, distribution string) Window {
	findRow := func(name string) (skew, bool) {
		return findLast(skewTable.rows(m), func(s skew) bool { return s.Distribution == name && s.Since.CompareMinor(node) <= 0 })
	}
	allowed, _ := findRow("")
	if stricter, ok := findRow(distribution); ok {
		allowed.Minors = min(allowed.Minors, stricter.Minors)
	}
	return Window{Min: node.WithoutPatch(), Max: Version{Major: node.Major, Minor: node.Minor + allowed.Minors}}
}
