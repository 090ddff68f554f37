package matrix

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// ScalerPart is part of how some KEDA releases read a trigger. docs/scalers.md gives the notation.
type ScalerPart struct {
	// Since is the first release that the part describes, and Until the first that it no longer does, or zero.
	Since Version `yaml:"since,omitempty"`
	Until Version `yaml:"until,omitempty"`
	// When limits the part to some triggers.
	When string `yaml:"when,omitempty"`
	// Typed settings are read as KEDA's TypedConfig reads them.
	Typed bool `yaml:"typed,omitempty"`
	// Settings specify, for each name, the sources and the constraints of the value.
	Settings map[string]string `yaml:"settings,omitempty"`
	// Rules are constraints between settings.
	Rules []string `yaml:"rules,omitempty"`
	// Overwrites names settings that the scaler overwrites, so that any value is valid.
	Overwrites []string `yaml:"overwrites,omitempty"`
	// Steady settings have a default that changes in KEDA's source alone.
	Steady []string `yaml:"steady,omitempty"`
	// Changes are what Since does differently with a trigger that it accepts.
	Changes []struct {
		When string `yaml:"when"`
		Says string `yaml:"says"`
		Fix  string `yaml:"fix"`
		// FixSince is the first release that accepts the fix.
		FixSince Version `yaml:"fixSince"`
	} `yaml:"changes,omitempty"`
	// Formats name kinds of text: those of the format Of that match every pattern.
	Formats map[string]struct {
		Of       string   `yaml:"of"`
		Patterns []string `yaml:"patterns"`
		Says     string   `yaml:"says"`
		Example  string   `yaml:"example"`
	} `yaml:"formats,omitempty"`
}

type scalerRow struct {
	// ID defaults to the types.
	ID    string       `yaml:"id"`
	Types []string     `yaml:"types"`
	Parts []ScalerPart `yaml:"parts"`
	// Reviewed is the newest release whose source the row was compared with.
	Reviewed Version `yaml:"reviewed"`
	Source   string  `yaml:"source"`
}

var (
	scalerTags = newTable[scalerRow]("scaler-tags")
	scalers    = newTable[scalerRow]("scalers")
)

// getFirstModelledKEDA returns the default of ScalerPart.Since.
func getFirstModelledKEDA() Version {
	quirk, _ := Default().Quirk("keda-settings-not-described", Version{})
	return quirk.Ended
}

func (r scalerRow) key() string { return cmp.Or(r.ID, strings.Join(r.Types, " ")) }

var scalerSyntax = sync.OnceValue(func() (syntax struct{ setting, condition, rule *regexp.Regexp }) {
	const test = `(!?[\w.*]+\??|[\w.]+(!?[=~]\S+|(<>|[<>]=?)-?[\d.]+))`
	const condition = test + `( ` + test + `)*`
	syntax.setting = regexp.MustCompile(`^(( |^)([a-z][a-z0-9-]*|(default|list|in|any-case|one-of)=\S+|from=(\|?(metadata|auth|env|named))+))*$`)
	syntax.condition = regexp.MustCompile(`^(` + condition + `)?$`)
	syntax.rule = regexp.MustCompile(`^(when ` + condition + ` )?needs ` + condition + `$`)
	return syntax
})

func (r scalerRow) validate() error {
	if len(r.Types) == 0 {
		return fmt.Errorf("scaler %q needs types", r.ID)
	}
	for _, part := range r.Parts {
		if err := part.validate(); err != nil {
			return fmt.Errorf("scaler %s: %w", r.key(), err)
		}
	}
	return validateSource(r.Source)
}

func (p ScalerPart) validate() error {
	syntax, conditions := scalerSyntax(), []string{p.When}
	if !p.Until.IsZero() && p.Until.Compare(cmp.Or(p.Since, getFirstModelledKEDA())) <= 0 {
		return fmt.Errorf("until %s must come after since", p.Until)
	}
	for name, words := range p.Settings {
		if !syntax.setting.MatchString(words) {
			return fmt.Errorf("setting %s: %q is not a list of words such as \"int required from=auth|metadata\"", name, words)
		}
	}
	for _, rule := range p.Rules {
		if !syntax.rule.MatchString(rule) {
			return fmt.Errorf("%q is not a rule such as \"when tls=enable needs cert key\"", rule)
		}
	}
	for _, change := range p.Changes {
		if change.When == "" || change.Says == "" || change.Fix == "" {
			return fmt.Errorf("the change %q needs when, says and fix", change.Says)
		}
		conditions = append(conditions, change.When)
	}
	for _, condition := range conditions {
		if !syntax.condition.MatchString(condition) {
			return fmt.Errorf("%q is not a condition such as \"tls=enable !cert\"", condition)
		}
	}
	for name, format := range p.Formats {
		for _, pattern := range format.Patterns {
			if _, err := regexp.Compile(pattern); err != nil {
				return fmt.Errorf("format %s: %w", name, err)
			}
		}
	}
	return nil
}

// ScalerParts returns the description of how releases of KEDA read a trigger type, generated parts first.
func (m *Matrix) ScalerParts(triggerType string) []ScalerPart {
	var parts []ScalerPart
	for _, row := range slices.Concat(scalerTags.rows(m), scalers.rows(m)) {
		if slices.Contains(row.Types, triggerType) || slices.Contains(row.Types, "*") {
			parts = append(parts, row.Parts...)
		}
	}
	first := getFirstModelledKEDA()
	for i := range parts {
		parts[i].Since = cmp.Or(parts[i].Since, first)
	}
	return parts
}
