package model

// Renderer identifies the Helm that renders a chart. It is plain data, so that a worker process can receive it.
type Renderer struct {
	// Major is 3 or 4, and selects the SDK.
	Major    int
	Evidence RendererEvidence
	// Controller names the release that bundles this Helm, such as "Argo CD 3.4.2", if Evidence is FromController.
	Controller   string
	ExternalRefs ExternalRefSupport
	// KeepsNullDefaults is true for a Helm 4 that keeps a chart's null defaults, as Helm 3 does.
	KeepsNullDefaults bool
	// MissingFunctions are the template functions that a later release of Major added.
	MissingFunctions []string
}

// RendererEvidence is the source of a Renderer's version.
type RendererEvidence int

// The sources of a Renderer's version.
const (
	NoEvidence RendererEvidence = iota
	FromFlag
	FromController
	FromStoredRelease
	FromApplyMethod
)

// ExternalRefSupport specifies how a Helm treats a $ref to an HTTP URL in values.schema.json. That changed in patch releases.
type ExternalRefSupport int

// The values of ExternalRefSupport.
const (
	// MayRejectExternalRefs means that the patch release is unknown.
	MayRejectExternalRefs ExternalRefSupport = iota
	ResolvesExternalRefs
	RejectsExternalRefs
)

// OtherMajor returns the latest Helm 4 for a Helm 3, and the latest Helm 3 for a Helm 4.
func (r Renderer) OtherMajor() Renderer {
	if r.Major == 4 {
		return Renderer{Major: 3}
	}
	return Renderer{Major: 4}
}
