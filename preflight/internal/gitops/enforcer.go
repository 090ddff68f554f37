package gitops

import (
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// AKS's admissions enforcer is closed source. Its manager's name and its edit are known from users' reports.
const (
	EnforcerManager = "admissionsenforcer"
	enforcerOptOut  = "admissions.enforcer/disabled"

	controlPlaneKey = "control-plane"
	managedByKey    = "kubernetes.azure.com/managedby"
)

// IsWebhookConfiguration reports whether the enforcer would look at an object.
func IsWebhookConfiguration(ref model.Ref) bool {
	const group = "admissionregistration.k8s.io"
	return ref.Is(group, "ValidatingWebhookConfiguration") || ref.Is(group, "MutatingWebhookConfiguration")
}

// KEDAWebhooksName is the name of the webhook configuration in KEDA's newest chart.
func KEDAWebhooksName(m *matrix.Matrix) string {
	newest, _ := m.ChartWebhooks(matrix.Version{Major: math.MaxInt32})
	return newest.Name
}

// ShowsEnforcer reports whether the enforcer has edited the live counterpart of a webhook configuration.
func ShowsEnforcer(object *model.Object, live []byte) bool {
	return metadataOf(live).writtenBy(EnforcerManager) ||
		hasKey(enforcedIn(jsontree.Decode(live)), managedByKey) && !hasKey(enforcedIn(object.Map()), managedByKey)
}

// Rewritten returns the index of each webhook whose namespaceSelector will differ, as the mode sees it,
// once the enforcer has added its expressions. What the rules ignore is left out.
func (r *Rules) Rewritten(object *model.Object, mode Mode) []int {
	if metadataOf(object.JSON).says(enforcerOptOut, "true") || r.Trusts(object, EnforcerManager) {
		return nil
	}
	sent, stored, added := object.Map(), object.Map(), enforcerExpressions(object, r.state.Live(object).Value)
	var edited []int
	for i, webhook := range webhooksOf(stored) {
		if compares(mode, webhook) && enforce(webhook, added) {
			edited = append(edited, i)
		}
	}
	if len(edited) == 0 {
		return nil
	}
	sentLeft, storedLeft := webhooksOf(r.Strip(object, sent)), webhooksOf(r.Strip(object, stored))
	if len(sentLeft) == len(webhooksOf(sent)) && len(storedLeft) == len(sentLeft) {
		return slices.DeleteFunc(edited, func(i int) bool { return sameExpressions(mode, sentLeft[i], storedLeft[i]) })
	}
	// Whole webhooks are ignored, so those that are left must be found by name.
	return slices.DeleteFunc(edited, func(i int) bool {
		name := webhooksOf(sent)[i]["name"]
		return sameExpressions(mode, named(sentLeft, name), named(storedLeft, name))
	})
}

// compares reports whether a mode holds added expressions against a webhook. A server-side apply owns
// the selector whole if it sends one at all. The default diff only sees a list or a null that was sent.
func compares(mode Mode, webhook map[string]any) bool {
	value, written := webhook["namespaceSelector"]
	if mode != ThreeWay {
		return value != nil
	}
	selector, _ := value.(map[string]any)
	_, hasList := selector["matchExpressions"]
	return hasList || written && value == nil
}

// enforcerExpressions prefers what this cluster's enforcer is seen to add, which has changed over the years.
func enforcerExpressions(object *model.Object, live []byte) []any {
	if seen := enforcedIn(jsontree.Decode(live)); len(seen) > 0 && ShowsEnforcer(object, live) {
		return seen
	}
	return []any{
		map[string]any{"key": controlPlaneKey, "operator": "NotIn", "values": []any{"true"}},
		map[string]any{"key": managedByKey, "operator": "NotIn", "values": []any{"aks"}},
	}
}

// enforcedIn returns the first webhook's expressions on the enforcer's keys.
func enforcedIn(configuration map[string]any) []any {
	for _, webhook := range webhooksOf(configuration) {
		return lists.Filter(expressionsOf(webhook), func(expression any) bool {
			key := jsontree.At(expression, "/key")
			return key == controlPlaneKey || key == managedByKey
		})
	}
	return nil
}

// enforce adds the expressions that a webhook lacks, and reports whether there were any.
func enforce(webhook map[string]any, expected []any) bool {
	expressions := expressionsOf(webhook)
	before := len(expressions)
	for _, expression := range expected {
		if !slices.ContainsFunc(expressions, func(present any) bool { return reflect.DeepEqual(present, expression) }) {
			expressions = append(expressions, expression)
		}
	}
	jsontree.Child(webhook, "namespaceSelector")["matchExpressions"] = expressions
	return len(expressions) > before
}

// sameExpressions tells an emptied list from an absent one in the modes that compare plain JSON.
func sameExpressions(mode Mode, sent, stored map[string]any) bool {
	a, b := expressionsOf(sent), expressionsOf(stored)
	return reflect.DeepEqual(a, b) || len(a)+len(b) == 0 && (mode == ThreeWay || mode == StructuredMerge)
}

func webhooksOf(configuration map[string]any) []map[string]any {
	return lists.Map(jsontree.List(configuration, "webhooks"), func(item any) map[string]any {
		webhook, _ := item.(map[string]any)
		return webhook
	})
}

func named(webhooks []map[string]any, name any) map[string]any {
	found, _ := lists.Find(webhooks, func(webhook map[string]any) bool { return reflect.DeepEqual(webhook["name"], name) })
	return found
}

func expressionsOf(webhook map[string]any) []any {
	return jsontree.List(jsontree.Map(webhook, "namespaceSelector"), "matchExpressions")
}

func hasKey(expressions []any, key string) bool {
	return slices.ContainsFunc(expressions, func(expression any) bool { return jsontree.At(expression, "/key") == key })
}

// WebhookSelectors cuts a live webhook configuration down to what bears on the enforcer. It is nil for nil.
func WebhookSelectors(live []byte) json.RawMessage {
	var kept struct {
		Metadata struct {
			Name          string            `json:"name"`
			Labels        map[string]string `json:"labels,omitempty"`
			Annotations   map[string]string `json:"annotations,omitempty"`
			ManagedFields []struct {
				Manager string `json:"manager"`
			} `json:"managedFields,omitempty"`
		} `json:"metadata"`
		Webhooks []struct {
			Name              string `json:"name"`
			NamespaceSelector any    `json:"namespaceSelector"`
		} `json:"webhooks"`
	}
	if json.Unmarshal(live, &kept) != nil {
		return nil
	}
	optOuts := []string{enforcerOptOut, fluxOptOut, syncOptionsKey}
	maps.DeleteFunc(kept.Metadata.Annotations, func(key, _ string) bool { return !slices.Contains(optOuts, key) })
	return jsontree.Encode(kept)
}
