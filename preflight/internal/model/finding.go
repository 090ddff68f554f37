package model

import "keda-preflight/preflight/internal/message"

// Status is the outcome of a finding. It converts to report.Status, which documents the values.
type Status string

// The statuses of a finding.
const (
	Fail    Status = "fail"
	Warn    Status = "warn"
	Unknown Status = "unknown"
	Skipped Status = "skipped"
	Pass    Status = "pass"
)

// Finding is one result of one check. It contains no rendered text: logic reads its typed fields,
// and package present converts it to a report.Finding last.
type Finding struct {
	// Check is the check's ID. The runner sets it, as it does Destinations and Baseline.
	Check  string
	Status Status
	// Reason is created from a template that has a code. Its text follows the subject or the object.
	Reason message.Message

	Subject Subject
	Object  Ref
	// Path is a JSON pointer into Object, or into the values of a Subject that is a chart.
	Path string
	// ValueKeys are the Helm values that the finding is about, where Path does not name one.
	ValueKeys []Key
	// AboutKey is true if the problem is that the field at Path exists, whatever its value.
	AboutKey bool

	// Source is the location of the object, and FieldSource that of the field, where package locate finds it.
	Source, FieldSource Location
	// SubstitutedBy are the Flux Kustomizations that substitute a variable in the field.
	SubstitutedBy []Ref
	// Destinations are the clusters that the finding applies to, where the change has several.
	Destinations []string

	Evidence    []message.Message
	Remediation message.Message
	// Edits are the changes to Object that resolve the finding, if they need no decision by a person.
	Edits []Edit
	// Patch is configuration that the user can paste.
	Patch string
	// CanApplyPatch is true if Patch is an ignore rule that resolves the finding where Edits cannot, with no decision by a person.
	CanApplyPatch bool

	Cause       Cause
	ExplainedBy Explanation
	// Remark marks a pass or a skip that the report's header mentions.
	Remark bool
	// Baseline marks a problem that the baseline has too.
	Baseline bool
}

// IsProblem reports whether the finding is a failure, a warning or unknown.
func (f Finding) IsProblem() bool { return f.Status != Pass && f.Status != Skipped }

// Cause is equal for the findings that one remediation resolves. The zero Cause is shared with no other finding.
type Cause struct {
	// Kind is a noun phrase, such as "release", and Name identifies one instance of it.
	Kind, Name string
}

func (c Cause) String() string {
	if c.Kind == "" || c.Name == "" {
		return c.Kind + c.Name
	}
	return c.Kind + " " + c.Name
}

// ReleaseCause is the cause of the findings about the record of one Helm release.
func ReleaseCause(namespace, name string) Cause { return Cause{"release", namespace + "/" + name} }

// ReleaseImagesCause is the cause of the image problems of a release that its printed upgrade command prevents.
func ReleaseImagesCause(namespace, name string) Cause {
	return Cause{"images of release", namespace + "/" + name}
}

// Explanation refers to the finding of another check that reports why this one arose, about the same object.
type Explanation struct {
	Check string
	// Path, if not empty, is the path that the other finding must have.
	Path string
}

// EditOperation is what an Edit does.
type EditOperation string

// The operations of an edit.
const (
	SetField    EditOperation = "set"
	RemoveField EditOperation = "remove"
	MoveField   EditOperation = "move"
)

// Edit is one change to an object. Its paths are JSON pointers.
type Edit struct {
	Operation EditOperation
	Path      string
	// From is the source path of MoveField.
	From string
	// Value is the value of SetField. A Path that ends in "-" appends it to a list. It is never a Secret value.
	Value any
	// InValues is true if the paths are in the Helm values of the unit that the finding is about. Reports then omit Value.
	InValues bool
}
