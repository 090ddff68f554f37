package drift

import (
	"cmp"
	"encoding/json"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
)

// addKEDAWebhooks returns the units to check. The unit of a KEDA whose chart is not in the input gets that chart's webhook configuration.
func addKEDAWebhooks(p *analysis.Pass) ([]*model.Unit, model.LiveReader) {
	state := readOptionalState(p)
	units, keda := listUnitsWithKEDA(p), p.Change().KEDAUnit
	if keda == nil || skipIfNotCompared(p, keda) != nil {
		return units, state
	}
	if object := newKEDAWebhookObject(p); object != nil {
		units[len(units)-1] = new(*keda)
		units[len(units)-1].Objects = []*model.Object{object}
		state = liveOverride{state, object, p.Read(input.KEDAWebhooks).Value}
	}
	return units, state
}

// liveOverride adds the live counterpart of an object that is not in the change.
type liveOverride struct {
	model.LiveReader
	object *model.Object
	live   []byte
}

func (o liveOverride) Live(object *model.Object) model.Fact[[]byte] {
	if object == o.object {
		return model.Known(o.live)
	}
	return o.LiveReader.Live(object)
}

func newKEDAWebhookObject(p *analysis.Pass) *model.Object {
	live := p.Read(input.KEDAWebhooks)
	var sent struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Metadata   struct {
			Name        string            `json:"name"`
			Labels      map[string]string `json:"labels,omitempty"`
			Annotations map[string]string `json:"annotations,omitempty"`
		} `json:"metadata"`
		Webhooks []map[string]any `json:"webhooks"`
	}
	// What the user's values put on the live object, such as an opt-out, will be sent again.
	_ = json.Unmarshal(live.Value, &sent)
	switch {
	case p.Change().KEDA == nil && live.Value == nil:
		return nil
	case live.Complete && live.Value == nil && runsKEDAWithoutWebhooks(p):
		return nil
	case p.Change().KEDA != nil:
		webhooks, found := findChartWebhooks(p.Matrix, *p.Change().KEDA)
		if !found {
			return nil
		}
		version := cmp.Or(p.Change().KEDA.Chart, p.Change().KEDA.Version)
		if !kedastate.HasChartRules(version) && p.Unrecorded().Read(input.Distribution).Value == model.AKS {
			p.RecordMissing(input.Name("chart keda "+version.String()), kedastate.NewUncoveredVersionMissingData("lists of chart webhooks"))
			return nil
		}
		sent.Metadata.Name, sent.Webhooks = webhooks.Name, make([]map[string]any, webhooks.Count)
	}
	sent.APIVersion, sent.Kind = "admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration"
	for i, webhook := range sent.Webhooks {
		sent.Webhooks[i] = map[string]any{"name": webhook["name"], "namespaceSelector": map[string]any{}}
	}
	encoded, _ := json.Marshal(sent) // It contains only strings and maps.
	return &model.Object{Ref: model.Ref{APIVersion: sent.APIVersion, Kind: sent.Kind, Name: sent.Metadata.Name}, JSON: encoded}
}

// runsKEDAWithoutWebhooks reports whether the installed KEDA would have webhooks if they were not disabled.
func runsKEDAWithoutWebhooks(p *analysis.Pass) bool {
	return slices.ContainsFunc(p.Read(input.Operators).Value, func(installed model.KEDA) bool {
		_, found := findChartWebhooks(p.Matrix, installed)
		return found
	})
}

func findChartWebhooks(m *matrix.Matrix, keda model.KEDA) (matrix.Webhooks, bool) {
	if !keda.Chart.IsZero() {
		return m.ChartWebhooks(keda.Chart)
	}
	if chart, found := m.ChartFor(keda.Version); found && !keda.Version.IsZero() {
		return m.ChartWebhooks(chart.Version)
	}
	return m.ChartWebhooks(keda.Version) // Charts are numbered after KEDA, so a newer KEDA gets the newest row.
}
