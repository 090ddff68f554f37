package matrix

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"keda-preflight/matrix/yamlerror"

	"go.yaml.in/yaml/v3"
)

const (
	maxFileSize   = 4 << 20
	formatKey     = "formatVersion"
	formatVersion = "1"
)

// Load returns the embedded data with the rows of each file added. A row replaces an earlier
// one with the same key. A file maps table names to lists of rows, as the embedded files do.
func Load(files ...string) (*Matrix, error) {
	if len(files) == 0 {
		return Default(), nil
	}
	m := &Matrix{overrides: map[string][]any{}}
	for _, file := range files {
		data, err := readFile(file)
		if err != nil {
			return nil, fmt.Errorf("matrix file: %w", err)
		}
		if err := m.add(file, data); err != nil {
			return nil, locate(file, data, err)
		}
	}
	m.migrateKEDARows()
	if err := m.resolveRuleReferences(); err != nil {
		return nil, err
	}
	return m, nil
}

func readFile(file string) ([]byte, error) {
	reader, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	data, err := io.ReadAll(io.LimitReader(reader, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", file, maxFileSize>>20)
	}
	return data, err
}

// add reads each document twice: as nodes, which know their lines, and strictly,
// because only a Decoder can reject unknown keys.
func (m *Matrix) add(file string, data []byte) error {
	nodes, strict := yaml.NewDecoder(bytes.NewReader(data)), yaml.NewDecoder(bytes.NewReader(data))
	strict.KnownFields(true)
	schema := fileType()
	for {
		var document yaml.Node
		if err := nodes.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		root := document.Content[0]
		if err := checkSections(root); err != nil {
			return err
		}
		// The error of a value's UnmarshalText has no line here. Decoding its row adds one.
		strictErr := strict.Decode(reflect.New(schema).Interface())
		if strictErr != nil && strings.HasPrefix(strictErr.Error(), "yaml:") {
			return strictErr
		}
		if err := m.addSections(file, root); err != nil {
			return err
		}
	}
}

// fileType is a struct with a field for each table.
func fileType() reflect.Type {
	fields := []reflect.StructField{{Name: "Format", Type: reflect.TypeFor[string](), Tag: `yaml:"` + formatKey + `"`}}
	for name, section := range sections {
		fields = append(fields, reflect.StructField{
			Name: "Table" + strconv.Itoa(len(fields)),
			Type: section.rowsType,
			Tag:  reflect.StructTag(`yaml:"` + name + `"`),
		})
	}
	return reflect.StructOf(fields)
}

func checkSections(root *yaml.Node) error {
	names := strings.Join(slices.Sorted(maps.Keys(sections)), ", ")
	if root.Kind != yaml.MappingNode && root.Tag != "!!null" {
		return fmt.Errorf("line %d: expected lists of rows under table names (%s)", root.Line, names)
	}
	for pair := range slices.Chunk(root.Content, 2) {
		if pair[0].Value == formatKey && pair[1].Value != formatVersion {
			return fmt.Errorf("line %d: this program reads %s %s, not %q", pair[1].Line, formatKey, formatVersion, pair[1].Value)
		}
	}
	for pair := range slices.Chunk(root.Content, 2) {
		key, rows := pair[0], pair[1]
		if key.Value == formatKey {
			continue
		}
		if _, known := sections[key.Value]; !known {
			return fmt.Errorf("line %d: unknown table %q: the tables are %s", key.Line, key.Value, names)
		}
		if rows.Kind != yaml.SequenceNode && rows.Tag != "!!null" {
			return fmt.Errorf("line %d: %s must be a list of rows, each starting with \"- \"", key.Line, key.Value)
		}
	}
	return nil
}

func (m *Matrix) addSections(file string, root *yaml.Node) error {
	for pair := range slices.Chunk(root.Content, 2) {
		name := pair[0].Value
		if name == formatKey {
			continue
		}
		rows, err := sections[name].decode(file, pair[1])
		if err != nil {
			return err
		}
		m.overrides[name] = append(m.overrides[name], rows)
	}
	return nil
}

var unknownField = regexp.MustCompile(`(?s)field (.*) not found in type .*`)

// locate formats the first error as "file:line: cause".
func locate(file string, data []byte, err error) error {
	line, problem := yamlerror.Locate(err, data)
	if field := unknownField.FindStringSubmatch(problem); field != nil {
		problem = strings.TrimSuffix(problem, field[0]) + fmt.Sprintf("unknown key %q", field[1])
	}
	if line > 0 {
		file += ":" + strconv.Itoa(line)
	}
	return fmt.Errorf("%s: %s", file, problem)
}
