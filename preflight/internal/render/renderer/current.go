package renderer

import "keda-preflight/preflight/internal/model"

// NewCurrentStateJob returns a job that renders owner with the chart version that it specifies. Its Output is discarded.
func (t *Job) NewCurrentStateJob(owner *model.Object) *Job {
	current := *t
	current.Owner, current.isCurrentState, current.Output = owner, true, Output{}
	return &current
}

// AcceptCurrentState returns the unit that a current-state job rendered. If that failed, it adds a note and returns nil.
func (t *Job) AcceptCurrentState(old *model.Unit, err error) *model.Unit {
	if err != nil || old.IsUnrendered() {
		t.AddNote("the current chart of %s could not be rendered, so the new one was not compared with it", t.Owner.Describe())
		return nil
	}
	return old
}
