package apiserver

import (
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/jsontree"
)

// Type is the JSON that a Go type of the API represents. A nil Type represents any JSON.
type Type struct {
	goType reflect.Type
	// versioned is a struct's name in the matrix, such as "apps/v1.DeploymentSpec", and name is "apps.DeploymentSpec".
	versioned, name string
	// opaque marks a type with its own JSON form, such as a quantity, which only its decoder can validate.
	opaque bool
	// fields is set for a struct. element is set for a list, a map, and a union in which a CRD holds a nested schema.
	fields  map[string]Field
	element *Type
	// histories holds each matrix's rows for the fields.
	histories sync.Map
}

// Field is a value in a struct, a map or a list.
type Field struct {
	*Type
	// MergeKey identifies the items of a list that a strategic merge patch merges.
	MergeKey string
}

var (
	typesMutex sync.Mutex
	types      = map[reflect.Type]*Type{}
)

// TypeOf describes a Go type, and all that it holds.
func TypeOf(goType reflect.Type) *Type {
	typesMutex.Lock()
	defer typesMutex.Unlock()
	return describeType(goType)
}

func describeType(goType reflect.Type) *Type {
	if known := types[goType]; known != nil {
		return known
	}
	t := &Type{goType: goType}
	types[goType] = t
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	t.opaque = reflect.PointerTo(goType).Implements(reflect.TypeFor[json.Unmarshaler]()) || goType == reflect.TypeFor[[]byte]()
	switch kind := goType.Kind(); {
	case strings.HasPrefix(goType.Name(), "JSONSchemaPropsOr"):
		nested, _ := goType.FieldByName("Schema")
		t.element = describeType(nested.Type)
	case t.opaque:
	case kind == reflect.Slice, kind == reflect.Map:
		t.element = describeType(goType.Elem())
	case kind == reflect.Struct:
		group, version := path.Base(path.Dir(goType.PkgPath())), path.Base(goType.PkgPath())
		t.versioned, t.name, t.fields = group+"/"+version+"."+goType.Name(), group+"."+goType.Name(), map[string]Field{}
		for field := range goType.Fields() {
			switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
			case field.Anonymous && name == "":
				maps.Copy(t.fields, describeType(field.Type).fields)
			case name != "" && name != "-":
				t.fields[name] = Field{describeType(field.Type), field.Tag.Get("patchMergeKey")}
			}
		}
	}
	return t
}

// pointee is the Go type behind any pointer.
func (t *Type) pointee() reflect.Type {
	if t.goType.Kind() == reflect.Pointer {
		return t.goType.Elem()
	}
	return t.goType
}

func (t *Type) history(m *matrix.Matrix) map[string]matrix.Field {
	rows, known := t.histories.Load(m)
	if !known {
		rows, _ = t.histories.LoadOrStore(m, m.FieldsOf(t.versioned))
	}
	return rows.(map[string]matrix.Field)
}

// Field describes the value under a key of a struct or map, or with any key an item of a list.
func (t *Type) Field(key string) Field {
	switch {
	case t == nil:
		return Field{}
	case t.opaque:
		return t.element.Field(key)
	case t.fields != nil:
		return t.fields[key]
	default:
		return Field{Type: t.element}
	}
}

// Walk calls visit for each struct in an object, parents first. visit may change the struct's fields,
// and must not keep its path.
func (t *Type) Walk(object map[string]any, visit func(path []string, fields map[string]any, t *Type)) {
	t.walk(make([]string, 0, 16), object, visit)
}

func (t *Type) walk(path []string, value any, visit func([]string, map[string]any, *Type)) {
	switch v := value.(type) {
	case []any:
		if t != nil && t.goType.Kind() == reflect.Slice {
			for i := range v {
				t.element.walk(append(path, strconv.Itoa(i)), v[i], visit)
			}
		}
	case map[string]any:
		if t != nil && t.opaque {
			t = t.element
		}
		if t != nil && t.fields != nil {
			visit(path, v, t)
		}
		for key, child := range v {
			if field := t.Field(key); field.Type != nil && (field.fields != nil || field.element != nil) {
				field.walk(append(path, key), child, visit)
			}
		}
	}
}

// DropUntyped removes the fields that the Go type lacks, such as those of a newer server, and returns their pointers.
func (t *Type) DropUntyped(object map[string]any) (dropped []string) {
	t.Walk(object, func(path []string, fields map[string]any, t *Type) {
		for name := range fields {
			if t.fields[name].Type == nil {
				delete(fields, name)
				dropped = append(dropped, jsontree.Join("", append(path, name)...))
			}
		}
	})
	return dropped
}
