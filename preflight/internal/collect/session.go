package collect

import (
	"context"
	"slices"
	"sync"

	"keda-preflight/preflight/internal/model"
)

// Change is the rendered change, as the collectors need it. Of its cluster, only the server is filled in.
type Change struct {
	model.Facts
	// GitOps is the configuration that the user supplied.
	GitOps UserGitOps
}

// UserGitOps is the GitOps configuration in the input, which takes precedence over the cluster's.
type UserGitOps = givenGitOps

// Session is the connection to the cluster of one run, with the responses that have been cached.
type Session struct{ c *collection }

// Open prepares the connection to a cluster, or loads a snapshot. It sends no request.
// fail is called with an error that must end the run, and must cancel ctx.
func Open(ctx context.Context, request Request, fail func(error)) (*Session, error) {
	from, err := open(&request)
	if err != nil {
		return nil, err
	}
	return newSession(&collection{Request: request, source: from, ctx: ctx, fail: fail}), nil
}

func newSession(c *collection) *Session {
	c.server, c.webhooks = memoizeOrFail(c, c.readServer), sync.OnceValue(c.readWebhooks)
	c.deployments, c.kedaRecords = sync.OnceValue(c.readDeployments), sync.OnceValue(c.readKEDAReleases)
	c.releases, c.kedaObjects = sync.OnceValue(c.readReleases), sync.OnceValue(c.readKEDAObjects)
	c.installedControllers = sync.OnceValue(c.getInstalledControllers)
	return &Session{c}
}

// Fork returns a session for another request on the same cluster. Its errors do not end the run.
func (s *Session) Fork(request Request) *Session {
	fork := newSession(&collection{Request: request, source: s.c.source, ctx: s.c.ctx, fail: func(error) {}})
	fork.c.server, fork.c.deployments = s.c.server, s.c.deployments
	return fork
}

// ReadCluster runs all collectors concurrently, and returns the change with the cluster's facts.
// awaitChange blocks until the change is rendered. Only the collectors that depend on the change call it,
// so that the other requests overlap with rendering. The session owns the units that it returns.
func (s *Session) ReadCluster(awaitChange func() Change) *model.Facts {
	s.c.change = awaitChange
	return s.c.collectFacts()
}

// CompleteUnits adds the applier and the comparison with the current state to the units of f, which ReadCluster returned.
// It returns notes for the report.
func (s *Session) CompleteUnits(f *model.Facts) []string {
	c := s.c
	notes := slices.Concat(c.listScopeNotes(f), listFetchNotes(f), c.assignOwners(f, c.change().GitOps))
	if !c.AnyChange {
		c.compareWithCurrent(f)
	}
	return notes
}

// ReadVariants reads the state that differs between variants.
func (s *Session) ReadVariants(variants []*model.Facts) {
	c := s.c
	for i, state := range c.collectLiveStates(variants) {
		variants[i].LiveState = state
	}
}
