package main

import (
	"maps"
	"strings"
	"text/template/parse"
)

const valuesRoot = ".Values."

// reads contains the paths under .Values that a chart's templates mention. A path is true when its
// whole subtree is used, as by toYaml, and false when it is only tested or stepped through.
type reads map[string]bool

// tracer follows the values through a chart's templates.
type tracer struct {
	reads reads
	// filled contains the paths that values.yaml gives something to. A fallback for one is never reached.
	filled map[string]bool
}

// scope maps "." and each variable to the paths that it may refer to, such as ".Values.image".
type scope map[string][]string

// addTemplate records what one template file reads. Named templates are taken to be given
// the root context, as every one in the KEDA chart that mentions .Values is.
func (t tracer) addTemplate(name, text string) error {
	tree := parse.New(name)
	tree.Mode = parse.SkipFuncCheck
	trees := map[string]*parse.Tree{}
	if _, err := tree.Parse(text, "", "", trees); err != nil {
		return err
	}
	for _, tree := range trees {
		t.walk(tree.Root, scope{".": {""}, "$": {""}})
	}
	return nil
}

func (t tracer) walk(list *parse.ListNode, outer scope) {
	if list == nil {
		return
	}
	current := maps.Clone(outer)
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.ActionNode:
			paths := t.resolve(node.Pipe, current)
			t.reads.record(paths, len(node.Pipe.Decl) == 0)
			for _, variable := range node.Pipe.Decl {
				current[variable.Ident[0]] = paths
			}
		case *parse.IfNode:
			t.walkIf(node, current)
		case *parse.WithNode:
			t.walkNarrowed(&node.BranchNode, current, false)
		case *parse.RangeNode:
			t.walkNarrowed(&node.BranchNode, current, true)
		}
	}
}

// walkIf drops the fallback in "if .Values.resources.operator ... else .Values.resources".
func (t tracer) walkIf(block *parse.IfNode, current scope) {
	tested := t.resolve(block.Pipe, current)
	t.reads.record(tested, false)
	t.walk(block.List, current)
	otherwise := tracer{reads: reads{}, filled: t.filled}
	otherwise.walk(block.ElseList, current)
	for path, whole := range otherwise.reads {
		if !t.isFilled(tested) || !strings.HasPrefix(tested[0], valuesRoot+path+".") {
			t.reads[path] = t.reads[path] || whole
		}
	}
}

func (t tracer) isFilled(paths []string) bool {
	return len(paths) == 1 && t.filled[strings.TrimPrefix(paths[0], valuesRoot)]
}

// walkNarrowed follows a block that moves the dot.
func (t tracer) walkNarrowed(block *parse.BranchNode, outer scope, whole bool) {
	paths := t.resolve(block.Pipe, outer)
	t.reads.record(paths, whole)
	inner := maps.Clone(outer)
	inner["."] = paths
	t.walk(block.List, inner)
	t.walk(block.ElseList, outer)
}

func (r reads) record(paths []string, whole bool) {
	for _, path := range paths {
		if value, ok := strings.CutPrefix(path, valuesRoot); ok {
			r[value] = r[value] || whole
		}
	}
}

// resolve returns every path that flows into an expression.
func (t tracer) resolve(node parse.Node, s scope) []string {
	switch node := node.(type) {
	case *parse.DotNode:
		return s["."]
	case *parse.FieldNode:
		return joinPaths(s["."], node.Ident)
	case *parse.VariableNode:
		return joinPaths(s[node.Ident[0]], node.Ident[1:])
	case *parse.ChainNode:
		return joinPaths(t.resolve(node.Node, s), node.Field)
	case *parse.PipeNode:
		return t.resolvePipeline(node, s)
	}
	return nil
}

// resolvePipeline drops the fallback B in "A | default B" and `kindIs "invalid" A | ternary B A`.
func (t tracer) resolvePipeline(pipeline *parse.PipeNode, s scope) []string {
	var paths []string
	for _, command := range pipeline.Cmds {
		function := command.Args[0].String()
		if t.isFilled(paths) && (function == "default" || function == "ternary" && testsForNull(pipeline)) {
			continue
		}
		for _, argument := range command.Args {
			paths = append(paths, t.resolve(argument, s)...)
		}
	}
	return paths
}

func testsForNull(pipeline *parse.PipeNode) bool {
	return strings.HasPrefix(pipeline.Cmds[0].String(), `kindIs "invalid"`)
}

func joinPaths(parents, fields []string) []string {
	var paths []string
	for _, parent := range parents {
		paths = append(paths, strings.Join(append([]string{parent}, fields...), "."))
	}
	return paths
}

// covers reports whether setting path can change what the chart renders.
func (r reads) covers(path string) bool {
	for read, whole := range r {
		if read == path || strings.HasPrefix(read, path+".") || (whole && strings.HasPrefix(path, read+".")) {
			return true
		}
	}
	return false
}
