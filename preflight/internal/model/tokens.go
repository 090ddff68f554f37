package model

import (
	"crypto/sha256"
	"encoding/hex"
)

// Digest is the hash of a setting that may come from a Helm value. It is comparable, and safe to store in a snapshot.
type Digest string

// HashSetting returns the digest of text. The digest of "" is "".
func HashSetting(text string) Digest {
	if text == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(text))
	return Digest(hex.EncodeToString(sum[:12]))
}

// HashServiceAccount returns the digest under which a TokenPolicy lists a ServiceAccount.
func HashServiceAccount(namespace, name string) Digest { return HashSetting(namespace + "/" + name) }

// TokenPolicy is the part of an operator's configuration that selects the ServiceAccount tokens that it may send.
type TokenPolicy struct {
	// Legacy is true when audiences are not enforced.
	Legacy bool `json:"legacy,omitempty"`
	// Invalid is true when the operator or its chart rejects the configuration.
	Invalid bool `json:"invalid,omitempty"`
	// Indirect is true when the audiences may come from a ConfigMap or Secret, which is not read.
	Indirect bool `json:"indirect,omitempty"`
	// ServiceAccounts are those that have an audience mapping.
	ServiceAccounts []Digest `json:"serviceAccounts,omitempty"`
	// Audiences are those that a token file may have.
	Audiences []Digest `json:"audiences,omitempty"`
	// MayApproveAPIAudience is true when one of Audiences has the form of an API server's.
	MayApproveAPIAudience bool `json:"mayApproveAPIAudience,omitempty"`
	// ProjectedTokens maps the path of each projected token to its audience, which is "" for the API server's.
	ProjectedTokens map[Digest]Digest `json:"projectedTokens,omitempty"`
	// DefaultVaultFile is the token file of a Vault login that has no credential. It is "" when no volume provides it.
	DefaultVaultFile Digest `json:"defaultVaultFile,omitempty"`
}

// TokenUse is one ServiceAccount token that an authentication sends.
type TokenUse struct {
	// Path is the JSON pointer of the field that selects the token.
	Path string `json:"path"`
	// ForVault is true for Vault's Kubernetes login, and false for a boundServiceAccountToken.
	ForVault bool `json:"forVault,omitempty"`
	// ServiceAccount names the one that the operator requests a token for. It is empty for a token file.
	ServiceAccount string `json:"serviceAccount,omitempty"`
	// File is the path of the token file. UsesDefaultFile is true when the operator's configuration selects it.
	File            Digest `json:"file,omitempty"`
	UsesDefaultFile bool   `json:"usesDefaultFile,omitempty"`
	// HasPlaceholder is true when the name or the path is substituted at deployment.
	HasPlaceholder bool `json:"-"`
}
