package model

import (
	"encoding/json"

	rbacv1 "k8s.io/api/rbac/v1"
)

// Inventory is the data that a snapshot stores about the objects that a later change may update or reference.
type Inventory struct {
	// Kinds contains the redacted objects of each kind that was listed, by "Kind.group".
	Kinds map[string]Fact[[]json.RawMessage] `json:"kinds,omitempty"`
	// Namespace is the one namespace that was listed, or "" for all.
	Namespace string `json:"namespace,omitempty"`
}

// DryRun is the server's response to a dry-run write, sent as the unit's tool would send it.
type DryRun struct {
	// Stored is the JSON that the server would store. It is nil for a Secret, and after a rejection.
	Stored    []byte
	Rejection *Rejection
	// Conflict is the rejection of an unforced server-side apply. The other fields then describe a forced apply.
	Conflict *Rejection
	// Warnings are the response's Warning headers, with Secret data redacted.
	Warnings []string
}

// Rejection is the reason that a server rejected a write, with Secret data redacted.
type Rejection struct {
	Code    int
	Reason  string
	Message string
	Causes  []RejectionCause
}

// RejectionCause is one of the errors that a Rejection lists.
type RejectionCause struct {
	// Field is in the server's notation, such as spec.ports[0].port.
	Type, Field, Message string
}

// Access has the authorization attributes of one request.
type Access struct {
	Verb, Group, Resource, Namespace, Name string
}

// Denial is one permission that the current identity does not have.
type Denial struct {
	Access
	// Grant is set if the verb is escalate or bind, which the identity needs only to grant more than its own rules.
	Grant *GrantRules
}

// GrantRules are the two sides that RBAC's escalation prevention compares.
type GrantRules struct {
	// Role is the JSON of the role that the write grants, or nil if the role does not exist.
	Role []byte
	// IdentityRules are the rules of the current identity in the namespace of the write.
	IdentityRules []rbacv1.PolicyRule
}
