package render

import (
	"slices"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/renderer"
)

// taskLookup implements renderer.Lookup for one task. It hides what the roots of later waves rendered and read,
// so that a task which is resumed or run again has the same view as in its first run.
type taskLookup struct {
	task *task
	// recordsQueries adds the argument of FindRendered to task.queries.
	recordsQueries bool
}

func (l taskLookup) FindRendered(ref model.Ref, predicate func(renderer.IndexEntry) bool) []*model.Object {
	t := l.task
	if l.recordsQueries && ref.Name != "" && !slices.Contains(t.queries, ref) {
		t.queries = append(t.queries, ref)
	}
	return t.scheduler.rendered.Filter(ref, func(each renderer.IndexEntry) bool { return each.Wave <= t.root.wave && predicate(each) })
}

func (l taskLookup) FindUnrendered(ref model.Ref, predicate func(renderer.IndexEntry) bool) []*model.Object {
	return l.task.scheduler.unrendered.Filter(ref, predicate)
}

func (l taskLookup) IsRead(realPath string) bool { return len(l.listReaders(realPath)) > 0 }

func (l taskLookup) IsReadOnlyByUnrendered(realPath string) bool {
	readers := l.listReaders(realPath)
	isRendered := func(t *task) bool { return !slices.ContainsFunc(t.Units, (*model.Unit).IsUnrendered) }
	return len(readers) > 0 && !slices.ContainsFunc(readers, isRendered)
}

func (l taskLookup) FindControllers(cluster, file string) model.Controllers {
	return l.task.scheduler.FindControllers(cluster, file)
}

func (l taskLookup) listReaders(realPath string) []*task {
	return slices.DeleteFunc(l.task.scheduler.listReaders(realPath), func(reader *task) bool { return reader.root.wave > l.task.root.wave })
}
