package tracing

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/render/helm"
	"keda-preflight/preflight/internal/source/manifest"
)

// objectName identifies an object across versions of its chart. Its kind is normalized by helm.NormalizeKind.
type objectName struct{ kind, name string }

// isSimilar reports whether other may be the same object after a rename.
func (n objectName) isSimilar(other objectName) bool {
	if n.kind != other.kind {
		return false
	}
	getSuffix := func(name string) string { return name[strings.LastIndexByte(name, '-')+1:] }
	return getSuffix(n.name) == getSuffix(other.name) || strings.HasSuffix(n.name, other.name) || strings.HasSuffix(other.name, n.name)
}

// setting is one scalar in an object, or one line of a string. Its path omits indexes and container names, which charts often change.
type setting struct{ path, value string }

// settingsByObject contains the settings of each object.
type settingsByObject map[objectName]map[setting]bool

func parseSettings(texts ...string) settingsByObject {
	all := settingsByObject{}
	for _, text := range texts {
		for _, object := range parseObjects(text) {
			all[getObjectName(object)] = flattenSettings(object)
		}
	}
	return all
}

func parseObjects(text string) []*model.Object {
	objects, _ := manifest.Parse([]byte(text), "") // Invalid YAML yields no objects.
	return objects
}

func getObjectName(object *model.Object) objectName {
	return objectName{helm.NormalizeKind(object.Kind), object.Name}
}

func flattenSettings(object *model.Object) map[setting]bool {
	settings := map[setting]bool{}
	var add func(path string, value any)
	add = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, field := range value {
				add(path+"/"+key, field)
			}
		case []any:
			for _, item := range value {
				if name, isNamed := jsontree.At(item, "/name").(string); isNamed && !strings.HasSuffix(path, "ontainers") {
					add(path+"/"+name, item)
				} else {
					add(path, item)
				}
			}
		case nil:
		default:
			text := fmt.Sprint(value)
			if object.Kind == "Secret" && strings.HasPrefix(path, "/data/") {
				decoded, _ := base64.StdEncoding.DecodeString(text)
				text = string(decoded)
			}
			if colon := strings.LastIndexByte(text, ':'); strings.HasSuffix(path, "/image") && colon > strings.LastIndexByte(text, '/') {
				text = text[:colon] + "\n" + text[colon:]
			}
			for line := range strings.SplitSeq(text, "\n") {
				settings[setting{strings.Replace(path, "/stringData/", "/data/", 1), strings.TrimSpace(line)}] = true
			}
		}
	}
	add("", object.Map())
	return settings
}

// effect is one consequence of a value: an object or a setting is present in the output, or absent from it.
type effect struct {
	object objectName
	// setting is zero if the effect is about the existence of the object.
	setting setting
	present bool
	// exact is true if the value determines the object's name, so that a similar name does not match.
	exact bool
}

func (t effect) isAdded() bool       { return t.present }
func (t effect) isObjectLevel() bool { return t.setting == setting{} }

// listEffects compares the base output with the output of the changed templates.
func (p *probe) listEffects(changed map[string]string) (effects []effect) {
	var base, edited []string
	for file, text := range changed {
		base, edited = append(base, p.base[file]), append(edited, text)
	}
	with, without := parseSettings(base...), parseSettings(edited...)
	addDifference := func(left, right settingsByObject, present bool) {
		for name, settings := range left {
			if right[name] == nil {
				isRenamed := slices.ContainsFunc(slices.Collect(maps.Keys(right)), func(other objectName) bool {
					return other.kind == name.kind && left[other] == nil
				})
				effects = append(effects, effect{object: name, present: present, exact: isRenamed})
				continue
			}
			for s := range settings {
				if !right[name][s] {
					effects = append(effects, effect{object: name, setting: s, present: present})
				}
			}
		}
	}
	addDifference(with, without, true)
	addDifference(without, with, false)
	return effects
}

// objectIndex contains the objects of each template. Their settings are flattened on first use.
type objectIndex struct {
	objects  map[string][]*model.Object
	settings map[*model.Object]map[setting]bool
	// existing contains the objects of the other chart version, none of which is a renamed object.
	existing map[objectName]bool
}

func newObjectIndex(files map[string]string, existing map[objectName]bool) objectIndex {
	empty := objectIndex{objects: map[string][]*model.Object{}, settings: map[*model.Object]map[setting]bool{}, existing: existing}
	return empty.withFiles(files)
}

// withFiles returns a copy of r in which files replace the output of their templates.
func (r objectIndex) withFiles(files map[string]string) objectIndex {
	r.objects = maps.Clone(r.objects)
	names := slices.Collect(maps.Keys(files))
	for i, objects := range parallel.Map(names, func(name string) []*model.Object { return parseObjects(files[name]) }) {
		r.objects[names[i]] = objects
	}
	return r
}

// findCounterparts returns the object of t, or else the objects with a similar name, and their templates.
func (r objectIndex) findCounterparts(t effect) (objects []*model.Object, files []string) {
	for file, inFile := range r.objects {
		for _, object := range inFile {
			switch name := getObjectName(object); {
			case name == t.object:
				return []*model.Object{object}, []string{file}
			case !t.exact && !r.existing[name] && name.isSimilar(t.object):
				objects, files = append(objects, object), append(files, file)
			}
		}
	}
	return objects, files
}

// findUnmet returns the effects that the indexed objects do not have.
func (r objectIndex) findUnmet(effects []effect) []effect {
	found := map[effect][]*model.Object{}
	return slices.DeleteFunc(slices.Clone(effects), func(t effect) bool {
		objectEffect := effect{object: t.object, exact: t.exact}
		if _, known := found[objectEffect]; !known {
			found[objectEffect], _ = r.findCounterparts(objectEffect)
		}
		return t.present == slices.ContainsFunc(found[objectEffect], func(object *model.Object) bool {
			if !t.isObjectLevel() && r.settings[object] == nil {
				r.settings[object] = flattenSettings(object)
			}
			return t.isObjectLevel() || r.settings[object][t.setting]
		})
	})
}
