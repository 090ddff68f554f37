package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

// document is one YAML document or JSON value of a file.
type document struct {
	text []byte
	// line is the file's line on which text starts.
	line   int
	isJSON bool
}

// split cuts a file into documents. As for kubectl, a file that opens with a bracket is a stream of
// JSON values if it reads as one, and YAML otherwise.
func split(data []byte) ([]document, *Error) {
	if content := bytes.TrimSpace(data); bytes.HasPrefix(content, []byte("{")) || bytes.HasPrefix(content, []byte("[")) {
		if documents, ok := splitJSON(data); ok {
			return documents, nil
		}
	}
	return splitYAML(withLineFeeds(data))
}

// withLineFeeds ends every line with a line feed. YAML takes a lone carriage return for a line's end,
// so a document marker or the end of a comment can follow one.
func withLineFeeds(data []byte) []byte {
	if returns := bytes.Count(data, []byte("\r")); returns == 0 || returns == bytes.Count(data, []byte("\r\n")) {
		return data
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}

func splitJSON(data []byte) ([]document, bool) {
	var documents []document
	decoder := json.NewDecoder(bytes.NewReader(data))
	line, counted := 1, 0
	for {
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return documents, errors.Is(err, io.EOF)
		}
		start := int(decoder.InputOffset()) - len(value)
		line += bytes.Count(data[counted:start], []byte("\n"))
		counted = start
		documents = append(documents, document{text: value, line: line, isJSON: true})
	}
}

// splitYAML cuts at the document markers, which YAML allows only at the start of a line.
// Each document starts at its first line of content, so empty ones fall away.
func splitYAML(data []byte) ([]document, *Error) {
	var documents []document
	start, startLine, offset, number := -1, 0, 0, 0
	end := func() {
		if start >= 0 {
			documents = append(documents, document{text: data[start:offset], line: startLine})
		}
		start = -1
	}
	for line := range bytes.Lines(data) {
		number++
		switch {
		case bytes.HasPrefix(line, []byte("---")):
			if !isBlank(line[3:]) {
				return nil, &Error{Line: number, Problem: "only a comment may follow the document separator ---"}
			}
			end()
		case bytes.HasPrefix(line, []byte("...")) && isBlank(line[3:]):
			end()
		case start < 0 && !isBlank(line) && line[0] != '%':
			start, startLine = offset, number
		}
		offset += len(line)
	}
	end()
	return documents, nil
}

func isBlank(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) == 0 || line[0] == '#'
}
