package jsontree

import (
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"strconv"
)

// serverOptions accept what an API server accepts: invalid UTF-8, and duplicate names, of which the last one applies.
var serverOptions = json.JoinOptions(
	jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), jsonv1.MergeWithLegacySemantics(true),
)

// Unmarshal decodes data into target, and matches field names case-sensitively, as an API server does. It stops at the first error.
// A number in a field of type any becomes a float64.
func Unmarshal(data []byte, target any) error { return json.Unmarshal(data, target, serverOptions) }

// lenientOptions continue after a value of the wrong type, as encoding/json does.
var lenientOptions = json.JoinOptions(jsonv1.DefaultOptionsV1(), json.MatchCaseInsensitiveNames(false))

// DecodeAs decodes the fields that T declares, and matches their names case-sensitively. It skips a value of the wrong type.
func DecodeAs[T any](data []byte) *T {
	value := new(T)
	_ = json.Unmarshal(data, value, lenientOptions) // Validation reports wrong types.
	return value
}

// Scan calls read with a decoder for data. read must consume exactly one value.
func Scan(data []byte, read func(*jsontext.Decoder) error) error {
	return Unmarshal(data, new(scanner(read)))
}

type scanner func(*jsontext.Decoder) error

func (s scanner) UnmarshalJSONFrom(decoder *jsontext.Decoder) error { return s(decoder) }

// Decode decodes an object as Kubernetes does, with integers as int64. It returns nil if text is not a JSON object.
func Decode(text []byte) map[string]any {
	var value any
	err := Scan(text, func(decoder *jsontext.Decoder) (err error) {
		value, err = decodeValue(decoder)
		return err
	})
	if err != nil {
		return nil
	}
	object, _ := value.(map[string]any)
	return object
}

func decodeValue(decoder *jsontext.Decoder) (any, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case jsontext.KindBeginObject:
		return decodeMembers(decoder)
	case jsontext.KindBeginArray:
		return decodeItems(decoder)
	case jsontext.KindString:
		return token.String(), nil
	case jsontext.KindNumber:
		text := token.String()
		if integer, err := strconv.ParseInt(text, 10, 64); err == nil {
			return integer, nil
		}
		float, _ := strconv.ParseFloat(text, 64) // A number that is out of range becomes an infinity.
		return float, nil
	case jsontext.KindTrue, jsontext.KindFalse:
		return token.Bool(), nil
	default:
		return nil, nil
	}
}

func decodeMembers(decoder *jsontext.Decoder) (map[string]any, error) {
	members := map[string]any{}
	for {
		token, err := decoder.ReadToken()
		if err != nil || token.Kind() == jsontext.KindEndObject {
			return members, err
		}
		name := token.String()
		if members[name], err = decodeValue(decoder); err != nil {
			return nil, err
		}
	}
}

func decodeItems(decoder *jsontext.Decoder) ([]any, error) {
	items := []any{}
	for decoder.PeekKind() != jsontext.KindEndArray {
		item, err := decodeValue(decoder)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err := decoder.ReadToken()
	return items, err
}
