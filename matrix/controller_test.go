package matrix

import "testing"

func TestControllerBehaviourFollowsReleaseAndFeatureGates(t *testing.T) {
	added := ControllerBehaviour{Since: v("3.6.6"), Backports: []Version{v("3.5.9")}, EnabledBy: "New"}
	removed := ControllerBehaviour{Until: v("3.6"), DisabledBy: "NoOld"}
	optIn := ControllerBehaviour{OptIn: true, EnabledBy: "New"}
	for _, c := range []struct {
		behaviour ControllerBehaviour
		release   string
		gates     map[string]bool
		want      bool
	}{
		{added, "", nil, true},
		{added, "3.6", nil, true},
		{added, "3.6.6", nil, true},
		{added, "3.6.5", nil, false},
		{added, "3.5.9", nil, true},
		{added, "3.5.8", nil, false},
		{added, "3.4.20", nil, false},
		{added, "3.4", map[string]bool{"New": true}, true},
		{added, "", map[string]bool{"New": false}, false},
		{removed, "", nil, false},
		{removed, "3.6.0", nil, false},
		{removed, "3.5.20", nil, true},
		{removed, "3.5", map[string]bool{"NoOld": true}, false},
		{optIn, "", map[string]bool{"Other": true}, false},
		{optIn, "", map[string]bool{"New": true}, true},
	} {
		if got := c.behaviour.IsActive(v(c.release), c.gates); got != c.want {
			t.Errorf("%+v at release %q with gates %v: got %t", c.behaviour, c.release, c.gates, got)
		}
	}
}
