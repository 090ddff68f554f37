package tracing

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm/charts"
)

// outline is a textual estimate of the values and named templates that each template uses. It only selects the templates to render
// first, so an error in it affects speed and not results.
type outline struct {
	// readers contains the blocks that reference a value, by JSON pointer.
	readers map[string][]*block
	// callers contains the blocks that include a named template, and definers the files that define it.
	callers  map[string][]*block
	definers map[string][]string
	blocks   map[string][]*block
}

// block is a named template, or the rest of a file. The name of the latter is its path below templates, such as /config.yaml.
type block struct {
	file, name, text string
	isDefine         bool
	calls            []string
}

var (
	valueChain = regexp.MustCompile(`^(?:\.\w+)*`)
	quotedName = regexp.MustCompile(`^\s+(?:\([^"\n]*)?"([^"\n]+)"`)
)

// findMatchesAfter returns the match of pattern directly after each occurrence of word.
func findMatchesAfter(text, word string, pattern *regexp.Regexp) (matches []string) {
	for _, rest := range strings.Split(text, word)[1:] {
		if match := pattern.FindStringSubmatch(rest[:min(len(rest), 200)]); match != nil {
			matches = append(matches, match[len(match)-1])
		}
	}
	return matches
}

func listIncludedNames(text string) []string {
	return append(findMatchesAfter(text, "include", quotedName), findMatchesAfter(text, "template", quotedName)...)
}

func newOutline(loaded *chart.Chart) *outline {
	o := &outline{
		readers: map[string][]*block{}, callers: map[string][]*block{},
		definers: map[string][]string{}, blocks: map[string][]*block{},
	}
	charts.Walk(loaded, func(c *chart.Chart) {
		for _, file := range c.Templates {
			name := path.Join(c.ChartFullPath(), file.Name)
			for i, text := range strings.Split(string(file.Data), "define") {
				b := &block{file: name, name: strings.TrimPrefix(file.Name, "templates"), text: text, calls: listIncludedNames(text)}
				if match := quotedName.FindStringSubmatch(text[:min(len(text), 200)]); i > 0 && match != nil {
					b.name, b.isDefine = match[1], true
				}
				o.addBlock(b, getValuesScope(c))
			}
		}
	})
	return o
}

// getValuesScope returns the key of the values of c in the root chart's values.
func getValuesScope(c *chart.Chart) model.Key {
	if c.IsRoot() {
		return nil
	}
	return getValuesScope(c.Parent()).With(c.Name())
}

func (o *outline) addBlock(b *block, scope model.Key) {
	o.blocks[b.file], o.definers[b.name] = append(o.blocks[b.file], b), append(o.definers[b.name], b.file)
	for _, name := range b.calls {
		o.callers[name] = append(o.callers[name], b)
	}
	for _, chain := range findMatchesAfter(b.text, "Values", valueChain) {
		pointer := strings.ReplaceAll(chain, ".", "/")
		if !strings.HasPrefix(pointer, "/global/") {
			pointer = scope.Pointer() + pointer
		}
		o.readers[pointer] = append(o.readers[pointer], b)
	}
}

// findLikelyReaders returns at most maxLikelyReaders files that may read key, the most likely first.
func (o *outline) findLikelyReaders(key model.Key, rendered map[string]string) []string {
	files := o.findReaders(key, rendered)
	return files[:min(maxLikelyReaders, len(files))]
}

const maxLikelyReaders = 3

// findReaders returns the files that reference key. If there are fewer than maxLikelyReaders, it adds those that reference a parent.
func (o *outline) findReaders(key model.Key, rendered map[string]string) []string {
	rank, seen := map[string]int{}, map[*block]bool{}
	var reach func(b *block, distance int)
	reach = func(b *block, distance int) {
		if seen[b] {
			return
		}
		seen[b] = true
		if text, isRendered := rendered[b.file]; isRendered && rank[b.file] == 0 {
			rank[b.file] = distance
			if strings.TrimSpace(text) == "" {
				rank[b.file] += 4
			}
		}
		if b.isDefine {
			for _, caller := range o.callers[b.name] {
				reach(caller, distance+1)
			}
		}
	}
	for n := len(key); n > 0 && len(rank) < maxLikelyReaders; n-- {
		for _, b := range o.readers[key[:n].Pointer()] {
			if n == len(key) || strings.Contains(b.text, key[n]) {
				reach(b, 1+2*(len(key)-n))
			} else {
				reach(b, 2+2*(len(key)-n))
			}
		}
	}
	return slices.SortedFunc(maps.Keys(rank), func(a, b string) int {
		return cmp.Or(rank[a]-rank[b], len(rendered[a])-len(rendered[b]), strings.Compare(a, b))
	})
}

// findRequiredFiles returns files, the files that define names, and the files that these include, transitively.
func (o *outline) findRequiredFiles(files, names []string) map[string]bool {
	needed := map[string]bool{}
	var add func(files []string)
	add = func(files []string) {
		for _, file := range files {
			if !needed[file] {
				needed[file] = true
				for _, b := range o.blocks[file] {
					for _, name := range b.calls {
						add(o.definers[name])
					}
				}
			}
		}
	}
	add(files)
	for _, name := range names {
		add(o.definers[name])
	}
	return needed
}
