package scaler

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
)

// upgrades gives each recording a pair of releases, by their places: the longest step, and then the others in turn.
func upgrades(n, releases int) [][2]int {
	to := 1 + n%(releases-1)
	return [][2]int{{1, releases - 1}, {n / releases % to, to}}
}

func fixesOf(problems []Problem, keep func(Problem) bool) (edits []Edit) {
	for _, problem := range problems {
		if keep(problem) {
			edits = append(edits, problem.Edits...)
		}
	}
	return edits
}

// ruleFixes are the fixes that object-rules.yaml has only as text, as edits of the scaler's first recorded trigger.
var ruleFixes = map[string][]Edit{
	"datadog-type":             {{To: MetricType, Text: "Value"}},
	"prometheus-cortex-org-id": {{To: "metadata.customHeaders", Text: "X-Scope-OrgID=north"}},
	"external-tls-cert-file":   {{To: "auth.caCert", Text: "PEM"}},
	"influxdb-auth-token":      {{From: "auth.authToken", To: "env.authToken"}},
	"event-hub-resource-url":   {{From: "metadata.eventHubResourceURL"}},
	"aws-identity-owner":       {{To: Identity, Text: "aws"}},
}

// oldSettings has, for each object rule with edits, the setting that makes the scaler's first recorded trigger match it.
var oldSettings = map[string][]Edit{
	"cpu-memory-type":          {{From: MetricType}, {To: "metadata.type", Text: "Utilization"}},
	"metric-name":              {{To: "metadata.metricName", Text: "jobs"}},
	"pulsar-msg-backlog":       {{To: "metadata.msgBacklog", Text: "7"}},
	"ibmmq-tls":                {{To: "metadata.tls", Text: "true"}},
	"ibmmq-tls-false":          {{To: "metadata.tls", Text: "false"}},
	"ibmmq-queue-manager":      {{To: "metadata.queueManager", Text: "main"}},
	"pubsub-subscription-size": {{To: "metadata.subscriptionSize", Text: "7"}},
	"huawei-min-metric-value":  {}, // The trigger has it.
}

func convertRuleEdit(edit matrix.Edit) Edit {
	formatKey := strings.NewReplacer("/metadata/", Metadata, "/metricType", MetricType).Replace
	switch edit.Op {
	case "move":
		return Edit{From: formatKey(edit.Path), To: formatKey(edit.To)}
	case "remove":
		return Edit{From: formatKey(edit.Path)}
	}
	return Edit{To: formatKey(edit.Path), Text: fmt.Sprint(edit.Value)}
}

func TestKEDAAcceptsTheEditsOfObjectRules(t *testing.T) {
	t.Parallel()
	releases, recordings := recorded()
	verdicts := indexVerdicts(recordings)
	for id, rule := range indexObjectRules(releases) {
		edits, isListed := oldSettings[id]
		if isListed != (len(rule.Edits) > 0) {
			t.Errorf("oldSettings must list rule %s if and only if it has edits", id)
		}
		if !isListed {
			continue
		}
		edits = slices.Concat(edits, lists.Map(rule.Edits, convertRuleEdit))
		edited := recordingOf(findFirstRecording(recordings, rule).trigger().With(edits...)).String()
		for i, release := range releases {
			if verdict := verdicts[edited]; release.Compare(rule.FixSince) >= 0 && (verdict == "" || verdict[i] != '.') {
				t.Errorf("rule %s: no recording shows that KEDA %s accepts %s (verdicts %q)", id, release, edited, verdict)
			}
		}
	}
}

// indexVerdicts returns the verdicts of recordings and of testdata/fixed.txt, by trigger.
func indexVerdicts(recordings []recording) map[string]string {
	_, fixed := readRecordings("testdata/fixed.txt")
	verdicts := map[string]string{}
	for _, r := range slices.Concat(recordings, fixed) {
		verdicts[r.String()] = r.verdicts
	}
	return verdicts
}

func indexObjectRules(releases []matrix.Version) map[string]matrix.ObjectRule {
	rules := map[string]matrix.ObjectRule{}
	for _, release := range releases {
		for _, rule := range matrix.Default().ObjectRules(release) {
			rules[rule.ID] = rule
		}
	}
	return rules
}

func findFirstRecording(recordings []recording, rule matrix.ObjectRule) recording {
	return recordings[slices.IndexFunc(recordings, func(r recording) bool { return r.triggerType == rule.Match.Triggers[0] })]
}

