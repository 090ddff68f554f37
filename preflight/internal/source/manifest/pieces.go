package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"go.yaml.in/yaml/v2"
)

// The YAML library first builds a tree of a whole document, which takes up to a hundred times its size.
// So it is given a large one, such as a List, in pieces. A cut inside a string or a bracket, or between an
// anchor and its alias, leaves a piece that the library rejects, and it then gets the document whole.
const (
	pieceSize = 128 << 10
	// maxPieceDepth bounds how often the same text is searched for entries.
	maxPieceDepth = 16
)

// pieces collects the entries of a collection, with each value already JSON.
type pieces struct {
	outline
	size, depth int
	items       []any
	pairs       yaml.MapSlice
}

func (p *pieces) decode() (tree any, ok bool) {
	pending := span{-1, -1}
	flush := func() bool {
		piece := pending
		pending.start = -1
		return piece.start < 0 || p.add(p.text[piece.start:piece.end], nil)
	}
	for entry := range p.entries() {
		if entry.end-entry.start > p.size && p.depth < maxPieceDepth {
			if value, isCollection := p.value(entry); isCollection {
				nested, ok := (&pieces{outline: value, size: p.size, depth: p.depth + 1}).decode()
				if !ok || !flush() || !p.add(slices.Concat(bytes.TrimSpace(p.head(entry)), []byte(" 0")), nested) {
					return nil, false
				}
				continue
			}
		}
		pending.end = entry.end
		if pending.start < 0 {
			pending.start = entry.start
		}
		if pending.end-pending.start > p.size && !flush() {
			return nil, false
		}
	}
	ok = flush()
	if p.isSequence {
		return p.items, ok
	}
	return p.pairs, ok
}

// add parses some entries. With nested, there is one, and that is its value.
func (p *pieces) add(entries []byte, nested any) bool {
	tree, err := p.parse(entries)
	budget := maxEscapedSize * len(entries)
	encode := func(value any) json.RawMessage {
		text, encodeErr := encodeJSON(value, budget)
		budget, err = budget-len(text), cmp.Or(err, encodeErr)
		return text
	}
	if items, isSequence := tree.([]any); p.isSequence {
		if nested == nil && len(items) > 0 {
			// Many items as one: the encoder puts commas between them all the same.
			nested = json.RawMessage(bytes.TrimSuffix(bytes.TrimPrefix(encode(items), []byte("[")), []byte("]")))
		}
		p.items = append(p.items, nested)
		return isSequence && len(items) > 0 && err == nil
	}
	pairs := listPairs(tree)
	for _, pair := range pairs {
		if nested == nil {
			pair.Value = encode(pair.Value)
		} else {
			pair.Value = nested
		}
		p.pairs = append(p.pairs, pair)
	}
	return len(pairs) > 0 && err == nil
}

// parse is nil for entries that do not make one collection.
func (p *pieces) parse(entries []byte) (any, error) {
	if !p.isFlow {
		return decodeYAML(append(bytes.Repeat([]byte(" "), p.column()), entries...))
	}
	// The outer brackets show whether the inner ones are closed here, and not by the entries.
	opening, closing := "[{", "}]"
	if p.isSequence {
		opening, closing = "[[", "]]"
	}
	outer, err := decodeYAML(slices.Concat([]byte(opening), entries, []byte(closing)))
	if inner, _ := outer.([]any); len(inner) == 1 {
		return inner[0], err
	}
	return nil, err
}
