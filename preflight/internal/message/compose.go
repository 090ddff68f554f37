package message

import (
	"slices"

	"keda-preflight/preflight/internal/jsontree"
)

// External is a parameter that another program wrote, such as an error of the API server or of Helm.
type External string

// Pointer is a parameter that is a JSON pointer. It renders as spec.ports[0].name.
type Pointer string

func (p Pointer) String() string { return jsontree.Field(string(p)) }

type sequence struct {
	Separator string
	Parts     []Message
}

var (
	verbatim  = Define[string]("{{.}}")
	joined    = Define[sequence]("{{join .Parts .Separator}}")
	remainder = Define[int]("and {{.}} more")
)

// Verbatim returns a message that is data and not a sentence of ours, such as a URL, a name or the text of a matrix row.
func Verbatim(text string) Message {
	if text == "" {
		return Message{}
	}
	return verbatim.With(text)
}

// Join returns the non-zero parts with separator between them.
func Join(separator string, parts ...Message) Message {
	parts = slices.DeleteFunc(slices.Clone(parts), Message.IsZero)
	switch len(parts) {
	case 0:
		return Message{}
	case 1:
		return parts[0]
	}
	return joined.With(sequence{separator, parts})
}

// First returns the first non-zero message.
func First(messages ...Message) Message {
	for _, m := range messages {
		if !m.IsZero() {
			return m
		}
	}
	return Message{}
}

const maxLines = 8

// Truncate limits a list of evidence lines, and ends it with the count of those that it omits.
func Truncate(lines []Message) []Message {
	if len(lines) <= maxLines {
		return lines
	}
	return append(slices.Clone(lines[:maxLines-1]), remainder.With(len(lines)-maxLines+1))
}
