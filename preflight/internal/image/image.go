// Package image finds the images that objects run, and parses their references.
package image

import (
	"bytes"
	_ "crypto/sha256" // A digest is valid only if its algorithm is linked in.
	_ "crypto/sha512"
	"path"
	"strings"

	"github.com/distribution/reference"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// Use is one field that names an image.
type Use struct {
	Object *model.Object
	// Path is the JSON pointer of the field. Container is empty where a custom resource names the image for its operator.
	Path, Container string
	Reference
}

// Reference is an image's name as it is written.
type Reference struct {
	Text string
	// Name is without the tag and the digest.
	Name, Tag string
}

// Parse splits any text, valid or not.
func Parse(text string) Reference {
	name, _, _ := strings.Cut(text, "@")
	if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, '/') {
		return Reference{text, name[:colon], name[colon+1:]}
	}
	return Reference{text, name, ""}
}

// IsValid reports whether a kubelet can parse the reference.
func (r Reference) IsValid() bool {
	_, err := reference.ParseNormalizedNamed(r.Text)
	return err == nil
}

// Registry is the host that the image is pulled from.
func (r Reference) Registry() string {
	if host, _ := CutRegistry(r.Name); host != "" {
		return host
	}
	return "docker.io"
}

// SharesRegistry reports whether two images come from one registry. Docker Hub has several names.
func (r Reference) SharesRegistry(other Reference) bool {
	isHub := func(r Reference) bool { return strings.HasSuffix("."+r.Registry(), ".docker.io") }
	return r.Registry() == other.Registry() || isHub(r) && isHub(other)
}

// Base is the last part of the name, which a mirror keeps.
func (r Reference) Base() string { return path.Base(r.Name) }

// CutRegistry splits a name after its registry, which is empty if it names none.
func CutRegistry(name string) (host, rest string) {
	if host, rest, found := strings.Cut(name, "/"); found && (strings.ContainsAny(host, ".:") || host == "localhost") {
		return host, rest
	}
	return "", name
}

// In returns the images of an object's containers, wherever it has a pod's spec, and its spec.image.
func In(object *model.Object) (uses []Use) {
	if !bytes.Contains(object.JSON, []byte(`"image"`)) || object.Kind == "CustomResourceDefinition" {
		return nil
	}
	var visit func(pointer string, fields map[string]any)
	visit = func(pointer string, fields map[string]any) {
		for _, key := range jsontree.Keys(fields, nil) {
			if nested, isMap := fields[key].(map[string]any); isMap {
				visit(jsontree.Join(pointer, key), nested)
			}
		}
		for _, key := range []string{"initContainers", "containers"} {
			for i, container := range jsontree.List(fields, key) {
				name, _ := jsontree.At(container, "/name").(string)
				if text, _ := jsontree.At(container, "/image").(string); strings.TrimSpace(text) != "" && name != "" {
					uses = append(uses, Use{object, jsontree.Item(pointer+"/"+key, i) + "/image", name, Parse(text)})
				}
			}
		}
	}
	spec := jsontree.Map(object.Map(), "spec")
	if text, _ := spec["image"].(string); text != "" {
		uses = append(uses, Use{Object: object, Path: "/spec/image", Reference: Parse(text)})
	}
	visit("/spec", spec)
	return uses
}
