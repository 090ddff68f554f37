//go:build unix

package gitrepo

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func runScript(t *testing.T, script string) (directory string) {
	t.Helper()
	directory = t.TempDir()
	const commit = `commit() { git add -A; git -c user.name=test -c user.email=test@example.test commit -qm Start; }; `
	command := exec.CommandContext(t.Context(), "sh", "-ec", commit+script)
	command.Dir = directory
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return directory
}

func TestFetchLimitsTheDecompressedSize(t *testing.T) {
	origin := runScript(t, "git init -q; head -c 2000000 /dev/zero >zeros; commit")
	for limit, want := range map[sizeLimit]error{1 << 20: sizeLimit(1 << 20), 2 << 20: nil} {
		if _, err := fetchWithin(t.Context(), limit, filepath.Join(t.TempDir(), "tree"), origin, ""); !errors.Is(err, want) {
			t.Errorf("with a limit of %d bytes: got %v, want %v", limit, err, want)
		}
	}
}

func TestFetchIsKilledPastTheLimit(t *testing.T) {
	// The transport writes into the repository and never answers, like a pack with no end.
	t.Setenv("GIT_SSH_VARIANT", "simple")
	t.Setenv("GIT_SSH_COMMAND", "head -c 2000000 /dev/zero >.git/received; sleep 600 #")
	const limit sizeLimit = 1 << 20
	if _, err := fetchWithin(t.Context(), limit, filepath.Join(t.TempDir(), "tree"), "127.0.0.1:shop", ""); !errors.Is(err, limit) {
		t.Errorf("got %v, want %v", err, limit)
	}
}

func TestExportFromAPartialCloneObeysNoFetch(t *testing.T) {
	directory := runScript(t, `git init -q origin; cd origin; echo a >a; commit; git config uploadpack.allowFilter true; cd ..
		git clone -q --no-checkout --filter=blob:none "file://$PWD/origin" clone`)
	for _, noFetch := range []bool{true, false} {
		checkout := Checkout{Root: filepath.Join(directory, "clone"), NoFetch: noFetch}
		if _, err := checkout.Export(t.Context(), "HEAD", filepath.Join(t.TempDir(), "tree")); (err != nil) != noFetch {
			t.Errorf("with NoFetch %v: got %v", noFetch, err)
		}
	}
}

func TestOnlyAShallowCloneIsReportedAsShallow(t *testing.T) {
	directory := runScript(t, `git init -q full; cd full; echo a >a; commit; cd ..
		git clone -q --depth=1 "file://$PWD/full" shallow; git clone -q full corrupt; echo '[' >>corrupt/.git/config`)
	for name, want := range map[string]string{"full": "check its name", "shallow": "a shallow clone", "corrupt": "bad config line"} {
		checkout := Open(t.Context(), filepath.Join(directory, name))
		_, err := checkout.Export(t.Context(), "absent", filepath.Join(t.TempDir(), "tree"))
		if err == nil || !strings.Contains(err.Error(), want) || (checkout.Err != nil) != (name == "corrupt") {
			t.Errorf("%s: got %v and Err %v, want %q", name, err, checkout.Err, want)
		}
	}
}
