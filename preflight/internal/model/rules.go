package model

// RuleMatch records that a rule's selector matched an object or a Helm release of the cluster. It contains no value.
type RuleMatch struct {
	// Subject has no kind for a Helm release.
	Subject Ref `json:"subject"`
	// Pointer is the JSON pointer of the container or list item that matched.
	Pointer string `json:"pointer,omitempty"`
	// Failure is a rules.Failure if the condition had no result.
	Failure string `json:"failure,omitempty"`
}
