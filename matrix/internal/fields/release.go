package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/matrix/internal/upstream"
)

// release is the API types and feature gates of one Kubernetes minor.
type release struct {
	version matrix.Version
	// structs is keyed by names such as "core/v1.PodSpec".
	structs map[string][]member
	// elements contains what each named list or map is made of.
	elements map[string]string
	// gates records whether each feature gate is on by default.
	gates map[string]bool
}

// member is a field of a struct. An embedded struct has no name.
type member struct{ name, goType, doc string }

// listTypeFiles returns, for each module, the pattern of the files that declare the API types of a Kubernetes minor.
func listTypeFiles(version matrix.Version) map[string]string {
	extensionsModule := "k8s.io/apiextensions-apiserver"
	if version.Minor >= 38 {
		extensionsModule = "k8s.io/apiextensions-api"
	}
	return map[string]string{
		"k8s.io/api":          "*/v*/types*.go",
		extensionsModule:      "pkg/apis/apiextensions/v*/types*.go",
		"k8s.io/apimachinery": "pkg/apis/meta/v1/types.go",
	}
}

func readRelease(version matrix.Version) (release, error) {
	r := release{version: version, structs: map[string][]member{}, elements: map[string]string{}, gates: map[string]bool{}}
	for module, pattern := range listTypeFiles(version) {
		if err := visitFiles(module, fmt.Sprintf("v0.%d.0", version.Minor), pattern, r.readStructs); err != nil {
			return r, err
		}
	}
	gates := fmt.Sprintf("v1.%d.0", min(version.Minor, linkedMinor))
	return r, visitFiles("k8s.io/kubernetes", gates, "pkg/features/*kube_features.go", r.readGates)
}

func visitFiles(module, version, pattern string, read func(name string, source []byte) error) error {
	archive, err := upstream.Module(module, version)
	if err != nil {
		return err
	}
	names, err := fs.Glob(archive, pattern)
	if err == nil && len(names) == 0 {
		return fmt.Errorf("%s@%s has no file that matches %s", module, version, pattern)
	}
	for _, name := range names {
		source, readErr := fs.ReadFile(archive, name)
		err = errors.Join(err, readErr, read(path.Join(module+"@"+version, name), source))
	}
	return err
}

func (r release) readStructs(name string, source []byte) error {
	syntax, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	packages := map[string]string{"": packageName(path.Dir(name))}
	for _, imported := range syntax.Imports {
		importPath, _ := strconv.Unquote(imported.Path.Value)
		alias := path.Base(importPath)
		if imported.Name != nil {
			alias = imported.Name.Name
		}
		packages[alias] = packageName(importPath)
	}
	for node := range ast.Preorder(syntax) {
		if spec, ok := node.(*ast.TypeSpec); ok {
			name := packages[""] + "." + spec.Name.Name
			if body, ok := spec.Type.(*ast.StructType); ok {
				r.structs[name] = listMembers(body, packages)
			} else {
				r.elements[name] = elementType(spec.Type, packages)
			}
		}
	}
	return nil
}

func packageName(importPath string) string {
	return path.Base(path.Dir(importPath)) + "/" + path.Base(importPath)
}

func listMembers(body *ast.StructType, packages map[string]string) []member {
	var found []member
	for _, field := range body.Fields.List {
		if field.Tag == nil {
			continue
		}
		tag, _ := strconv.Unquote(field.Tag.Value)
		if option, ok := reflect.StructTag(tag).Lookup("json"); ok && option != "-" {
			name, _, _ := strings.Cut(option, ",")
			found = append(found, member{name, elementType(field.Type, packages), field.Doc.Text()})
		}
	}
	return found
}

// elementType names the type at the bottom of any pointers, lists and maps.
func elementType(expression ast.Expr, packages map[string]string) string {
	switch t := expression.(type) {
	case *ast.StarExpr:
		return elementType(t.X, packages)
	case *ast.ArrayType:
		return elementType(t.Elt, packages)
	case *ast.MapType:
		return elementType(t.Value, packages)
	case *ast.SelectorExpr:
		return packages[fmt.Sprint(t.X)] + "." + t.Sel.Name
	default:
		return packages[""] + "." + fmt.Sprint(t)
	}
}

// indexFields returns a struct's fields by name, with those of the structs that it embeds.
func (r release) indexFields(goType string) map[string]member {
	fields := map[string]member{}
	for _, m := range r.structs[goType] {
		if m.name != "" {
			m.goType = cmp.Or(r.elements[m.goType], m.goType)
			fields[m.name] = m
			continue
		}
		maps.Copy(fields, r.indexFields(m.goType))
	}
	return fields
}

var (
	gateEntry   = regexp.MustCompile(`^\t(?:\w+\.)?(\w+):\s+\{`)
	gateDefault = regexp.MustCompile(`(?:MustParse\("1\.(\d+)"\), )?Default: (true|false)`)
)

// readGates reads both forms of the list: one default for each gate, or one for each version.
func (r release) readGates(_ string, source []byte) error {
	gate := ""
	for line := range strings.Lines(string(source)) {
		if entry := gateEntry.FindStringSubmatch(line); entry != nil {
			gate = entry[1]
		}
		if setting := gateDefault.FindStringSubmatch(line); setting != nil && gate != "" {
			if since, _ := strconv.Atoi(setting[1]); since <= r.version.Minor {
				r.gates[gate] = setting[2] == "true"
			}
		}
	}
	return nil
}
