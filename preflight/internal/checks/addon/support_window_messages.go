package addon

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/message"
)

type supportParameters struct {
	Name    string
	Version matrix.Version
	// Claim is what the maintainers state about Window: "supported" or "tested".
	Claim  string
	Window string `message:"volatile"`
	// Bound is the oldest or the newest version of the add-on in the matrix.
	Bound, Target matrix.Version
	// Retired is the date on which the project was retired, if that has passed.
	Retired string
}

type addOnUpgrade struct {
	Name, Claim     string
	Version, Target matrix.Version
	Window          string `message:"volatile"`
	OneMinorAtATime bool
	IsOutsideWindow bool
	NeedsOrdering   bool
}

// defineSupportReason defines a reason that starts with the add-on's name and version, and ends with its retirement.
func defineSupportReason(code, text string) message.Template[supportParameters] {
	const retirement = "{{with .Retired}}; the project was retired in {{.}}, and gets no more fixes{{end}}"
	return message.Reason[supportParameters](code, "{{.Name}}{{if set .Version}} {{.Version}}{{end}} "+text+retirement)
}

const supportUnknown = ", so its support for Kubernetes {{.Target}} is not known"

var (
	versionUnknown  = defineSupportReason("addon-version-unknown", "has no version in its image's tag or its app.kubernetes.io/version label")
	notInMatrix     = defineSupportReason("addon-not-in-matrix", "is not in the matrix, whose newest is {{.Bound}}"+supportUnknown)
	olderThanMatrix = defineSupportReason("addon-older-than-matrix", "is older than the matrix, which starts at {{.Bound}}"+supportUnknown)
	tooOld          = defineSupportReason("addon-too-old", "is older than {{.Bound}}, which is {{.Claim}} on Kubernetes {{.Window}}")
	outsideWindow   = defineSupportReason("addon-outside-window", "is {{.Claim}} on Kubernetes {{.Window}}, not on {{.Target}}")
	insideWindow    = defineSupportReason("addon-inside-window", "is {{.Claim}} on Kubernetes {{.Target}} ({{.Window}})")

	imageEvidence = message.Define[string]("image {{.}}")

	specifyTag     = message.Fixed("add the tag before the digest, as in IMAGE:TAG@DIGEST, or set that label")
	extendMatrix   = message.Fixed("add its window with --matrix FILE, or use a release of keda-preflight that has it")
	replaceProject = message.Fixed("plan a migration to another project")

	upgradeKubernetes = message.Define[matrix.Version]("upgrade Kubernetes to ≥{{.}}")
	useOlderVersion   = message.Define[addOnUpgrade]("use {{.Name}} {{.Version}} until then")
	findNewerRelease  = message.Define[addOnUpgrade](
		"no later {{.Name}} in the matrix is {{.Claim}} on Kubernetes {{.Target}}: see what its maintainers have released since")
	upgradeAddOn = message.Define[addOnUpgrade]("upgrade {{.Name}} to {{.Version}}{{if .OneMinorAtATime}}, one minor at a time{{end}}" +
		"{{if .IsOutsideWindow}}; it is {{.Claim}} on Kubernetes {{.Window}}, " +
		"and no later version in the matrix is {{.Claim}} on {{.Target}}{{end}}" +
		"{{if .NeedsOrdering}}; the plan command puts the upgrades in a safe order{{end}}")
)
