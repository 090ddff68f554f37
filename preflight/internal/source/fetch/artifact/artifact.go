// Package artifact gets the files of Flux's sources that are not Git: an OCI artifact, or one that is put together from others.
package artifact

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/registry"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"

	"keda-preflight/preflight/internal/source/fetch/download"
)

// The most that an artifact may hold, as it is downloaded and once it is unpacked.
const (
	maxSize  = 256 << 20
	maxFiles = 100_000
)

var errTooLarge = fmt.Errorf("it is past the limit of %d MiB or %d files", maxSize>>20, maxFiles)

// ChartMediaType is the media type of the layer that `helm push` stores a chart in.
const ChartMediaType = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"

// ErrNoLayer is the error of an artifact that has no layer of OCI.MediaType.
var ErrNoLayer = errors.New("no layer of the artifact matches layerSelector.mediaType")

// OCI is the spec of an OCIRepository.
type OCI struct {
	URL, Tag, SemVer, SemVerFilter, Digest string
	// MediaType chooses the layer. Without it, the first is taken.
	MediaType string
	PlainHTTP bool
}

// Pull unpacks the artifact into an existing directory, with the credentials that `docker login` saved.
func (o OCI) Pull(ctx context.Context, directory string) error {
	repository, err := remote.NewRepository(strings.TrimPrefix(o.URL, "oci://"))
	if err != nil {
		return errors.New("it is not the address of a repository")
	}
	authorized := &auth.Client{Client: download.NewClient(maxSize), Cache: auth.NewCache()}
	if store, err := credentials.NewStoreFromDocker(credentials.StoreOptions{}); err == nil {
		authorized.Credential = credentials.Credential(store)
	}
	repository.Client, repository.PlainHTTP = authorized, o.PlainHTTP
	reference, err := o.reference(ctx, repository)
	if err != nil {
		return err
	}
	_, text, err := oras.FetchBytes(ctx, repository, reference, oras.DefaultFetchBytesOptions)
	if err != nil {
		return err
	}
	var manifest ocispec.Manifest
	if err := json.Unmarshal(text, &manifest); err != nil {
		return errors.New("its manifest is not JSON")
	}
	for _, layer := range manifest.Layers {
		if cmp.Or(o.MediaType, layer.MediaType) != layer.MediaType {
			continue
		}
		if layer.Size > maxSize {
			return errTooLarge
		}
		archive, err := content.FetchAll(ctx, repository, layer)
		if err != nil {
			return err
		}
		return Unpack(bytes.NewReader(archive), directory)
	}
	return ErrNoLayer
}

func (o OCI) reference(ctx context.Context, repository *remote.Repository) (string, error) {
	if o.Digest != "" || o.SemVer == "" {
		return cmp.Or(o.Digest, o.Tag, "latest"), nil
	}
	constraint, err := semver.NewConstraint(o.SemVer)
	filter, filterErr := regexp.Compile(o.SemVerFilter)
	if err := cmp.Or(err, filterErr); err != nil {
		return "", err
	}
	tags, err := registry.Tags(ctx, repository)
	var newest *semver.Version
	var newestTag string
	for _, tag := range tags {
		version := o.parseTag(tag)
		if version != nil && filter.MatchString(tag) && constraint.Check(version) && (newest == nil || version.GreaterThan(newest)) {
			newest, newestTag = version, tag
		}
	}
	if newest == nil {
		return "", cmp.Or(err, fmt.Errorf("no tag is in the range %s", o.SemVer))
	}
	return newestTag, nil
}

// parseTag returns nil for a tag that source-controller does not accept as a version, such as "1.2".
func (o OCI) parseTag(tag string) *semver.Version {
	if o.MediaType == ChartMediaType {
		tag = strings.ReplaceAll(tag, "_", "+")
	}
	if strings.Count(tag, ".") < 2 {
		return nil
	}
	version, _ := semver.NewVersion(tag) // It is nil on an error.
	return version
}

// Unpack writes the regular files of a .tar.gz into a directory. Like Flux, it leaves out links.
func Unpack(archive io.Reader, directory string) error {
	unzipped, err := gzip.NewReader(archive)
	if err != nil {
		return errors.New("its layer is not a .tar.gz")
	}
	// Extended headers are not entries, and count only here. A file's header and padding take up to 1 KiB.
	limited := &io.LimitedReader{R: unzipped, N: maxSize + maxFiles<<10}
	entries, size := tar.NewReader(limited), int64(0)
	for files := 0; ; files++ {
		entry, err := entries.Next()
		switch {
		case limited.N == 0:
			return errTooLarge
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		switch size += min(entry.Size, maxSize+1); {
		case size > maxSize || files == maxFiles:
			return errTooLarge
		case entry.Typeflag == tar.TypeReg:
			err = write(directory, entry.Name, entries)
		}
		if err != nil {
			return err
		}
	}
}

func write(directory, name string, content io.Reader) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%s is outside the artifact", name)
	}
	path := filepath.Join(directory, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
