package objectrules

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// condition is a predicate that a row of the matrix names. The row specifies the KEDA releases and their exemptions.
type condition func(e *Evaluator, object *model.KEDAObject, exemptions []string) []Match

var conditions = map[string]condition{
	"shared-workload":   (*Evaluator).findSharedWorkload,
	"shared-hpa-name":   (*Evaluator).findSharedHPAName,
	"foreign-hpa":       (*Evaluator).findExternalHPA,
	"missing-request":   (*Evaluator).findMissingRequests,
	"taken-hpa-name":    (*Evaluator).findTakenHPAName,
	"restricted-secret": (*Evaluator).findRestrictedSecret,

	"long-name":                           newObjectCondition(findLongName),
	"long-hpa-name":                       newObjectCondition(findLongHPAName),
	"invalid-hpa-name":                    newObjectCondition(findInvalidHPAName),
	"cloud-endpoint-mismatch":             newObjectCondition(findCloudEndpointMismatch),
	"replica-bounds":                      newObjectCondition(findInvalidReplicaBounds),
	"duplicate-trigger-name":              newObjectCondition(findDuplicateTriggerName),
	"unusable-modifiers":                  newObjectCondition(findInvalidModifiers),
	"unusable-activation-target":          newObjectCondition(findInvalidActivationTarget),
	"modifiers-without-formula":           newObjectCondition(findModifiersWithoutFormula),
	"fallback-by-replicas-of-custom-kind": newObjectCondition(findFallbackByReplicasOfCustomKind),
	"fallback-on-value-metrics":           newObjectCondition(findFallbackOnValueMetrics),
	"fallback-without-metric-type":        newObjectCondition(findFallbackWithoutMetricType),

	// An object with neither a target nor triggers is assumed to be a patch.
	"no-target": newFieldCondition(targetPath, "names no workload to scale",
		func(o *model.KEDAObject) bool { return o.Target.Name == "" && len(o.Triggers) > 0 }),
	"no-trigger-list": newFieldCondition("/spec/triggers", "has no triggers",
		func(o *model.KEDAObject) bool {
			return o.Spec["scaleTargetRef"]+o.Spec["jobTargetRef"] != "" && o.InChange && o.Spec["triggers"] == ""
		}),
	"resource-triggers-from-zero": newFieldCondition("/spec/minReplicaCount", "has only cpu or memory triggers and a minimum of 0 replicas",
		func(o *model.KEDAObject) bool {
			return hasZeroMinimum(o) && autoscaling.ScalesBuiltInWorkload(o) && hasOnlyResourceTriggers(o)
		}),
	"paused-replicas": newFieldCondition(pausePath, "is paused",
		func(o *model.KEDAObject) bool { return o.PausesReplicas }),
	"pause-is-no-number": newFieldCondition(pausePath, "has a paused-replicas annotation that is not an integer",
		func(o *model.KEDAObject) bool { return o.PauseIsNotNumeric }),
	"vault-key-pair": newFieldCondition("/spec/hashiCorpVault/secrets", "reads a certificate and its key from Vault's PKI",
		func(o *model.KEDAObject) bool { return o.IssuesKeyPair }),
	"immediate-rollout": newFieldCondition("/spec/rollout/strategy", "does not set rollout.strategy to gradual",
		func(o *model.KEDAObject) bool {
			return cmp.Or(o.Spec["rolloutStrategy"], o.Spec["rollout.strategy"]) != "gradual"
		}),
	"fallback-from-zero": newFieldCondition(fallbackPath, "sets fallback and scales to zero",
		func(o *model.KEDAObject) bool {
			return hasFallback(o) && (hasZeroMinimum(o) || o.Spec["idleReplicaCount"] == "0") && autoscaling.CountExternalTriggers(o) > 0
		}),
	"fallback-on-resource-triggers": newFieldCondition(fallbackPath, "sets fallback with only cpu or memory triggers",
		func(o *model.KEDAObject) bool {
			return hasFallback(o) && !autoscaling.UsesModifiers(o) && hasOnlyResourceTriggers(o)
		}),
	"fallback-on-several-triggers": newFieldCondition(fallbackPath, "sets fallback on several triggers",
		func(o *model.KEDAObject) bool { return hasFallback(o) && autoscaling.CountExternalTriggers(o) > 1 }),
}

type (
	replicaBounds struct{ Min, Max int }
	secretName    struct{ Namespace, Name string }
)

var (
	longName             = message.Define[int]("has a name of {{.}} characters")
	longHPAName          = message.Define[int]("gives its HPA a name of {{.}} characters")
	invalidHPAName       = message.Fixed("gives its HPA a name that is not a DNS subdomain")
	cloudWithoutEndpoint = message.Fixed("sets azureServicePrincipal.cloud to Private without activeDirectoryEndpoint")
	endpointWithoutCloud = message.Fixed("sets azureServicePrincipal.activeDirectoryEndpoint, and its cloud is not Private")
	minAboveMax          = message.Define[replicaBounds]("needs at least {{.Min}} replicas and allows at most {{.Max}}")
	idleNotBelowMin      = message.Fixed("has an idleReplicaCount that is not below minReplicaCount")
	duplicateTriggerName = message.Define[string]("has two triggers named {{.}}")
	restrictedSecret     = message.Define[secretName](
		"reads Secret {{.Name}} from namespace {{.Namespace}}, to which KEDA_RESTRICT_SECRET_ACCESS limits the operator")
)

