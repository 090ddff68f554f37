package apiserver

import (
	"encoding/json"
	"encoding/json/jsontext"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// Validate returns the unknown fields, wrong types and bad metadata of an object of a built-in kind.
// Of any other kind it reads the metadata.
func (s Server) Validate(object *model.Object) []Problem {
	problems, _ := validations.DoIfLarge(object.JSON, validationKey{s, object.Ref}, func() ([]Problem, error) {
		return s.validate(object), nil
	})
	return slices.Clone(problems)
}

type validationKey struct {
	server Server
	object model.Ref
}

var validations parallel.ContentMemo[validationKey, []Problem]

func (s Server) validate(object *model.Object) []Problem {
	t := customResource()
	if goType := KindOf(object.Ref, nil).GoType; goType != nil {
		t = TypeOf(goType)
	}
	r := s.read(object.JSON, t, nil)
	r.checkName(object.Ref)
	r.checkSelector()
	return r.problems
}

// customResource has the one field that a server reads with a Go type in every kind.
var customResource = sync.OnceValue(func() *Type {
	return &Type{goType: reflect.TypeFor[struct{}](), fields: map[string]Field{"metadata": {Type: TypeOf(objectMeta)}}}
})

var objectMeta = reflect.TypeFor[metav1.ObjectMeta]()

// reader makes one pass over the JSON and builds no object, which finds every error where a decoder
// stops at the first, in a fraction of the time.
type reader struct {
	Server
	json *jsontext.Decoder
	// hasFailed is true after a syntax error, which ends every loop.
	hasFailed bool
	path      []string
	problems  []Problem
	losses    []Loss
	// inUnion is true inside a nested schema of a CRD, where a server drops unknown fields silently.
	inUnion bool
	// selector and podLabels hold a workload's matchLabels and its template's labels, as key=value.
	selector, podLabels []string
}

// read reads the value at a path of an object.
func (s Server) read(value []byte, t *Type, path []string) *reader {
	r := &reader{Server: s, path: append(make([]string, 0, 16), path...)}
	// value is valid JSON, since a parser or an encoder produced it.
	_ = jsontree.Scan(value, func(decoder *jsontext.Decoder) error {
		r.json = decoder
		r.value(t)
		return nil
	})
	return r
}

func (r *reader) report(problem Problem) {
	problem.Path = jsontree.Join("", r.path...)
	r.problems = append(r.problems, problem)
}

// under reads with one more step on the path.
func (r *reader) under(step string, read func()) {
	r.path = append(r.path, step)
	read()
	r.path = r.path[:len(r.path)-1]
}

// peekKind returns the kind of the next value, with KindTrue for both booleans.
func (r *reader) peekKind() jsontext.Kind {
	if kind := r.json.PeekKind(); kind != jsontext.KindFalse {
		return kind
	}
	return jsontext.KindTrue
}

// readValue consumes the next value. The result is valid until the next read.
func (r *reader) readValue() jsontext.Value {
	value, err := r.json.ReadValue()
	r.hasFailed = r.hasFailed || err != nil
	return value
}

// readToken consumes the next token. The result is valid until the next read.
func (r *reader) readToken() jsontext.Token {
	token, err := r.json.ReadToken()
	r.hasFailed = r.hasFailed || err != nil
	return token
}

// hasNext reports whether the current object or array has another element. If it has none, hasNext consumes its end.
func (r *reader) hasNext() bool {
	if kind := r.json.PeekKind(); kind == jsontext.KindEndObject || kind == jsontext.KindEndArray {
		r.readToken()
		return false
	}
	return !r.hasFailed
}

var typeNames = map[jsontext.Kind]string{
	jsontext.KindString: "a string", jsontext.KindNumber: "a number", jsontext.KindTrue: "a boolean",
	jsontext.KindBeginArray: "a list", jsontext.KindBeginObject: "a map",
}

func (r *reader) value(t *Type) {
	switch found := r.peekKind(); {
	case t == nil || found == jsontext.KindNull:
		r.readValue()
	case t.opaque && t.element != nil && found == jsontext.KindBeginObject:
		outer := r.inUnion
		r.inUnion = true
		r.value(t.element)
		r.inUnion = outer
	case t.opaque:
		r.decode(t)
	case found != t.jsonType():
		r.report(newTypeProblem(t.jsonType(), found))
		r.readValue()
	case t.fields != nil:
		r.fields(t)
	case found == jsontext.KindBeginObject:
		r.entries(t)
	case found == jsontext.KindBeginArray:
		r.readToken()
		for i := 0; r.hasNext(); i++ {
			r.under(strconv.Itoa(i), func() { r.value(t.element) })
		}
	case found == jsontext.KindNumber && t.pointee().Kind() != reflect.Float64:
		if _, err := strconv.ParseInt(string(r.readValue()), 10, t.pointee().Bits()); err != nil {
			r.report(Problem{Description: notInteger.With(t.pointee().Bits())})
		}
	default:
		r.readValue()
	}
}

func (r *reader) fields(t *Type) {
	history, isOpen := t.history(r.Matrix), t == customResource()
	r.readToken()
	for r.hasNext() {
		name := r.readToken().String()
		if isOpen && name != "metadata" {
			r.readValue()
			continue
		}
		r.under(name, func() { r.field(t, history, name) })
	}
}

func (r *reader) entries(t *Type) {
	check := r.metadataRule()
	r.readToken()
	for r.hasNext() {
		key := r.readToken().String()
		r.under(key, func() {
			r.checkDataKey(key)
			if check != nil && r.peekKind() == jsontext.KindString {
				check(key, r.readToken().String())
			} else {
				r.value(t.element)
			}
		})
	}
}

var selfDecoding = map[reflect.Type]message.Message{
	reflect.TypeFor[[]byte]():             notBase64,
	reflect.TypeFor[resource.Quantity]():  notQuantity,
	reflect.TypeFor[intstr.IntOrString](): notIntOrString,
	reflect.TypeFor[metav1.Time]():        notTimestamp,
}

func (r *reader) decode(t *Type) {
	// The decoder's own message may quote the value.
	if json.Unmarshal(r.readValue(), reflect.New(t.pointee()).Interface()) == nil {
		return
	}
	description, explained := selfDecoding[t.pointee()]
	if !explained {
		description = notOfGoType.With(strings.TrimPrefix(t.pointee().Name(), "JSON"))
	}
	r.report(Problem{Description: description})
}

func (t *Type) jsonType() jsontext.Kind {
	switch t.pointee().Kind() {
	case reflect.Struct, reflect.Map:
		return jsontext.KindBeginObject
	case reflect.Slice:
		return jsontext.KindBeginArray
	case reflect.String:
		return jsontext.KindString
	case reflect.Bool:
		return jsontext.KindTrue
	default:
		return jsontext.KindNumber
	}
}

func newTypeProblem(expected, actual jsontext.Kind) Problem {
	problem := Problem{Kind: WrongType, Description: wrongType.With(typeMismatch{typeNames[expected], typeNames[actual]})}
	if expected == jsontext.KindString && actual != jsontext.KindBeginArray && actual != jsontext.KindBeginObject {
		problem.Kind = UnquotedString
	}
	return problem
}
