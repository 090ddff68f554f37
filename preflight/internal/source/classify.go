package source

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/source/manifest"
)

// Content is the result of classifying a file, which need not be a manifest.
type Content struct {
	Objects []*model.Object
	// MissingData is set for a file that looks deployable and cannot be evaluated as it is.
	MissingData *model.MissingData
	Err         error
}

// ParseCache lets the change and its baseline parse identical files once.
type ParseCache = parallel.Memo[model.Checksum, []*model.Object]

// Classify parses each file once. All callers get the same objects, and must not modify them.
func (f *Files) Classify(ctx context.Context, real, name string) Content {
	file, _ := f.parsed.Do(real, func() (Content, error) { return f.classifyFile(ctx, real, name), nil })
	return file
}

func (f *Files) classifyFile(ctx context.Context, path, name string) Content {
	if ctx.Err() != nil {
		return Content{Err: fmt.Errorf("stopped before %s was read: %w", name, context.Cause(ctx))}
	}
	text, err := f.FS.ReadText(path)
	switch {
	case err != nil:
		return Content{Err: errors.New(strings.Replace(err.Error(), path, name, 1))}
	case isHelmfile(path, text):
		return newHelmfileContent(name)
	case isTerraform(path):
		return classifyTerraform(text, name)
	}
	objects, err := f.Parse(ctx, text, name)
	parseError, isParseError := errors.AsType[*manifest.Error](err)
	switch {
	case !isParseError:
		return Content{Objects: slices.DeleteFunc(objects, isToolConfiguration)}
	case parseError.NotAnObject && isServable(parseError.Kind) && !strings.HasPrefix(filepath.Base(path), "."):
		return Content{
			MissingData: &model.MissingData{
				Reason: fmt.Sprintf("has an object without metadata on line %d", parseError.Line), Kind: model.IncompleteObject,
			},
		}
	case parseError.NotAnObject, parseError.Syntax && !LooksLikeManifest(text):
		return Content{}
	case parseError.Syntax && isTemplate(text):
		return Content{MissingData: &model.MissingData{Reason: "is a template, which was not rendered", Kind: model.UnsupportedSource}}
	default:
		return Content{Err: err}
	}
}

// Parse returns the objects in text. name is the file's name in locations and errors.
func (f *Files) Parse(ctx context.Context, text []byte, name string) ([]*model.Object, error) {
	parse := func() ([]*model.Object, error) { return manifest.BudgetOf(ctx).Parse(text, name) }
	if f.cache == nil {
		return parse()
	}
	sum := sha256.New()
	_, _ = fmt.Fprintf(sum, "%q ", name)
	sum.Write(text)
	objects, err := f.cache.Do(model.Checksum(sum.Sum(nil)), parse)
	// Each side places its objects and marks its hooks.
	return model.CopyObjects(objects), err
}

var helmfileKey = regexp.MustCompile(`(?m)^(releases|helmfiles):`)

func isHelmfile(path string, text []byte) bool {
	isNamedSo := strings.HasPrefix(filepath.Base(path), "helmfile") || strings.HasPrefix(filepath.Base(filepath.Dir(path)), "helmfile")
	return (isNamedSo || bytes.Contains(text, []byte("releases:")) && bytes.Contains(text, []byte(" chart: "))) && helmfileKey.Match(text)
}

func newHelmfileContent(name string) Content {
	return Content{
		MissingData: &model.MissingData{Reason: "is a helmfile, which only helmfile can render", Kind: model.Helmfile, Detail: name},
	}
}

// toolGroups are API groups that no server has: their objects configure a command-line tool.
var toolGroups = []string{
	"skaffold", "kind.x-k8s.io", "k3d.io", "eksctl.io", "kubeadm.k8s.io", "backstage.io", "kpt.dev", "audit.k8s.io",
	"krew.googlecontainertools.github.com",
}

func isToolConfiguration(object *model.Object) bool {
	return isToolGroup(object.Group()) || bytes.Contains(object.JSON, []byte(`"config.kubernetes.io/local-config":"true"`))
}

func isToolGroup(group string) bool {
	return slices.Contains(toolGroups, group) || strings.HasSuffix(group, ".config.k8s.io")
}

// isServable reports whether a server could have kind. It is false for a kubeconfig, for example.
func isServable(kind model.Ref) bool {
	return kind.Kind != "" && (kind.APIVersion == "v1" && kind.Kind != "Config" || kind.Group() != "" && !isToolGroup(kind.Group()))
}

var (
	apiVersionKey = regexp.MustCompile(`(?m)(^|[\s{,])["']?apiVersion["']?\s*:`)
	kindKey       = regexp.MustCompile(`(?m)(^|[\s{,])["']?(kind|metadata)["']?\s*:`)

	helmAction   = regexp.MustCompile(`\{\{[^}]*(\.Values|\.Release\.|\.Chart\.|\binclude ")`)
	actionLine   = regexp.MustCompile(`(?m)^[ \t]*(\{\{.*\}\}|\{%.*%\})[ \t\r]*$`)
	inlineAction = regexp.MustCompile(`\{\{.*?\}\}`)
)

// LooksLikeManifest reports whether text has the keys of a Kubernetes object.
func LooksLikeManifest(text []byte) bool { return apiVersionKey.Match(text) && kindKey.Match(text) }

// isTemplate distinguishes text that is invalid only because of template actions from an invalid manifest with braces.
func isTemplate(text []byte) bool {
	if helmAction.Match(text) {
		return true
	}
	plain := inlineAction.ReplaceAll(actionLine.ReplaceAll(text, nil), []byte("x"))
	_, err := manifest.Parse(plain, "")
	parseError, isParseError := errors.AsType[*manifest.Error](err)
	return !isParseError || !parseError.Syntax
}
