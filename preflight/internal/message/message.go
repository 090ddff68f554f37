// Package message represents text as a template and typed parameters, so that logic
// reads the parameters and the text is rendered last.
//
// A template has the syntax of text/template, with the functions of [Functions].
// Templates are package variables, and a test checks each one against its parameter type.
package message

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"text/template"
)

// Message is a template with its parameters. The zero Message renders as "".
type Message struct {
	definition *Definition
	parameters any
}

// Definition is a template without its static type.
type Definition struct {
	// Code is the public code of a reason. It is empty for a remediation, an evidence line or a fragment.
	Code string
	Text string
	// Parameters is the type that Text is executed with.
	Parameters reflect.Type

	parseOnce sync.Once
	parsed    *template.Template
}

var definitions []*Definition

// Definitions returns every template of the program.
func Definitions() []*Definition { return slices.Clone(definitions) }

// Template creates messages whose parameters have type P.
type Template[P any] struct{ definition *Definition }

// Reason defines the template of a reason code. The code appears in JSON reports, so it is never renamed.
func Reason[P any](code, text string) Template[P] {
	definition := &Definition{Code: code, Text: text, Parameters: reflect.TypeFor[P]()}
	definitions = append(definitions, definition)
	return Template[P]{definition}
}

// Define defines a template with no code: a remediation, an evidence line or a fragment of another message.
func Define[P any](text string) Template[P] { return Reason[P]("", text) }

// FixedReason defines a reason with no parameters.
func FixedReason(code, text string) Message { return Reason[struct{}](code, text).With(struct{}{}) }

// Fixed defines a message with no code and no parameters.
func Fixed(text string) Message { return FixedReason("", text) }

// With returns the message with the specified parameters.
func (t Template[P]) With(parameters P) Message { return Message{t.definition, parameters} }

// Match returns the parameters of m if it was created from this template.
func (t Template[P]) Match(m Message) (parameters P, matches bool) {
	if m.definition != t.definition {
		return parameters, false
	}
	return m.parameters.(P), true
}

// IsZero reports whether m has no template.
func (m Message) IsZero() bool { return m.definition == nil }

// Code returns the reason code, or "" if m is not a reason.
func (m Message) Code() string {
	if m.IsZero() {
		return ""
	}
	return m.definition.Code
}

// String renders the message.
func (m Message) String() string {
	if m.IsZero() {
		return ""
	}
	var text strings.Builder
	if err := m.definition.Parse().Execute(&text, m.parameters); err != nil {
		return fmt.Sprintf("%s (%v)", text.String(), err)
	}
	return text.String()
}

// Parse returns the parsed template. It is parsed on first use, because a run uses few templates.
func (d *Definition) Parse() *template.Template {
	d.parseOnce.Do(func() { d.parsed = template.Must(template.New(d.Code).Funcs(Functions).Parse(d.Text)) })
	return d.parsed
}
