package matrix

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed data
var embedded embed.FS

// row is one line of a table.
type row interface {
	// key identifies the row: a user's row with the same key replaces it.
	key() string
	// validate rejects a row that lacks its source or contradicts itself.
	validate() error
}

// table is the list under the key name in data/<name>.yaml. It is parsed on first use,
// so a run pays only for the tables that it reads.
type table[R row] struct {
	name     string
	embedded func() []R
}

// section is how Load reads one table of a user's file.
type section struct {
	rowsType reflect.Type
	decode   func(file string, list *yaml.Node) (any, error)
}

var sections = map[string]section{}

func newTable[R row](name string) *table[R] {
	sections[name] = section{
		rowsType: reflect.TypeFor[[]R](),
		decode:   func(file string, list *yaml.Node) (any, error) { return decodeRows[R](file, list) },
	}
	return &table[R]{name: name, embedded: sync.OnceValue(func() []R { return parseEmbedded[R](name) })}
}

// versioned is a row of a table that is kept oldest first.
type versioned interface{ version() Version }

// rows returns the embedded rows, with the user's replacing them in place or following them.
// They are shared, and must not be modified.
func (t *table[R]) rows(m *Matrix) []R {
	return derive(m, t, func() []R {
		rows := slices.Clone(t.embedded())
		for _, overrides := range m.overrides[t.name] {
			position := map[string]int{}
			for index, r := range rows {
				position[r.key()] = index
			}
			for _, override := range overrides.([]R) {
				if index, ok := position[override.key()]; ok {
					rows[index] = override
				} else {
					rows = append(rows, override)
				}
			}
		}
		if _, ok := any(*new(R)).(versioned); ok {
			slices.SortFunc(rows, func(a, b R) int { return any(a).(versioned).version().Compare(any(b).(versioned).version()) })
		}
		return rows
	})
}

// findLast returns the last row that matches.
func findLast[R any](rows []R, matches func(R) bool) (R, bool) {
	for _, r := range slices.Backward(rows) {
		if matches(r) {
			return r, true
		}
	}
	var none R
	return none, false
}

// derive computes a value, such as an index, once for each Matrix and key.
func derive[T any](m *Matrix, key any, compute func() T) T {
	once, ok := m.derived.Load(key)
	if !ok {
		once, _ = m.derived.LoadOrStore(key, sync.OnceValue(compute))
	}
	return once.(func() T)()
}

func parseEmbedded[R row](name string) []R { return parseEmbeddedFile[R]("data/"+name+".yaml", name) }

// parseEmbeddedFile panics on bad data, which is part of the program and validated by a test.
func parseEmbeddedFile[R row](path, name string) []R {
	data, err := embedded.ReadFile(path)
	if err != nil {
		panic(err)
	}
	var file map[string][]R
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil && !errors.Is(err, io.EOF) {
		panic(fmt.Errorf("embedded table %s: %w", name, err))
	}
	return file[name]
}

// location is where a user's row starts. A row type that embeds it can be validated after the files are loaded.
type location struct {
	file string
	line int
}

func (l *location) setLocation(to location) { *l = to }

func (l location) wrapError(id string, err error) error {
	return fmt.Errorf("%s:%d: rule %s: %w", l.file, l.line, id, err)
}

// listUserRows returns the rows of a section that the files given to Load contain.
func listUserRows[R row](m *Matrix, section string) []R {
	var all []R
	for _, rows := range m.overrides[section] {
		all = append(all, rows.([]R)...)
	}
	return all
}

func decodeRows[R row](file string, list *yaml.Node) ([]R, error) {
	rows := make([]R, len(list.Content))
	lineOf := map[string]int{}
	for i, node := range list.Content {
		err := node.Decode(&rows[i])
		if err == nil {
			err = rows[i].validate()
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", node.Line, err)
		}
		if located, ok := any(&rows[i]).(interface{ setLocation(location) }); ok {
			located.setLocation(location{file, node.Line})
		}
		key := rows[i].key()
		if first, repeated := lineOf[key]; repeated {
			return nil, fmt.Errorf("line %d: the row for %q repeats line %d", node.Line, key, first)
		}
		lineOf[key] = node.Line
	}
	return rows, nil
}

func validateSource(source string) error {
	if source == "" {
		return errors.New("source is required: name the document or code that the row comes from")
	}
	return nil
}
