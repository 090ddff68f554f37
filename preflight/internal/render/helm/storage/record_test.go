package storage

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keda-preflight/preflight/internal/collect/extract/operator"
	"keda-preflight/preflight/internal/model"
)

func compress(text string) []byte {
	var buffer bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&buffer, gzip.BestSpeed)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return encodeBase64(buffer.String())
}

func encodeBase64(text string) []byte { return []byte(base64.StdEncoding.EncodeToString([]byte(text))) }

func newSecret(payload []byte) Object {
	labels := map[string]string{"name": "keda", "version": "3", "status": "deployed"}
	return Object{Kind: "Secret", Meta: &metav1.ObjectMeta{Namespace: "ops", Labels: labels}, Payload: payload}
}

const kedaRelease = `{"name":"keda","chart":{"metadata":{"name":"keda","version":"2.8.2"},"templates":[{"data":"e30="}]},
"config":{"a":{"token":"MARKER","off":false}},"apply_method":"ssa",
"manifest":"---\n# Source: keda/a.yaml\napiVersion: v1\nkind: Secret\nmetadata:\n  name: a\nstringData:\n  x: MARKER\n"}`

func TestSummaryListsParentValuesForKEDA(t *testing.T) {
	got := DecodeSummary(newSecret(compress(`{"name":"platform","config":{"scaler":{"watchNamespace":"a"},"other":1},
"manifest":"# Source: platform/charts/scaler/templates/a.yaml\n","chart":{
"metadata":{"name":"platform","dependencies":[{"name":"scaler","alias":"scaler","repository":"https://kedacore.github.io/charts"}]},
"values":{"scaler":{"image":{"pullPolicy":"Always","keda":{"repository":"mirror.example/keda","tag":""},
"webhooks":{"registry":"ghcr.io","repository":"kedacore/keda-admission-webhooks","tag":"2.13.1"}}}}}}`)))
	want := []string{"image.keda.repository", "image.webhooks.tag", "watchNamespace"}
	if got.KEDAKey != "scaler" || !cmp.Equal(want, got.ValuePaths) {
		t.Errorf("want %v below scaler, got %+v", want, got.Release)
	}
}

func TestSummaryContainsKeysAndNoValues(t *testing.T) {
	want := model.Release{
		Name: "keda", Namespace: "ops", Storage: "Secret", Revision: 3, Status: "deployed",
		Chart: "keda", ChartVersion: "2.8.2", ServerSide: true,
		Objects:    []model.Ref{{APIVersion: "v1", Kind: "Secret", Name: "a"}},
		ValuePaths: []string{"a.off", "a.token"}, BlankValuePaths: []string{"a.off"}, KubeVersion: new(""),
		Tokens: operator.DeriveChartTokenPolicy(nil),
	}
	for _, payload := range [][]byte{compress(kedaRelease), encodeBase64(kedaRelease)} {
		if diff := cmp.Diff(Record{Release: want, ByHelm4: true}, DecodeSummary(newSecret(payload))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestUndecodableRecords(t *testing.T) {
	for want, payload := range map[string][]byte{
		"the payload is not base64":                         []byte("MARKER!"),
		"the gzip data is corrupt":                          compress(kedaRelease)[:40],
		"the payload is not a Helm release in JSON":         compress(`{"config":"MARKER"`),
		"the decompressed size exceeds the limit of 64 MiB": compress(strings.Repeat(" ", MaxReleaseSize+1)),
		"manifest:1: broken YAML":                           compress(`{"name":"a","manifest":"kind: [MARKER"}`),
	} {
		missing := DecodeSummary(newSecret(payload)).MissingData
		if missing == nil || !strings.Contains(missing.Reason, want) || strings.Contains(missing.Reason, "MARKER") {
			t.Errorf("got %+v, want %s", missing, want)
		}
	}
}

func TestSelectCurrentMatchesHelmUpgrade(t *testing.T) {
	for history, want := range map[string]string{
		"deployed":                        "1 of 1",
		"deployed deployed":               "2 of 2",
		"deployed failed pending-upgrade": "1 of 3",
		"failed deployed failed":          "2 of 3",
		"failed failed":                   "2 of 2",
		"pending-install":                 "1 of 1",
		"deployed uninstalled":            "",
		"uninstalled deployed":            "2 of 2",
	} {
		records := []Record{{Release: model.Release{Namespace: "z", Status: "uninstalled", Revision: 9}}}
		for i, status := range strings.Fields(history) {
			records = append(records, Record{Release: model.Release{Status: status, Revision: i + 1}})
		}
		got := ""
		for _, current := range SelectCurrent(records) {
			got += fmt.Sprintf("%d of %d", current.Revision, current.LatestRevision)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", history, got, want)
		}
	}
}

func FuzzRecord(f *testing.F) {
	for _, seed := range []string{kedaRelease, "null", `{"name":"a","manifest":"kind: List\nitems: [1]"}`, `{"chart":[],"manifest":1}`, "\x1f\x8b\x08"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		summary, complete := DecodeSummary(newSecret(encodeBase64(text))), Decode(newSecret(encodeBase64(text)))
		if summary.Manifest != nil || summary.Values != nil {
			t.Error("a summary contains the manifest or values")
		}
		if diff := cmp.Diff(complete.Release, summary.Release); complete.MissingData == nil && diff != "" {
			t.Errorf("the summary differs from the whole record: %s", diff)
		}
		if _, err := json.Marshal(summary.Release); err != nil {
			t.Error(err)
		}
	})
}
