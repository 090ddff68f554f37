package matrix

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func v(text string) Version {
	var version Version
	if err := version.UnmarshalText([]byte(text)); err != nil {
		panic(err)
	}
	return version
}

// pair reads "2.8@1.24"; either side may be empty.
func pair(text string) Pair {
	keda, kubernetes, _ := strings.Cut(text, "@")
	return Pair{v(keda), v(kubernetes)}
}

func avoiding(releases ...string) func(Version) (string, bool) {
	return func(release Version) (string, bool) {
		if slices.Contains(releases, release.String()) {
			return "defective", true
		}
		return "", false
	}
}

// outline gives what each step moves to; "?" marks an untested step.
func outline(steps []Step) string {
	var words []string
	for _, step := range steps {
		word := step.After.Kubernetes.String()
		if step.ChangesKEDA() {
			word = fmt.Sprintf("%s(%s)", step.After.KEDA, step.Chart)
		}
		if !step.Tested {
			word += "?"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestPlan(t *testing.T) {
	for _, c := range []struct {
		name, from, to, want string
		avoid                []string
	}{
		{name: "two KEDA upgrades", from: "2.8.0@1.24.3", to: "@1.29", want: "1.25 2.11.2(2.11.2) 1.26 1.27 2.14.1(2.14.3) 1.28 1.29"},
		{name: "KEDA may stay", from: "2.14.0@1.27", to: "@1.29", want: "1.28 1.29"},
		{name: "already there", from: "2.14.0@1.29", to: "@1.29.4", want: ""},
		{name: "Kubernetes follows KEDA", from: "2.14.0@1.29", to: "2.17@", want: "2.16.1(2.16.1) 1.30 2.17.3(2.17.3)"},
		{name: "a patch", from: "2.17.0@1.31", to: "2.17.2@", want: "2.17.2(2.17.2)"},
		{name: "a minor means its best patch", from: "2.17.0@1.31", to: "2.17@", want: "2.17.3(2.17.3)"},
		{name: "an unknown patch stays", from: "2.17@1.31", to: "2.17@", want: ""},
		{name: "repair by upgrade", from: "2.8.0@1.26", to: "@1.27", want: "2.12.1(2.12.1) 1.27"},
		{name: "repair by Kubernetes", from: "2.9.0@1.22", to: "@1.24", want: "1.23 1.24"},
		{name: "repair by rollback", from: "2.9.0@1.21", to: "@1.23", want: "2.8.2(2.8.4) 1.22 1.23"},
		{name: "end of the newest window", from: "2.19.0@1.34", to: "@1.36", want: "2.21.2(2.21.2) 1.35 1.36"},
		{name: "past every window", from: "2.20.0@1.35", to: "@1.37", want: "2.21.2(2.21.2) 1.36 1.37?"},
		{name: "far behind past every window", from: "2.12.0@1.37", to: "@1.38", want: "2.21.2(2.21.2)? 1.38?"},
		{name: "untested target", from: "2.12.0@1.28", to: "2.12@1.29", want: "2.12.1(2.12.1) 1.29?"},
		{name: "no KEDA", from: "@1.30", to: "@1.32", want: "1.31 1.32"},
		{name: "first install", from: "@1.30", to: "2.18@", want: "1.31 2.18.3(2.18.3)"},
		{name: "older chart where the newest is incompatible", from: "2.9.3@1.23", to: "2.10.0@1.23", want: "2.10.0(2.10.0)?"},
		{name: "defective patch", from: "2.8.0@1.25", to: "@1.27", avoid: []string{"2.11.2"}, want: "2.11.1(2.11.1) 1.26 1.27"},
		{name: "defective minor", from: "2.11.2@1.27", to: "@1.29", avoid: []string{"2.14.0", "2.14.1"}, want: "2.13.1(2.13.2) 1.28 1.29"},
		{name: "defective target", from: "2.16.1@1.31", to: "2.17.0@", avoid: []string{"2.17.0"}, want: "2.17.0(2.17.0)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			steps, err := Default().plan(pair(c.from), pair(c.to), avoiding(c.avoid...))
			if got := outline(steps); err != nil || got != c.want {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}

func TestPlanErrors(t *testing.T) {
	for _, c := range []struct {
		from, to, want string
		is             error
	}{
		{"2.8.0@1.24", "2.8@1.26", "KEDA 2.8 needs autoscaling/v2beta2, which Kubernetes 1.26 does not serve", ErrNoPath},
		{"2.8.0@1.22", "2.9@1.22", "KEDA 2.8 is the newest tested there", ErrNoPath},
		{"2.8.0@1.24", "@1.99", "1.99 of Kubernetes", ErrNotCovered},
		{"2.99.0@1.24", "@1.25", "KEDA 2.99 is not", ErrNotCovered},
		{"2.8.0@1.24", "2.14.9@", "the newest 2.14 is 2.14.1", ErrNotCovered},
		{"2.14.0@1.29", "@1.28", "cannot be downgraded", nil},
		{"2.14.0@1.29", "2.13@", "only upgrades", nil},
		{"2.14.0@1.29", "@", "version to go to", nil},
		{"2.14.0@", "@1.29", "version that runs", nil},
	} {
		_, err := Default().Plan(pair(c.from), pair(c.to))
		if err == nil || !strings.Contains(err.Error(), c.want) || c.is != nil && !errors.Is(err, c.is) {
			t.Errorf("%s to %s: got %v, want %q", c.from, c.to, err, c.want)
		}
	}
}
