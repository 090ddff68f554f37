package autoscaling

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/scaler"
)

// Resolver resolves the values of a trigger as KEDA's operator does, from the objects as they will be after the change.
type Resolver struct {
	authentications map[model.Ref]*model.KEDAObject
	// operators determine where Secrets are read: the change's KEDA, or else those installed.
	operators func() []model.KEDA
	// GetLive returns an object of the cluster.
	GetLive func(model.Ref) model.Fact[*model.Referent]
	// ChangedObjects are the objects of the change outside KEDA's group, by identity.
	ChangedObjects map[model.Ref]*model.Object
	decoded        map[model.Ref]*model.Referent
}

// NewResolver returns a Resolver that reads the objects of change, and calls live for those of the cluster.
func NewResolver(change *model.Change, authentications map[model.Ref]*model.KEDAObject, operators func() []model.KEDA,
	live func(model.Ref) model.Fact[*model.Referent]) *Resolver {
	if next := change.KEDA; next != nil && next.Namespace != "" {
		operators = func() []model.KEDA { return []model.KEDA{*next} }
	}
	r := &Resolver{authentications, operators, live, map[model.Ref]*model.Object{}, map[model.Ref]*model.Referent{}}
	for _, object := range change.Objects() {
		if object.Group() != Group {
			r.ChangedObjects[object.Identity()] = object
		}
	}
	return r
}

// GetChanged returns an object of the change, or nil.
func (r *Resolver) GetChanged(ref model.Ref) *model.Referent {
	ref = ref.Identity()
	if object := r.ChangedObjects[ref]; object != nil && r.decoded[ref] == nil {
		r.decoded[ref] = ReadReferent(ref.Kind, object.JSON)
	}
	return r.decoded[ref]
}

// findOperator returns the KEDA that serves a namespace, or a zero one.
func (r *Resolver) findOperator(namespace string) model.KEDA {
	keda, _ := lists.Find(r.operators(), func(keda model.KEDA) bool { return Watches(keda, namespace) })
	return keda
}

// Watches reports whether a KEDA serves a namespace.
func Watches(keda model.KEDA, namespace string) bool {
	return len(keda.WatchNamespaces) == 0 || namespace == "" || slices.Contains(keda.WatchNamespaces, namespace)
}

// ResolveKeySource returns the Secret or ConfigMap of ref. Its namespace is empty if that depends on an operator that was not read.
func (r *Resolver) ResolveKeySource(authentication *model.KEDAObject, ref model.KeyRef) model.Ref {
	source := model.Ref{APIVersion: "v1", Kind: ref.Kind, Namespace: authentication.Namespace, Name: ref.Name}
	keda := r.findOperator(source.Namespace)
	if authentication.Kind == ClusterAuthentication || keda.RestrictsSecrets && ref.Kind == SecretKind {
		source.Namespace = cmp.Or(keda.ObjectNamespace, keda.Namespace)
	}
	return source
}

var (
	redactedValue   = scaler.Value{Hidden: true}
	unresolvedValue = scaler.Value{Hidden: true, MayBeEmpty: true}
)

// getValue returns the value of a key in a Secret or ConfigMap, and false if it is certain that there is none.
func (r *Resolver) getValue(source model.Ref, key string) (scaler.Value, bool) {
	if source.Namespace == "" || source.Name == "" {
		return unresolvedValue, true
	}
	if changed := r.GetChanged(source); changed != nil {
		// An empty value in a file is often filled in by something else.
		if text, has := changed.Data[key]; has && (changed.Redacted || text == "" || IsPlaceholder(true, text)) {
			return unresolvedValue, true
		} else if has {
			return scaler.Value{Text: text}, true
		}
	}
	live := r.GetLive(source)
	if live.Value == nil {
		return unresolvedValue, !live.Complete
	}
	text, has := live.Value.Data[key]
	if live.Value.Redacted {
		return redactedValue, has
	}
	return scaler.Value{Text: text}, has
}

// FindPodTemplate returns the containers of the autoscaler's workload or Job, or nil if they could not be read.
func (r *Resolver) FindPodTemplate(object *model.KEDAObject) *model.Referent {
	pod := object.Job
	if object.Kind == ScaledObject && object.Target.Name != "" {
		if pod = r.GetChanged(object.Target); pod == nil {
			pod = r.GetLive(object.Target).Value
		}
	}
	if pod == nil || pod.Redacted || len(pod.Environments) == 0 {
		return nil
	}
	return pod
}

// IndexOfContainer returns the index of the named container, or -1. An empty name selects the first.
func IndexOfContainer(pod *model.Referent, container string) int {
	return slices.IndexFunc(pod.Environments, func(e model.Environment) bool { return container == "" || e.Name == container })
}

