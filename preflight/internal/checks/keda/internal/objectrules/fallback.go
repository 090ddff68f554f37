package objectrules

import (
	"slices"
	"strings"

	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

var (
	fallbackOnValueMetrics    = message.Fixed("sets fallback with no metric of type AverageValue")
	fallbackWithoutMetricType = message.Fixed("sets fallback and no metricType")
	fallbackByReplicas        = message.Define[string]("sets a fallback.behavior that uses the current replicas of a {{.}}")
)

func hasFallback(object *model.KEDAObject) bool { return object.Spec["fallback"] != "" }

// indexOfMetricType returns the index of the first external trigger whose metricType field equals metricType, or -1.
func indexOfMetricType(object *model.KEDAObject, metricType string) int {
	return slices.IndexFunc(object.Triggers, func(trigger model.Fields) bool {
		return !autoscaling.IsResourceTrigger(trigger) && trigger["metricType"] == metricType
	})
}

func findFallbackOnValueMetrics(object *model.KEDAObject) []Match {
	hasOnlyValueMetrics := object.Spec[autoscaling.ModifiersField+".metricType"] == "Value"
	if !autoscaling.UsesModifiers(object) {
		hasOnlyValueMetrics = autoscaling.CountExternalTriggers(object) > 0 &&
			indexOfMetricType(object, "AverageValue") < 0 && indexOfMetricType(object, "") < 0
	}
	return matchIf(hasFallback(object) && hasOnlyValueMetrics, fallbackPath, fallbackOnValueMetrics)
}

func findFallbackWithoutMetricType(object *model.KEDAObject) []Match {
	index := indexOfMetricType(object, "")
	isMatch := hasFallback(object) && !autoscaling.UsesModifiers(object) && index >= 0 && indexOfMetricType(object, "AverageValue") < 0
	return matchIf(isMatch, TriggerPath(index)+"/metricType", fallbackWithoutMetricType)
}

func findFallbackByReplicasOfCustomKind(object *model.KEDAObject) []Match {
	isMatch := strings.HasPrefix(object.Spec["fallback.behavior"], "currentReplicas") && !autoscaling.ScalesBuiltInWorkload(object)
	return matchIf(isMatch, fallbackPath+"/behavior", fallbackByReplicas.With(object.Target.Kind))
}
