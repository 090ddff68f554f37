package cluster

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
)

// snapshotFormat is incremented only when a reader of the old format would misread the new one.
// Adding a fact does not change it: a snapshot without that fact gives unknown.
const snapshotFormat = 1

const snapshotKind = "keda-preflight snapshot"

type snapshotFile struct {
	Kind          string    `json:"kind"`
	FormatVersion int       `json:"formatVersion"`
	TakenAt       time.Time `json:"takenAt,omitzero"`
	// Namespace is the one that the snapshot is limited to, if any.
	Namespace string        `json:"namespace,omitempty"`
	Cluster   model.Cluster `json:"cluster"`
}

// WriteSnapshot writes the cluster's facts as JSON.
func WriteSnapshot(w io.Writer, f *model.Facts) error {
	return json.NewEncoder(w).Encode(snapshotFile{
		Kind: snapshotKind, FormatVersion: snapshotFormat,
		TakenAt: f.Now.UTC().Truncate(time.Second), Namespace: f.Scope, Cluster: f.Cluster,
	})
}

// IsSnapshot distinguishes a snapshot from pasted `kubectl api-versions` output.
func IsSnapshot(text []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) }

// ParseSnapshot returns a snapshot's cluster and the namespace that it is limited to, if any.
func ParseSnapshot(text []byte, file string) (model.Cluster, string, error) {
	var snapshot snapshotFile
	err := json.Unmarshal(text, &snapshot)
	syntaxErr, isSyntaxError := errors.AsType[*json.SyntaxError](err)
	switch {
	case isSyntaxError:
		line := 1 + bytes.Count(text[:syntaxErr.Offset], []byte("\n"))
		err = fmt.Errorf("%s:%d: invalid JSON: %w; take the snapshot again", file, line, err)
	case snapshot.FormatVersion > snapshotFormat:
		err = fmt.Errorf("%s has snapshot format %d and this program reads up to %d: upgrade keda-preflight",
			file, snapshot.FormatVersion, snapshotFormat)
	case err != nil && snapshot.Kind == snapshotKind:
		err = fmt.Errorf("%s is corrupt: %w; take the snapshot again", file, err)
	case snapshot.Kind != snapshotKind || snapshot.FormatVersion < 1:
		err = fmt.Errorf("%s is not a snapshot: write one with the snapshot command", file)
	case len(snapshot.Cluster.Discovery.Served) == 0:
		err = fmt.Errorf("%s lists no API: take the snapshot again", file)
	default:
		snapshot.Cluster.Version, err = matrix.ParseVersion(snapshot.Cluster.GitVersion)
		if err != nil {
			err = fmt.Errorf("%s: gitVersion: %w", file, err)
		}
	}
	snapshot.Cluster.Source = model.Snapshot
	return snapshot.Cluster, snapshot.Namespace, err
}

// ParseAPIVersions returns the cluster that pasted `kubectl api-versions` output describes.
func ParseAPIVersions(m *matrix.Matrix, text []byte, file string, version matrix.Version, gitVersion string) (model.Cluster, error) {
	apiVersions, err := parseAPIVersions(string(text), file)
	if err != nil {
		return model.Cluster{}, err
	}
	if version.IsZero() {
		return model.Cluster{}, fmt.Errorf("%s lists API versions but not the cluster's own: specify it with --kube-version", file)
	}
	for _, apiVersion := range apiVersions {
		if removed, isRemoved := findRemoval(m, apiVersion, version); isRemoved {
			return model.Cluster{}, fmt.Errorf("%s lists %s, which Kubernetes %s removed, so it is not from a %s cluster: "+
				"specify that cluster's version with --from-kube-version", file, apiVersion, removed, version.WithoutPatch())
		}
	}
	return fromAPIVersions(m, apiVersions, version, gitVersion), nil
}