// resolveVariable returns the value of one of the workload's variables, which is empty if there is no such variable.
func (r *Resolver) resolveVariable(object *model.KEDAObject, name string) scaler.Value {
	pod := r.FindPodTemplate(object)
	if pod == nil || IndexOfContainer(pod, object.EnvContainer) < 0 {
		return unresolvedValue
	}
	environment := pod.Environments[IndexOfContainer(pod, object.EnvContainer)]
	from := func(kind, sourceName, key string) (scaler.Value, bool) {
		ref := model.Ref{APIVersion: "v1", Kind: kind, Namespace: object.Namespace, Name: sourceName}
		keda := r.findOperator(object.Namespace)
		if kind == SecretKind && keda.RestrictsSecrets && object.Namespace != cmp.Or(keda.ObjectNamespace, keda.Namespace) {
			return scaler.Value{}, false
		}
		value, exists := r.getValue(ref, key)
		// The pods cannot start without this object, so it is assumed to be created elsewhere.
		if !exists && r.GetChanged(ref) == nil && r.GetLive(ref).Value == nil {
			return unresolvedValue, true
		}
		return value, exists
	}
	for _, variable := range slices.Backward(environment.Env) {
		var value scaler.Value
		source := variable.ValueFrom
		switch {
		case variable.Name != name:
			continue
		case IsPlaceholder(true, variable.Value):
			value = unresolvedValue
		case variable.Value != "" || source == nil:
			value.Text = variable.Value
		case source.SecretKeyRef != nil:
			value = orEmpty(from(SecretKind, source.SecretKeyRef.Name, source.SecretKeyRef.Key))
		case source.ConfigMapKeyRef != nil:
			value = orEmpty(from(configMapKind, source.ConfigMapKeyRef.Name, source.ConfigMapKeyRef.Key))
		}
		return value
	}
	for _, source := range slices.Backward(environment.EnvFrom) {
		var value scaler.Value
		var exists bool
		switch {
		case source.Prefix != "":
			return unresolvedValue // KEDA applies a prefix only from 2.18 on.
		case source.SecretRef != nil:
			value, exists = from(SecretKind, source.SecretRef.Name, name)
		case source.ConfigMapRef != nil:
			value, exists = from(configMapKind, source.ConfigMapRef.Name, name)
		}
		if exists {
			return value
		}
	}
	return scaler.Value{}
}

func orEmpty(value scaler.Value, exists bool) scaler.Value {
	if !exists {
		return scaler.Value{}
	}
	return value
}

// ResolveTrigger returns every value that KEDA passes to the scaler of a trigger.
func (r *Resolver) ResolveTrigger(object *model.KEDAObject, index int) *scaler.Trigger {
	fields := object.Triggers[index]
	t := &scaler.Trigger{Type: fields["type"], Values: make(map[string]scaler.Value, len(fields))}
	for key, stored := range fields {
		name, isMetadata := strings.CutPrefix(key, scaler.Metadata)
		if !isMetadata {
			continue
		}
		value := scaler.Value{Text: stored, Hidden: stored == model.Redacted}
		if object.Metadata != nil {
			raw, isFlat := object.Metadata[index][name]
			if !isFlat {
				continue
			}
			text, isText := raw.(string)
			if !isText {
				text = fmt.Sprint(raw)
			}
			value = scaler.Value{Text: text, Hidden: IsPlaceholder(object.InChange, text)}
		}
		t.Values[key] = value
		if name, namesVariable := strings.CutSuffix(name, scaler.FromEnv); namesVariable && value.Hidden {
			t.Values[scaler.Env+name] = unresolvedValue
		} else if namesVariable && value.Text != "" {
			t.Values[scaler.Env+name] = r.resolveVariable(object, value.Text)
		}
	}
	if metricType := fields["metricType"]; metricType != "" {
		t.Values[scaler.MetricType] = scaler.Value{Text: metricType, Hidden: IsPlaceholder(object.InChange, metricType)}
	}
	if UsesModifiers(object) {
		t.Values[scaler.Modifiers] = scaler.Value{Text: "true"}
	}
	authentication := r.authentications[AuthenticationRef(object, fields)]
	switch {
	case fields["authenticationRef.name"] == "":
		t.Values[scaler.Identity] = scaler.Value{Text: noIdentity}
	case authentication == nil:
		t.HasUnresolvedAuth = true
	default:
		r.addAuthentication(t, authentication)
	}
	return t
}

const noIdentity = "none"

// impliedParameters are those that KEDA derives from a field of the authentication.
var impliedParameters = map[string][]string{
	"azureServicePrincipal": {"azureServicePrincipal"},
	"oauth2":                {"oauthTokenURI", "clientID", "clientSecret"},
	"podIdentity.roleArn":   {"awsRoleArn"},
}

func (r *Resolver) addAuthentication(t *scaler.Trigger, authentication *model.KEDAObject) {
	provider := cmp.Or(authentication.Spec["podIdentity.provider"], noIdentity)
	t.Values[scaler.Identity] = scaler.Value{Text: provider, Hidden: IsPlaceholder(authentication.InChange, provider)}
	t.HasUnresolvedAuth = authentication.Spec["filePath"] != ""
	if provider == "aws-eks" || provider == "aws-kiam" {
		t.Values[scaler.Auth+"awsRoleArn"] = unresolvedValue
	}
	for field := range authentication.Spec {
		if parameter, ok := strings.CutPrefix(field, "parameters."); ok {
			t.Values[scaler.Auth+parameter] = redactedValue
		}
		for _, parameter := range impliedParameters[field] {
			t.Values[scaler.Auth+parameter] = redactedValue
		}
	}
	for _, ref := range authentication.KeyRefs {
		if ref.Parameter == "" {
			continue
		}
		// keda.references reports a missing key.
		if value, exists := r.getValue(r.ResolveKeySource(authentication, ref), ref.Key); exists && !value.MayBeEmpty {
			t.Values[scaler.Auth+ref.Parameter] = value
		}
	}
}
