// Package yamlerror gives the line and cause of a YAML library's error, for manifests, configuration
// and matrix files alike. It is no part of the public interface: Go has no internal directory that
// cmd, preflight and matrix could share.
package yamlerror

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
)

var (
	firstProblem = regexp.MustCompile(`(?s)^(?:yaml: )?(?:unmarshal errors:\n +)?(?:line (\d+): )?(.*?)(?:\n +line \d+: .*)?$`)
	// The library's parser counts lines from 0, where its scanner counts from 1.
	countedFromZero = regexp.MustCompile(`^did not find expected (key|node content|'-' indicator|',' or|<)`)
	syntaxProblem   = regexp.MustCompile(`^(found|mapping values|did not find|could not find)`)
)

// slips are what the library's messages do not name, as signs in a line near the one that it blames.
var slips = []struct {
	sign *regexp.Regexp
	// problem is how the library's message starts.
	problem, cause string
}{
	{regexp.MustCompile(`^[ -]*\t`), "found", "this line is indented with a tab, and YAML allows only spaces"},
	{regexp.MustCompile("^ *```"), "found", "this line is a Markdown fence: delete it"},
	{regexp.MustCompile(`(^ *|[:-])\x{a0}`), "", "this line has a no-break space, as text from a web page may: type a plain one"},
	{regexp.MustCompile(`^\s*(//|/\*)`), "", "this line is a comment that neither JSON nor YAML allows: delete it"},
}

// Locate returns the first problem that err names, and its line in text, or 0 when it names none.
// The problem may quote text.
func Locate(err error, text []byte) (line int, problem string) {
	match := firstProblem.FindStringSubmatch(err.Error())
	line, _ = strconv.Atoi(match[1])
	problem = match[2]
	if line > 0 && countedFromZero.MatchString(problem) {
		// What is never closed is missed after the last line.
		line = min(line+1, bytes.Count(bytes.TrimSuffix(text, []byte("\n")), []byte("\n"))+1)
	}
	if !syntaxProblem.MatchString(problem) {
		return line, problem
	}
	number := 0
	for each := range bytes.Lines(text) {
		// For a tab, the library may name the line on which the value before it starts.
		if number++; number >= line-1 && (number <= line+1 || strings.Contains(problem, "a tab")) {
			for _, slip := range slips {
				if slip.sign.Match(each) && strings.HasPrefix(problem, slip.problem) {
					return number, slip.cause
				}
			}
		}
	}
	return line, problem
}