// TestEveryFixIsAcceptedWhereItSays applies the fixes, and looks up KEDA's own verdict on the result.
func TestEveryFixIsAcceptedWhereItSays(t *testing.T) {
	t.Parallel()
	releases, recordings := recorded()
	verdicts := indexVerdicts(recordings)
	catalog := NewCatalog(matrix.Default())
	unrecorded, checked, unrecordedCount := map[string]bool{}, 0, 0
	var wrong []string
	accepts := func(r recording, edits []Edit, release int) {
		edited := r.trigger().With(edits...)
		name := recordingOf(edited).String()
		verdict, isRecorded := verdicts[name]
		isRecorded = isRecorded && verdict[release] != '?'
		if checked++; !isRecorded {
			unrecorded[name] = true
			unrecordedCount++
		}
		if isRecorded && verdict[release] != '.' || catalog.Scaler(r.triggerType).Verdict(edited, releases[release]) != Accepted {
			wrong = append(wrong, fmt.Sprintf("%s refuses %s after %q", releases[release], r, edits))
		}
	}
	for n, r := range recordings {
		s := catalog.Scaler(r.triggerType)
		for _, step := range upgrades(n, len(releases)) {
			today, target := step[0], step[1]
			if !r.hasVerdict(target) || r.verdicts[target] == 'x' && s.Verdict(r.trigger(), releases[target]) != Rejected {
				continue
			}
			problems := s.Evaluate(r.trigger(), releases[today], releases[target])
			if edits := fixesOf(problems, func(Problem) bool { return true }); edits != nil || r.verdicts[target] == 'x' {
				accepts(r, edits, target)
			}
			if early := fixesOf(problems, func(p Problem) bool { return p.FixSince.IsZero() }); early != nil && r.verdicts[today] == '.' {
				accepts(r, early, today)
			}
		}
	}
	rules := indexObjectRules(releases)
	for id, fix := range ruleFixes {
		rule := rules[id]
		base := findFirstRecording(recordings, rule)
		for i, release := range releases {
			if release.Compare(rule.FixSince) >= 0 {
				accepts(base, fix, i)
			}
		}
	}
	note(t, slices.Concat(wrong, slices.Sorted(maps.Keys(unrecorded))))
	for _, line := range wrong[:min(len(wrong), 10)] {
		t.Error(line)
	}
	t.Logf("%d fixed triggers were put to a release; %d are refused, and %d have no recording", checked, len(wrong), unrecordedCount)
	// A change to the rules may lead to a few new ones. The rules themselves have then judged them.
	if unrecordedCount*50 > checked {
		t.Errorf("%d fixed triggers have no recording", unrecordedCount)
	}
}

func TestTraitsGiveTheSameProblemsAsValues(t *testing.T) {
	t.Parallel()
	releases, recordings := recorded()
	catalog := NewCatalog(matrix.Default())
	ignoreFix := cmpopts.IgnoreFields(Problem{}, "Edits", "Fix", "FixSince")
	compareText := cmp.Transformer("text", message.Message.String)
	for n := 0; n < len(recordings); n += 7 {
		s, plain := catalog.Scaler(recordings[n].triggerType), recordings[n].trigger()
		hidden, traits := plain.With(), s.Traits(*plain, nil)
		for key, value := range plain.Values {
			if key != Identity && key != MetricType && key != Modifiers && (value.Text != "" || !strings.HasPrefix(key, Metadata)) {
				hidden.Values[key] = Value{Hidden: true, Traits: traits[key]}
			}
		}
		hidden.OnHiddenValue = func(key string) { t.Errorf("%s: a trait of %s is lacking", recordings[n], key) }
		for _, step := range upgrades(n, len(releases)) {
			want, got := s.Evaluate(plain, releases[step[0]], releases[step[1]]), s.Evaluate(hidden, releases[step[0]], releases[step[1]])
			isWarning := func(p Problem) bool { return !p.IsRejection() }
			if len(slices.DeleteFunc(slices.Clone(want), isWarning)) > 0 {
				// A fix that moves a value may ask new things of it, so only the first rejection must be the same.
				want, got = want[:1], got[:min(1, len(got))]
			}
			if diff := cmp.Diff(want, got, ignoreFix, compareText); diff != "" {
				t.Fatalf("%s in %s (-values +traits):\n%s", recordings[n], releases[step[1]], diff)
			}
		}
	}
}
