package scaler

import (
	"encoding/json"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // KEDA's image has every zone, whatever this machine has.

	"github.com/gobwas/glob"
	"github.com/robfig/cron/v3"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"

	"keda-preflight/preflight/internal/lists"
)

// format is a kind of text.
type format struct {
	// name is as the matrix writes it. With trimmedName it is what a snapshot calls the trait.
	name, trimmedName string
	says              string
	// examples are tried in turn by a fix.
	examples []string
	holds    func(string) bool
}

func newFormat(name, says string, holds func(string) bool, examples ...string) *format {
	return &format{name, "trim " + name, says, examples, holds}
}

func parses[T any](parse func(string) (T, error)) func(string) bool {
	return func(text string) bool { _, err := parse(text); return err == nil }
}

func integer(bits int) func(string) bool {
	return parses(func(text string) (int64, error) { return strconv.ParseInt(text, 10, bits) })
}

// decodes is how TypedConfig reads numbers: as JSON, which has no 040, .5 or +4.
func decodes[T any](text string) bool {
	var value *T
	return json.Unmarshal([]byte(text), &value) == nil && value != nil
}

const (
	wholeNumber = "a whole number"
	plainDigits = " in plain digits"
)

var (
	nonEmpty = newFormat("set", "a value", func(text string) bool { return text != "" }, "text")
	numbers  = []string{"1", "60", "300"}

	cronParser = cron.NewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow)
)

var builtInFormats = []*format{
	nonEmpty,
	newFormat("int", wholeNumber, integer(64), numbers...),
	newFormat("int32", wholeNumber, integer(32), numbers...),
	newFormat("uint32", wholeNumber, parses(func(text string) (uint64, error) { return strconv.ParseUint(text, 10, 32) }), numbers...),
	newFormat("float", "a number", parses(func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }), numbers...),
	newFormat("bool", "true or false", parses(strconv.ParseBool), "false", "true"),
	newFormat("true", "true", func(text string) bool { is, _ := strconv.ParseBool(text); return is }, "true"),
	newFormat("blank", "blank", func(text string) bool { return strings.TrimSpace(text) == "" }),
	newFormat("json", "JSON", func(text string) bool { return json.Valid([]byte(text)) }, "{}"),
	newFormat("json-int", wholeNumber+plainDigits, decodes[int64], numbers...),
	newFormat("json-uint", wholeNumber+plainDigits, decodes[uint64], numbers...),
	newFormat("json-uint32", wholeNumber+plainDigits, decodes[uint32], numbers...),
	newFormat("json-float", "a number"+plainDigits, decodes[float64], numbers...),
	newFormat("json-float-or-null", "a number"+plainDigits, func(text string) bool { return text == "null" || decodes[float64](text) }, numbers...),
	newFormat("json-bool", "true or false in lower case", decodes[bool], "false", "true"),
	newFormat("json-range", "a number or a range", func(text string) bool { return isRange(text, decodes[int64]) }, "1-3"),
	newFormat("ranges", "numbers and ranges between commas", func(text string) bool {
		return all(strings.Split(text, ","), func(item string) bool { return isRange(item, integer(32)) })
	}, "1,3-5"),
	newFormat("duration", "a number of milliseconds or a time with a unit", isDuration, "3000"),
	newFormat("quantity", "a quantity", isQuantity, "500m"),
	newFormat("pair", "a key=value", func(text string) bool { return strings.Count(text, "=") == 1 }, "key=value"),
	newFormat("pairs", "key=value pairs between commas, each key once", arePairs, "key=value"),
	newFormat("query", "a URL's query", parses(url.ParseQuery), "key=value"),
	newFormat("url", "a URL", parses(url.Parse), "https://host"),
	newFormat("request-uri", "a URL", parses(url.ParseRequestURI), "https://host"),
	newFormat("regexp", "a regular expression", parses(regexp.Compile), "jobs-.*"),
	newFormat("glob", "a glob pattern", parses(func(text string) (*glob.Pattern, error) { return glob.Compile(text) }), "*.csv"),
	newFormat("selector", "a label selector", parses(func(text string) (labels.Selector, error) { return labels.Parse(text) }), "app=web"),
	newFormat("cron", "a cron schedule of five fields", isSchedule, "0 6 * * *", "0 18 * * *"),
	newFormat("timezone", "a name from the tz database", isTimezone, "Europe/Oslo"),
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func isRange(text string, isNumber func(string) bool) bool {
	ends := strings.Split(text, "-")
	return len(ends) <= 2 && all(ends, isNumber)
}

