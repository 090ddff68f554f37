package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

func writeJSON(w *bufio.Writer, fleet *Fleet, _ Style) error {
	return encodeJSON(w, fleet.document())
}

// document returns the value that JSON and YAML serialize: a single cluster is not wrapped in a fleet.
func (f *Fleet) document() any {
	if f.isSingleReport {
		return f.Clusters[0]
	}
	return f
}

func encodeJSON(w *bufio.Writer, value any) error {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	writeEscaped(w, out.Bytes())
	return nil
}

// writeEscaped writes JSON or YAML in which all characters that a terminal or CI log would interpret are inside double quotes. It
// replaces those characters with escape sequences, which a parser decodes to the same text.
func writeEscaped(w *bufio.Writer, document []byte) {
	for _, command := range logCommands {
		if bytes.Contains(document, []byte(command)) {
			document = bytes.ReplaceAll(document, []byte(command), []byte(`#\u0023`+command[2:]))
		}
	}
	for {
		i := slices.IndexFunc(document, func(b byte) bool { return b >= 0x7f })
		if i < 0 {
			_, _ = w.Write(document)
			return
		}
		r, size := utf8.DecodeRune(document[i:])
		if isUnsafe(r) {
			_, _ = w.Write(document[:i])
			for _, unit := range utf16.AppendRune(nil, r) {
				_, _ = fmt.Fprintf(w, `\u%04x`, unit)
			}
		} else {
			_, _ = w.Write(document[:i+size])
		}
		document = document[i+size:]
	}
}
