// Command settings rewrites settings.yaml: the feature gates, flags and admission plugins that each
// minor of Kubernetes adds and drops. It also validates features.yaml against the removals in the source.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"keda-preflight/matrix"

	"keda-preflight/matrix/internal/table"
)

func main() {
	out := flag.String("out", "matrix/data/settings.yaml", "file to write the table to")
	flag.Parse()
	log.SetFlags(0)
	if err := generate(*out); err != nil {
		log.Fatal(err)
	}
}

// setting is something that a program of Kubernetes can be given.
type setting struct{ kind, name string }

// release is what one minor accepts. A setting that it knows and rejects, as it does
// one value of a locked gate, is false.
type release struct {
	version  matrix.Version
	source   string
	settings map[setting]bool
}

func generate(out string) error {
	var releases []release
	var disagreements error
	var plugins []string
	for _, minor := range matrix.Default().KubernetesMinors() {
		tree, err := openTree(minor.Version)
		if err != nil {
			return err
		}
		settings, err := tree.settings()
		if err != nil {
			return fmt.Errorf("reading Kubernetes %s: %w", minor.Version, err)
		}
		releases = append(releases, release{minor.Version, kubernetesModule + " " + tree.tag, settings})
		previous := plugins
		plugins = tree.listVolumePlugins()
		disagreements = errors.Join(disagreements, tree.checkWarnings(), tree.checkVolumes(previous, plugins))
	}
	return errors.Join(os.WriteFile(out, settingsTable(releases), 0o644), disagreements)
}

func settingsTable(releases []release) []byte {
	text := bytes.NewBufferString(table.Header + "settings:\n")
	for i, r := range releases[1:] {
		fmt.Fprintf(text, "  - version: %q\n    source: %s\n", r.version, r.source)
		adds, removes := compareReleases(releases[:i+1], r)
		writeLists(text, "adds", adds)
		writeLists(text, "removes", removes)
	}
	return text.Bytes()
}

// compareReleases compares a release with those before it. A new flag is left out unless it
// returns: the source shows more flags than a program registers, so only a loss is certain.
func compareReleases(earlier []release, r release) (adds, removes map[string][]string) {
	adds, removes = map[string][]string{}, map[string][]string{}
	previous := earlier[len(earlier)-1].settings
	for s, accepted := range r.settings {
		wasAccepted, wasKnown := previous[s]
		returns := slices.ContainsFunc(earlier, func(e release) bool { return e.settings[s] })
		isNewGate := s.kind == featureGate && !strings.Contains(s.name, "=")
		switch {
		case !accepted && (wasAccepted || !wasKnown):
			removes[s.kind] = append(removes[s.kind], s.name)
		case accepted && wasKnown && !wasAccepted, accepted && !wasKnown && (isNewGate || returns && !strings.Contains(s.name, "=")):
			adds[s.kind] = append(adds[s.kind], s.name)
		}
	}
	for s := range previous {
		if _, known := r.settings[s]; !known && !strings.Contains(s.name, "=") {
			removes[s.kind] = append(removes[s.kind], s.name)
		}
	}
	return adds, removes
}

// writeLists joins names with spaces, which parses several times faster than a YAML list.
func writeLists(text *bytes.Buffer, key string, lists map[string][]string) {
	if len(lists) > 0 {
		fmt.Fprintf(text, "    %s:\n", key)
	}
	for _, kind := range slices.Sorted(maps.Keys(lists)) {
		fmt.Fprintf(text, "      %s: %s\n", kind, strings.Join(slices.Sorted(slices.Values(lists[kind])), " "))
	}
}
