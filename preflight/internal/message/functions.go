package message

import (
	"fmt"
	"reflect"
	"strings"
	"text/template"

	"keda-preflight/preflight/internal/english"
	"keda-preflight/preflight/internal/shell"
)

// Functions are available in every template.
var Functions = template.FuncMap{
	// {{count .Total "object"}} renders "1 object" or "3 objects".
	"count": english.Count,
	// {{fields .Text}} splits a string at white space.
	"fields": strings.Fields,
	// {{quote .File}} renders one word of a shell command.
	"quote": shell.Quote,
	// {{join .Items ", "}} renders all items of a slice.
	"join": func(items any, separator string) string { return strings.Join(formatItems(items), separator) },
	// {{list .Items}} renders the first three items of a slice, and the count of the others.
	"list": func(items any) string { return english.List(formatItems(items)) },
	// {{if set .Hint}} tests for a non-zero value. A bare {{if}} is true for every struct, such as a Message or a version.
	"set": func(value any) bool { return value != nil && !reflect.ValueOf(value).IsZero() },
}

func formatItems(slice any) (texts []string) {
	for _, item := range reflect.ValueOf(slice).Seq2() {
		texts = append(texts, fmt.Sprint(item.Interface()))
	}
	return texts
}
