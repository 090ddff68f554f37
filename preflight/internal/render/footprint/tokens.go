package footprint

import (
	"slices"
	"strings"

	"keda-preflight/preflight/internal/placeholder"
)

// minTruncatedLength is that of a CronJob's longest name. Charts truncate other names to 63 bytes.
const minTruncatedLength = 52

// Mentions reports whether name is a concatenation of tokens of the inputs. That is true for "", for a name with a placeholder,
// for one that may have been truncated, and for any name if an input computes names.
func (f *Footprint) Mentions(name string) bool {
	computesNames := slices.ContainsFunc(f.texts, func(t *text) bool { return t.computesNames })
	if computesNames || placeholder.In(name) || len(name) >= minTruncatedLength {
		return true
	}
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r > 0x7f || !isNameByte(byte(r)) }) {
		if !f.isConcatenation(part) {
			return false
		}
	}
	return true
}

// isConcatenation splits name only next to a dash or a dot, unless a text joins tokens without one.
func (f *Footprint) isConcatenation(name string) bool {
	joinsTokens := slices.ContainsFunc(f.texts, func(t *text) bool { return t.joinsTokens })
	// starts are the offsets up to which name is a concatenation.
	starts := []int{0}
	for end := 1; end <= len(name); end++ {
		isBoundary := joinsTokens || end == len(name) || !isAlphanumeric(name[end-1]) || !isAlphanumeric(name[end])
		if isBoundary && slices.ContainsFunc(starts, func(start int) bool { return f.hasToken(name[start:end]) }) {
			starts = append(starts, end)
		}
	}
	return starts[len(starts)-1] == len(name)
}

func (f *Footprint) hasToken(token string) bool {
	return slices.ContainsFunc(f.texts, func(t *text) bool { return t.getTokens()[token] })
}

func isNameByte(b byte) bool { return isAlphanumeric(b) || b == '-' || b == '.' }

// getTokens returns the maximal runs of the characters of a name, also in lower case, with and without their outer dashes and dots.
func (t *text) getTokens() map[string]bool {
	t.tokenize.Do(func() {
		t.tokens = map[string]bool{}
		for _, chunk := range t.chunks {
			addTokens(t.tokens, string(chunk))
		}
	})
	return t.tokens
}

func addTokens(tokens map[string]bool, chunk string) {
	isSpace := func(index int) bool { return index < 0 || index >= len(chunk) || chunk[index] <= ' ' }
	for start, end := 0, 0; start < len(chunk); start = end + 1 {
		for end = start; end < len(chunk) && isNameByte(chunk[end]); {
			end++
		}
		token := chunk[start:end]
		// A dash alone joins two values, unless it marks a list item or trims whitespace.
		if token == "" || token == "-" && (isSpace(start-1) || isSpace(end)) {
			continue
		}
		tokens[token], tokens[strings.Trim(token, "-.")] = true, true
		tokens[strings.ToLower(token)] = true
		// The first letter may belong to an escape such as \n, or to a verb such as %s.
		if start > 0 && (chunk[start-1] == '\\' || chunk[start-1] == '%') {
			tokens[token[1:]] = true
		}
	}
}

// MayDefineNamespace reports whether the output may have the Namespace name. A template may compute that name in any way.
func (f *Footprint) MayDefineNamespace(name string) bool {
	const kind = "Namespace"
	isInTemplate := slices.ContainsFunc(f.texts, func(t *text) bool { return t.kinds[kind] && t.hasActions })
	return isInTemplate || f.MayContain(kind) && f.Mentions(name)
}
