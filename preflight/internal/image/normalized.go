package image

import (
	"strings"

	"github.com/distribution/reference"
)

// Normalized is a reference in full, as a runtime reads it.
type Normalized struct {
	// Repository starts with the registry, such as docker.io/library/redis.
	Repository string
	// Tag is empty if the reference has only a digest.
	Tag    string
	Pinned bool
}

// Normalize returns the zero Image for text that no runtime could pull.
func Normalize(text string) Normalized {
	name, _, pinned := strings.Cut(text, "@")
	named, err := reference.ParseNormalizedNamed(name)
	if err != nil {
		return Normalized{}
	}
	image := Normalized{Repository: named.Name(), Pinned: pinned}
	if tagged, ok := named.(reference.Tagged); ok {
		image.Tag = tagged.Tag()
	} else if !pinned {
		image.Tag = "latest"
	}
	// The library knows only one of Docker Hub's other names.
	if rest, ok := strings.CutPrefix(image.Repository, "registry-1.docker.io/"); ok {
		image.Repository = "docker.io/" + rest
	}
	return image
}
