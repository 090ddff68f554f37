package apiclients

import (
	"bytes"
	"errors"
	"path"
	"regexp"
	"slices"

	"keda-preflight/preflight/internal/model"
)

var metricLabel = regexp.MustCompile(`(\w+)="([^"]*)"`)

// Requested reads the deprecated APIs that a server has been asked for from the text of its /metrics.
func Requested(metrics []byte) ([]model.APIResource, error) {
	// Every server has this family, so its absence means another page and not an idle server.
	if !bytes.Contains(metrics, []byte("# TYPE apiserver_request_total ")) || !bytes.HasSuffix(metrics, []byte("\n")) {
		return nil, errors.New("the answer is not an API server's metrics")
	}
	var requested []model.APIResource
	for line := range bytes.Lines(metrics) {
		if !bytes.HasPrefix(line, []byte("apiserver_requested_deprecated_apis{")) {
			continue
		}
		labels := map[string]string{}
		for _, label := range metricLabel.FindAllSubmatch(line, -1) {
			labels[string(label[1])] = string(label[2])
		}
		requested = append(requested, model.APIResource{APIVersion: path.Join(labels["group"], labels["version"]), Resource: labels["resource"]})
	}
	// Lines are sorted by label, so those of a resource's subresources follow each other.
	return slices.Compact(requested), nil
}
