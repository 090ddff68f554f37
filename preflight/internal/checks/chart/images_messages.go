package chart

import (
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// imageParameters contain no Helm value: in Image and CurrentImage, the key of each value replaces it.
type imageParameters struct {
	Image, CurrentImage, ExpectedTag message.External
	Key, Registry                    string
}

type registryMove struct{ From, To model.Key }

type assignment struct {
	Keys  []string
	Value string
}

var (
	imageInvalid = message.Reason[imageParameters]("image-invalid",
		"runs {{.Image}}, which is not a valid image reference, so its pods never start")
	registryRepeated = message.Reason[imageParameters]("image-registry-repeated", "runs {{.Image}}, which has the same registry twice")
	twoRegistries    = message.Reason[imageParameters]("image-two-registries", "runs {{.Image}}, which has two registries: "+
		"the chart prepends its default registry to the value {{.Key}}, which already contains one")
	mirrorPathChanged = message.Reason[imageParameters]("image-mirror-path-changed",
		"runs {{.Image}}, but the installed image is {{.CurrentImage}}")
	mirrorIgnored = message.Reason[imageParameters]("image-mirror-ignored",
		"runs {{.Image}}, because the chart no longer uses the registry in the value {{.Key}}")
	imageNotMirrored = message.Reason[imageParameters]("image-not-mirrored",
		"runs {{.Image}}, which is new, while all installed images come from your own registry")
	registryChanged = message.Reason[imageParameters]("image-registry-changed",
		"runs {{.Image}}, but the installed chart pulls {{.Key}} from {{.Registry}}")
	tagPinned = message.Reason[imageParameters]("image-tag-pinned",
		"runs {{.Image}}, because that value pins the tag, but the chart expects {{.ExpectedTag}}")
	tagReused = message.Reason[imageParameters]("image-tag-reused",
		"runs {{.Image}}, because the old chart's default for {{.Key}} is reused, but the new chart expects {{.ExpectedTag}}")
	imagesValid = message.Reason[int]("images-valid", `found no problem in {{count . "image"}}`)
	noImages    = message.FixedReason("no-chart-images", "the change has no chart with images")
)

// Fragments that say how to set values.
var (
	setByFlag   = message.Define[string]("`{{.}}`")
	setInValues = message.Define[assignment](`{{join .Keys " and "}} set to {{or .Value "an empty string"}}`)
)

var (
	splitReference = message.Fixed("set the registry, the repository and the tag each in the value that the chart defines for it")
	quoteTag       = message.Define[namedItems](
		`the tag is parsed as a number: quote it in {{join .Names " or "}}, or set it with --set-string`)
	removeRegistry   = message.Define[model.Key]("remove the registry from {{.}}")
	setRegistryOnce  = message.Define[model.Key]("set the registry only once: the chart sets it in addition to {{.}}")
	separateRegistry = message.Define[model.Key]("set the registry in the value that the chart defines for it, and remove it from {{.}}")
	moveRegistries   = message.Define[[]registryMove](
		"move the registry {{range $i, $_ := .}}{{if $i}}, {{end}}from {{.From}} to {{.To}}{{end}}")
	clearRegistry  = message.Define[message.Message]("omit the chart's registry with {{.}}")
	updateMirror   = message.Fixed("make the mirror serve the new name, or set the repository to the installed name")
	setMirror      = message.Fixed("set your registry in the value that this chart version defines for the image")
	mirrorImage    = message.Fixed("copy the image to your registry, and set it in the value that the chart defines for it")
	setRegistry    = message.Define[string]("set the chart's registry value to {{.}}")
	retainRegistry = message.Define[message.Message]("keep the registry with {{.}}")
	updateTag      = message.Define[imageParameters]("remove {{.Key}} from the values, or set it to {{.ExpectedTag}}")
	clearTag       = message.Define[message.Message]("use the chart's default tag with {{.}}")
)
