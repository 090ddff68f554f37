package report

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Waiver accepts findings: they remain in the report and do not affect the verdict.
// In Object, Subject, Path and Context, an empty field matches anything and * matches any text.
type Waiver struct {
	// Check is a check ID, or a prefix such as "drift".
	Check   string `json:"check"`
	Object  Object `json:"object,omitzero"`
	Subject string `json:"subject,omitempty"`
	Path    string `json:"path,omitempty"`
	// Context is the name of a kubeconfig context.
	Context string `json:"context,omitempty"`
	Reason  string `json:"reason"`
	// Expires is the last day, in UTC, on which the waiver applies, as YYYY-MM-DD. Empty means never.
	Expires string `json:"expires,omitempty"`
	// Source is where the waiver is written.
	Source string `json:"source,omitempty"`
}

// StaleWaiver is a waiver to renew or delete.
type StaleWaiver struct {
	Waiver
	// Problem is "expired" or "unused".
	Problem string `json:"problem"`
}

const (
	expired = "expired"
	unused  = "unused"
)

// isExpiredAt treats an unparsable date as expired, so that a typo waives nothing.
func (w *Waiver) isExpiredAt(now time.Time) bool {
	if w.Expires == "" {
		return false
	}
	lastDay, err := time.Parse(time.DateOnly, w.Expires)
	return err != nil || !now.Before(lastDay.AddDate(0, 0, 1))
}

func (w *Waiver) matches(context string, f *Finding) bool {
	return f.matchesCheck(w.Check) &&
		matchGlob(w.Object.Name, f.Object.Name) &&
		matchGlob(w.Object.Namespace, f.Object.Namespace) &&
		matchGlob(w.Object.Kind, f.Object.Kind) &&
		matchGlob(w.Object.APIVersion, f.Object.APIVersion) &&
		matchGlob(w.Subject, f.Subject) &&
		matchGlob(w.Path, f.Path) &&
		matchGlob(w.Context, context)
}

// matchGlob matches text with a pattern. Unlike in path.Match, * crosses the slashes of pointers and context names.
func matchGlob(pattern, text string) bool {
	head, pattern, hasWildcard := strings.Cut(pattern, "*")
	if !hasWildcard {
		return head == "" || head == text
	}
	text, found := strings.CutPrefix(text, head)
	for found {
		var part string
		if part, pattern, hasWildcard = strings.Cut(pattern, "*"); !hasWildcard {
			return strings.HasSuffix(text, part)
		}
		_, text, found = strings.Cut(text, part)
	}
	return false
}

// waiverIndex indexes a policy's waivers, and records which ones matched.
type waiverIndex struct {
	entries []*waiverEntry
	// byName has the unexpired waivers by object name, or under "" if they match several names.
	byName  map[string][]*waiverEntry
	ignores []Waiver
}

type waiverEntry struct {
	Waiver
	expired, used bool
}

func newWaiverIndex(policy Policy) *waiverIndex {
	now := policy.Now
	if now.IsZero() {
		now = time.Now()
	}
	index := &waiverIndex{byName: map[string][]*waiverEntry{}}
	for _, waiver := range policy.Waivers {
		entry := &waiverEntry{Waiver: waiver, expired: waiver.isExpiredAt(now)}
		index.entries = append(index.entries, entry)
		name := waiver.Object.Name
		if strings.Contains(name, "*") {
			name = ""
		}
		if !entry.expired {
			index.byName[name] = append(index.byName[name], entry)
		}
	}
	for _, pattern := range policy.Ignore {
		index.ignores = append(index.ignores, Waiver{Check: pattern, Reason: "--ignore " + pattern})
	}
	return index
}

// findWaiver prefers a waiver that names the object, and counts every waiver that matches as used.
func (x *waiverIndex) findWaiver(context string, f *Finding) *Waiver {
	var first *Waiver
	for _, name := range []string{f.Object.Name, ""} {
		for _, entry := range x.byName[name] {
			if entry.matches(context, f) {
				entry.used = true
				first = cmp.Or(first, &entry.Waiver)
			}
		}
	}
	for i, ignore := range x.ignores {
		if f.matchesCheck(ignore.Check) {
			first = cmp.Or(first, &x.ignores[i])
		}
	}
	return first
}

func (x *waiverIndex) listStale(clusters []*Report) []StaleWaiver {
	var stale []StaleWaiver
	evaluatedScopes := map[[2]string]bool{}
	for _, entry := range x.entries {
		scope := [2]string{entry.Check, entry.Context}
		if _, known := evaluatedScopes[scope]; !known {
			evaluatedScopes[scope] = entry.wasEvaluated(clusters)
		}
		switch {
		case entry.expired:
			stale = append(stale, StaleWaiver{entry.Waiver, expired})
		case !entry.used && evaluatedScopes[scope]:
			stale = append(stale, StaleWaiver{entry.Waiver, unused})
		}
	}
	return stale
}

// wasEvaluated reports whether the waiver's check ran on all units, with complete evidence.
// Only then is a waiver with no match unused.
func (w *Waiver) wasEvaluated(clusters []*Report) bool {
	ran := false
	for _, r := range clusters {
		if !matchGlob(w.Context, r.Cluster.Context) {
			continue
		}
		if r.Error != "" || r.hasStatus(w.Check, Unknown) || r.Coverage != nil && r.Coverage.UnaffectedUnits > 0 {
			return false
		}
		ran = ran || r.hasStatus(w.Check, Fail, Warn, Pass)
	}
	return ran
}

func (r *Report) hasStatus(check string, statuses ...Status) bool {
	for i := range r.Findings {
		if f := &r.Findings[i]; f.matchesCheck(check) && slices.Contains(statuses, f.Status) {
			return true
		}
	}
	return false
}
