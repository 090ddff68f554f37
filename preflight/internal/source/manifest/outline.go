package manifest

import (
	"bytes"
	"iter"
	"regexp"
)

// span is a part of a document's text.
type span struct{ start, end int }

// outline is a mapping or a sequence as its indentation or its brackets show it, with no parsing.
// It may be wrong about where an entry ends, so whoever uses it must be able to tell.
type outline struct {
	text []byte
	span
	isSequence, isFlow bool
}

var (
	blanks   = regexp.MustCompile(`^(?:\s|#.*)*`)
	dashHead = regexp.MustCompile(`^-\s`)
	keyHead  = regexp.MustCompile(`^\s*(?:"[\w./-]+" *:|[\w./][\w./-]*:\s)`)
)

func outlineOf(text []byte, at span) (o outline, isCollection bool) {
	at.start += len(blanks.Find(text[at.start:at.end]))
	content := bytes.TrimRight(text[at.start:at.end], " \r\n")
	if len(content) > 1 {
		switch ends := string([]byte{content[0], content[len(content)-1]}); ends {
		case "[]", "{}":
			return outline{text, span{at.start + 1, at.start + len(content) - 1}, ends == "[]", true}, true
		}
	}
	o = outline{text: text, span: at, isSequence: dashHead.Match(content)}
	return o, o.isSequence || keyHead.Match(content)
}

// head returns the dash or the key that an entry starts with. It is empty in a flow sequence.
func (o outline) head(entry span) []byte {
	switch text := o.text[entry.start:entry.end]; {
	case !o.isSequence:
		return keyHead.Find(text)
	case o.isFlow:
		return []byte{}
	default:
		return dashHead.Find(text)
	}
}

// value returns the collection that an entry holds, if it holds one.
func (o outline) value(entry span) (value outline, isCollection bool) {
	head := o.head(entry)
	value, isCollection = outlineOf(o.text, span{entry.start + len(head), entry.end})
	// A block collection starts after a dash, or on a line of its own.
	fits := value.isFlow || !o.isFlow && (o.isSequence || bytes.ContainsRune(o.text[entry.start:value.start], '\n'))
	return value, isCollection && head != nil && fits
}

func (o outline) column() int { return o.start - bytes.LastIndexByte(o.text[:o.start], '\n') - 1 }

func (o outline) entries() iter.Seq[span] {
	if o.isFlow {
		return o.flowEntries
	}
	return o.blockEntries
}

func (o outline) blockEntries(yield func(span) bool) {
	column, start, offset := o.column(), o.start, o.start
	for line := range bytes.Lines(o.text[o.start:o.end]) {
		indent := len(line) - len(bytes.TrimLeft(line, " "))
		if offset > o.start && indent == column && len(o.head(span{offset + indent, offset + len(line)})) > 0 {
			if !yield(span{start, offset}) {
				return
			}
			start = offset + indent
		}
		offset += len(line)
	}
	yield(span{start, o.end})
}

func (o outline) flowEntries(yield func(span) bool) {
	start, depth, quote := o.start, 0, byte(0)
	for i := o.start; i < o.end; i++ {
		switch c := o.text[i]; {
		case quote == '"' && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case (c == '"' || c == '\'') && bytes.IndexByte([]byte(" \t\n[{,:'"), o.text[i-1]) >= 0:
			quote = c
		case c == '#' && isBlank(o.text[i-1:i]):
			i += len(blanks.Find(o.text[i:o.end])) - 1
		case c == '[', c == '{':
			depth++
		case c == ']', c == '}':
			depth--
		case c == ',' && depth == 0:
			if !yield(span{start, i}) {
				return
			}
			start = i + 1
		}
	}
	if start+len(blanks.Find(o.text[start:o.end])) < o.end {
		yield(span{start, o.end})
	}
}
