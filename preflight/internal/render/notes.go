package render

import (
	"slices"
	"strings"

	"keda-preflight/preflight/internal/english"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/source"
)

// listNotes returns the report's notes about the input.
func (s *scheduler) listNotes(tasks []*task) []string {
	var components, deprecated, remoteBases, taskNotes []string
	for _, t := range tasks {
		taskNotes = append(taskNotes, t.Notes...)
		deprecated = append(deprecated, t.DeprecatedFields...)
		remoteBases = append(remoteBases, t.RemoteBases...)
		if t.isUnusedComponent {
			components = append(components, t.Entry.GetExcludePath())
		}
	}
	notes := source.DescribeSkipped(s.listUnusedFiles(tasks))
	if len(components) > 0 {
		notes = append(notes, "skipped "+english.Count(len(components), "unused Kustomize component")+": "+english.ListFirst(components))
	}
	if len(deprecated) > 0 {
		fields := strings.Join(lists.Distinct(deprecated), ", ")
		notes = append(notes, "Kustomize warns of deprecated fields, which `kustomize edit fix` replaces: "+fields)
	}
	notes = slices.Concat(notes, s.Files.Exclusions.ListNotes(), lists.Distinct(taskNotes))
	remoteBases = lists.Distinct(remoteBases)
	if len(remoteBases) > 0 {
		notes = append(
			notes, "fetched "+english.Count(len(remoteBases), "remote resource")+" of kustomizations: "+english.ListFirst(remoteBases),
		)
	}
	return notes
}

// listUnusedFiles returns the files without manifests that no task read as values or patches either.
func (s *scheduler) listUnusedFiles(tasks []*task) []string {
	read := map[string]bool{}
	for _, t := range tasks {
		for _, path := range t.ReadFiles {
			if !s.Files.IsEntry(path) {
				read[t.FormatPath(path)] = true
			}
		}
	}
	return lists.Filter(s.Files.OtherFiles, func(name string) bool { return !read[name] })
}
