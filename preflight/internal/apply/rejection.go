package apply

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/redact"
)

const maxMessageLength = 600

// NewRejection converts a server's status, without the values that its messages quote.
func (w Write) NewRejection(status metav1.Status) *model.Rejection {
	clean := w.NewRedactFunc()
	rejection := &model.Rejection{Code: int(status.Code), Reason: string(status.Reason), Message: clean(status.Message)}
	if status.Details == nil {
		return rejection
	}
	for _, cause := range status.Details.Causes {
		redacted := model.RejectionCause{Type: string(cause.Type), Field: cause.Field, Message: clean(cause.Message)}
		rejection.Causes = append(rejection.Causes, redacted)
	}
	return rejection
}

// NewRedactFunc returns a function that removes the sensitive values of the object and its live counterpart from a message.
func (w Write) NewRedactFunc() func(message string) string {
	var redactor redact.Redactor
	addSensitiveValues(&redactor, w.Object.Map())
	addSensitiveValues(&redactor, w.DecodeLive())
	return func(message string) string {
		message = redactor.Redact(dropQuotedValues(message))
		if chart := w.plan.Unit.Chart; chart != nil {
			message = chart.Redactor.Redact(message)
		}
		message = strings.Join(strings.Fields(message), " ")
		if len(message) > maxMessageLength {
			message = strings.ToValidUTF8(message[:maxMessageLength], "") + "…"
		}
		return message
	}
}

// sensitiveFields contain Secret data or may contain a credential.
var sensitiveFields = []string{"data", "stringData", "binaryData", "value", "args", "command", "parameters"}

func addSensitiveValues(redactor *redact.Redactor, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, each := range value {
			// A trigger's settings are called metadata too.
			isTrigger := key == "metadata" && value["kind"] == nil && value["type"] != nil
			if isTrigger || slices.Contains(sensitiveFields, key) {
				redactor.Add(each)
			} else {
				addSensitiveValues(redactor, each)
			}
		}
	case []any:
		for _, each := range value {
			addSensitiveValues(redactor, each)
		}
	}
}

var (
	beforeValue = regexp.MustCompile(`(Invalid|Unsupported|Duplicate) value: |expected \w+, got `)
	// A rejection to change a spec ends with a diff of the whole of it.
	specDiff = regexp.MustCompile(`(?s)\n[\s\x{a0}]*(core\.\w+\{|@@ ).*`)
)

// dropQuotedValues removes the value after each "Invalid value:", which may be a whole pod template or patch.
func dropQuotedValues(message string) string {
	message = specDiff.ReplaceAllString(message, "")
	var kept strings.Builder
	for {
		match := beforeValue.FindStringIndex(message)
		if match == nil {
			return kept.String() + message
		}
		lead := strings.TrimSuffix(strings.TrimSuffix(message[:match[1]], ": "), ", got ")
		kept.WriteString(lead)
		message = message[match[1]:]
		message = message[valueLength(message):]
	}
}

// valueLength finds the end of a value as Go or JSON prints it.
func valueLength(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			if quoted, err := strconv.QuotedPrefix(text[i:]); err == nil {
				i += len(quoted) - 1
			}
		case strings.IndexByte("{[(", c) >= 0:
			depth++
		case strings.IndexByte("}])", c) >= 0 && depth > 0:
			depth--
		case depth == 0 && strings.IndexByte(":,]\n", c) >= 0:
			return i
		}
	}
	return len(text)
}
