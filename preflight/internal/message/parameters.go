package message

import (
	"fmt"
	"iter"
	"reflect"
	"strings"
)

// Parameter is one leaf of a message's parameters: a scalar, a fmt.Stringer, or the *Definition of a nested message.
type Parameter struct {
	Value any
	// Volatile is true below a field tagged `message:"volatile"`, which describes a problem and does not identify it.
	Volatile bool
}

// Parameters yields the template of m and then the leaves of its parameters, in field order.
// Unexported fields and maps are not visited.
func (m Message) Parameters() iter.Seq[Parameter] {
	return func(yield func(Parameter) bool) { visit(reflect.ValueOf(m), false, yield) }
}

func visit(value reflect.Value, volatile bool, yield func(Parameter) bool) bool {
	isReference := value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface
	if !value.IsValid() || value.Kind() == reflect.Map || isReference && value.IsNil() {
		return true
	}
	switch leaf := value.Interface().(type) {
	case Message:
		return leaf.IsZero() || yield(Parameter{leaf.definition, volatile}) && visit(reflect.ValueOf(leaf.parameters), volatile, yield)
	case fmt.Stringer:
		return yield(Parameter{leaf, volatile})
	}
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		return visit(value.Elem(), volatile, yield)
	case reflect.Slice, reflect.Array:
		for _, item := range value.Seq2() {
			if !visit(item, volatile, yield) {
				return false
			}
		}
		return true
	case reflect.Struct:
		for field, item := range value.Fields() {
			if field.IsExported() && !visit(item, volatile || field.Tag.Get("message") == "volatile", yield) {
				return false
			}
		}
		return true
	}
	return yield(Parameter{value.Interface(), volatile})
}

// Key is equal for messages that have the same template and equal parameters. It is valid only within one process.
func (m Message) Key() string {
	return m.KeyFunc(func(parameter Parameter) any { return parameter.Value })
}

// KeyFunc is Key with each parameter replaced by the result of normalize.
func (m Message) KeyFunc(normalize func(Parameter) any) string {
	var key strings.Builder
	for parameter := range m.Parameters() {
		switch value := normalize(parameter).(type) {
		case nil:
		case *Definition:
			fmt.Fprintf(&key, "%p\x00", value)
		default:
			fmt.Fprintf(&key, "%v\x00", value)
		}
	}
	return key.String()
}
