// Package storage decodes the release records that Helm stores in Secrets and ConfigMaps.
package storage

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"helm.sh/helm/v3/pkg/chart"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keda-preflight/preflight/internal/collect/extract/operator"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm/helmvalues"
	"keda-preflight/preflight/internal/source/manifest"
)

// MaxReleaseSize is the maximum decompressed size of one record.
const MaxReleaseSize = 64 << 20

// Object is the Secret or ConfigMap that contains one revision of a release.
type Object struct {
	Kind string
	Meta *metav1.ObjectMeta
	// Payload is base64 of gzipped JSON.
	Payload []byte
}

// Record is one revision of a release.
type Record struct {
	model.Release
	// Manifest and Values are set by Decode only, and never leave the process.
	Manifest []*model.Object
	Values   map[string]any
	// ByHelm4 is true if Helm 4 wrote the revision.
	ByHelm4 bool

	// SDKChart and ManifestText are set by Decode only. A stored chart has no subcharts.
	SDKChart     *chart.Chart
	ManifestText string
}

// Renderer returns the Helm that wrote the revision. In a snapshot, only a server-side apply identifies Helm 4.
// A record of Helm 3 is no evidence, since Helm 4 upgrades such releases too.
func (r *Record) Renderer() model.Renderer {
	if r != nil && (r.ByHelm4 || r.ServerSide) {
		return model.Renderer{Major: 4, Evidence: model.FromStoredRelease}
	}
	return model.Renderer{Major: 3}
}

// storedRelease declares the required fields of Helm 3's and Helm 4's record. The decoder skips the others.
type storedRelease[C any] struct {
	Name        string         `json:"name"`
	Chart       C              `json:"chart"`
	Config      jsontext.Value `json:"config"`
	Manifest    string         `json:"manifest"`
	ApplyMethod string         `json:"apply_method"`
}

// chartSummary is a chart without its files.
type chartSummary struct {
	Metadata *chart.Metadata `json:"metadata"`
	Values   jsontext.Value  `json:"values"`
}

// DecodeSummary decodes a revision without its manifest, values and chart files.
func DecodeSummary(stored Object) Record { return decodeRecord(stored, false) }

// Decode decodes a revision with its objects and values.
func Decode(stored Object) Record { return decodeRecord(stored, true) }

func decodeRecord(stored Object, withContent bool) Record {
	labels := stored.Meta.Labels
	record := Record{Release: model.Release{
		Name: cmp.Or(labels["name"], stored.Meta.Name), Namespace: stored.Meta.Namespace,
		Storage: stored.Kind, Status: labels["status"],
	}}
	record.Revision, _ = strconv.Atoi(labels["version"]) // Without the label it counts as the oldest.
	if err := record.decodeFields(stored.Payload, withContent); err != nil {
		record.MissingData = &model.MissingData{
			Reason: fmt.Sprintf("its record cannot be decoded: %v", err),
			Kind:   model.CorruptRelease, Detail: record.Name + " " + record.Namespace,
		}
	}
	return record
}

