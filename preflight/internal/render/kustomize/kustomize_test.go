package kustomize

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

func extractArchive(t testing.TB, archive string) string {
	t.Helper()
	directory, _ := filepath.EvalSymlinks(t.TempDir())
	if files, err := txtar.FS(txtar.Parse([]byte(archive))); err != nil || os.CopyFS(directory, files) != nil {
		t.Fatal(err)
	}
	return directory
}

func TestBuildIsConfinedToRootAndRedactsSecrets(t *testing.T) {
	directory := extractArchive(t, `
-- outside/kustomization.yaml --
resources: [map.yaml]
-- outside/map.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: hunter2}}
-- repo/.git/config --
token=hunter2
-- repo/shared/map.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: shared}}
-- repo/app/secret.yaml --
{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {password: hunter2}}
-- repo/app/bad.env --
hunter2 is no key=1
-- repo/app/remote.yaml --
{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, path: "http://127.0.0.1:1/patch.yaml"}
`)
	for link, target := range map[string]string{"out.yaml": "../../outside/map.yaml", "in.yaml": "../shared/map.yaml"} {
		if err := os.Symlink(target, filepath.Join(directory, "repo/app", link)); err != nil {
			t.Fatal(err)
		}
	}
	for kustomization, want := range map[string]string{
		"resources: [in.yaml]":                                              `"name":"shared"`,
		"resources: [out.yaml]":                                             "is outside the repository",
		"resources: [../../outside]":                                        "is outside the repository",
		"configMapGenerator: [{name: a, files: [../.git/config]}]":          "a file in .git is not read",
		"configMapGenerator: [{name: a, envs: [../.git/config]}]":           "a file in .git is not read",
		"configMapGenerator: [{name: a, files: [../../outside/map.yaml]}]":  "is outside the repository",
		"secretGenerator: [{name: a, literals: [hunter2]}]":                 "must each be KEY=VALUE",
		"secretGenerator: [{name: a, literals: [a=hunter2, a=hunter2]}]":    "repeats the key",
		"secretGenerator: [{name: a, literals: hunter2}]":                   "invalid Kustomization",
		"resources: [secret.yaml]\npatches: [{patch: 'password: hunter2'}]": "unable to parse",
		"resources: [secret.yaml, secret.yaml]":                             "already registered",
		"resources: [absent.yaml]":                                          "app/absent.yaml does not exist",
		"resources: ['https://example.test/a.yaml']":                        "[https://example.test/a.yaml]",
		"patches: [{path: 'http://example.test/p'}]":                        "[http://example.test/p]",
		"transformers: [remote.yaml]":                                       "the Kustomize plugin in remote.yaml",
		"resources: [in.yaml]\ncommonLabels: {a: b}":                        "[commonLabels]",
	} {
		root := filepath.Join(directory, "repo")
		result := build(Request{
			Root: root, Directory: root + "/app", Unrestricted: true,
			Files: map[string][]byte{root + "/app/kustomization.yaml": []byte(kustomization)},
		})
		got := fmt.Sprintf("%s %s %s %s %s", result.Objects, result.Error, result.Unsupported, result.Remote, result.Deprecated)
		if !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s:\n got %s\nwant %s", kustomization, got, want)
		}
	}
}

func TestAnUnquotedSecretValueIsNotInTheError(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:\n  password: "
	values := []string{
		"*hunter2", "&hunter2 [*hunter2]", "{{hunter2}}", "[{[hunter2]: a}]", "!!int hunter2", "!hunter2!a b", "@hunter2", "`hunter2`",
	}
	for _, value := range values {
		for _, kustomization := range []string{
			"resources: [s.yaml]", "patches: [{path: s.yaml}]", "patchesStrategicMerge: [s.yaml]", "transformers: [s.yaml]",
			"secretGenerator:\n- name: s\n  literals:\n  - " + value,
		} {
			result := build(Request{Files: map[string][]byte{"/kustomization.yaml": []byte(kustomization), "/s.yaml": []byte(secret + value)}})
			if result.Objects != nil || strings.Contains(result.Error, "hunter2") {
				t.Errorf("%s with %q: got %d objects and the error %q", value, kustomization, len(result.Objects), result.Error)
			}
		}
	}
	replacement := "resources: [s.yaml]\nreplacements: [{source: {kind: Secret, fieldPath: stringData.password, " +
		"options: {delimiter: /, index: 3}}, targets: [{select: {kind: Secret}}]}]"
	result := build(Request{Files: map[string][]byte{"/kustomization.yaml": []byte(replacement), "/s.yaml": []byte(secret + "hunter2")}})
	if !strings.Contains(result.Error, "out of bounds") || strings.Contains(result.Error, "hunter2") {
		t.Errorf("got the error %q", result.Error)
	}
}

