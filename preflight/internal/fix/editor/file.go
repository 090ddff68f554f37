// Package editor applies edits to YAML and JSON text, and changes only the bytes of the edited nodes.
//
// The YAML library supplies each node's start. After every edit the text is parsed again, and must decode to the
// old value with that edit applied. Otherwise the edit is rejected, as it is when an alias shares the edited node.
package editor

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// File is the content of a file, split into documents. Each document is parsed on first use.
type File struct {
	byteOrderMark string
	encoding      encoding.Encoding
	// text is the content after byteOrderMark, as UTF-8.
	text       string
	lineStarts []int
	spans      []span
	documents  []*Document
	errors     []error
}

// span is a half-open range of byte offsets.
type span struct{ start, end int }

var encodingsByMark = map[string]encoding.Encoding{
	"\xef\xbb\xbf": encoding.Nop,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// NewFile returns an error if content cannot be decoded and encoded again without a change.
func NewFile(content []byte) (*File, error) {
	f := &File{encoding: encoding.Nop}
	for mark, markedEncoding := range encodingsByMark {
		if bytes.HasPrefix(content, []byte(mark)) {
			f.byteOrderMark, f.encoding = mark, markedEncoding
		}
	}
	text, err := f.encoding.NewDecoder().String(string(content[len(f.byteOrderMark):]))
	f.text = text
	if err != nil || !bytes.Equal(f.Encode(nil), content) {
		return nil, errors.New("the file is not valid UTF-16")
	}
	f.lineStarts = listLineStarts(text)
	f.spans = splitJSON(text)
	if f.spans == nil {
		f.spans = splitYAML(text, f.lineStarts)
	}
	f.documents, f.errors = make([]*Document, len(f.spans)), make([]error, len(f.spans))
	return f, nil
}

// splitJSON returns nil unless text is a stream of JSON objects or arrays.
func splitJSON(text string) (spans []span) {
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		var value json.RawMessage
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			return spans
		}
		if err != nil || value[0] != '{' && value[0] != '[' {
			return nil
		}
		end := int(decoder.InputOffset())
		spans = append(spans, span{end - len(value), end})
	}
}

var documentMarker = regexp.MustCompile(`^(---|\.\.\.)[ \t]*(#[^\r\n]*)?(\r\n|\r|\n|$)`)

// splitYAML returns the text between the document markers.
func splitYAML(text string, lineStarts []int) (spans []span) {
	start := 0
	for _, lineStart := range lineStarts {
		if marker := documentMarker.FindString(text[lineStart:]); marker != "" {
			spans = append(spans, span{start, lineStart})
			start = lineStart + len(marker)
		}
	}
	return append(spans, span{start, len(text)})
}

// Contains reports whether the file's text contains substring.
func (f *File) Contains(substring string) bool { return strings.Contains(f.text, substring) }

// DocumentCount includes empty documents.
func (f *File) DocumentCount() int { return len(f.spans) }

// ParseDocument returns the unedited document at index.
func (f *File) ParseDocument(index int) (*Document, error) {
	if f.documents[index] == nil && f.errors[index] == nil {
		f.documents[index], f.errors[index] = Parse(f.text[f.spans[index].start:f.spans[index].end])
	}
	return f.documents[index], f.errors[index]
}

// FindDocument returns the index of the document that contains line, and the number of that line in the document.
func (f *File) FindDocument(line int) (index, documentLine int) {
	index = max(0, sort.Search(len(f.spans), func(i int) bool { return f.getPosition(f.spans[i].start).Line > line })-1)
	return index, line - f.getPosition(f.spans[index].start).Line + 1
}

// Encode returns the file's content, with the edited documents in place of those at their indexes.
func (f *File) Encode(edited map[int]*Document) []byte {
	var text strings.Builder
	copied := 0
	for _, index := range slices.Sorted(maps.Keys(edited)) {
		text.WriteString(f.text[copied:f.spans[index].start])
		text.WriteString(edited[index].text)
		copied = f.spans[index].end
	}
	text.WriteString(f.text[copied:])
	encoded, _ := f.encoding.NewEncoder().String(text.String()) // UTF-16 represents every character.
	return []byte(f.byteOrderMark + encoded)
}

// Position is a line and a column in UTF-16 code units. Both start at 1.
type Position struct{ Line, Column int }

// Replacement replaces the text from Start up to End.
type Replacement struct {
	Start, End Position
	Text       string
}

// ListReplacements returns the changes from the document at index to edited, in order.
func (f *File) ListReplacements(index int, edited *Document) (replacements []Replacement) {
	offset := f.spans[index].start
	for _, s := range edited.listSplices() {
		replacements = append(replacements, Replacement{f.getPosition(offset + s.start), f.getPosition(offset + s.end), s.text})
	}
	return replacements
}

func (f *File) getPosition(offset int) Position {
	line := sort.SearchInts(f.lineStarts, offset+1)
	return Position{line, 1 + len(utf16.Encode([]rune(f.text[f.lineStarts[line-1]:offset])))}
}
