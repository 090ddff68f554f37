// Package report defines the result of a run and writes it in each output format.
package report

// SchemaVersion is the version of the JSON form of a Report.
const SchemaVersion = 1

// Status is the outcome of a finding, or the verdict of a whole run.
type Status string

const (
	// Fail means there is evidence that the change is rejected or something stops working.
	Fail Status = "fail"
	// Warn means it works, but is untested, deprecated or will never show as in sync.
	Warn Status = "warn"
	// Unknown means the check applies and its evidence is missing.
	Unknown Status = "unknown"
	// Skipped means the check does not apply.
	Skipped Status = "skipped"
	// Pass means the check ran and found no problem.
	Pass Status = "pass"
)

// Report is the result of checking one cluster.
type Report struct {
	SchemaVersion int     `json:"schemaVersion"`
	Verdict       Status  `json:"verdict"`
	Tool          Tool    `json:"tool,omitzero"`
	Cluster       Cluster `json:"cluster"`
	KEDA          KEDA    `json:"keda,omitzero"`
	// Coverage is nil for a run with no chart or manifests.
	Coverage *Coverage `json:"coverage,omitempty"`
	// Error is the reason that a cluster of a fleet could not be checked.
	Error string `json:"error,omitempty"`
	// Notes describe what the run omitted, such as files that are not manifests.
	Notes    []string  `json:"notes,omitempty"`
	Findings []Finding `json:"findings"`
	// Fixed are the findings that the fix command resolved, with their edits.
	Fixed []Finding `json:"fixed,omitempty"`
	// IsFixResult is true for a report of the fix command, and IsDryRun if that wrote no file.
	IsFixResult bool `json:"-"`
	IsDryRun    bool `json:"-"`
	// StaleWaivers are the policy's waivers that have expired or match nothing.
	StaleWaivers []StaleWaiver `json:"staleWaivers,omitempty"`
	// Titles maps each check's ID to its title, for formats that describe their rules.
	Titles map[string]string `json:"-"`
}

// Cluster identifies the cluster that was checked.
type Cluster struct {
	// Source is live, snapshot or offline.
	Source        string `json:"source"`
	Context       string `json:"context,omitempty"`
	Version       string `json:"version,omitempty"`
	TargetVersion string `json:"targetVersion,omitempty"`
	Distribution  string `json:"distribution,omitempty"`
	// EndOfLife is the date on which upstream patches for the version ended, in a run where that is only a remark. It is a date, or
	// "before" and a date for a version that is older than the matrix.
	EndOfLife string `json:"endOfLife,omitempty"`
}

// KEDA has the installed KEDA version and the one that the change installs.
type KEDA struct {
	Version       string `json:"version,omitempty"`
	Namespace     string `json:"namespace,omitempty"`
	TargetVersion string `json:"targetVersion,omitempty"`
}

// Object names a Kubernetes object.
type Object struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name,omitempty"`
}

// Finding is one result of one check, about one object.
type Finding struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	// Reason is a stable code for the kind of finding. Match it instead of Message, whose wording may change.
	Reason string `json:"reason,omitempty"`
	// Subject names what the finding is about when that is not an object, such as "KEDA 2.8.0".
	Subject string `json:"subject,omitempty"`
	Object  Object `json:"object,omitzero"`
	// Path is a JSON pointer into the object.
	Path string `json:"path,omitempty"`
	// Source is where the object is written: file:line, a template or a release.
	Source string `json:"source,omitempty"`
	// FieldSource is the file:line that sets the field at Path, where that is known and is not Source.
	FieldSource string `json:"fieldSource,omitempty"`
	// Location is FieldSource, or else Source, with its column. It is zero if that is not a file.
	Location Location `json:"-"`
	// Destination names the clusters that it applies to, if the change has several destinations.
	Destination string   `json:"destination,omitempty"`
	Message     string   `json:"message"`
	Evidence    []string `json:"evidence,omitempty"`
	Remediation string   `json:"remediation,omitempty"`
	// Patch is configuration that can be pasted.
	Patch string `json:"patch,omitempty"`
	// Edits are what the fix command would verify and apply. ManualFix is why it cannot apply a known edit.
	Edits     []Edit `json:"edits,omitempty"`
	ManualFix string `json:"manualFix,omitempty"`
	// Replacements are Edits as changes of text. They are omitted if they may contain a Secret value or a Helm value.
	Replacements []Replacement `json:"-"`

	// Cause is the same for findings that one remediation resolves, such as those of one missing permission. Its wording may change.
	Cause string `json:"cause,omitempty"`
	// CausedByMissingData is true if Cause is an input that could not be read. The table shows one such finding for each Cause.
	CausedByMissingData bool `json:"-"`
	// ExplainedBy names the check that reports the cause of this finding, about the same object if this has one.
	// A waiver of all those findings covers this one too, unless it is a warning.
	ExplainedBy string `json:"explainedBy,omitempty"`
	// Remark marks a pass or a skip that the report's header mentions.
	Remark bool `json:"remark,omitempty"`
	// Waiver is set if the policy excludes this finding from the verdict.
	Waiver *Waiver `json:"waiver,omitempty"`
	// Baseline marks a problem that the baseline also has. It does not affect the verdict.
	Baseline bool `json:"baseline,omitempty"`
	// Escalated is set when the policy makes this warning fail the run.
	Escalated bool `json:"escalated,omitempty"`
}
