package model

// SourceType is the tool with which Argo CD renders a source.
type SourceType string

// The source types that Options.Plugins takes.
const (
	KustomizeSource SourceType = "kustomize"
	HelmSource      SourceType = "helm"
	DirectorySource SourceType = "directory"
)

// SourceTypes lists all source types.
var SourceTypes = []SourceType{KustomizeSource, HelmSource, DirectorySource}
