package tracing

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// The maximum number of candidate keys to render, for one value and for one chart.
const (
	maxAttemptsPerValue = 8
	maxAttemptsPerChart = 200
)

// replacementSearch searches the next chart's defaults for the keys that replace unused ones.
type replacementSearch struct {
	nodes        []defaultKey
	attemptCount int
	// moves contains the old and new parent of each key whose replacement was found.
	moves map[[2]string]bool
}

// defaultKey is a key of the defaults, at any depth.
type defaultKey struct {
	key   model.Key
	words []string
	value any
}

var keyWord = regexp.MustCompile(`[A-Z]+[a-z0-9]*|[a-z0-9]+`)

func splitWords(key model.Key) []string {
	words := keyWord.FindAllString(strings.Join(key, " "), -1)
	for i, word := range words {
		words[i] = strings.TrimSuffix(strings.ToLower(word), "s")
	}
	return lists.Distinct(words)
}

func (s *replacementSearch) indexDefaults(parent model.Key, values map[string]any) {
	for name, value := range values {
		key := parent.With(name)
		// Each subchart has a copy of the globals.
		if name == "global" && len(parent) > 0 {
			continue
		}
		s.nodes = append(s.nodes, defaultKey{key, splitWords(key), value})
		if nested, isMap := value.(map[string]any); isMap {
			s.indexDefaults(key, nested)
		}
	}
}

// findReplacementKeys returns the keys that restore the unmet effects when set to the value of key. Name similarity selects the
// candidates, and a render confirms each.
func (c *comparison) findReplacementKeys(key model.Key, unmet []effect) (found []model.Key) {
	if c.search == nil {
		c.search = &replacementSearch{moves: map[[2]string]bool{}}
		c.search.indexDefaults(nil, c.next.defaults)
	}
	value, _ := c.userValues.At(key)
	for _, candidate := range c.rankCandidates(key, value) {
		if len(unmet) == 0 || c.search.attemptCount == maxAttemptsPerChart {
			break
		}
		c.search.attemptCount++
		files := c.next.outline.findLikelyReaders(candidate, c.next.base)
		for _, t := range unmet[:min(len(unmet), 20)] {
			_, objectFiles := c.nextObjects.findCounterparts(t)
			files = append(files, objectFiles...)
		}
		slices.Sort(files)
		if len(files) == 0 && !c.next.subchartToggles[candidate.Pointer()] {
			continue
		}
		changed, err := c.next.findChangedFiles([]edit{{key: candidate, value: value}}, slices.Compact(files))
		if err != nil || len(changed) == 0 || c.affectsMoreObjects(candidate, value, unmet) {
			continue
		}
		remaining := c.nextObjects.withFiles(changed).findUnmet(unmet)
		if !isRestored(unmet, remaining) {
			if found != nil || candidate.Last() != key.Last() || !c.isRestoredInOtherKind(unmet, changed) {
				continue
			}
			remaining = nil
		}
		found, unmet = append(found, candidate), remaining
		c.search.moves[[2]string{key[:len(key)-1].Pointer(), candidate[:len(candidate)-1].Pointer()}] = true
	}
	return found
}

// affectsMoreObjects rejects a candidate that changes many more objects than the original key did, such as a common label.
func (c *comparison) affectsMoreObjects(candidate model.Key, value any, unmet []effect) bool {
	objects := map[objectName]bool{}
	for _, t := range unmet {
		objects[t.object] = true
		if t.isObjectLevel() {
			return false
		}
	}
	readers := c.next.outline.findReaders(candidate, c.next.base)
	maxFiles := 2*len(objects) + 1
	if len(readers) <= maxFiles {
		return false
	}
	changed, _ := c.next.findChangedFiles([]edit{{key: candidate, value: value}}, readers[:min(len(readers), 3*maxFiles)])
	return len(changed) > maxFiles
}

// isRestoredInOtherKind reports whether a setting reappears in an object of another kind, as when a PersistentVolumeClaim becomes a
// StatefulSet's claim template.
func (c *comparison) isRestoredInOtherKind(unmet []effect, changed map[string]string) bool {
	return slices.ContainsFunc(c.next.listEffects(changed), func(added effect) bool {
		return !added.present && slices.ContainsFunc(unmet, func(t effect) bool {
			return t.present && t.object.kind != added.object.kind && t.setting.value != "" && t.setting.value == added.setting.value &&
				path.Base(t.setting.path) == path.Base(added.setting.path) &&
				t.object.isSimilar(objectName{t.object.kind, added.object.name})
		})
	})
}

