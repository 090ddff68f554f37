package main

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"keda-preflight/matrix"
)

// release is how one release of KEDA reads each trigger type.
type release struct {
	version matrix.Version
	scalers map[string]scaler
}

type scaler struct {
	file     string
	settings []setting
	// external is true when the constructor rejects the metric type Utilization.
	external bool
	// code is the text of what parses a trigger, by file and name, without the tags that settings come from.
	code map[string]string
}

var (
	undescribed, _    = matrix.Default().Quirk("keda-settings-not-described", matrix.Version{})
	scalerConstructor = regexp.MustCompile(`(?m)^\tcase "(.+)":\n(?:\s*//.*\n)*\s*return scalers\.(\w+)\(`)
)

func readReleases(repository string) ([]release, error) {
	tags, err := git(repository, "tag", "--sort=version:refname")
	if err != nil {
		return nil, err
	}
	var releases []release
	for _, tag := range releaseTag.FindAllString(tags, -1) {
		version, err := matrix.ParseVersion(tag)
		if err != nil || version.Compare(undescribed.Ended) < 0 {
			continue
		}
		s, err := readSource(repository, tag)
		if err != nil {
			return nil, err
		}
		_, builder, err := readScalerBuilder(repository, tag)
		if err != nil {
			return nil, err
		}
		scalers, err := s.readScalers(builder)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", tag, err)
		}
		releases = append(releases, release{version, scalers})
	}
	return releases, nil
}

// readScalers reads the scaler behind each case of buildScaler.
func (s source) readScalers(builder string) (map[string]scaler, error) {
	cases := scalerConstructor.FindAllStringSubmatch(builder, -1)
	if len(cases) != len(scalerCases.FindAllString(builder, -1)) {
		return nil, fmt.Errorf("a case of buildScaler does more than call a constructor")
	}
	scalers := map[string]scaler{}
	for _, match := range cases {
		constructor := s["scalers"][match[2]]
		if constructor == nil {
			return nil, fmt.Errorf("%s was not found", match[2])
		}
		parsing := s.listParsingCode(constructor)
		settings, err := s.typedSettings(parsing)
		if err != nil {
			return nil, err
		}
		named, _ := s.listReferences(constructor)
		external := slices.ContainsFunc(named, func(d *declaration) bool { return d.name == "GetMetricTargetType" })
		scalers[match[1]] = scaler{constructor.file, settings, external, indexCodeByName(parsing)}
	}
	return scalers, nil
}

type tagRow struct {
	Types  []string            `yaml:"types,flow"`
	Parts  []matrix.ScalerPart `yaml:"parts"`
	Source string              `yaml:"source"`
}

const externalRule = "needs trigger.metricType!=Utilization"

// buildTagRows gives each setting one line, under the run of releases that has it. Types that are read alike share a row.
func buildTagRows(releases []release) []tagRow {
	files := map[string]string{}
	for _, r := range releases {
		for name, scaler := range r.scalers {
			files[name] = scaler.file
		}
	}
	var rows []tagRow
	for _, name := range slices.Sorted(maps.Keys(files)) {
		row := tagRow{[]string{name}, buildScalerParts(name, releases), "kedacore/keda " + files[name]}
		if i := slices.IndexFunc(rows, func(r tagRow) bool { return r.Source == row.Source && fmt.Sprint(r.Parts) == fmt.Sprint(row.Parts) }); i >= 0 {
			rows[i].Types = append(rows[i].Types, name)
		} else if len(row.Parts) > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

func buildScalerParts(name string, releases []release) []matrix.ScalerPart {
	var parts []matrix.ScalerPart
	// The rule has no name, so it is followed through the releases like a setting.
	has := func(at int, s setting) bool {
		if at < 0 || at == len(releases) {
			return false
		}
		scaler := releases[at].scalers[name]
		return slices.Contains(scaler.settings, s) || s.names == "" && scaler.external
	}
	for first, r := range releases {
		for _, s := range append([]setting{{}}, r.scalers[name].settings...) {
			if !has(first, s) || has(first-1, s) {
				continue
			}
			span, end := matrix.ScalerPart{Since: r.version}, first
			for has(end, s) {
				end++
			}
			if end < len(releases) {
				span.Until = releases[end].version
			}
			parts = addSetting(parts, span, s)
		}
	}
	slices.SortStableFunc(parts, func(a, b matrix.ScalerPart) int { return cmp.Or(a.Since.Compare(b.Since), a.Until.Compare(b.Until)) })
	return parts
}

func addSetting(parts []matrix.ScalerPart, span matrix.ScalerPart, s setting) []matrix.ScalerPart {
	i := slices.IndexFunc(parts, func(p matrix.ScalerPart) bool {
		words, taken := p.Settings[s.names]
		return p.Since == span.Since && p.Until == span.Until && (!taken || words == s.words)
	})
	if i < 0 {
		span.Settings = map[string]string{}
		i, parts = len(parts), append(parts, span)
	}
	if s.names == "" {
		parts[i].Rules = []string{externalRule}
	} else {
		parts[i].Typed, parts[i].Settings[s.names] = true, s.words
	}
	return parts
}