func TestKustomizeSendsNoRequestWithoutWorkers(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("Kustomize requested %s", r.URL) }))
	defer server.Close()
	const plugin = "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, path: "
	directory := extractArchive(t, `
-- a.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
-- local.yaml --
`+plugin+`a.yaml}
-- escaped.yaml --
`+plugin+`"\x68`+server.URL[1:]+`/escaped"}
-- plugins/kustomization.yaml --
resources: [p.yaml]
-- plugins/p.yaml --
`+plugin+`'`+server.URL+`/directory'}
-- linked/target.txt --
resources: ['`+server.URL+`/linked.yaml']
`)
	if err := os.Symlink("target.txt", filepath.Join(directory, "linked/kustomization.yaml")); err != nil {
		t.Fatal(err)
	}
	for kustomization, want := range map[string]string{
		"resources: [a.yaml]\ntransformers: [local.yaml]":              `"name":"a"`,
		"transformers: [escaped.yaml]":                                 "may read a file over HTTP",
		"transformers: [plugins]":                                      "may read a file over HTTP",
		`transformers: ["` + plugin + `'` + server.URL + `/inline'}"]`: "may read a file over HTTP",
		"resources: [linked]":                                          "[" + server.URL + "/linked.yaml]",
	} {
		files := map[string][]byte{directory + "/kustomization.yaml": []byte(kustomization)}
		result := buildOffline(Request{Root: directory, Directory: directory, Files: files})
		if got := fmt.Sprintf("%s %s %s %s", result.Objects, result.Error, result.Unsupported, result.Remote); !strings.Contains(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", kustomization, got, want)
		}
	}
}

func TestChunkedBuildEqualsFullBuild(t *testing.T) {
	var archive strings.Builder
	var names []string
	for i := range 3 * chunkSize {
		names = append(names, fmt.Sprint(i, ".yaml"))
		fmt.Fprintf(&archive, "-- %d.yaml --\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: a%[1]d}, spec: {template: {spec: {containers: [{name: a, image: a}]}}}}\n", i)
	}
	resources := "resources: [" + strings.Join(names, ", ") + "]\n"
	for settings, isSplit := range map[string]bool{
		"": true, "commonLabels: {a: b}": false, "images: [{name: a, newTag: b}]\nlabels: [{pairs: {a: b}}]": true, "namePrefix: a-": false,
	} {
		request := Request{Directory: extractArchive(t, archive.String()+"-- kustomization.yaml --\n"+resources+settings)}
		parts, split := buildInChunks(request)
		full := run(request, scope{})
		if split != isSplit || split && !reflect.DeepEqual(parts.Objects, full.Objects) || len(full.Objects) != len(names) {
			t.Errorf("%q: split is %v, with %d of %d objects", settings, split, len(parts.Objects), len(full.Objects))
		}
	}
	linked := extractArchive(t, archive.String()+"-- kustomization.yaml --\n"+strings.Replace(resources, "[0.yaml", "[link.yaml", 1))
	if err := os.Symlink("0.yaml", filepath.Join(linked, "link.yaml")); err != nil {
		t.Fatal(err)
	}
	if result, isSplit := buildInChunks(Request{Directory: linked}); !isSplit || !result.FollowsSymlink {
		t.Errorf("with a symbolic link, isSplit is %t and FollowsSymlink is %t", isSplit, result.FollowsSymlink)
	}
	duplicateRequest := Request{
		Directory: extractArchive(t, archive.String()+"-- kustomization.yaml --\n"+strings.Replace(resources, "]", ", 0.yaml]", 1)),
	}
	if result := build(duplicateRequest); result.Error == "" {
		t.Error("an object in two parts is not refused")
	}
}

var addresses = map[string]Remote{
	"https://github.com/a/b//deploy/base?ref=v1":        {URL: "https://github.com/a/b", Directory: "deploy/base", Revision: "v1"},
	"github.com/a/b/deploy?ref=v1&timeout=9":            {URL: "https://github.com/a/b", Directory: "deploy", Revision: "v1"},
	"https://github.com/a/b/config/crd":                 {URL: "https://github.com/a/b", Directory: "config/crd"},
	"git@example.test:a/b/c.git/deploy":                 {URL: "git@example.test:a/b/c.git", Directory: "deploy"},
	"ssh://git@example.test:2222/a/b?version=v2":        {URL: "ssh://git@example.test:2222/a/b", Revision: "v2"},
	"git::https://example.test/a/p/_git/b/deploy":       {URL: "https://example.test/a/p/_git/b", Directory: "deploy"},
	"https://github.com/a/b/releases/download/1/a.yaml": {URL: "https://github.com/a/b/releases/download/1/a.yaml", IsFile: true},
	"git@[::1]:a/b/deploy":                              {URL: "git@[::1]:a/b", Directory: "deploy"},
	"git@ex+ample.test:a/b":                             {URL: "git@ex+ample.test:a/b"},
	"x@y@example.test:a/b":                              {URL: "x@y@example.test:a/b"},
	"gİthub.com/a/b":                                    {},
	"git::/home/a/b//deploy":                            {},
	"git::../b":                                         {},
	"git::":                                             {},
	"https://example.test/install?key=1":                {URL: "https://example.test/install?key=1", IsFile: true},
}

func TestParseRemote(t *testing.T) {
	for address, want := range addresses {
		if got := ParseRemote(address); got != want || !IsRemote(address) {
			t.Errorf("%s: got %+v, want %+v", address, got, want)
		}
	}
	if slices.ContainsFunc([]string{"../base", "github.yaml", "a@b.yaml", "http"}, IsRemote) {
		t.Error("a path is taken for an address")
	}
}

func FuzzKustomization(f *testing.F) {
	for address := range addresses {
		f.Add("resources: ['" + address + "']\nconfigMapGenerator: [{name: a, files: ['a=b']}]")
	}
	f.Fuzz(func(t *testing.T, text string) {
		k, _ := Parse([]byte(text))
		for _, name := range References(k) {
			if remote := ParseRemote(name); IsRemote(name) && remote.URL != "" && !remote.IsFile && !schemeAndHost.MatchString(remote.URL) {
				t.Errorf("%q gives git the path %q", name, remote.URL)
			}
		}
	})
}
