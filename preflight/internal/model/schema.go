package model

import (
	"reflect"
	"sync"
	"weak"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/parallel"
)

// Schema is one version of a CRD. The objects of a kind share it, so it is never modified.
type Schema struct {
	// CRD is the definition's name.
	CRD string
	// OpenAPI is the JSON of the version's openAPIV3Schema, or nil when it has none.
	OpenAPI []byte
	// HasStatus is true if status is a subresource, which a write to the object does not modify.
	HasStatus bool
	// KeepsUnknown is true for a legacy CRD that does not prune unknown fields.
	KeepsUnknown bool

	forms parallel.Memo[formKey, any]
}

// DecodeOpenAPI returns the decoded OpenAPI, which must not be modified. It returns nil for a nil schema.
func (s *Schema) DecodeOpenAPI() map[string]any {
	if s == nil {
		return nil
	}
	decoded, _ := Compile(s, nil, func() (map[string]any, error) { return jsontree.Decode(s.OpenAPI), nil })
	return decoded
}

type formKey struct {
	formType   reflect.Type
	parameters any
}

// sharedForms has a *compiledForm for each OpenAPI and key.
var sharedForms parallel.ContentMemo[formKey, any]

// Compile builds a form of a schema, such as a validator, for all the schemas that have the same OpenAPI.
// parameters is a comparable value with everything else that build reads.
func Compile[T any](schema *Schema, parameters any, build func() (T, error)) (T, error) {
	key := formKey{reflect.TypeFor[T](), parameters}
	form, _ := schema.forms.Do(key, func() (any, error) {
		return sharedForms.Do(schema.OpenAPI, key, func() (any, error) { return new(compiledForm[T]), nil })
	})
	result := form.(*compiledForm[T]).load(len(schema.OpenAPI), build)
	return result.value, result.err
}

// retainedBytesPerUse is the size of OpenAPI whose compiled form one use justifies retaining.
const retainedBytesPerUse = 16 << 10

// compiledForm caches a form, which is over ten times as large as its schema. The garbage collector may free the form of a large
// schema until it has been used often. That bounds both the memory for many kinds and the number of builds for many objects.
type compiledForm[T any] struct {
	mutex    sync.Mutex
	useCount int
	cached   weak.Pointer[compileResult[T]]
	retained *compileResult[T]
}

type compileResult[T any] struct {
	value T
	err   error
}

func (f *compiledForm[T]) load(schemaSize int, build func() (T, error)) *compileResult[T] {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.retained != nil {
		return f.retained
	}
	result := f.cached.Value()
	if result == nil {
		result = new(compileResult[T])
		result.value, result.err = build()
		f.cached = weak.Make(result)
	}
	f.useCount++
	if f.useCount*retainedBytesPerUse >= schemaSize {
		f.retained = result
	}
	return result
}
