package source

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/source/vfs"
	"keda-preflight/preflight/internal/textfile"
)

// ChartFile is the file that marks a chart's directory.
const ChartFile = "Chart.yaml"

// ManifestExtensions are the extensions of the files that may contain manifests.
var ManifestExtensions = []string{".yaml", ".yml", ".json"}

// walker finds the entries under an input, without reading the files.
type walker struct {
	ctx        context.Context
	input      *Input
	exclusions *Exclusions
	entries    []*Entry
	others     []string

	// seen contains real paths, so that links neither loop nor define a file twice.
	seen  map[string]bool
	links []string
}

func walkInput(ctx context.Context, p *Input, excluded *Exclusions) (*walker, error) {
	w := &walker{ctx: ctx, input: p, exclusions: excluded, seen: map[string]bool{}}
	err := w.visitPath(p.Directory, fs.ModeDir)
	for i := 0; i < len(w.links) && err == nil; i++ {
		link := w.links[i]
		info, broken := os.Stat(link)
		switch target := vfs.RealPath(link); {
		case broken == nil && textfile.Confine(p.Root, link) == nil:
			err = w.visitPath(target, info.Mode())
		case broken == nil && (info.IsDir() || HasManifestExtension(link)):
			w.addEntry(File, link).MissingData = &model.MissingData{
				Reason: "is a symlink to a path outside the repository", Kind: model.InvalidDirectory, Detail: p.FormatPath(link),
			}
		default:
			w.others = append(w.others, p.FormatPath(link))
		}
	}
	return w, err
}

// addEntry ignores a file that an earlier path already included.
func (w *walker) addEntry(form Kind, path string) *Entry {
	e := &Entry{Kind: form, Path: path, Name: w.input.FormatPath(path), Input: w.input}
	w.entries = append(w.entries, e)
	return e
}

// HasManifestExtension reports whether path ends in one of ManifestExtensions.
func HasManifestExtension(path string) bool {
	return slices.Contains(ManifestExtensions, strings.ToLower(filepath.Ext(path)))
}

func (w *walker) visitPath(path string, mode fs.FileMode) error {
	if w.seen[path] || w.exclusions.Matches(w.input, path, mode.IsDir()) {
		return nil
	}
	w.seen[path] = true
	switch {
	case mode&fs.ModeSymlink != 0:
		w.links = append(w.links, path)
	case mode.IsDir() && path != w.input.Directory && IsOwnTempDirectory(path):
	case mode.IsDir():
		return w.visitDirectory(path)
	case !mode.IsRegular():
		w.others = append(w.others, w.input.FormatPath(path))
	case kustomize.IsKustomization(path):
		w.addEntry(Kustomization, path)
	case HasManifestExtension(path), filepath.Ext(path) == ".gotmpl", isTerraform(path):
		w.addEntry(File, path)
	case filepath.Ext(path) == ".jsonnet":
		w.addEntry(File, path).MissingData = &model.MissingData{
			Reason: "is Jsonnet, which keda-preflight cannot render", Kind: model.UnsupportedSource,
		}
	default:
		w.others = append(w.others, w.input.FormatPath(path))
	}
	return nil
}

func (w *walker) visitDirectory(path string) error {
	entries, err := os.ReadDir(path)
	switch isInput := path == w.input.Directory; {
	case err != nil && isInput:
		return err
	case err != nil:
		w.addEntry(File, path).Err = err
		return nil
	case !isInput && w.input.IsInGit && IsNestedCheckout(w.ctx, path):
		w.others = append(w.others, w.input.FormatPath(path))
		return nil
	}
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ChartFile }) {
		w.addEntry(Chart, path)
		return nil
	}
	for _, entry := range entries {
		if entry.Name() == ".git" {
			continue
		}
		if err := w.visitPath(filepath.Join(path, entry.Name()), entry.Type()); err != nil {
			return err
		}
	}
	return nil
}

// ownTempDirectory matches the names of the directories that this program creates in $TMPDIR.
var ownTempDirectory = regexp.MustCompile(`^keda-preflight-(git|worker|overlay|chart)-\d+$`)

// IsOwnTempDirectory reports whether a run of this program created directory. $TMPDIR may be within a path of -f.
func IsOwnTempDirectory(directory string) bool {
	return ownTempDirectory.MatchString(filepath.Base(directory))
}

// IsChart reports whether directory has a Chart.yaml.
func IsChart(directory string) bool { return vfs.Exists(filepath.Join(directory, ChartFile)) }
