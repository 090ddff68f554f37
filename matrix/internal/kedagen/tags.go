package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// setting is one field with a keda tag, in the notation of docs/scalers.md.
type setting struct{ names, words string }

func listFields(d *declaration) []*ast.Field {
	if spec, ok := d.node.(*ast.TypeSpec); ok {
		if fields, ok := spec.Type.(*ast.StructType); ok {
			return fields.Fields.List
		}
	}
	return nil
}

func kedaTag(field *ast.Field) (map[string]string, bool) {
	if field.Tag == nil {
		return nil, false
	}
	text, _ := strconv.Unquote(field.Tag.Value)
	text, tagged := reflect.StructTag(text).Lookup("keda")
	tag := map[string]string{}
	for part := range strings.SplitSeq(text, ",") {
		key, value, _ := strings.Cut(part, "=")
		tag[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	return tag, tagged
}

func isTagged(d *declaration) bool {
	return slices.ContainsFunc(listFields(d), func(field *ast.Field) bool { _, tagged := kedaTag(field); return tagged })
}

// typedSettings returns the settings of the struct that the parsing code gives to TypedConfig, if it does.
func (s source) typedSettings(parsing []*declaration) ([]setting, error) {
	for _, d := range parsing {
		named, selected := s.listReferences(d)
		if i := slices.IndexFunc(named, isTagged); i >= 0 && slices.Contains(selected, "TypedConfig") {
			return s.listSettings(named[i], false)
		}
	}
	return nil, nil
}

func (s source) listSettings(d *declaration, optional bool) ([]setting, error) {
	var settings []setting
	for _, field := range listFields(d) {
		tag, tagged := kedaTag(field)
		if !tagged {
			continue
		}
		value, isOptional := tag["optional"]
		isOptional = optional || isOptional && value != "false"
		if tag["name"] != "" {
			words, err := s.formatSetting(d, field.Type, tag, isOptional)
			if err != nil {
				return nil, fmt.Errorf("%s: %s: %w", d.file, tag["name"], err)
			}
			settings = append(settings, setting{formatChoices(tag["name"]), words})
			continue
		}
		inner := s.find(d, withoutPointer(field.Type))
		if inner == nil {
			return nil, fmt.Errorf("%s: the nested struct %s was not found", d.file, types.ExprString(field.Type))
		}
		nested, err := s.listSettings(inner, isOptional)
		if err != nil {
			return nil, err
		}
		settings = append(settings, nested...)
	}
	return settings, nil
}

func formatChoices(list string) string { return strings.ReplaceAll(list, ";", "|") }

var (
	knownTagKeys = []string{"", "name", "optional", "order", "default", "enum", "exclusiveSet", "range", "separator", "deprecated", "deprecatedAnnounce"}
	places       = strings.NewReplacer("triggerMetadata", "metadata", "resolvedEnv", "env", "authParams", "auth", " ", "")
)

func (s source) formatSetting(d *declaration, goType ast.Expr, tag map[string]string, optional bool) (string, error) {
	for key := range tag {
		if !slices.Contains(knownTagKeys, key) {
			return "", fmt.Errorf("the tag's %q is new: teach it to this generator and to the checks", key)
		}
	}
	format, err := s.getFormat(d, goType)
	if _, ranges := tag["range"]; ranges && format == "list json-int" {
		format = "list json-range"
	}
	if separator := tag["separator"]; separator != "" {
		format = strings.Replace(format, "list", "list="+separator, 1)
	}
	words := []string{format}
	if _, removed := tag["deprecated"]; removed {
		words = []string{"removed"}
	} else if !optional && tag["default"] == "" {
		words = append(words, "required")
	}
	if from := places.Replace(formatChoices(tag["order"])); from != "metadata" {
		words = append(words, "from="+from)
	}
	for _, pair := range [][2]string{{"in", formatChoices(tag["enum"])}, {"one-of", formatChoices(tag["exclusiveSet"])}, {"default", tag["default"]}} {
		if pair[1] != "" && words[0] != "removed" {
			words = append(words, pair[0]+"="+pair[1])
		}
	}
	return strings.TrimSpace(strings.Join(words, " ")), err
}

// typeFormats specifies how TypedConfig fills each Go type. What it has no case for, it decodes as JSON.
var typeFormats = map[string]string{
	"string": "", "azquery.AggregationType": "",
	"int": "json-int", "int64": "json-int", "uint": "json-uint", "uint32": "json-uint32",
	"float64": "json-float", "*float64": "json-float-or-null",
	"bool": "bool", "time.Duration": "duration", "url.Values": "query", "map[string]string": "list pair",
}

func (s source) getFormat(d *declaration, goType ast.Expr) (string, error) {
	if format, known := typeFormats[types.ExprString(goType)]; known {
		if format == "bool" && !s.typedConfigSelects("ParseBool") {
			return "json-bool", nil
		}
		return format, nil
	}
	if list, ok := goType.(*ast.ArrayType); ok {
		format, err := s.getFormat(d, list.Elt)
		return strings.TrimSpace("list " + format), err
	}
	if named := s.find(d, goType); named != nil {
		if spec, ok := named.node.(*ast.TypeSpec); ok {
			return s.getFormat(named, spec.Type)
		}
	}
	return "", fmt.Errorf("the Go type %s is new: add it to typeFormats", types.ExprString(goType))
}

func (s source) typedConfigSelects(name string) bool {
	_, selected := s.listReferences(cmp.Or(s["scalersconfig"]["setConfigValueHelper"], &declaration{node: &ast.BlockStmt{}}))
	return slices.Contains(selected, name)
}
