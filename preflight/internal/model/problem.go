package model

// ProblemKind classifies a UnitProblem.
type ProblemKind int

// The kinds of problem. Each comment names the fields of UnitProblem that the kind sets.
const (
	// UndefinedVariables sets Owner, Names (the variables) and IsRejected.
	UndefinedVariables ProblemKind = iota
	// InvalidVariableName sets Names (the variable) and Field (where it is defined).
	InvalidVariableName
	// MissingDecryption and MissingNamespace set Owner.
	MissingDecryption
	MissingNamespace
	// ExternalArtifactDisabled sets Names (the artifact) and Controller.
	ExternalArtifactDisabled
	// DependencyCycle sets Names (the cycle, with its first element repeated at the end).
	DependencyCycle
	// DependencyNotInCluster and DependencyNotDeployed set Names (the dependency).
	DependencyNotInCluster
	DependencyNotDeployed
	// KustomizeEditFailed sets Field (the option of the Application's kustomize block).
	KustomizeEditFailed
	// KustomizeEditConflict sets Field (the option that forces the edit).
	KustomizeEditConflict
)

// UnitProblem is a reason that a GitOps tool does not apply a unit as it is written. Package coverage has its text.
type UnitProblem struct {
	Kind ProblemKind
	// Object and Path locate the problem.
	Object *Object
	Path   string
	// Certain is false if the problem depends on the tool's version, or on objects that are not in the input.
	Certain bool

	Owner             *Object
	Names             []string
	Field, Controller string
	IsRejected        bool
	// Mutator is an object that may change Owner at admission, so that the problem does not occur. It may be nil.
	Mutator *Object
}
