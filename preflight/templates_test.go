package preflight_test

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"testing"
	"text/template/parse"

	"keda-preflight/preflight/internal/message"
)

func TestReasonCodesAreUniqueAndInKebabCase(t *testing.T) {
	kebabCase, texts := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`), map[string]string{}
	for _, definition := range message.Definitions() {
		if definition.Code == "" {
			continue
		}
		if other, exists := texts[definition.Code]; exists || !kebabCase.MatchString(definition.Code) {
			t.Errorf("code %q of %q is malformed, or also that of %q", definition.Code, definition.Text, other)
		}
		texts[definition.Code] = definition.Text
	}
}

// A template is checked statically, because no case reaches every branch of it.
func TestTemplatesMatchTheirParameterTypes(t *testing.T) {
	for _, definition := range message.Definitions() {
		for _, problem := range checkTemplate(definition) {
			t.Errorf("%q: %s", definition.Text, problem)
		}
	}
}

func TestTemplateCheckerFindsTypeErrors(t *testing.T) {
	type parameters struct {
		Name  string
		Items []struct{ Count int }
		Hint  message.Message
	}
	for text, problemCount := range map[string]int{
		`{{.Name}}{{range .Items}}{{count .Count $.Name}}{{end}}{{if set .Hint}}{{.Hint.Code}}{{end}}`: 0,
		`{{.Nmae}}`:                          1,
		`{{range .Items}}{{.Name}}{{end}}`:   1,
		`{{if .Name}}{{else}}{{.No}}{{end}}`: 1,
		`{{if .Hint}}{{end}}`:                1,
		`{{count .Name "object"}}`:           1,
		`{{.Items}}`:                         1,
	} {
		if got := checkTemplate(&message.Definition{Text: text, Parameters: reflect.TypeFor[parameters]()}); len(got) != problemCount {
			t.Errorf("%s: got %q, want %d problems", text, got, problemCount)
		}
	}
}

// templateChecker follows the type of dot through a template. A nil type is one that cannot be known statically.
type templateChecker struct {
	variables map[string]reflect.Type
	problems  []string
}

func checkTemplate(definition *message.Definition) []string {
	checker := templateChecker{variables: map[string]reflect.Type{"$": definition.Parameters}}
	checker.checkList(definition.Parse().Root, definition.Parameters)
	return checker.problems
}

func (c *templateChecker) errorf(format string, arguments ...any) {
	c.problems = append(c.problems, fmt.Sprintf(format, arguments...))
}

func (c *templateChecker) checkList(list *parse.ListNode, dot reflect.Type) {
	if list == nil {
		return
	}
	outerVariables := maps.Clone(c.variables)
	defer func() { c.variables = outerVariables }()
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.ActionNode:
			c.checkPrintable(node, c.inferType(node.Pipe, dot))
		case *parse.IfNode:
			c.checkCondition(node.Pipe, dot)
			c.checkList(node.List, dot)
			c.checkList(node.ElseList, dot)
		case *parse.WithNode:
			c.checkList(node.List, c.checkCondition(node.Pipe, dot))
			c.checkList(node.ElseList, dot)
		case *parse.RangeNode:
			element := c.inferType(node.Pipe, dot).Elem()
			for _, variable := range node.Pipe.Decl {
				c.variables[variable.Ident[0]] = nil
			}
			c.checkList(node.List, element)
			c.checkList(node.ElseList, dot)
		}
	}
}

func (c *templateChecker) checkPrintable(action *parse.ActionNode, printed reflect.Type) {
	if printed == nil || len(action.Pipe.Decl) > 0 || printed.Implements(reflect.TypeFor[fmt.Stringer]()) {
		return
	}
	if kind := printed.Kind(); kind == reflect.Struct || kind == reflect.Slice || kind == reflect.Map {
		c.errorf("%s prints a %s, which has no String method", action, printed)
	}
}

func (c *templateChecker) checkCondition(pipe *parse.PipeNode, dot reflect.Type) reflect.Type {
	condition := c.inferType(pipe, dot)
	if condition != nil && condition.Kind() == reflect.Struct {
		c.errorf("%s is a struct, so it is always true: use set", pipe)
	}
	return condition
}

func (c *templateChecker) inferType(node parse.Node, dot reflect.Type) (result reflect.Type) {
	switch node := node.(type) {
	case *parse.DotNode:
		return dot
	case *parse.FieldNode:
		return c.selectFields(dot, node.Ident)
	case *parse.VariableNode:
		return c.selectFields(c.variables[node.Ident[0]], node.Ident[1:])
	case *parse.ChainNode:
		return c.selectFields(c.inferType(node.Node, dot), node.Field)
	case *parse.PipeNode:
		for _, command := range node.Cmds {
			result = c.inferCommandType(command, dot)
		}
		for _, variable := range node.Decl {
			c.variables[variable.Ident[0]] = result
		}
	}
	return result
}

func (c *templateChecker) inferCommandType(command *parse.CommandNode, dot reflect.Type) reflect.Type {
	var function reflect.Type
	if name, isCall := command.Args[0].(*parse.IdentifierNode); isCall {
		function = reflect.TypeOf(message.Functions[name.Ident])
	}
	for i, argument := range command.Args[1:] {
		argumentType := c.inferType(argument, dot)
		if function != nil && argumentType != nil && !argumentType.AssignableTo(function.In(i)) {
			c.errorf("%s: %s has type %s, want %s", command, argument, argumentType, function.In(i))
		}
	}
	if function != nil {
		return function.Out(0)
	}
	return c.inferType(command.Args[0], dot)
}

func (c *templateChecker) selectFields(receiver reflect.Type, names []string) reflect.Type {
	if len(names) == 0 || receiver == nil {
		return receiver
	}
	if method, exists := receiver.MethodByName(names[0]); exists {
		return c.selectFields(method.Type.Out(0), names[1:])
	}
	if receiver.Kind() == reflect.Pointer {
		receiver = receiver.Elem()
	}
	if receiver.Kind() == reflect.Struct {
		if field, exists := receiver.FieldByName(names[0]); exists && field.IsExported() {
			return c.selectFields(field.Type, names[1:])
		}
	}
	c.errorf("%s has no field or method %s", receiver, names[0])
	return nil
}
