package flux

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// captureSyntax matches a named capture of an ArtifactGenerator's spec.pathPattern, such as {app}.
var captureSyntax = regexp.MustCompile(`\{[A-Za-z_]\w*\}`)

// mayExpandTo reports whether some values of the captures in template produce text.
func mayExpandTo(template, text string) bool {
	matches, _ := path.Match(captureSyntax.ReplaceAllString(template, "*"), text) // An invalid pattern matches nothing.
	return matches
}

// pathCaptures maps each capture of a pathPattern, with its braces, to its value in one directory.
type pathCaptures map[string]string

func (c pathCaptures) expand(template string) string {
	for capture, value := range c {
		template = strings.ReplaceAll(template, capture, value)
	}
	return template
}

// matchPathPattern returns the captures of each archived directory that spec.pathPattern matches.
// A generator without a pathPattern has one match, with no captures.
func (t *fluxJob) matchPathPattern(ctx context.Context, generator artifactGenerator, namespace string, depth int) ([]pathCaptures, error) {
	if generator.Spec.PathPattern == "" {
		return []pathCaptures{nil}, nil
	}
	source, pattern, err := t.resolveAlias(ctx, generator, generator.Spec.PathPattern, namespace, depth)
	if err != nil {
		return nil, err
	}
	literals, names := captureSyntax.Split(pattern, -1), captureSyntax.FindAllString(pattern, -1)
	quoted := slices.Clone(literals)
	for index, literal := range literals {
		quoted[index] = regexp.QuoteMeta(literal)
	}
	expression := regexp.MustCompile("^" + strings.Join(quoted, "([^/]+)") + "$")
	candidates, _ := fs.Glob(os.DirFS(source.Root), strings.Join(literals, "*")) // An invalid pattern matches nothing.
	var matches []pathCaptures
	for _, candidate := range candidates {
		directory, values := filepath.Join(source.Root, candidate), expression.FindStringSubmatch(candidate)
		info, err := os.Lstat(directory)
		if err != nil || !info.IsDir() || values == nil || source.filter.ExcludedBy(directory, true) != "" {
			continue
		}
		captures := pathCaptures{}
		for index, name := range names {
			captures[name] = values[index+1]
		}
		matches = append(matches, captures)
	}
	return matches, nil
}
