package objectrules

import (
	"fmt"
	"strconv"
	"strings"

	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/scaler"
)

const (
	targetPath    = "/spec/scaleTargetRef"
	fallbackPath  = "/spec/fallback"
	modifiersPath = "/spec/advanced/scalingModifiers"
	pausePath     = "/metadata/annotations/autoscaling.keda.sh~1paused-replicas"
)

// TriggerPath returns the JSON pointer of a trigger.
func TriggerPath(index int) string { return "/spec/triggers/" + strconv.Itoa(index) }

// ParseTriggerIndex returns the index of the trigger whose metadata contains the JSON pointer path.
func ParseTriggerIndex(path string) (index int, found bool) {
	_, err := fmt.Sscanf(path, "/spec/triggers/%d/metadata", &index)
	return index, err == nil
}

// SettingPath returns the JSON pointer of the trigger's field that supplies a key of package scaler, whether or not it is set.
func SettingPath(index int, key string) string {
	name, isMetadata := strings.CutPrefix(scaler.Written(key), scaler.Metadata)
	switch {
	case isMetadata:
		return jsontree.Join(TriggerPath(index), "metadata", name)
	case key == scaler.MetricType:
		return TriggerPath(index) + "/metricType"
	case key == scaler.Identity || strings.HasPrefix(key, scaler.Auth):
		return TriggerPath(index) + "/authenticationRef"
	}
	return TriggerPath(index)
}

// toPointer appends a dotted field name to a JSON pointer.
func toPointer(parentPath, field string) string {
	return parentPath + "/" + strings.ReplaceAll(field, ".", "/")
}

func getHPANamePath(object *model.KEDAObject) string {
	if object.Spec[autoscaling.HPANameField] == "" {
		return "/metadata/name"
	}
	return toPointer("/spec", autoscaling.HPANameField)
}
