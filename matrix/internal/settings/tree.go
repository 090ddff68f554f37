package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/matrix/internal/upstream"
)

const kubernetesModule = "k8s.io/kubernetes"

// staged gives the first minor of each module that registers flags or gates for Kubernetes' programs.
var staged = map[string]int{
	"k8s.io/apiextensions-apiserver": 16, "k8s.io/apiserver": 16, "k8s.io/client-go": 16, "k8s.io/cloud-provider": 16,
	"k8s.io/component-base": 16, "k8s.io/controller-manager": 20, "k8s.io/kube-aggregator": 16,
}

// patches contains the minors that are not read at their .0 release, which the module proxy lacks.
var patches = map[int]string{16: "15"}

// tree is the source of one minor.
type tree struct {
	version  matrix.Version
	tag      string
	modules  map[string]fs.FS
	packages map[string]*goPackage
	files    *token.FileSet
	calls    *callGraph
}

type goPackage struct {
	path    string
	files   []*ast.File
	imports []string
	// constants contains the constants and variables that are set to a string.
	constants map[string]string
}

func openTree(version matrix.Version) (t *tree, err error) {
	patch := cmp.Or(patches[version.Minor], "0")
	t = &tree{version: version, tag: fmt.Sprintf("v%s.%s", version, patch), modules: map[string]fs.FS{}, packages: map[string]*goPackage{}, files: token.NewFileSet()}
	t.calls = newCallGraph(t)
	if t.modules[kubernetesModule], err = upstream.Module(kubernetesModule, t.tag); err != nil {
		return nil, err
	}
	for module, since := range staged {
		if since > version.Minor {
			continue
		}
		if t.modules[module], err = upstream.Module(module, "v0"+strings.TrimPrefix(t.tag, "v1")); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// listLinkedPackages returns a package and all that it imports from the tree, for any operating system.
func (t *tree) listLinkedPackages(root string) ([]*goPackage, error) {
	var all []*goPackage
	seen := map[string]bool{root: true}
	for queue := []string{root}; len(queue) > 0; queue = queue[1:] {
		p, err := t.load(queue[0])
		if err != nil {
			return nil, err
		}
		all = append(all, p)
		for _, imported := range p.imports {
			if !seen[imported] {
				seen[imported] = true
				queue = append(queue, imported)
			}
		}
	}
	return all, nil
}

// load gives an empty package for one outside the tree.
func (t *tree) load(importPath string) (*goPackage, error) {
	if p, ok := t.packages[importPath]; ok {
		return p, nil
	}
	p := &goPackage{path: importPath, constants: map[string]string{}}
	t.packages[importPath] = p
	parts := strings.Split(importPath, "/")
	module, ok := t.modules[path.Join(parts[:min(2, len(parts))]...)]
	if !ok {
		return p, nil
	}
	names, _ := fs.Glob(module, path.Join(path.Join(parts[2:]...), "*.go")) // The pattern is well formed.
	for _, name := range slices.DeleteFunc(names, isTestOrGenerated) {
		source, err := fs.ReadFile(module, name)
		if err != nil {
			return nil, err
		}
		// Syntax newer than this Go still yields the declarations around it.
		file, _ := parser.ParseFile(t.files, name, source, parser.SkipObjectResolution)
		p.add(file)
	}
	return p, nil
}

func isTestOrGenerated(name string) bool {
	return strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, ".pb.go") || strings.Contains(name, "zz_generated")
}

func (p *goPackage) add(file *ast.File) {
	p.files = append(p.files, file)
	for _, imported := range file.Imports {
		p.imports = append(p.imports, parseLiteral(imported.Path))
	}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
			value := spec.Values[0]
			if conversion, ok := value.(*ast.CallExpr); ok && len(conversion.Args) == 1 {
				value = conversion.Args[0]
			}
			if text := parseLiteral(value); text != "" {
				p.constants[spec.Names[0].Name] = text
			}
		}
	}
}

func parseLiteral(expression ast.Expr) string {
	basic, ok := expression.(*ast.BasicLit)
	if !ok || basic.Kind != token.STRING {
		return ""
	}
	text, _ := strconv.Unquote(basic.Value) // The parser accepted it.
	return text
}

// evaluateString evaluates a string literal, or a constant of this package or of one that the file imports.
func (t *tree) evaluateString(p *goPackage, file *ast.File, expression ast.Expr) string {
	switch e := expression.(type) {
	case *ast.Ident:
		return p.constants[e.Name]
	case *ast.SelectorExpr:
		for _, imported := range file.Imports {
			name := path.Base(parseLiteral(imported.Path))
			if imported.Name != nil {
				name = imported.Name.Name
			}
			if other := t.packages[parseLiteral(imported.Path)]; other != nil && name == fmt.Sprint(e.X) {
				return other.constants[e.Sel.Name]
			}
		}
	}
	return parseLiteral(expression)
}
