package autoscaling

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"keda-preflight/preflight/internal/model"
)

// Only the values listed here are stored, so a setting that KEDA adds later is redacted by default.
var (
	StoredSpecFields = []string{
		"minReplicaCount", "maxReplicaCount", "idleReplicaCount", "pollingInterval", "cooldownPeriod",
		"initialCooldownPeriod", "successfulJobsHistoryLimit", "failedJobsHistoryLimit",
		"fallback.failureThreshold", "fallback.replicas", "fallback.behavior",
		HPANameField, ModifiersField + ".metricType",
		"rolloutStrategy", "rollout.strategy", "rollout.propagationPolicy",
		"scalingStrategy.strategy", "scalingStrategy.multipleScalersCalculation",
		"podIdentity.provider", "podIdentity.identityOwner", "hashiCorpVault.authentication", "azureServicePrincipal.cloud",
		"azureKeyVault.podIdentity.provider", "awsSecretManager.podIdentity.provider", "gcpSecretManager.podIdentity.provider",
	}
	StoredTriggerFields = []string{"type", "name", "metricType", "useCachedMetrics", "authenticationRef.name", "authenticationRef.kind"}
	StoredMetadata      = map[string][]string{
		"cpu":              {"metadata.type", "metadata.containerName"},
		"memory":           {"metadata.type", "metadata.containerName"},
		"aws-sqs-queue":    {"metadata.scaleOnInFlight"},
		"azure-servicebus": {"metadata.useRegex"},
		"ibmmq":            {"metadata.tls"},
		"mongodb":          {"metadata.scheme"},
	}
	// opaqueFields are large, and belong to Kubernetes or to KEDAObject.Target.
	opaqueFields = []string{"jobTargetRef", "scaleTargetRef", "advanced.horizontalPodAutoscalerConfig.behavior"}
)

// The paths below spec of two fields that rules read.
const (
	HPANameField   = "advanced.horizontalPodAutoscalerConfig.name"
	ModifiersField = "advanced.scalingModifiers"
	// maxFieldDepth is the depth below spec of the deepest field that a rule can name.
	maxFieldDepth = 3
)

func readSpecFields(spec map[string]any) model.Fields {
	fields := model.Fields{}
	flatten(fields, "", spec, StoredSpecFields)
	return fields
}

func readTriggerFields(trigger map[string]any) model.Fields {
	fields := model.Fields{}
	triggerType, _ := trigger["type"].(string)
	flatten(fields, "", trigger, slices.Concat(StoredTriggerFields, StoredMetadata[triggerType]))
	return fields
}

func flatten(into model.Fields, prefix string, settings map[string]any, storedFields []string) {
	for key, value := range settings {
		path := prefix + key
		switch value := value.(type) {
		case nil:
		case map[string]any:
			into[path] = model.Redacted
			if strings.Count(path, ".")+1 < maxFieldDepth && !slices.Contains(opaqueFields, path) {
				flatten(into, path+".", value, storedFields)
			}
		case []any:
			into[path] = strconv.Itoa(len(value))
			addParameters(into, value)
		default:
			into[path] = formatScalar(value, slices.Contains(storedFields, path))
		}
	}
}

// formatScalar does not redact an empty value, because KEDA treats most empty values as unset.
func formatScalar(value any, isStored bool) string {
	text := fmt.Sprint(value)
	switch {
	case strings.TrimSpace(text) == "":
		return ""
	case isStored:
		return text
	default:
		return model.Redacted
	}
}

func addParameters(into model.Fields, items []any) {
	for _, item := range items {
		source, _ := item.(map[string]any)
		if name, ok := source["parameter"].(string); ok {
			into["parameters."+name] = model.Redacted
		}
	}
}
