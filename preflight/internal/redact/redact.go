package redact

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Masked replaces a confidential value.
const Masked = "<hidden>"

const (
	// Shorter values match ordinary words by chance, and are too short to be secrets.
	minSecretLength = 4
	// A common substring of this length between a message and a value is not a coincidental match.
	minSharedSubstringLength = 14
	// A longer message is truncated, which bounds the search.
	maxMessageLength = 4000
)

// Redactor stores the text of Helm values and of a chart's lookup results, and removes it from the messages of templates, libraries
// and servers.
type Redactor struct {
	texts  []string
	public [][]byte
}

// Add registers every string and number in tree, also in its quoted and base64 forms.
func (r *Redactor) Add(tree any) {
	switch node := tree.(type) {
	case map[string]any:
		for _, value := range node {
			r.Add(value)
		}
	case []any:
		for _, value := range node {
			r.Add(value)
		}
	case int64:
		r.Add(strconv.FormatInt(node, 10))
	case float64:
		r.Add(strconv.FormatFloat(node, 'f', -1, 64))
		r.Add(strconv.FormatFloat(node, 'g', -1, 64))
	case string:
		if len(node) < minSecretLength {
			return
		}
		quoted := strconv.Quote(node)
		r.texts = append(r.texts, node, quoted[1:len(quoted)-1], base64.StdEncoding.EncodeToString([]byte(node)))
		if decoded, err := base64.StdEncoding.DecodeString(node); err == nil && len(decoded) >= minSecretLength {
			r.texts = append(r.texts, string(decoded))
		}
	}
}

// AddPublic registers a template or its name. Message text that matches it is the chart's own text, regardless of the values.
func (r *Redactor) AddPublic(text []byte) { r.public = append(r.public, text) }

var (
	quotedSpan = regexp.MustCompile("\"(?:\\\\.|[^\"\\\\])+\"|\\B'[^']+'|`[^`]+`|<[^<>]+>")
	wordRun    = regexp.MustCompile(`[\pL\pN]+`)
	plainWord  = regexp.MustCompile(`^\pL\p{Ll}*$`)
)

// Redact returns message without any confidential value, or any part of one that a library quoted or that a template truncated or
// changed the case of. A word is masked completely or not at all.
func (r *Redactor) Redact(message string) string {
	if len(message) > maxMessageLength {
		message = message[:strings.LastIndexByte(message[:maxMessageLength], ' ')+1] + "…"
	}
	lower, allSecrets := foldCase(message), foldCase(strings.Join(r.texts, "\x00"))
	masked := make([]bool, len(message))
	maskSpan := func(from, to int) { copy(masked[from:], slices.Repeat([]bool{true}, to-from)) }
	for _, text := range r.texts {
		for offset, folded := 0, foldCase(text); strings.Contains(lower[offset:], folded); offset += len(text) {
			offset += strings.Index(lower[offset:], folded)
			if from, to := expandSpan(message, offset, offset+len(text), isWordByte); !r.isCoincidentalMatch(message, from, to, text) {
				maskSpan(from, to)
			}
		}
	}
	for _, span := range quotedSpan.FindAllStringIndex(message, -1) {
		from, to := span[0]+1, span[1]-1
		isTemplateText := r.isPublic(message[span[0]:span[1]]) || strings.ContainsAny(message[from:to], "./ ") && r.isPublic(message[from:to])
		if to-from > 1 && strings.Contains(allSecrets, lower[from:to]) && !isTemplateText {
			maskSpan(from, to)
		}
	}
	for _, word := range wordRun.FindAllStringIndex(message, -1) {
		text := message[word[0]:word[1]]
		if len(text) > minSecretLength && !plainWord.MatchString(text) && strings.Contains(allSecrets, foldCase(text)) && !r.isPublic(text) {
			maskSpan(word[0], word[1])
		}
	}
	for from := 0; from+minSharedSubstringLength <= len(message); from++ {
		if to := from + minSharedSubstringLength; strings.Contains(allSecrets, lower[from:to]) && !r.isPublic(message[from:to]) {
			run := strings.TrimLeft(message[from:to], " ")
			maskSpan(expandSpan(message, to-len(run), to-len(run)+len(strings.TrimRight(run, " ")), isWordByte))
		}
	}
	var redacted strings.Builder
	for i := range len(message) {
		if !masked[i] {
			redacted.WriteByte(message[i])
		} else if i == 0 || !masked[i-1] {
			redacted.WriteString(Masked)
		}
	}
	return redacted.String()
}

// yamlContent matches the messages in which a YAML parser quotes its input. The first group is the parser's own wording.
var yamlContent = regexp.MustCompile(`(unknown anchor |yaml: anchor )'[^']*'|` +
	"((?:cannot decode|cannot unmarshal) )!\\S*(?: `(?s:.*)`)?|" + `((?:invalid|unsupported) map key:? )(?s:.*)`)

// YAMLError removes the content that a YAML parser quotes in message. An unquoted password that starts with * or { is such content.
func YAMLError(message string) string {
	return yamlContent.ReplaceAllString(message, "$1$2$3"+Masked)
}

// isCoincidentalMatch reports whether message[from:to] contains value only as "automatic" contains "auto", or also occurs in the
// chart's own text.
func (r *Redactor) isCoincidentalMatch(message string, from, to int, value string) bool {
	if to-from > len(value) && len(value) < 8 && plainWord.MatchString(message[from:to]) {
		return true
	}
	inToken := func(b byte) bool { return isWordByte(b) || strings.IndexByte("./-_", b) >= 0 }
	if from, to := expandSpan(message, from, to, inToken); len(strings.Trim(message[from:to], ".")) > len(value) {
		return r.isPublic(strings.TrimRight(message[from:to], "."))
	}
	before, _ := expandSpan(message, max(from-1, 0), to, isWordByte)
	_, after := expandSpan(message, from, min(to+1, len(message)), isWordByte)
	return before < from-1 && r.isPublic(message[before:to]) || after > to+1 && r.isPublic(message[from:after])
}

func (r *Redactor) isPublic(text string) bool {
	return slices.ContainsFunc(r.public, func(public []byte) bool { return bytes.Contains(public, []byte(text)) })
}

// expandSpan extends the span from..to in both directions over the bytes that satisfy predicate.
func expandSpan(text string, from, to int, predicate func(byte) bool) (int, int) {
	for from > 0 && predicate(text[from-1]) {
		from--
	}
	for to < len(text) && predicate(text[to]) {
		to++
	}
	return from, to
}

func isWordByte(b byte) bool {
	return b >= 0x80 || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

// foldCase converts only ASCII to lower case, so that byte offsets are preserved.
func foldCase(text string) string {
	folded := []byte(text)
	for i, b := range folded {
		if 'A' <= b && b <= 'Z' {
			folded[i] |= 0x20
		}
	}
	return string(folded)
}
