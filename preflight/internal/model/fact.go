package model

// MissingData is the reason that evidence is missing.
type MissingData struct {
	Reason string `json:"reason"`
	// Kind and Detail determine the remediation of the finding.
	Kind   MissingKind `json:"kind,omitempty"`
	Detail string      `json:"detail,omitempty"`
	// Remediation is set by checks, and by snapshots that predate Kind. Collectors do not set it.
	Remediation string `json:"remedy,omitempty"`
	// Inapplicable marks evidence that cannot exist in this kind of run, such as live objects offline.
	// Any other missing data makes a check unknown.
	Inapplicable bool `json:"inapplicable,omitempty"`
	// Cause is the reason of the MissingData that caused this one, if any.
	Cause string `json:"-"`
	// Problem identifies the setting that makes an InvalidSource fail, if it is known.
	Problem *UnitProblem `json:"-"`
}

// MissingKind classifies missing data by its remediation. Snapshots store it, so no value is ever renamed.
type MissingKind string

// The kinds of missing cluster data.
const (
	// Forbidden has the missing permission as its detail.
	Forbidden        MissingKind = "forbidden"
	Unauthorized     MissingKind = "unauthorized"
	ServerError      MissingKind = "server-fault"
	DiscoveryFailed  MissingKind = "discovery-failed"
	NotCollected     MissingKind = "not-collected"
	NeedsLive        MissingKind = "needs-live-cluster"
	SnapshotScope    MissingKind = "snapshot-scope"
	BeyondMatrix     MissingKind = "beyond-matrix"
	Malformed        MissingKind = "malformed"
	KEDANotNamed     MissingKind = "keda-not-named"
	OperatorNotFound MissingKind = "operator-not-found"
	// CorruptRelease has the release's name and namespace as its detail.
	CorruptRelease    MissingKind = "damaged-release"
	DryRunForbidden   MissingKind = "dry-run-forbidden"
	DryRunUnsupported MissingKind = "dry-run-unsupported"
	// UndecidedCondition is a webhook's matchCondition that cannot be evaluated without the real request.
	UndecidedCondition MissingKind = "undecided-condition"
)

// The kinds of missing data in a change.
const (
	UnsupportedSource   MissingKind = "unsupported-source"
	UnreadableSource    MissingKind = "unreadable-source"
	UnpinnedChart       MissingKind = "unpinned-chart"
	UnresolvedReference MissingKind = "unseen-reference"
	InvalidReference    MissingKind = "broken-reference"
	OtherCluster        MissingKind = "other-cluster"
	SeveralClusters     MissingKind = "several-clusters"
	InvalidIgnoreRule   MissingKind = "broken-ignore-rule"
	// InvalidSource is one that its tool cannot render either, so it is a failure.
	InvalidSource MissingKind = "refused-source"
	// InvalidDirectory, UnrenderedChart and Helmfile have the path as their detail.
	InvalidDirectory MissingKind = "broken-folder"
	UnrenderedChart  MissingKind = "unrendered-chart"
	Helmfile         MissingKind = "helmfile"
	// Terraform has the path as its detail, and AbsentSubmodule the commits.
	Terraform              MissingKind = "terraform"
	AbsentSubmodule        MissingKind = "absent-submodule"
	FailedBaseline         MissingKind = "failed-baseline"
	NotFetched             MissingKind = "not-fetched"
	LocalRepository        MissingKind = "local-repository"
	UnexpandedSet          MissingKind = "unexpanded-set"
	UnknownClusters        MissingKind = "unknown-clusters"
	Cycle                  MissingKind = "cycle"
	LimitExceeded          MissingKind = "past-limit"
	UnconfiguredPlugin     MissingKind = "unconfigured-plugin"
	TimedOut               MissingKind = "timed-out"
	SparseCheckout         MissingKind = "sparse-checkout"
	IncompleteObject       MissingKind = "incomplete-object"
	NeedsCurrentState      MissingKind = "needs-today"
	UnrenderedCurrentState MissingKind = "unrendered-today"
	UntracedValues         MissingKind = "untraced-values"
)

// Wrap returns a copy whose reason includes context. The cause and the remediation are preserved.
func (m *MissingData) Wrap(context string) *MissingData {
	if m == nil {
		return nil
	}
	wider := *m
	wider.Reason, wider.Cause = context+": "+m.Reason, m.RootCause()
	return &wider
}

// RootCause returns a string that is equal for all missing data with the same cause.
func (m *MissingData) RootCause() string {
	if m.Cause != "" {
		return m.Cause
	}
	return m.Reason
}

// Fact contains a value or the reason that it is missing. The zero Fact is missing. An incomplete Fact may still contain the part
// that could be read.
type Fact[T any] struct {
	Value       T            `json:"value,omitzero"`
	Complete    bool         `json:"complete,omitempty"`
	MissingData *MissingData `json:"gap,omitempty"`
}

// Known returns a complete fact.
func Known[T any](value T) Fact[T] { return Fact[T]{Value: value, Complete: true} }

// Found returns a fact that is complete if missing is nil, and otherwise contains a partial value.
func Found[T any](value T, missing *MissingData) Fact[T] {
	return Fact[T]{Value: value, Complete: missing == nil, MissingData: missing}
}

// Missing returns why the value is absent or partial, or nil when it is complete.
func (f Fact[T]) Missing() *MissingData {
	switch {
	case f.Complete:
		return nil
	case f.MissingData != nil:
		return f.MissingData
	default:
		return notCollected
	}
}

// Join concatenates the values of parts, and retains the first MissingData.
func Join[T any](parts ...Fact[[]T]) Fact[[]T] {
	var all []T
	var missing *MissingData
	for _, part := range parts {
		if all = append(all, part.Value...); missing == nil {
			missing = part.Missing()
		}
	}
	return Found(all, missing)
}

var notCollected = &MissingData{Reason: "the evidence was not collected", Kind: NotCollected}

// NoCluster is the missing data of every input that requires a real cluster, in a run without one.
var NoCluster = &MissingData{Reason: "needs a live cluster or a snapshot", Inapplicable: true}

// OnlyNamespace returns the missing data for objects outside the namespace that a snapshot is limited to.
func OnlyNamespace(namespace string) *MissingData {
	return &MissingData{Reason: "the snapshot covers only namespace " + namespace, Kind: SnapshotScope}
}
