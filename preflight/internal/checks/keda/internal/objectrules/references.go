package objectrules

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
	"strings"

	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/scaler"
)

// References is the result of resolving the references of one object.
type References struct {
	// ResolvedCount counts those whose target exists, and UnresolvedCount those whose target may exist outside the input.
	ResolvedCount, UnresolvedCount int

	Broken []BrokenReference
}

// BrokenReference is a reference whose target does not exist.
type BrokenReference struct {
	Path string
	// Reason is rendered with Parameters, to which the caller may add a Qualifier.
	Reason      message.Template[ReferenceParameters]
	Parameters  ReferenceParameters
	Remediation message.Message
	// IsOnlyInFiles is true if the key is absent from a file, and there is no cluster that could have it.
	IsOnlyInFiles bool
	// IsCausedByChange is true if another object of the change is the cause.
	IsCausedByChange bool
}

// ReferenceParameters are the parameters of the reason of a BrokenReference.
type ReferenceParameters struct {
	Target message.Message
	// Member is the name of a key or a container of Target.
	Member string
	// HasChange is true if the change was searched too.
	HasChange bool
	Qualifier message.Message
}

const notFound = ", which {{if .HasChange}}is in neither the cluster nor the change{{else}}does not exist{{end}}{{.Qualifier}}"

type createParameters struct {
	Source       message.Message
	IsRestricted bool
}

var (
	targetNotFound         = message.Reason[ReferenceParameters]("scale-target-not-found", "scales {{.Target}}"+notFound)
	authenticationNotFound = message.Reason[ReferenceParameters]("authentication-not-found", "authenticates with {{.Target}}"+notFound)
	keySourceNotFound      = message.Reason[ReferenceParameters]("authentication-source-not-found", "reads {{.Target}}"+notFound)
	keyNotFound            = message.Reason[ReferenceParameters]("authentication-key-not-found",
		"reads the key {{.Member}}, which {{.Target}} does not have{{.Qualifier}}")
	containerNotFound = message.Reason[ReferenceParameters]("env-source-container-not-found",
		"reads the variables of container {{.Member}}, which its pods do not have{{.Qualifier}}")

	namespacedName = message.Define[model.Ref]("{{.Kind}} {{.Namespace}}/{{.Name}}")

	correctTarget         = message.Fixed("correct the name, kind and apiVersion in scaleTargetRef, or create the workload")
	setContainerName      = message.Define[[]string](`set envSourceContainerName to {{join . " or "}}`)
	correctAuthentication = message.Define[string]("correct authenticationRef.name, or create the {{.}}")
	setAuthenticationKind = message.Define[string]("set authenticationRef.kind to {{.}}")
	addKey                = message.Define[string]("add the key to the {{.}}, or correct it")
	changeKey             = message.Define[string]("change the key to {{.}}")
	createKeySource       = message.Define[createParameters](
		"create {{.Source}}, or correct the name{{if .IsRestricted}}; this KEDA reads Secrets only in that namespace{{end}}")
)

// ResolveReferences resolves the references of subject: its target, its container, its authentications and their keys.
func (e *Evaluator) ResolveReferences(subject Subject) References {
	var result References
	object := subject.KEDAObject
	if object.Kind == autoscaling.ScaledObject && autoscaling.NeedsTargetLookup(object) {
		e.resolveTarget(object, &result)
	}
	if object.EnvContainer != "" && !autoscaling.IsPlaceholder(object.InChange, object.EnvContainer) {
		e.resolveContainer(object, &result)
	}
	seen := map[model.Ref]bool{}
	for i, trigger := range object.Triggers {
		ref := autoscaling.AuthenticationRef(object, trigger)
		if ref.Name != "" && !seen[ref] && !autoscaling.IsPlaceholder(object.InChange, ref.Name) {
			seen[ref] = true
			e.resolveAuthentication(object, i, ref, &result)
		}
	}
	if autoscaling.IsAuthentication(object.Kind) && !object.InChange {
		e.pass.Read(input.TriggerTraits) // A snapshot without this input has no KeyRefs either.
	}
	for _, ref := range object.KeyRefs {
		e.resolveKey(object, ref, &result)
	}
	return result
}

func (e *Evaluator) newNotFoundParameters(target message.Message) ReferenceParameters {
	return ReferenceParameters{Target: target, HasChange: len(e.pass.Change().Units) > 0}
}

// mayBeCreated is true if part of the change was not rendered, or if one of its custom resources or Jobs
// contains the name of ref, as an ExternalSecret contains the name of the Secret that it creates.
func (e *Evaluator) mayBeCreated(ref model.Ref) bool {
	if slices.ContainsFunc(e.pass.Change().Units, func(unit *model.Unit) bool { return unit.MissingData != nil }) {
		return true
	}
	return slices.ContainsFunc(slices.Concat(e.producers()[ref.Namespace], e.producers()[""]), func(object *model.Object) bool {
		if object.Kind == "Job" {
			return ref.Kind == autoscaling.SecretKind && bytes.Contains(object.JSON, []byte(ref.Name))
		}
		return bytes.Contains(object.JSON, []byte(strconv.Quote(ref.Name)))
	})
}

