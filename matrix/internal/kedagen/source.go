package main

import (
	"archive/tar"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"path"
	"slices"
	"strings"
)

// declaration is a function, a method (Type.Name), a type, a constant or a variable of KEDA's source.
type declaration struct {
	file, name string
	node       ast.Node
}

// source is the declarations that scalers can reach in one release, by package and name.
type source map[string]map[string]*declaration

func readSource(repository, tag string) (source, error) {
	archive, err := git(repository, "archive", tag, "pkg/scalers", "pkg/util")
	if err != nil {
		return nil, err
	}
	s, files := source{}, tar.NewReader(strings.NewReader(archive))
	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return s, nil
		} else if err != nil {
			return nil, err
		}
		if path.Ext(header.Name) == ".go" && !strings.HasSuffix(header.Name, "_test.go") {
			if err := s.add(header.Name, files); err != nil {
				return nil, err
			}
		}
	}
}

func (s source) add(name string, text any) error {
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	if s[getPackageName(name)] == nil {
		s[getPackageName(name)] = map[string]*declaration{}
	}
	declare := func(id string, node ast.Node) { s[getPackageName(name)][id] = &declaration{name, id, node} }
	for _, top := range file.Decls {
		switch top := top.(type) {
		case *ast.FuncDecl:
			if top.Recv == nil {
				declare(top.Name.Name, top)
			} else if receiver, ok := withoutPointer(top.Recv.List[0].Type).(*ast.Ident); ok {
				declare(receiver.Name+"."+top.Name.Name, top)
			}
		case *ast.GenDecl:
			for _, spec := range top.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					declare(spec.Name.Name, spec)
				case *ast.ValueSpec:
					for _, id := range spec.Names {
						declare(id.Name, spec)
					}
				}
			}
		}
	}
	return nil
}

func getPackageName(file string) string { return path.Base(path.Dir(file)) }

func withoutPointer(expression ast.Expr) ast.Expr {
	if star, ok := expression.(*ast.StarExpr); ok {
		return star.X
	}
	return expression
}

// find returns what a name, or a package's name, refers to in a declaration. It is nil outside KEDA's source.
func (s source) find(from *declaration, name ast.Node) *declaration {
	switch name := name.(type) {
	case *ast.Ident:
		return s[getPackageName(from.file)][name.Name]
	case *ast.SelectorExpr:
		if imported, ok := name.X.(*ast.Ident); ok {
			// KEDA imports util as kedautil, and aws as awsutils.
			return s[strings.TrimSuffix(strings.TrimPrefix(imported.Name, "keda"), "utils")][name.Sel.Name]
		}
	}
	return nil
}

// listReferences returns the declarations that one names, and every name that it selects.
func (s source) listReferences(d *declaration) (named []*declaration, selected []string) {
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		if found := s.find(d, node); found != nil {
			named = append(named, found)
			return false
		}
		switch node := node.(type) {
		case *ast.SelectorExpr:
			selected = append(selected, node.Sel.Name)
			ast.Inspect(node.X, visit)
			return false
		case *ast.Field:
			ast.Inspect(node.Type, visit)
			return false
		}
		return true
	}
	ast.Inspect(d.node, visit)
	return named, selected
}

// listParsingCode returns the code with which a scaler's constructor reads a trigger: the functions
// that parse, what they use, and the methods that they or TypedConfig call.
func (s source) listParsingCode(constructor *declaration) []*declaration {
	reached, methods := []*declaration{constructor}, []string{"Validate"}
	reach := func(d *declaration) {
		if d != nil && !slices.Contains(reached, d) {
			reached = append(reached, d)
		}
	}
	for i := 0; i < len(reached); i++ {
		named, selected := s.listReferences(reached[i])
		for _, d := range named {
			if i > 0 || strings.HasPrefix(strings.ToLower(d.name), "parse") || strings.HasPrefix(d.name, "validate") || isTagged(d) {
				reach(d)
			}
		}
		if i > 0 {
			methods = append(methods, selected...)
		}
		for _, d := range reached {
			if _, isType := d.node.(*ast.TypeSpec); isType {
				for _, method := range methods {
					reach(s[getPackageName(d.file)][d.name+"."+method])
				}
			}
		}
	}
	return reached
}
