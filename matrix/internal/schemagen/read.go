package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"keda-preflight/matrix"
)

// maxReleases is the number of bits in a matrix.ReleaseSet.
const maxReleases = 64

// release is the newest patch of one minor.
type release struct {
	version matrix.Version
	tag     string
	crds    []definition
	// bundledCRDs are those of other projects that the release installs.
	bundledCRDs []definition
}

// definition has the parts of a CRD that are facts about its fields.
type definition struct {
	Kind     string `yaml:"kind"`
	Metadata struct {
		Name string `yaml:"name"`
	} `yaml:"metadata"`
	Spec struct {
		Group string `yaml:"group"`
		Scope string `yaml:"scope"`
		Names struct {
			Kind string `yaml:"kind"`
		} `yaml:"names"`
		Versions []struct {
			Name    string `yaml:"name"`
			Served  bool   `yaml:"served"`
			Storage bool   `yaml:"storage"`
			Schema  struct {
				Root openAPISchema `yaml:"openAPIV3Schema"`
			} `yaml:"schema"`
		} `yaml:"versions"`
	} `yaml:"spec"`
}

type openAPISchema struct {
	Type                 string                    `yaml:"type"`
	Properties           map[string]*openAPISchema `yaml:"properties"`
	Items                *openAPISchema            `yaml:"items"`
	AdditionalProperties *valueSchema              `yaml:"additionalProperties"`
	Required             []string                  `yaml:"required"`
	Default              any                       `yaml:"default"`
	Nullable             bool                      `yaml:"nullable"`
	IntOrString          bool                      `yaml:"x-kubernetes-int-or-string"`
	PreservesUnknown     bool                      `yaml:"x-kubernetes-preserve-unknown-fields"`
	EmbeddedResource     bool                      `yaml:"x-kubernetes-embedded-resource"`
}

// valueSchema is a schema, or a boolean, which is read as a schema without a type.
type valueSchema struct{ openAPISchema }

func (v *valueSchema) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return nil
	}
	return node.Decode(&v.openAPISchema)
}

// cloneTemplate is the value of -clones.
type cloneTemplate string

func (c cloneTemplate) runGit(repository string, arguments ...string) (string, error) {
	owner, name, _ := strings.Cut(repository, "/")
	directory := strings.NewReplacer("{owner}", owner, "{name}", name).Replace(string(c))
	var stderr bytes.Buffer
	command := exec.Command("git", append([]string{"-C", directory}, arguments...)...)
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s in the clone of %s: %w: %s", strings.Join(arguments, " "), repository, err, &stderr)
	}
	return string(output), nil
}

var (
	releaseTag = regexp.MustCompile(`(?m)^v?\d+\.\d+\.\d+$`)
	releaseURL = regexp.MustCompile(`github\.com/([\w-]+/[\w-]+)/releases/download/([^/]+)/`)
)

// listReleases returns the newest patch of each minor from since, oldest first. tags has one tag on each line.
func listReleases(tags string, since matrix.Version) []release {
	var releases []release
	for _, tag := range releaseTag.FindAllString(tags, -1) {
		version, err := matrix.ParseVersion(tag)
		if err == nil && version.CompareMinor(since) >= 0 {
			releases = append(releases, release{version: version, tag: tag})
		}
	}
	slices.SortFunc(releases, func(a, b release) int { return b.version.Compare(a.version) })
	releases = slices.CompactFunc(releases, func(a, b release) bool { return a.version.CompareMinor(b.version) == 0 })
	slices.Reverse(releases)
	return releases
}

func readReleases(p project, clones cloneTemplate) ([]release, error) {
	tags, err := clones.runGit(p.Repository, "tag")
	if err != nil {
		return nil, err
	}
	releases := listReleases(tags, cmp.Or(p.StorageSince, p.Since))
	if len(releases) == 0 || len(releases) > maxReleases {
		return nil, fmt.Errorf("%d minors have a tag since %s, expected 1 to %d", len(releases), p.Since, maxReleases)
	}
	reader := crdReader{p, clones, map[string][]definition{}}
	for i, r := range releases {
		releases[i].crds, err = reader.readRelease(r.tag)
		if err != nil {
			return nil, err
		}
		if len(releases[i].crds) == 0 {
			return nil, fmt.Errorf("tag %s has no CRD in %v", r.tag, p.Paths)
		}
		if p.Bundles != nil {
			releases[i].bundledCRDs, err = crdReader{*p.Bundles, clones, reader.byBlob}.readTree(p.Repository, r.tag)
			if err != nil {
				return nil, err
			}
		}
	}
	return releases, nil
}

type crdReader struct {
	project project
	clones  cloneTemplate
	// byBlob lets a file that several releases share be parsed once.
	byBlob map[string][]definition
}

func (r crdReader) readRelease(tag string) ([]definition, error) {
	if r.project.PinnedBy == "" {
		return r.readTree(r.project.Repository, tag)
	}
	pins, err := r.clones.runGit(r.project.Repository, "show", tag+":"+r.project.PinnedBy)
	if err != nil {
		return nil, err
	}
	var all []definition
	for _, pin := range releaseURL.FindAllStringSubmatch(pins, -1) {
		crds, err := r.readTree(pin[1], pin[2])
		if err != nil {
			return nil, err
		}
		all = append(all, crds...)
	}
	return all, nil
}

func (r crdReader) readTree(repository, tag string) ([]definition, error) {
	listing, err := r.clones.runGit(repository, append([]string{"ls-tree", "-r", "--format=%(objectname) %(path)", tag}, r.project.Paths...)...)
	if err != nil {
		return nil, err
	}
	var all []definition
	for line := range strings.Lines(listing) {
		blob, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		if extension := path.Ext(file); extension != ".yaml" && extension != ".yml" {
			continue
		}
		if _, isParsed := r.byBlob[blob]; !isParsed {
			text, err := r.clones.runGit(repository, "cat-file", "blob", blob)
			if err != nil {
				return nil, err
			}
			r.byBlob[blob], err = parseCRDs(text, r.project.Groups)
			if err != nil {
				return nil, fmt.Errorf("%s %s:%s: %w", repository, tag, file, err)
			}
		}
		all = append(all, r.byBlob[blob]...)
	}
	return all, nil
}

// parseCRDs returns the CRDs of a YAML stream whose group ends in one of groupSuffixes.
func parseCRDs(text string, groupSuffixes []string) ([]definition, error) {
	var crds []definition
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var crd definition
		if err := decoder.Decode(&crd); errors.Is(err, io.EOF) {
			return crds, nil
		} else if err != nil {
			return nil, err
		}
		isSelected := slices.ContainsFunc(groupSuffixes, func(suffix string) bool { return strings.HasSuffix(crd.Spec.Group, suffix) })
		if crd.Kind == "CustomResourceDefinition" && isSelected {
			crds = append(crds, crd)
		}
	}
}
