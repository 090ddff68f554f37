package preflight

import (
	"fmt"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/checks/keda"
	"keda-preflight/preflight/internal/collect"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/rules"
)

// loadMatrix sets r.Matrix, and the options that are validated against it.
func loadMatrix(opts Options, r *collect.Request) (err error) {
	if r.Matrix, err = LoadMatrix(opts.MatrixFiles...); err != nil {
		return err
	}
	if r.AddOns, err = parseAddOnVersions(r.Matrix, "--addon", opts.AddOns); err != nil {
		return err
	}
	r.FromAddOns, err = parseAddOnVersions(r.Matrix, "--from-addon", opts.FromAddOns)
	return err
}

// LoadMatrix is [matrix.Load] that also compiles the conditions of the rules in files.
func LoadMatrix(files ...string) (*matrix.Matrix, error) {
	m, err := matrix.Load(files...)
	if err != nil {
		return nil, err
	}
	keda.DisableInvalidRows(m)
	return m, rules.Validate(m)
}

func parseAddOnVersions(m *matrix.Matrix, flag string, pairs []string) (map[string]matrix.Version, error) {
	versions := map[string]matrix.Version{}
	for _, pair := range pairs {
		name, text, hasVersion := strings.Cut(pair, "=")
		if !hasVersion {
			return nil, fmt.Errorf("%s %q must be NAME=VERSION, such as cert-manager=1.18.2", flag, pair)
		}
		if _, isKnown := m.AddOn(name); !isKnown {
			names := lists.Map(m.AddOns(), func(addOn matrix.AddOn) string { return addOn.Name })
			return nil, fmt.Errorf("%s: add-on %q is not in the matrix: add it with --matrix, or choose one of %s", flag, name, strings.Join(names, ", "))
		}
		version, err := matrix.ParseVersion(text)
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", flag, name, err)
		}
		if earlier, isRepeated := versions[name]; isRepeated && earlier != version {
			return nil, fmt.Errorf("%s specifies both %s and %s for %s: remove one", flag, earlier, version, name)
		}
		versions[name] = version
	}
	return versions, nil
}
