package main

import (
	"errors"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// callGraph follows the static calls through the packages that deal in flags. Importing
// a package is not sufficient: every program links the options of the others.
type callGraph struct {
	tree      *tree
	checked   map[string]*types.Package
	info      types.Info
	functions map[types.Object]function
}

type function struct {
	pkg  *goPackage
	file *ast.File
	body *ast.FuncDecl
}

func newCallGraph(t *tree) *callGraph {
	return &callGraph{
		tree: t, checked: map[string]*types.Package{}, functions: map[types.Object]function{},
		info: types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
	}
}

// Import type-checks a package. The rest are left out, and the errors that follow from that are ignored.
func (g *callGraph) Import(path string) (*types.Package, error) {
	if checked, ok := g.checked[path]; ok {
		return checked, nil
	}
	p := g.tree.packages[path]
	usesFlags := func(imported string) bool { return strings.HasSuffix(imported, "flag") }
	if p == nil || !strings.Contains(path, "/cmd/") && !strings.HasSuffix(path, "/options") && !slices.ContainsFunc(p.imports, usesFlags) {
		return nil, errors.New("left out")
	}
	config := types.Config{Importer: g, Error: func(error) {}, FakeImportC: true}
	g.checked[path], _ = config.Check(path, g.tree.files, p.files, &g.info)
	for _, file := range p.files {
		for _, declaration := range file.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok {
				g.functions[g.info.Defs[f.Name]] = function{p, file, f}
			}
		}
	}
	return g.checked[path], nil
}

// flags returns the flags that a main package registers.
func (g *callGraph) flags(program *goPackage) []string {
	checked, _ := g.Import(program.path) // A command is never left out.
	var names []string
	seen := map[types.Object]bool{}
	for queue := []types.Object{checked.Scope().Lookup("main")}; len(queue) > 0; queue = queue[1:] {
		f, ok := g.functions[queue[0]]
		if !ok || seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		for node := range ast.Preorder(f.body) {
			switch n := node.(type) {
			case *ast.Ident:
				if callee, ok := g.info.Uses[n].(*types.Func); ok {
					queue = append(queue, callee)
				}
			case *ast.CallExpr:
				if name := g.tree.evaluateString(f.pkg, f.file, nameArgument(n)); flagName.MatchString(name) {
					names = append(names, "--"+strings.ReplaceAll(name, "_", "-"))
				}
			}
		}
	}
	return names
}

var (
	flagName   = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)
	flagMethod = regexp.MustCompile(`\.(Bool|Duration|Float|Int|IP|String|Uint|Var)\w*$`)
)

// nameArgument knows pflag's methods, and the helpers that copy a flag from a library's global set.
func nameArgument(call *ast.CallExpr) ast.Expr {
	at := -1
	switch callee := types.ExprString(call.Fun); {
	case callee == "globalflag.Register":
		at = 1
	case callee == "register" || callee == "registerDeprecated" || callee == "pflagRegister":
		at = 2
	case !flagMethod.MatchString(callee) || len(call.Args) < 3:
	case strings.Contains(flagMethod.FindString(callee), "Var"):
		at = 1
	default:
		at = 0
	}
	if at < 0 || at >= len(call.Args) {
		return nil
	}
	return call.Args[at]
}