func (r *Record) decodeFields(payload []byte, withContent bool) error {
	release, err := decodePayload[chartSummary](payload)
	if err != nil {
		return err
	}
	metadata := cmp.Or(release.Chart.Metadata, &chart.Metadata{})
	r.Chart, r.ChartVersion, r.KubeVersion, r.Deprecated = metadata.Name, metadata.Version, &metadata.KubeVersion, metadata.Deprecated
	r.ServerSide, r.ByHelm4 = release.ApplyMethod == "ssa", release.ApplyMethod != ""
	objects, err := manifest.Parse([]byte(release.Manifest), "manifest")
	if err != nil {
		return err
	}
	for _, object := range objects {
		r.Objects = append(r.Objects, object.Ref)
		object.Source = model.Location{Origin: "release " + r.Namespace + "/" + r.Name}
	}
	r.NonCanonicalObjects = findNonCanonicalKinds(release.Manifest, r.Objects)
	var values map[string]any
	if slices.Contains(metadata.Dependencies, nil) {
		return errors.New("the stored chart is corrupt")
	}
	kedaKey, hasKEDA := findKEDAKey(metadata, release.Manifest)
	if len(release.Config) > 0 && (withContent || hasKEDA) && jsontree.Unmarshal(release.Config, &values) != nil {
		return errors.New("its values are not a mapping")
	}
	if hasKEDA {
		r.KEDAKey = kedaKey.String()
		supplied := model.Values(values).Below(kedaKey)
		effective := supplied
		if kedaKey != nil {
			var defaults model.Values
			_ = jsontree.Unmarshal(release.Chart.Values, &defaults) // A chart may have none.
			effective = helmvalues.Merge(defaults.Below(kedaKey), supplied)
			supplied = helmvalues.Merge(extractParentImageValues(defaults.Below(kedaKey)), supplied)
		}
		r.ValuePaths, r.BlankValuePaths = helmvalues.ListPaths(supplied)
		r.Tokens = operator.DeriveChartTokenPolicy(effective)
	}
	if withContent {
		r.Manifest, r.Values, r.ManifestText = objects, values, release.Manifest
		withChart, err := decodePayload[*chart.Chart](payload)
		r.SDKChart = withChart.Chart
		if err != nil || r.SDKChart != nil && slices.Contains(slices.Concat(r.SDKChart.Templates, r.SDKChart.Files), nil) {
			return errors.New("the stored chart is corrupt")
		}
	}
	return nil
}

// decodeBuffers are reused between calls of decodePayload.
type decodeBuffers struct {
	compressed   []byte
	decompressed bytes.Buffer
	gzip         gzip.Reader
}

var bufferPool = sync.Pool{New: func() any { return new(decodeBuffers) }}

var gzipMagic = []byte{0x1f, 0x8b, 0x08}

// decodePayload decodes a record. Its errors have fixed text, because the libraries' errors quote the payload.
func decodePayload[C any](payload []byte) (release storedRelease[C], err error) {
	buffers := bufferPool.Get().(*decodeBuffers)
	defer bufferPool.Put(buffers)
	if buffers.compressed, err = base64.StdEncoding.AppendDecode(buffers.compressed[:0], payload); err != nil {
		return release, errors.New("the payload is not base64")
	}
	data := buffers.compressed
	// Helm reads an uncompressed record too.
	if bytes.HasPrefix(data, gzipMagic) {
		buffers.decompressed.Reset()
		if err = buffers.gzip.Reset(bytes.NewReader(data)); err == nil {
			_, err = buffers.decompressed.ReadFrom(io.LimitReader(&buffers.gzip, MaxReleaseSize+1))
		}
		if err != nil {
			return release, errors.New("the gzip data is corrupt")
		}
		data = buffers.decompressed.Bytes()
	}
	if len(data) > MaxReleaseSize {
		return release, fmt.Errorf("the decompressed size exceeds the limit of %d MiB", MaxReleaseSize>>20)
	}
	if jsontree.Unmarshal(data, &release) != nil || release.Name == "" && release.Manifest == "" {
		return release, errors.New("the payload is not a Helm release in JSON")
	}
	return release, nil
}

// SelectCurrent returns, for each release, the revision from which Helm would upgrade: the newest deployed one, or else the newest. It
// omits releases that were uninstalled with --keep-history.
func SelectCurrent(records []Record) []Record {
	slices.SortFunc(records, func(a, b Record) int {
		return cmp.Or(
			strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Name, b.Name),
			strings.Compare(b.Storage, a.Storage), cmp.Compare(b.Revision, a.Revision),
		)
	})
	var current []Record
	for _, history := range lists.GroupBy(records, func(r Record) [3]string { return [3]string{r.Namespace, r.Name, r.Storage} }) {
		if history[0].Status == "uninstalled" {
			continue
		}
		selected := history[max(0, slices.IndexFunc(history, func(r Record) bool { return r.Status == "deployed" }))]
		selected.LatestRevision, selected.LatestStatus = history[0].Revision, history[0].Status
		current = append(current, selected)
	}
	return current
}
