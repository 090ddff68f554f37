package present

import (
	"slices"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/report"
)

// Coverage counts the units and objects of a change. It returns nil if there are none.
func Coverage(change *model.Change) *report.Coverage {
	if len(change.Units) == 0 {
		return nil
	}
	coverage := &report.Coverage{UnaffectedUnits: change.UnaffectedUnitCount}
	for _, unit := range slices.DeleteFunc(slices.Clone(change.Units), (*model.Unit).OnlyRemovesObjects) {
		coverage.Objects += len(unit.Objects)
		switch {
		case unit.IsUnrendered():
			coverage.UnrenderedUnits++
		case !unit.Removed && !unit.IsDeferred:
			coverage.RenderedUnits++
		}
	}
	return coverage
}

// Rendering returns the redacted objects of units.
func Rendering(units []*model.Unit) *report.Rendering {
	converted := parallel.Map(units, func(unit *model.Unit) []report.RenderedObject {
		return parallel.Map(unit.Objects, func(object *model.Object) report.RenderedObject { return *convertObject(unit, object, maskAll) })
	})
	return &report.Rendering{Objects: slices.Concat(converted...), Unrendered: listUnrendered(units, "")}
}

func maskAll([]string, any) string { return redact.Masked }

func convertObject(unit *model.Unit, object *model.Object, mask redact.Mask) *report.RenderedObject {
	fields, secrets := object.Map(), new(redact.Redactor)
	secrets.AddCredentials(fields)
	if unit.Chart != nil {
		secrets.Merge(unit.Chart.Secrets)
		secrets.AddCredentials(map[string]any(unit.Chart.Values))
	}
	return &report.RenderedObject{
		Object:      report.Object(object.Ref),
		Unit:        unit.Name,
		Destination: unit.Destination,
		Source:      object.Source.String(),
		Content:     redact.Object(fields, secrets, mask),
	}
}

func listUnrendered(units []*model.Unit, nameSuffix string) (unrendered report.UnrenderedUnits) {
	for _, unit := range units {
		if !unit.IsUnrendered() {
			continue
		}
		entry := report.UnrenderedUnit{Unit: unit.Name + nameSuffix, Destination: unit.Destination, Status: report.Unknown}
		if unit.MissingData != nil {
			entry.Reason = unit.MissingData.Reason
		} else {
			entry.Reason = unit.Chart.RenderErrors[0].Message
		}
		if unit.State() == model.Failed && !unit.Unreferenced {
			entry.Status = report.Fail
		}
		unrendered = append(unrendered, entry)
	}
	return unrendered
}
