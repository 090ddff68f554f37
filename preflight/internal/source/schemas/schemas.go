// Package schemas reads the JSON schemas of custom resources from the locations of --schema-location.
package schemas

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/source/fetch/download"
	"keda-preflight/preflight/internal/textfile"
)

// Location is a path or an HTTP URL, as a template in kubeconform's syntax.
type Location struct {
	template *template.Template
	// IsURL is true if reading the location contacts a host.
	IsURL bool
	// directory is the part of a path before its first variable.
	directory string
}

// variables are those of kubeconform's templates.
type variables struct {
	NormalizedKubernetesVersion, StrictSuffix, ResourceKind, ResourceAPIVersion, Group, KindSuffix string
}

// defaultLayout is what kubeconform appends to a location that does not name a JSON file.
const defaultLayout = "/{{.NormalizedKubernetesVersion}}-standalone{{.StrictSuffix}}/{{.ResourceKind}}{{.KindSuffix}}.json"

// ParseLocations omits "default", which is kubeconform's name for the schemas of the built-in kinds.
func ParseLocations(texts []string) ([]Location, error) {
	var locations []Location
	for _, text := range texts {
		if text == "default" {
			continue
		}
		pattern := text
		if !strings.HasSuffix(pattern, "json") {
			pattern += defaultLayout
		}
		parsed, err := template.New("").Parse(pattern)
		if err == nil {
			err = parsed.Execute(io.Discard, variables{})
		}
		if err != nil || text == "" {
			const example = "schemas/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json"
			return nil, fmt.Errorf("--schema-location %q is not a template in kubeconform's syntax, such as %s", redact.URLCredentials(text), example)
		}
		prefix, _, _ := strings.Cut(pattern, "{{")
		isURL := strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
		locations = append(locations, Location{parsed, isURL, filepath.Dir(prefix)})
	}
	return locations, nil
}

// validKind matches "GROUP/VERSION KIND". Those come from the change, so they must not be able to leave a location's directory or host.
var validKind = regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9-]+)+/[a-z0-9-]+ [A-Za-z0-9-]+$`)

// Find returns the schema of kind from the first location that has one. The value is nil if none has.
func Find(ctx context.Context, locations []Location, kind model.Ref, kubernetes matrix.Version) model.Fact[*model.SuppliedSchema] {
	if !validKind.MatchString(kind.APIVersion + " " + kind.Kind) {
		return model.Known[*model.SuppliedSchema](nil)
	}
	for _, location := range locations {
		for _, address := range location.listAddresses(kind, kubernetes) {
			text, err := location.read(ctx, address)
			switch {
			case err == nil:
				return model.Known(&model.SuppliedSchema{Address: redact.URLCredentials(address), JSON: text})
			case !errors.Is(err, fs.ErrNotExist):
				reason := fmt.Sprintf("schema %s cannot be read: %v", redact.URLCredentials(address), err)
				return model.Fact[*model.SuppliedSchema]{MissingData: &model.MissingData{Reason: reason, Kind: model.UnreadableSchema}}
			}
		}
	}
	return model.Known[*model.SuppliedSchema](nil)
}

// listAddresses expands the template for each value of kubeconform's -kubernetes-version and -strict that can apply.
func (l Location) listAddresses(kind model.Ref, kubernetes matrix.Version) (addresses []string) {
	group, version, _ := strings.Cut(kind.APIVersion, "/")
	firstLabel, _, _ := strings.Cut(group, ".")
	for _, release := range []string{fmt.Sprintf("v%d.%d.%d", kubernetes.Major, kubernetes.Minor, kubernetes.Patch), "master"} {
		for _, strictSuffix := range []string{"-strict", ""} {
			var address strings.Builder
			values := variables{release, strictSuffix, strings.ToLower(kind.Kind), version, group, "-" + firstLabel + "-" + version}
			if l.template.Execute(&address, values) == nil && !slices.Contains(addresses, address.String()) {
				addresses = append(addresses, address.String())
			}
		}
	}
	return addresses
}

// read returns fs.ErrNotExist if the location has no such schema.
func (l Location) read(ctx context.Context, address string) ([]byte, error) {
	if l.IsURL {
		return fetchSchema(ctx, address)
	}
	// The directory can be part of the change, and so can contain a symbolic link to any file.
	root := textfile.Repository(l.directory)
	if root == "" {
		root = l.directory
	}
	if textfile.Confine(root, address) != nil {
		return nil, errors.New("a symbolic link leads out of " + root)
	}
	return textfile.Read(address, nil)
}

func fetchSchema(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errors.New("it is not a valid URL")
	}
	response, err := download.NewClient(download.MaxSize).Do(request)
	if requestError, failed := errors.AsType[*url.Error](err); failed {
		return nil, requestError.Err // The outer error repeats the URL with its query.
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		return io.ReadAll(response.Body)
	case http.StatusNotFound:
		return nil, fs.ErrNotExist
	default:
		return nil, fmt.Errorf("HTTP status %d", response.StatusCode)
	}
}
