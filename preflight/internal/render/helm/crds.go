package helm

import (
	"bytes"
	"crypto/sha256"
	"runtime"
	"slices"

	"helm.sh/helm/v3/pkg/chart"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/source/manifest"
)

// CRDFile is a file in crds/ of a chart or an enabled subchart. A worker returns it unparsed, so that all releases and versions of the
// chart share its objects.
type CRDFile struct {
	// Path contains the aliases of subcharts.
	Path string
	// Index is its position among the files in crds/ of Job.Chart, which includes disabled subcharts.
	Index int
}

// listCRDFiles returns the non-empty files in crds/ of processed, which shares their contents with the job's chart.
func (j *Job) listCRDFiles(processed *chart.Chart) (files []CRDFile) {
	all := j.Chart.Build().CRDObjects()
	for _, crd := range processed.CRDObjects() {
		isSameFile := func(other chart.CRD) bool {
			return len(other.File.Data) > 0 && &other.File.Data[0] == &crd.File.Data[0]
		}
		if len(crd.File.Data) > 0 && !j.SkipCRDs {
			files = append(files, CRDFile{crd.Filename, slices.IndexFunc(all, isSameFile)})
		}
	}
	return files
}

// addCRDs inserts the objects of out.CRDFiles before out.Objects. An invalid file makes the render fail.
func (j *Job) addCRDs(out *Output) {
	all := j.Chart.Build().CRDObjects()
	parse := func(file CRDFile) parsedFile { return parseCRDFile(file.Path, all[file.Index].File.Data) }
	var objects []*model.Object
	for _, file := range parallel.Map(out.CRDFiles, parse) {
		if file.err != nil {
			out.Objects, out.StoredSize, out.Errors = nil, 0, ConvertTemplateError(file.err, j.NewRedactor())
			return
		}
		objects = append(objects, file.objects...)
	}
	out.Objects = append(objects, out.Objects...)
}

type parsedFile struct {
	objects []*model.Object
	err     error
}

type fileKey struct {
	path   string
	digest [sha256.Size]byte
}

// parsedCRDs contains the objects of each file in crds/, for as long as the chart that was parsed first is in memory.
var parsedCRDs parallel.Memo[fileKey, []*model.Object]

func parseCRDFile(path string, contents []byte) parsedFile {
	key := fileKey{path, sha256.Sum256(contents)}
	shared, err := parsedCRDs.Do(key, func() ([]*model.Object, error) {
		runtime.AddCleanup(&contents[0], parsedCRDs.Forget, key)
		// An object of a JSON file may refer to the parser's input, which would keep contents in memory.
		return manifest.Parse(bytes.Clone(bytes.TrimPrefix(contents, []byte("\ufeff"))), path)
	})
	objects := model.CopyObjects(shared)
	for _, object := range objects {
		object.Source, object.FromCRDDirectory = model.Location{File: path}, true
	}
	return parsedFile{objects, err}
}
