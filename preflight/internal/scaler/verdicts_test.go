package scaler

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"strings"
	"sync"
	"testing"

	"keda-preflight/matrix"
)

var disagreements = flag.String("disagreements", "", "a file to list every disagreement in, and each fixed trigger that has no recording")

// recording is a trigger and what each release said: '.' accepted, 'x' rejected, '-' has no such scaler, '?' not recorded.
type recording struct {
	triggerType string
	settings    map[string]string
	verdicts    string
}

func (r recording) hasVerdict(release int) bool {
	return r.verdicts[release] == '.' || r.verdicts[release] == 'x'
}

func (r recording) String() string {
	text, _ := json.Marshal(r.settings)
	return r.triggerType + string(text)
}

func (r recording) trigger() *Trigger {
	t := &Trigger{Type: r.triggerType, Values: map[string]Value{Identity: {Text: "none"}}}
	for key, text := range r.settings {
		if !strings.HasPrefix(key, Auth) && !strings.HasPrefix(key, Env) && !strings.HasPrefix(key, "trigger.") {
			key = Metadata + key
		}
		if name, ok := strings.CutSuffix(nameOf(key), FromEnv); ok && text != "" {
			t.Values[Env+name] = Value{Text: r.settings[Env+name]}
		}
		if t.Values[key] = (Value{Text: text}); variableKey(key) != "" {
			t.Values[variableKey(key)] = Value{Text: "VARIABLE"}
		}
	}
	return t
}

func recordingOf(t *Trigger) recording {
	r := recording{triggerType: t.Type, settings: map[string]string{}}
	for key, value := range t.Values {
		name, namesVariable := strings.CutSuffix(nameOf(key), FromEnv)
		_, isResolved := t.Values[Env+name]
		if (!namesVariable || !isResolved) && (key != Identity || value.Text != "none") {
			r.settings[strings.TrimPrefix(key, Metadata)] = value.Text
		}
	}
	return r
}

func readRecordings(file string) (releases []matrix.Version, recordings []recording) {
	var base recording
	for line := range strings.Lines(string(must(os.ReadFile(file)))) {
		words := strings.SplitN(strings.TrimSpace(line), " ", 3)
		switch words[0] {
		case "", "#":
		case "releases":
			for _, text := range strings.Fields(line)[1:] {
				releases = append(releases, must(matrix.ParseVersion(text)))
			}
		case "edits":
			var edits []map[string]*string
			must(0, json.Unmarshal([]byte(words[2]), &edits))
			for _, edit := range edits {
				edited := recording{base.triggerType, maps.Clone(base.settings), words[1]}
				for key, text := range edit {
					if delete(edited.settings, key); text != nil {
						edited.settings[key] = *text
					}
				}
				recordings = append(recordings, edited)
			}
		default:
			base = recording{triggerType: words[0], verdicts: words[1]}
			must(0, json.Unmarshal([]byte(words[2]), &base.settings))
			recordings = append(recordings, base)
		}
	}
	return releases, recordings
}

var recorded = sync.OnceValues(func() ([]matrix.Version, []recording) { return readRecordings("testdata/verdicts.txt") })

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func note(t *testing.T, lines []string) {
	if *disagreements != "" {
		must(0, os.WriteFile(*disagreements+"."+t.Name(), []byte(strings.Join(lines, "\n")+"\n"), 0o644))
	}
}

var otherRecordings = flag.String("recordings", "", "a file of recordings to judge in place of the project's")

func TestVerdictsAgreeWithKEDAs(t *testing.T) {
	releases, recordings := recorded()
	if *otherRecordings != "" {
		releases, recordings = readRecordings(*otherRecordings)
	}
	catalog := NewCatalog(matrix.Default())
	var accepted, rejected, falseFailures, missed int
	var lines []string
	for _, r := range recordings {
		s, trigger, ours := catalog.Scaler(r.triggerType), r.trigger(), []byte(r.verdicts)
		for i, version := range releases {
			if !r.hasVerdict(i) {
				continue
			}
			if i > 0 && s.at(version) == s.at(releases[i-1]) && r.hasVerdict(i-1) {
				ours[i] = ours[i-1]
			} else if ours[i] = '.'; s.Verdict(trigger, version) == Rejected {
				ours[i] = 'x'
			}
			switch r.verdicts[i:i+1] + string(ours[i]) {
			case ".x":
				if falseFailures++; falseFailures <= 10 {
					t.Errorf("KEDA %s accepts %s", version, r)
				}
				fallthrough
			case "..":
				accepted++
			case "x.":
				missed++
				fallthrough
			default:
				rejected++
			}
		}
		if string(ours) != r.verdicts {
			lines = append(lines, fmt.Sprint(r.verdicts, " ", string(ours), " ", r))
		}
	}
	note(t, lines)
	t.Logf("%d triggers: %d false failures in %d acceptances, %d of %d refusals missed", len(recordings), falseFailures, accepted, missed, rejected)
	if missed*200 > rejected {
		t.Errorf("%d of %d refusals are missed, which is over 0.5%%", missed, rejected)
	}
}