// isRestored requires at least one added setting to be restored, if there is any, since many values can remove a setting.
func isRestored(before, after []effect) bool {
	for _, isCounted := range []func(effect) bool{effect.isAdded, effect.isObjectLevel} {
		if n := len(lists.Filter(before, isCounted)); n > 0 {
			return len(lists.Filter(after, isCounted)) < n
		}
	}
	return len(after) == 0
}

// rankCandidates returns the keys that are most similar to key: keys of the defaults, and suffixes of key below a map of the defaults.
func (c *comparison) rankCandidates(key model.Key, value any) []model.Key {
	type scored struct {
		key   model.Key
		score float64
	}
	var all []scored
	words, last, parent := splitWords(key), splitWords(key[len(key)-1:]), key[:len(key)-1]
	siblings := c.currentDefaults.Below(parent)
	addCandidate := func(candidate model.Key, score float64) {
		if _, isSupplied := c.userValues.At(candidate); isSupplied {
			return
		}
		newParent := candidate[:len(candidate)-1]
		if _, isOld := c.currentDefaults.At(candidate); !isOld {
			score += 0.2
		}
		if c.search.moves[[2]string{parent.Pointer(), newParent.Pointer()}] {
			score++
		}
		all = append(all, scored{candidate, score + scoreKeyOverlap(siblings, c.next.defaults.Below(newParent))})
	}
	for _, n := range c.search.nodes {
		nested, isMap := n.value.(map[string]any)
		isCompatible := n.value == nil || model.TypeOf(n.value) == model.TypeOf(value) || model.IsScalar(n.value) && model.IsScalar(value)
		if similarity := scoreWordOverlap(words, n.words); similarity > 0 && isCompatible {
			addCandidate(n.key, 2*similarity+2*scoreWordOverlap(last, splitWords(n.key[len(n.key)-1:])))
		}
		for cut := 1; cut < len(key) && (isMap || n.value == nil); cut++ {
			if _, isNode := model.Values(nested).At(key[cut:]); isNode {
				continue
			}
			siblingScore := scoreKeyOverlap(c.currentDefaults.Below(key[:cut]), nested)
			isKnownMove := c.search.moves[[2]string{key[:cut].Pointer(), n.key.Pointer()}]
			if strings.EqualFold(n.key.Last(), key[cut-1]) || siblingScore > 0.3 || isKnownMove ||
				len(nested) == 0 && scoreWordOverlap(splitWords(key[cut-1:cut]), n.words) > 0 {
				pathScore := scoreWordOverlap(splitWords(key[:cut]), n.words)
				nameScore := scoreWordOverlap(splitWords(key[cut-1:cut]), splitWords(n.key[len(n.key)-1:]))
				addCandidate(n.key.With(key[cut:]...), 2*pathScore+nameScore+siblingScore)
			}
		}
	}
	slices.SortFunc(all, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), slices.Compare(a.key, b.key)) })
	var keys []model.Key
	for _, each := range all {
		if len(keys) < maxAttemptsPerValue && !slices.ContainsFunc(keys, func(key model.Key) bool { return slices.Equal(key, each.key) }) {
			keys = append(keys, each.key)
		}
	}
	return keys
}

// scoreWordOverlap returns the Jaccard index of two sets of words.
func scoreWordOverlap(a, b []string) float64 {
	sharedCount := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			sharedCount++
		}
	}
	return float64(sharedCount) / float64(max(1, len(a)+len(b)-sharedCount))
}

// scoreKeyOverlap returns the proportion of keys that a and b share. It ignores one shared key, such as enabled.
func scoreKeyOverlap(a, b map[string]any) float64 {
	sharedCount := 0
	for key := range a {
		if _, found := b[key]; found {
			sharedCount++
		}
	}
	return float64(max(0, sharedCount-1)) / float64(max(1, min(len(a), len(b))))
}