// newFieldCondition returns a condition whose match has a constant path and description.
func newFieldCondition(path, text string, predicate func(*model.KEDAObject) bool) condition {
	description := message.Fixed(text)
	return newObjectCondition(func(object *model.KEDAObject) []Match { return matchIf(predicate(object), path, description) })
}

// newObjectCondition returns a condition that depends on no other object.
func newObjectCondition(findMatches func(*model.KEDAObject) []Match) condition {
	return func(_ *Evaluator, object *model.KEDAObject, _ []string) []Match { return findMatches(object) }
}

func matchIf(isMatch bool, path string, description message.Message) []Match {
	if !isMatch {
		return nil
	}
	return []Match{{Path: path, Description: description}}
}

func findLongName(object *model.KEDAObject) []Match {
	return matchIf(len(object.Name) > validation.DNS1123LabelMaxLength, "/metadata/name", longName.With(len(object.Name)))
}

// findLongHPAName omits a default HPA name if findLongName reports the object's own name.
func findLongHPAName(object *model.KEDAObject) []Match {
	if findLongName(object) != nil && object.Spec[autoscaling.HPANameField] == "" {
		return nil
	}
	length := len(getHPARef(object).Name)
	return matchIf(length > validation.DNS1123LabelMaxLength, getHPANamePath(object), longHPAName.With(length))
}

func findInvalidHPAName(object *model.KEDAObject) []Match {
	name := object.Spec[autoscaling.HPANameField]
	isInvalid := name != "" && !autoscaling.IsPlaceholder(object.InChange, name) && len(validation.IsDNS1123Subdomain(name)) > 0
	return matchIf(isInvalid, getHPANamePath(object), invalidHPAName)
}

// findCloudEndpointMismatch matches a service principal that has only one of the cloud Private and an activeDirectoryEndpoint.
func findCloudEndpointMismatch(object *model.KEDAObject) []Match {
	const path = "/spec/azureServicePrincipal/activeDirectoryEndpoint"
	cloud := object.Spec["azureServicePrincipal.cloud"]
	hasEndpoint := object.Spec["azureServicePrincipal.activeDirectoryEndpoint"] != ""
	if strings.EqualFold(cloud, "Private") {
		return matchIf(!hasEndpoint, path, cloudWithoutEndpoint)
	}
	return matchIf(hasEndpoint && !autoscaling.IsPlaceholder(object.InChange, cloud), path, endpointWithoutCloud)
}

// findRestrictedSecret matches a TriggerAuthentication that reads a Secret, outside the only namespace where its operator reads Secrets.
func (e *Evaluator) findRestrictedSecret(object *model.KEDAObject, _ []string) []Match {
	index := slices.IndexFunc(object.KeyRefs, func(ref model.KeyRef) bool { return ref.Kind == autoscaling.SecretKind })
	if object.Kind != autoscaling.Authentication || index < 0 {
		return nil
	}
	ref := object.KeyRefs[index]
	secret := e.resolver().ResolveKeySource(object, ref)
	return matchIf(secret.Namespace != object.Namespace, ref.Path, restrictedSecret.With(secretName{secret.Namespace, ref.Name}))
}

func hasOnlyResourceTriggers(object *model.KEDAObject) bool {
	return len(object.Triggers) > 0 && autoscaling.CountExternalTriggers(object) == 0
}

func hasZeroMinimum(object *model.KEDAObject) bool {
	return cmp.Or(object.Spec["minReplicaCount"], "0") == "0"
}

// defaultMaxReplicas is KEDA's default for maxReplicaCount.
const defaultMaxReplicas = 100

func findInvalidReplicaBounds(object *model.KEDAObject) []Match {
	minReplicas, err := strconv.Atoi(object.Spec["minReplicaCount"])
	if err == nil {
		minReplicas = max(minReplicas, 1) // KEDA compares the minimum of the HPA, which is never 0.
	}
	maxReplicas, err := strconv.Atoi(object.Spec["maxReplicaCount"])
	if err != nil {
		maxReplicas = defaultMaxReplicas
	}
	if minReplicas > maxReplicas {
		return []Match{{Path: "/spec/minReplicaCount", Description: minAboveMax.With(replicaBounds{minReplicas, maxReplicas})}}
	}
	idleReplicas, err := strconv.Atoi(object.Spec["idleReplicaCount"])
	return matchIf(err == nil && idleReplicas >= minReplicas, "/spec/idleReplicaCount", idleNotBelowMin)
}

func findDuplicateTriggerName(object *model.KEDAObject) []Match {
	seen := map[string]bool{}
	for i, trigger := range object.Triggers {
		name := trigger["name"]
		if name != "" && seen[name] {
			return []Match{{Path: TriggerPath(i) + "/name", Description: duplicateTriggerName.With(name)}}
		}
		seen[name] = true
	}
	return nil
}
