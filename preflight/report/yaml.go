package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// writeYAML converts the JSON form, so that both formats have the same fields in the same order. A YAML library would buffer every
// event of a large report in memory, and has no option that controls quoting.
func writeYAML(w *bufio.Writer, fleet *Fleet, _ Style) error {
	data, err := json.Marshal(fleet.document())
	if err != nil {
		return err
	}
	y := yamlWriter{tokens: json.NewDecoder(bytes.NewReader(data))}
	y.tokens.UseNumber()
	if err := y.writeValue("", ""); err != nil {
		return err
	}
	writeEscaped(w, y.out.Bytes())
	return nil
}

type yamlWriter struct {
	tokens *json.Decoder
	out    bytes.Buffer
}

// writeValue writes the next value after its head, which is "key:" or a dash. Its children get the indent.
func (y *yamlWriter) writeValue(head, indent string) error {
	token, err := y.tokens.Token()
	if err != nil {
		return err
	}
	switch token := token.(type) {
	case json.Delim:
		return y.writeCollection(token == '{', head, indent)
	case string:
		y.out.WriteString(head + " " + formatYAMLScalar(token, indent) + "\n")
	case nil:
		y.out.WriteString(head + " null\n")
	default:
		fmt.Fprintln(&y.out, head, token)
	}
	return nil
}

func (y *yamlWriter) writeCollection(isMap bool, head, indent string) error {
	lead := indent
	switch {
	case !y.tokens.More() && isMap:
		y.out.WriteString(head + " {}\n")
	case !y.tokens.More():
		y.out.WriteString(head + " []\n")
	case strings.HasSuffix(head, "-"):
		lead = head + " "
	case head != "":
		y.out.WriteString(head + "\n")
	}
	for ; y.tokens.More(); lead = indent {
		marker := "-"
		if isMap {
			key, err := y.tokens.Token()
			if err != nil {
				return err
			}
			// The value of an edit can have any key.
			name := fmt.Sprint(key)
			if formatYAMLScalar(name, "") != name {
				name = strconv.Quote(name)
			}
			marker = name + ":"
		}
		if err := y.writeValue(lead+marker, indent+"  "); err != nil {
			return err
		}
	}
	_, err := y.tokens.Token()
	return err
}

var yamlKeywords = []string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}

// formatYAMLScalar quotes any string that a parser or a CI log could misinterpret. All of Go's escape sequences are valid in YAML.
func formatYAMLScalar(text, indent string) string {
	body := strings.TrimSuffix(text, "\n")
	isPlain := body != "" && isLetter(body[0]) && !strings.ContainsAny(body[len(body)-1:], " :\n") &&
		!strings.Contains(body, "::") && !strings.Contains(body, "##") &&
		!strings.ContainsFunc(body, func(r rune) bool { return r != '\n' && isUnsafe(r) })
	switch {
	case !isPlain:
		return strconv.Quote(text)
	case body != text:
		return strings.ReplaceAll("|\n"+body, "\n", "\n"+indent)
	case strings.Contains(text, "\n"):
		return strings.ReplaceAll("|-\n"+body, "\n", "\n"+indent)
	case strings.Contains(text, ": ") || strings.Contains(text, " #") || slices.Contains(yamlKeywords, strings.ToLower(text)):
		return strconv.Quote(text)
	default:
		return text
	}
}

func isLetter(b byte) bool { return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' }
