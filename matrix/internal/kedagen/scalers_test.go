package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keda-preflight/matrix"
)

const (
	depotBuilder = "\tcase \"depot\":\n\t\treturn scalers.NewDepotScaler(config)\n"
	depotScaler  = `package scalers
type login struct {
	Token string 'keda:"name=token;key, order=authParams;resolvedEnv"'
}
type depot struct {
	Docks []int  'keda:"name=docks, order=triggerMetadata, optional, range, separator=;"'
	Depth int64  'keda:"name=depth, order=triggerMetadata, default=5"'
	Mode  string 'keda:"name=mode, order=triggerMetadata, enum=fast;slow"'
	Login login  'keda:"optional"'
	notRead int
}
func (d *depot) Validate() error { return nil }
func (d *depot) Close() error { return nil }
func parseDepot(config *Config) error { return config.TypedConfig(&depot{}) }
func NewDepotScaler(config *Config) error { return parseDepot(config) }`
)

func depotRelease(minor int, edits ...string) (release, error) {
	s := source{}
	if err := s.add("pkg/scalers/depot.go", strings.NewReplacer(append(edits, "'", "`")...).Replace(depotScaler)); err != nil {
		return release{}, err
	}
	scalers, err := s.readScalers(depotBuilder)
	return release{matrix.Version{Major: 2, Minor: minor, HasPatch: true}, scalers}, err
}

func depotReleases(t *testing.T, edits ...string) []release {
	first, err := depotRelease(14)
	if err != nil {
		t.Fatal(err)
	}
	second, err := depotRelease(15, edits...)
	if err != nil {
		t.Fatal(err)
	}
	return []release{first, second}
}

func TestTagsBecomeSettingsUnderTheReleasesThatHaveThem(t *testing.T) {
	releases := depotReleases(t, "default=5", "default=10")
	first, second := releases[0].version, releases[1].version
	want := []matrix.ScalerPart{
		{Since: first, Typed: true, Settings: map[string]string{"docks": "list=; json-range", "mode": "required in=fast|slow", "token|key": "from=auth|env"}},
		{Since: first, Until: second, Typed: true, Settings: map[string]string{"depth": "json-int default=5"}},
		{Since: second, Typed: true, Settings: map[string]string{"depth": "json-int default=10"}},
	}
	if diff := cmp.Diff(want, buildTagRows(releases)[0].Parts); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestUnknownTagIsAnError(t *testing.T) {
	for _, edit := range [][]string{{"default=5", "minimum=5"}, {"Depth int64", "Depth complex128"}} {
		if _, err := depotRelease(15, edit...); err == nil || !strings.Contains(err.Error(), "is new") {
			t.Errorf("%s: got %v", edit[1], err)
		}
	}
}

func TestOnlyParsingCodeThatChangedSinceItsReviewIsListed(t *testing.T) {
	for _, test := range []struct{ reviewed, old, changed, want string }{
		{"2.14.0", "Validate() error { return nil", "Validate() error { return errEmpty", "pkg/scalers/depot.go in 2.15.0: depot.Validate (depot)"},
		{"2.15.0", "Validate() error { return nil", "Validate() error { return errEmpty", ""},
		{"2.14.0", "Close() error { return nil", "Close() error { return errEmpty", ""},
	} {
		lines, err := listUnreviewedChanges([]byte("scalers: [{types: [depot], reviewed: "+test.reviewed+"}]"), depotReleases(t, test.old, test.changed))
		if got := strings.Join(lines, "\n"); got != test.want || err != nil {
			t.Errorf("%s, reviewed at %s: got %q, %v", test.changed, test.reviewed, got, err)
		}
	}
}
