package render

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/render/flux"
	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/manifest"
)

// renderRoot renders the task's root without an owner.
func (t *task) renderRoot(ctx context.Context) {
	e, unit := t.root, t.newRootUnit()
	err := e.Err
	var chartUnits []*model.Unit
	switch e.Kind {
	case source.File:
		unit.Objects = e.Objects
		t.ReadDirectories = append(t.ReadDirectories, e.Path)
	case source.Kustomization:
		unit.Objects, err = t.buildRootKustomization(ctx)
	case source.Chart:
		chartUnits, err = t.renderRootChart(ctx)
	}
	t.Units = []*model.Unit{unit}
	if err != nil {
		unit.MissingData = t.ClassifyError(err)
		_, isUnavailable := errors.AsType[fetch.UnresolvedError](err)
		parseError, _ := errors.AsType[*manifest.Error](err)
		isPastLimit := e.Kind == source.File && !t.scheduler.isGitOps && parseError != nil && parseError.PastLimit
		if (e.IsExplicit || isPastLimit) && !isUnavailable && ctx.Err() == nil && unit.MissingData.Kind != model.SparseCheckout {
			t.err = errors.New(redact.URLCredentials(err.Error()))
		}
	} else if chartUnits != nil {
		t.Units = chartUnits
	}
	for _, unit := range t.Units {
		t.maskRootObjects(unit)
	}
	if e.Kind == source.Kustomization && (e.IsExplicit || e.declaresOwners) {
		e.analyzeObjects(unit.Objects) // Its patches and variables may set their paths.
	}
}

// newRootUnit returns a unit without objects for the task's root.
func (t *task) newRootUnit() *model.Unit {
	e := t.Entry
	unit := &model.Unit{Name: e.Name, Source: model.Location{File: e.Name}, Namespace: t.Namespace, MissingData: e.MissingData}
	if e.Kind == source.Chart {
		unit.Source.File = filepath.Join(e.Name, source.ChartFile)
	}
	return unit
}

// maskRootObjects replaces encrypted values and Flux variables with placeholders.
// A Kustomization that deploys the root, and so itself, gets its own variables.
func (t *task) maskRootObjects(unit *model.Unit) {
	usesFlux := t.scheduler.usesFlux || t.Entry.Kind == source.Kustomization && slices.ContainsFunc(unit.Objects, isFluxObject)
	unit.Objects = slices.Clone(unit.Objects)
	for i, object := range unit.Objects {
		if substituted := flux.SubstituteOwnVariables(object); substituted != object && t.root.isDeployedBy(substituted) {
			object = substituted
		}
		text := placeholder.MaskObject(object.JSON)
		if usesFlux && unit.Chart == nil && !flux.DisablesSubstitution(object) {
			text = placeholder.ForVariables(text)
		}
		unit.Objects[i] = renderer.WithJSON(object, text)
	}
}

func isFluxObject(object *model.Object) bool {
	return strings.HasSuffix(object.Group(), ".toolkit.fluxcd.io")
}

func (t *task) buildRootKustomization(ctx context.Context) ([]*model.Object, error) {
	e := t.Entry
	request := kustomize.Request{Directory: filepath.Dir(e.Path), Root: e.Input.Root}
	if e.IsExplicit && !e.Input.IsInGit {
		request.Root = "" // Nothing says where its repository ends.
	}
	// Flux, and Argo CD if told to, let a kustomization read beyond its directory.
	request.Unrestricted = t.scheduler.isGitOps && request.Root != ""
	objects, err := t.Build(ctx, request)
	if err != nil && loadRestrictionError.MatchString(err.Error()) {
		request.Root, request.Unrestricted = e.Input.Root, true
		unrestricted, unrestrictedErr := t.Build(ctx, request)
		tool := t.Facts.Change.Applier.Tool
		if t.scheduler.isGitOps || tool == model.Flux || tool == model.ArgoCD || slices.ContainsFunc(unrestricted, isFluxObject) {
			objects, err = unrestricted, unrestrictedErr
		}
	}
	if err != nil && !t.DefersRendering && !e.IsExplicit && t.isComponent(e.Path) {
		t.isUnusedComponent, t.ReadDirectories = true, append(t.ReadDirectories, request.Directory)
		return nil, nil
	}
	if _, isInvalid := errors.AsType[renderer.InvalidSourceError](err); isInvalid && e.IsExplicit {
		err = fmt.Errorf("%s %w", e.Name, err)
	}
	return objects, err
}

var loadRestrictionError = regexp.MustCompile(`security; file .* is not in or below`)

func (t *task) isComponent(path string) bool {
	text, _ := t.Files.FS.ReadText(path)
	k, _ := kustomize.Parse(text)
	return k.Kind == types.ComponentKind
}