// indexProducers returns, by namespace, the objects of the change that may create other objects.
func (e *Evaluator) indexProducers() map[string][]*model.Object {
	index := map[string][]*model.Object{}
	for _, object := range e.pass.Change().Objects() {
		group := object.Group()
		isCustom := strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io")
		// KEDA's objects and Prometheus' monitors reference workloads, and create none.
		if isCustom && group != autoscaling.Group && group != "monitoring.coreos.com" || object.Is("batch", "Job") {
			index[object.Namespace] = append(index[object.Namespace], object)
		}
	}
	return index
}

func (e *Evaluator) resolveTarget(object *model.KEDAObject, result *References) {
	if e.resolver().ChangedObjects[object.Target.Identity()] != nil {
		result.ResolvedCount++
		return
	}
	live := e.resolver().GetLive(object.Target)
	switch {
	case live.Value != nil:
		result.ResolvedCount++
	case !live.Complete || e.mayBeCreated(object.Target):
		result.UnresolvedCount++
	default:
		result.Broken = append(result.Broken, BrokenReference{
			Path:        targetPath,
			Reason:      targetNotFound,
			Parameters:  e.newNotFoundParameters(describeRef(object.Target)),
			Remediation: correctTarget,
		})
	}
}

func (e *Evaluator) resolveContainer(object *model.KEDAObject, result *References) {
	pod := e.resolver().FindPodTemplate(object)
	if pod == nil {
		result.UnresolvedCount++
		return
	}
	if autoscaling.IndexOfContainer(pod, object.EnvContainer) >= 0 {
		result.ResolvedCount++
		return
	}
	broken := BrokenReference{
		Path:        "/spec/envSourceContainerName",
		Reason:      containerNotFound,
		Parameters:  ReferenceParameters{Member: object.EnvContainer},
		Remediation: setContainerName.With(lists.Map(pod.Environments, func(container model.Environment) string { return container.Name })),
	}
	if object.Kind == autoscaling.ScaledObject {
		broken.Path, broken.IsCausedByChange = targetPath+"/envSourceContainerName", e.resolver().GetChanged(object.Target) != nil
	}
	result.Broken = append(result.Broken, broken)
}

func (e *Evaluator) resolveAuthentication(object *model.KEDAObject, triggerIndex int, ref model.Ref, result *References) {
	if e.authentications()[ref] != nil {
		result.ResolvedCount++
		return
	}
	if e.pass.Cluster.APIsOnly || !e.pass.Read(input.KEDAObjects).Complete || e.mayBeCreated(ref) {
		result.UnresolvedCount++
		return
	}
	broken := BrokenReference{
		Path:        TriggerPath(triggerIndex) + "/authenticationRef",
		Reason:      authenticationNotFound,
		Parameters:  e.newNotFoundParameters(describeRef(ref)),
		Remediation: correctAuthentication.With(ref.Kind),
	}
	otherKind := model.Ref{APIVersion: autoscaling.Group, Kind: autoscaling.ClusterAuthentication, Name: ref.Name}
	if ref.Kind == autoscaling.ClusterAuthentication {
		otherKind.Kind, otherKind.Namespace = autoscaling.Authentication, object.Namespace
	}
	if e.authentications()[otherKind] != nil {
		broken.Remediation = setAuthenticationKind.With(otherKind.Kind)
	}
	result.Broken = append(result.Broken, broken)
}

func (e *Evaluator) resolveKey(authentication *model.KEDAObject, ref model.KeyRef, result *References) {
	source := e.resolver().ResolveKeySource(authentication, ref)
	if source.Namespace == "" || source.Name == "" || autoscaling.IsPlaceholder(authentication.InChange, ref.Name+ref.Key) {
		result.UnresolvedCount++
		return
	}
	data := map[string]string{}
	changed := e.resolver().GetChanged(source)
	if changed != nil {
		maps.Copy(data, changed.Data)
	}
	if _, hasKey := data[ref.Key]; hasKey {
		result.ResolvedCount++
		return
	}
	// Applying a Secret preserves the keys that other field managers own.
	live := e.resolver().GetLive(source)
	if live.Value != nil {
		maps.Copy(data, live.Value.Data)
	}
	_, hasKey := data[ref.Key]
	isOnlyInFiles := e.pass.Cluster.APIsOnly && len(data) > 0
	sourceName := namespacedName.With(source)
	switch {
	case hasKey:
		result.ResolvedCount++
	case !live.Complete && !isOnlyInFiles || e.mayBeCreated(source):
		result.UnresolvedCount++
	case changed == nil && live.Value == nil:
		isRestricted := source.Namespace != authentication.Namespace && authentication.Kind == autoscaling.Authentication
		result.Broken = append(result.Broken, BrokenReference{
			Path:        ref.Path + "/name",
			Reason:      keySourceNotFound,
			Parameters:  e.newNotFoundParameters(sourceName),
			Remediation: createKeySource.With(createParameters{sourceName, isRestricted}),
		})
	default:
		remediation := addKey.With(source.Kind)
		if nearest := scaler.Nearest(ref.Key, slices.Sorted(maps.Keys(data))); nearest != "" {
			remediation = changeKey.With(nearest)
		}
		result.Broken = append(result.Broken, BrokenReference{
			Path:          ref.Path + "/key",
			Reason:        keyNotFound,
			Parameters:    ReferenceParameters{Target: sourceName, Member: ref.Key},
			Remediation:   remediation,
			IsOnlyInFiles: isOnlyInFiles,
		})
	}
}
