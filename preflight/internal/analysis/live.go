package analysis

import (
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
)

// LiveState returns a reader to pass to packages apply and gitops. It reads through the Pass, which records missing data.
// The method also hides the field of model.Facts that has the same name.
func (p *Pass) LiveState() model.LiveReader { return passReader{p} }

type passReader struct{ pass *Pass }

func (r passReader) Live(object *model.Object) model.Fact[[]byte] {
	return r.pass.Get(input.Live, object)
}

func (r passReader) Schema(object *model.Object) model.Fact[*model.Schema] {
	return r.pass.Get(input.Schema, object)
}

func (r passReader) IsRedacted() bool { return r.pass.embeddedFacts.LiveState.Redacted }
