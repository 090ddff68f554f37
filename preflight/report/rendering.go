package report

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v2"

	"keda-preflight/preflight/internal/parallel"
)

// RenderedObject is one object of a change, without Secret data.
type RenderedObject struct {
	Object Object
	// Unit names what deploys it. Destination is its cluster, where the change has several.
	Unit, Destination string
	// Source is the file and line, or the template, that defines it.
	Source string
	// Content is the decoded object.
	Content map[string]any
}

// UnrenderedUnit is a unit whose objects are not known.
type UnrenderedUnit struct {
	Unit, Destination string
	// Status is Fail if its tool cannot render it either, and otherwise Unknown.
	Status Status
	Reason string
}

// Describe returns one line that is safe for a terminal.
func (u UnrenderedUnit) Describe() string {
	return escapeText(joinNonEmpty(" for ", u.Unit, u.Destination) + " was not rendered: " + u.Reason)
}

// UnrenderedUnits are the units that an output lacks.
type UnrenderedUnits []UnrenderedUnit

// ExitCode is 1 if a unit fails to render, 3 if one is unknown, and otherwise 0.
func (units UnrenderedUnits) ExitCode() int {
	worst := Pass
	for _, unit := range units {
		worst = worstStatus(worst, unit.Status)
	}
	return worst.exitCode()
}

// Rendering is the objects that the checks evaluate.
type Rendering struct {
	Objects    []RenderedObject
	Unrendered UnrenderedUnits
}

// writeBatchSize limits the number of encoded objects that are in memory at once.
const writeBatchSize = 256

// Write writes the objects as a YAML stream. A comment above each one names its unit, destination and source.
func (r *Rendering) Write(w io.Writer) error {
	type document struct {
		text []byte
		err  error
	}
	encode := func(object RenderedObject) (encoded document) {
		encoded.text, encoded.err = object.encodeDocument()
		return encoded
	}
	buffered := bufio.NewWriter(w)
	for batch := range slices.Chunk(r.Objects, writeBatchSize) {
		for _, encoded := range parallel.Map(batch, encode) {
			if encoded.err != nil {
				return encoded.err
			}
			_, _ = buffered.Write(encoded.text) // Flush returns the error.
		}
	}
	return buffered.Flush()
}

func (o RenderedObject) encodeDocument() ([]byte, error) {
	var document bytes.Buffer
	w := bufio.NewWriter(&document)
	_, _ = w.WriteString("---\n")
	for _, comment := range [][2]string{{"Unit", o.Unit}, {"Destination", o.Destination}, {"Source", o.Source}} {
		if comment[1] != "" {
			_, _ = w.WriteString("# " + comment[0] + ": " + escapeText(comment[1]) + "\n")
		}
	}
	err := errors.Join(writeObject(w, o.Content), w.Flush())
	return document.Bytes(), err
}

// writeObject uses JSON for an object whose block YAML has a line that a terminal or a CI log would interpret,
// because only a quoted string can escape that line and keep its value.
func writeObject(w *bufio.Writer, content map[string]any) error {
	text, err := yaml.Marshal(content)
	if err != nil {
		return err
	}
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	if !slices.Equal(lines, escapeLines(string(text))) {
		return encodeJSON(w, content)
	}
	_, err = w.Write(text)
	return err
}