func isDuration(text string) bool {
	if duration, err := time.ParseDuration(text); err == nil {
		return duration >= 0
	}
	milliseconds, err := strconv.ParseInt(text, 10, 64)
	return err == nil && milliseconds >= 0
}

// hugeExponent would keep the library busy for hours.
var hugeExponent = regexp.MustCompile(`[eE][+-]?\d{4}`)

func isQuantity(text string) bool {
	return !hugeExponent.MatchString(text) && parses(resource.ParseQuantity)(text)
}

func arePairs(text string) bool {
	seen := map[string]bool{}
	return all(strings.Split(text, ","), func(pair string) bool {
		key, _, _ := strings.Cut(pair, "=")
		isNew := !seen[strings.TrimSpace(key)]
		seen[strings.TrimSpace(key)] = true
		return isNew && strings.Count(pair, "=") == 1
	})
}

func isSchedule(text string) bool {
	// The library panics on a zone that no schedule follows.
	if (strings.HasPrefix(text, "TZ=") || strings.HasPrefix(text, "CRON_TZ=")) && !strings.Contains(text, " ") {
		return false
	}
	return parses(cronParser.Parse)(text)
}

var timezones sync.Map

func isTimezone(text string) bool {
	known, cached := timezones.Load(text)
	if !cached {
		known = parses(time.LoadLocation)(text)
		timezones.Store(text, known)
	}
	return known.(bool)
}

func items(text, separator string) []string {
	return lists.Map(strings.Split(text, separator), strings.TrimSpace)
}

func listOf(item *format, separator string) *format {
	return newFormat("list="+separator+" "+item.name, item.says+", or several with "+strconv.Quote(separator)+" between them",
		func(text string) bool { return all(items(text, separator), item.holds) }, item.examples...)
}

func either(choices []string) string {
	if len(choices) == 1 {
		return choices[0]
	}
	return strings.Join(choices[:len(choices)-1], ", ") + " or " + choices[len(choices)-1]
}

// withChoices makes the format "kind=a|b", or returns nil.
func withChoices(kind, list string) *format {
	name, choices := kind+"="+list, strings.Split(list, "|")
	isChoice := func(text string) bool { return slices.Contains(choices, text) }
	chosen := func(text string) int { return len(lists.Filter(items(text, ","), isChoice)) }
	switch kind {
	case "in":
		return newFormat(name, either(choices), isChoice, choices...)
	case "any-case":
		return newFormat(name, either(choices), func(text string) bool {
			return slices.ContainsFunc(choices, func(choice string) bool { return strings.EqualFold(choice, text) })
		}, choices...)
	case "has":
		return newFormat(name, either(choices), func(text string) bool { return chosen(text) > 0 }, choices...)
	case "one-of":
		return newFormat(name, "at most one of "+either(choices), func(text string) bool { return chosen(text) <= 1 }, choices...)
	}
	return nil
}

var comparisons = map[string]struct {
	says  string
	holds func(a, b float64) bool
}{
	"==": {"the number ", func(a, b float64) bool { return a == b }},
	"<>": {"a number other than ", func(a, b float64) bool { return a != b }},
	">":  {"a number above ", func(a, b float64) bool { return a > b }},
	">=": {"a number of at least ", func(a, b float64) bool { return a >= b }},
	"<":  {"a number below ", func(a, b float64) bool { return a < b }},
	"<=": {"a number of at most ", func(a, b float64) bool { return a <= b }},
}

// numberIn takes an empty text for 0, as Go leaves a number that is not set.
func numberIn(text string) float64 {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil && text != "" {
		return math.NaN()
	}
	return number
}

func compared(operator, bound string) *format {
	comparison, limit := comparisons[operator], numberIn(bound)
	return newFormat(operator+bound, comparison.says+bound,
		func(text string) bool { return comparison.holds(numberIn(text), limit) }, append(slices.Clone(numbers), bound)...)
}

// relations hold between two values. The separator is that of the first one's list.
var relations = map[string]struct {
	says  string
	holds func(a, b, separator string) bool
}{
	"same-as": {"the same as ", func(a, b, _ string) bool { return a == b }},
	"as-many-as": {"a list as long as ", func(a, b, separator string) bool {
		return strings.Count(a, separator) == strings.Count(b, separator)
	}},
	"less-than":   {"a number below ", func(a, b, _ string) bool { return numberIn(a) < numberIn(b) }},
	"multiple-of": {"a multiple of ", func(a, b, _ string) bool { return numberIn(b) == 0 || math.Mod(numberIn(a), numberIn(b)) == 0 }},
}
