package model

// SuppliedSchema is the JSON schema of one kind from --schema-location.
type SuppliedSchema struct {
	// Address is the path or the URL, without credentials.
	Address string
	JSON    []byte
}

// UnreadableSchema is the kind of missing data for a SuppliedSchema that exists and cannot be read or compiled.
const UnreadableSchema MissingKind = "unreadable-schema"
