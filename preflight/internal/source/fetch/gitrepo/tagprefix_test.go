package gitrepo

import (
	"path/filepath"
	"testing"
)

func TestFetchResolvesVersionsAmongTagsWithAPrefix(t *testing.T) {
	repository := t.TempDir()
	runGit := func(args ...string) string {
		output, err := git(t.Context(), repository, append([]string{"-c", "user.name=test", "-c", "user.email=test@example.test"}, args...)...)
		if err != nil {
			t.Fatal(err)
		}
		return output
	}
	runGit("init", "--quiet", "--initial-branch=main")
	commits := map[string]string{}
	for _, tag := range []string{"web/1.0.0", "web/1.0.1", "web/1.1.0", "db/1.0.7", "1.0.0", "1.0.9"} {
		runGit("commit", "--quiet", "--allow-empty", "--message", tag)
		runGit("tag", tag)
		commits[tag] = runGit("rev-parse", "HEAD")
	}
	for _, c := range []struct{ prefix, revision, wantTag string }{
		{"web/", "1.0.*", "web/1.0.1"},
		{"web/", "1.0.0", "web/1.0.0"},
		{"web/", "main", "1.0.9"},
		{"", "1.0.*", "1.0.9"},
		{"db/", "1.1.*", ""},
	} {
		tree, err := Fetch(t.Context(), filepath.Join(t.TempDir(), "tree"), "file://"+repository, AddTagPrefix(c.prefix, c.revision))
		if tree.Commit != commits[c.wantTag] || (err != nil) != (c.wantTag == "") {
			t.Errorf("prefix %q, revision %q: got commit %q and error %v, want tag %q", c.prefix, c.revision, tree.Commit, err, c.wantTag)
		}
	}
}
