package manifest

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v2"
)

var (
	errTooLarge  = errors.New("the JSON exceeds the size limit")
	errKey       = errors.New("a mapping key is not text, as in an unrendered {{ template }}")
	errNotFinite = errors.New("a value is .inf or .nan, which JSON cannot represent")
)

// encodeJSON encodes a decoded YAML tree as sigs.k8s.io/yaml does, which FuzzConversionMatchesKubectl verifies.
// Unlike that library, it returns errTooLarge as soon as aliases expand the output past limit bytes.
func encodeJSON(tree any, limit int) ([]byte, error) {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	e.output.Reset()
	e.limit, e.err = limit, nil
	e.writeValue(tree)
	if e.err != nil {
		return nil, e.err
	}
	return bytes.Clone(e.output.Bytes()), nil
}

type encoder struct {
	output bytes.Buffer
	// quoted is the buffer for one string before HTML escaping.
	quoted []byte
	limit  int
	err    error
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

func (e *encoder) writeValue(node any) {
	if e.err == nil && e.output.Len() > e.limit {
		e.err = errTooLarge
	}
	if e.err != nil {
		return
	}
	switch node := node.(type) {
	case string:
		e.writeString(node)
	case int:
		e.output.Write(strconv.AppendInt(e.output.AvailableBuffer(), int64(node), 10))
	case float64:
		if math.IsInf(node, 0) || math.IsNaN(node) {
			e.err = errNotFinite
			return
		}
		e.output.Write(jsontext.AppendFloat(e.output.AvailableBuffer(), node, 64))
	case json.RawMessage:
		e.output.Write(node)
	case yaml.MapSlice, map[any]any:
		e.writeMapping(listPairs(node))
	case []any:
		e.output.WriteByte('[')
		for i, item := range node {
			if i > 0 {
				e.output.WriteByte(',')
			}
			e.writeValue(item)
		}
		e.output.WriteByte(']')
	default:
		var text []byte
		text, e.err = json.Marshal(node)
		e.output.Write(text)
	}
}

func (e *encoder) writeString(text string) {
	e.quoted, _ = jsontext.AppendQuote(e.quoted[:0], text) // Invalid UTF-8 becomes U+FFFD, as in kubectl.
	json.HTMLEscape(&e.output, e.quoted)
}

// listPairs returns the entries of a mapping, or nil if node is not a mapping.
func listPairs(node any) yaml.MapSlice {
	pairs, _ := node.(yaml.MapSlice)
	fields, _ := node.(map[any]any)
	pairs = slices.Grow(pairs, len(fields))
	for key, value := range fields {
		pairs = append(pairs, yaml.MapItem{Key: key, Value: value})
	}
	return pairs
}

// writeMapping writes pairs sorted by key. Of duplicate keys, it writes the last.
func (e *encoder) writeMapping(pairs yaml.MapSlice) {
	for i, pair := range pairs {
		if _, isString := pair.Key.(string); !isString {
			pairs[i].Key = e.formatKey(pair.Key)
		}
	}
	slices.SortStableFunc(pairs, func(a, b yaml.MapItem) int { return strings.Compare(a.Key.(string), b.Key.(string)) })
	e.output.WriteByte('{')
	for i, pair := range pairs {
		isLast := i == len(pairs)-1
		if !isLast && pair.Key == pairs[i+1].Key {
			continue
		}
		e.writeString(pair.Key.(string))
		e.output.WriteByte(':')
		e.writeValue(pair.Value)
		if !isLast {
			e.output.WriteByte(',')
		}
	}
	e.output.WriteByte('}')
}

var specialFloats = strings.NewReplacer("+Inf", ".inf", "-Inf", "-.inf", "NaN", ".nan")

func (e *encoder) formatKey(key any) string {
	switch key := key.(type) {
	case bool:
		return strconv.FormatBool(key)
	case int:
		return strconv.Itoa(key)
	case float64:
		return specialFloats.Replace(strconv.FormatFloat(key, 'g', -1, 32))
	default:
		e.err = errKey
		return ""
	}
}
