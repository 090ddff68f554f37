package operator

import "strings"

// image is the end of an image reference, which is the part that mirrors keep.
type image struct {
	// name is the last element of the repository's path.
	name, tag string
	// pinned is true when the reference has a digest.
	pinned bool
}

// parseImage accepts any text, as a server does: a reference that cannot be pulled still identifies the image.
func parseImage(reference string) image {
	reference, _, pinned := strings.Cut(reference, "@")
	name, tag, _ := strings.Cut(reference[strings.LastIndexByte(reference, '/')+1:], ":")
	return image{name: name, tag: tag, pinned: pinned}
}
