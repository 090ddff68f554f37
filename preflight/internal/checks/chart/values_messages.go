package chart

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
)

type namedItems struct {
	Count int
	// Names may be truncated.
	Names []message.Message
}

func newNamedItems(names []string) namedItems {
	return namedItems{len(names), message.Truncate(lists.Map(names, message.Verbatim))}
}

type unusedValues struct {
	Key   string
	Count int
	// StoredIn names the release that has stored the value, if it is not specified in this run.
	StoredIn string
}

type typeChange struct{ Key, Expected, Specified string }

type valueMove struct {
	From string
	To   []string
}

var (
	valueUnused = message.Reason[unusedValues]("value-unused",
		`no longer reads {{if gt .Count 1}}{{count .Count "value"}} below{{else}}the value{{end}} {{.Key}}`+
			"{{with .StoredIn}}, which {{.}} has stored{{end}}")
	valueTypeChanged = message.Reason[typeChange]("value-type-changed",
		"now expects {{.Expected}} for the value {{.Key}}, which is set to {{.Specified}}")
	valuesDiscarded = message.Reason[namedItems]("stored-values-discarded",
		`discards {{count .Count "stored value"}}, because Helm reuses none if the upgrade specifies any value: {{join .Names ", "}}`)
	objectsSuppressed = message.Reason[namedItems]("objects-removed-by-old-defaults",
		`no longer renders {{count .Count "installed object"}}, because the old chart's defaults replace its own: {{join .Names ", "}}`)
	valuesUsed     = message.Reason[int]("values-used", `ignores none of the {{count . "value"}} specified or stored`)
	kedaValuesUsed = message.Reason[int]("keda-values-used", `has removed none of the {{count . "value"}} specified or stored`)
	noValues       = message.FixedReason("no-values", "no chart is upgraded with values")
	noCurrentChart = message.FixedReason("installed-chart-unknown",
		"its values were not compared with the installed chart: specify that chart with --from-chart")

	removedSince = message.Define[matrix.Version]("since chart {{.}}")

	reuseOrReset = message.Fixed("upgrade with --reset-then-reuse-values to keep them, or with --reset-values to discard them explicitly")
	moveValue    = message.Define[valueMove](`move {{.From}} to {{if gt (len .To) 1}}each of {{end}}{{join .To ", "}}`)
	moveValues   = message.Define[valueMove](`move them from {{.From}} to {{join .To ", "}}`)
	readNotes    = message.Define[namedItems](
		`see the chart's upgrade notes for what replaces {{join .Names ", "}}, or remove what you no longer need`)
)
