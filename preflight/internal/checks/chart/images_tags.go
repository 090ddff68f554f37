package chart

import (
	"cmp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"keda-preflight/preflight/internal/image"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// checkPinnedTag reports a tag that stays the same while the chart moves to a later minor of its application.
func (c *imageChecker) checkPinnedTag(use image.Use) []model.Finding {
	chart := c.unit.Chart
	key, found := c.findTagKey(use)
	if !found {
		return nil
	}
	expectedTag, owner := getDefaultTag(chart, key)
	if !isOlderMinor(use.Tag, expectedTag) || owner.Name != model.KEDAChart && !c.isOutdatedByUpgrade(use, key, expectedTag) {
		return nil
	}
	problem := imageProblem{status: model.Warn, key: key, parameters: imageParameters{ExpectedTag: message.External(expectedTag)}}
	if _, isSpecified := chart.Values.At(key); !isSpecified {
		problem.template, problem.remediation = tagReused, suggestNewDefaults(c.unit)
		return c.report(use, problem)
	}
	problem.template = tagPinned
	problem.remediation = updateTag.With(imageParameters{Key: key.String(), ExpectedTag: message.External(expectedTag)})
	if getString(chart.Defaults, key) == "" {
		problem.remediation = clearTag.With(c.describeAssignment("", key))
	}
	use.Text = use.Name + ":<" + key.String() + ">"
	return c.report(use, problem)
}

// findTagKey returns the key of the value that sets the tag of use.
func (c *imageChecker) findTagKey(use image.Use) (model.Key, bool) {
	chart, candidates := c.unit.Chart, c.values
	if chart.KeepsDefaults && c.currentChart != nil {
		candidates = slices.Concat(candidates, listStrings(c.currentChart.Defaults))
	}
	candidates = lists.Filter(candidates, func(value scalarValue) bool {
		return value.text == use.Tag && strings.HasSuffix(strings.ToLower(value.key.Last()), "tag")
	})
	if len(candidates) == 1 {
		return candidates[0].key, true
	}
	// Of several equal tags, the image's own is a sibling of its repository.
	isRepository := func(sibling scalarValue) bool {
		return len(sibling.key) == 1 && image.Parse(sibling.text).Base() == use.Base()
	}
	tag, found := lists.Find(candidates, func(value scalarValue) bool {
		parent := value.key[:len(value.key)-1]
		siblings := slices.Concat(listStrings(chart.Values.Below(parent)), listStrings(chart.Defaults.Below(parent)))
		return slices.ContainsFunc(siblings, isRepository)
	})
	return tag.key, found
}

// isOutdatedByUpgrade reports whether the tag of use is unchanged, and the installed chart does not already expect that minor.
func (c *imageChecker) isOutdatedByUpgrade(use image.Use, key model.Key, expectedTag string) bool {
	current, isInstalled := c.findCurrentImage(use)
	if !isInstalled || current.Tag != use.Tag || c.currentChart == nil {
		return false
	}
	currentDefault, _ := getDefaultTag(c.currentChart, key)
	return currentDefault == "" || isOlderMinor(currentDefault, expectedTag)
}

// getDefaultTag returns the default of key or, if that is empty, the appVersion of owner, the chart or subchart that defines key.
func getDefaultTag(chart *model.Chart, key model.Key) (tag string, owner model.Subchart) {
	owner = model.Subchart{Name: chart.Name, AppVersion: chart.AppVersion}
	for _, subchart := range chart.Subcharts {
		if key.Under(subchart.Key) {
			owner = subchart
		}
	}
	return cmp.Or(getString(chart.Defaults, key), owner.AppVersion), owner
}

func isOlderMinor(tag, expectedTag string) bool {
	actual, actualErr := semver.NewVersion(tag)
	expected, expectedErr := semver.NewVersion(expectedTag)
	if actualErr != nil || expectedErr != nil || !strings.Contains(tag, ".") {
		return false
	}
	return cmp.Or(cmp.Compare(actual.Major(), expected.Major()), cmp.Compare(actual.Minor(), expected.Minor())) < 0
}
