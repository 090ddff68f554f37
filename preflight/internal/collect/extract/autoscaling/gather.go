package autoscaling

import (
	"maps"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/scaler"
)

// Referents are the objects that KEDA's objects name, by identity.
type Referents = map[model.Ref]model.Fact[*model.Referent]

// ReferenceCollector finds the objects that the checks will read, by resolving the same references.
type ReferenceCollector struct {
	resolver *Resolver
	objects  []*model.KEDAObject
	// Referents contains every object that has been fetched.
	Referents Referents
	pending   map[model.Ref]bool
}

// Gather fetches the objects that the selected autoscalers reference, transitively.
func Gather(f *model.Facts, live []model.KEDAObject, operators []model.KEDA, fetch func([]model.Ref) Referents) *ReferenceCollector {
	c := &ReferenceCollector{Referents: Referents{}, pending: map[model.Ref]bool{}}
	all := slices.Concat(live, f.Change.KEDAObjects)
	getLive := func(ref model.Ref) model.Fact[*model.Referent] {
		referent, fetched := c.Referents[ref.Identity()]
		if !fetched {
			c.pending[ref] = true
			// An empty result continues with the next source of a variable, so one iteration finds all sources.
			return model.Known(&model.Referent{})
		}
		return referent
	}
	c.resolver = NewResolver(&f.Change, IndexAuthentications(all), func() []model.KEDA { return operators }, getLive)
	includesAll := f.Change.KEDA != nil || f.AuditsCluster()
	for i := range all {
		object := &all[i]
		if object.InChange || includesAll && f.InScope(object.Namespace) || c.resolver.ChangedObjects[object.Target.Identity()] != nil {
			c.objects = append(c.objects, object)
		}
	}
	for c.resolveReferences(); len(c.pending) > 0; c.resolveReferences() {
		fetched := fetch(slices.Collect(maps.Keys(c.pending)))
		for ref := range c.pending {
			c.Referents[ref.Identity()] = fetched[ref]
		}
		clear(c.pending)
	}
	return c
}

func (c *ReferenceCollector) resolveReferences() {
	r := c.resolver
	resolveKeys := func(authentication *model.KEDAObject) {
		for _, ref := range authentication.KeyRefs {
			if source := r.ResolveKeySource(authentication, ref); source.Namespace != "" && source.Name != "" {
				r.GetLive(source)
			}
		}
	}
	for _, object := range c.objects {
		if object.Kind == ScaledObject && (NeedsTargetLookup(object) || object.EnvContainer != "") {
			r.GetLive(object.Target)
		}
		if object.InChange {
			resolveKeys(object)
		}
		for i, trigger := range object.Triggers {
			if authentication := r.authentications[AuthenticationRef(object, trigger)]; authentication != nil {
				resolveKeys(authentication)
			}
			if ReferencesVariable(trigger) {
				r.ResolveTrigger(object, i)
			}
		}
	}
}

// Traits returns what a snapshot stores instead of the triggers' values.
func (c *ReferenceCollector) Traits(m *matrix.Matrix) map[string][]model.TriggerTraits {
	catalog, conditions := scaler.NewCatalog(m), listSettingsConditions(m)
	traits := map[string][]model.TriggerTraits{}
	for _, object := range c.objects {
		for i, trigger := range object.Triggers {
			kind := trigger["type"]
			triggerTraits := catalog.Scaler(kind).Traits(*c.resolver.ResolveTrigger(object, i), slices.Concat(conditions[kind], conditions["*"]))
			traits[object.ID()] = append(traits[object.ID()], triggerTraits)
		}
	}
	return traits
}

// listSettingsConditions returns, by trigger type, those that any release's rules and known issues have.
func listSettingsConditions(m *matrix.Matrix) map[string][]string {
	conditions := map[string][]string{}
	add := func(match *matrix.ObjectMatch) {
		if match == nil || !match.HasSettingsCondition() {
			return
		}
		for _, kind := range match.Triggers {
			if !slices.Contains(conditions[kind], match.Condition) {
				conditions[kind] = append(conditions[kind], match.Condition)
			}
		}
	}
	for _, minor := range m.KEDAs() {
		for _, release := range minor.Releases {
			for _, rule := range m.ObjectRules(release) {
				add(&rule.Match)
			}
			for _, issue := range m.KnownIssues(release, matrix.Version{}) {
				add(issue.Match)
			}
		}
	}
	return conditions
}
