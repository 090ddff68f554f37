package cli

import (
	"encoding"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"

	"keda-preflight/cmd/internal/config"
	"keda-preflight/preflight"
	"keda-preflight/preflight/report"
)

func releasedFile(t *testing.T, name string) string {
	t.Helper()
	return readFile(t, repositoryRoot(t), "fixtures/formats", name)
}

// Lines may be added to the interface, but never removed.
func TestReleasedInterfaceIsPreserved(t *testing.T) {
	current := currentInterface(t)
	released := strings.Split(strings.TrimSpace(releasedFile(t, "interface-1.txt")), "\n")[1:]
	for _, line := range released {
		if !slices.Contains(current, line) {
			t.Errorf("gone or changed: %s", line)
		}
	}
	if len(released) == 0 {
		t.Error("the list is empty")
	}
}

// currentInterface has a line for each name that a script may rely on.
func currentInterface(t *testing.T) (lines []string) {
	add := func(words ...any) { lines = append(lines, strings.TrimSpace(fmt.Sprintln(words...))) }
	for _, cmd := range newRootCommand(&app{name: programName}).Commands() {
		add("command", cmd.Name())
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			add("flag", cmd.Name(), "--"+flag.Name, flag.Value.Type(), flag.DefValue)
			if flag.Shorthand != "" {
				add("flag", cmd.Name(), "--"+flag.Name, "-"+flag.Shorthand)
			}
		})
	}
	for _, check := range preflight.Checks() {
		add("check", check.ID)
	}
	for _, format := range report.Formats() {
		add("format", format)
	}
	for _, status := range []report.Status{report.Pass, report.Warn, report.Fail, report.Unknown} {
		add("exit", status, report.New(report.Cluster{}, []report.Finding{{Status: status}}).Judge(report.Policy{}))
	}
	add("exit error", exitError)
	add("exit interrupted", exitInterrupted)
	listJSONFields(add, "check", reflect.TypeFor[report.Report]())
	listJSONFields(add, "fleet", reflect.TypeFor[report.Fleet]())
	listJSONFields(add, "plan", reflect.TypeFor[preflight.UpgradePlan]())
	listJSONFields(add, "matrix", reflect.TypeFor[matrixView]())

	var about map[string]string
	stdout, _, _ := runInProcess(t, &app{}, programName, "version", "-o", "json")
	must(t, json.Unmarshal([]byte(stdout), &about))
	for _, name := range slices.Sorted(maps.Keys(about)) {
		add("json", "version."+name, "string")
	}
	return lines
}

// listJSONFields adds the path and type of each field, and marks those that are never omitted.
func listJSONFields(add func(...any), path string, goType reflect.Type) {
	switch kind := goType.Kind(); {
	case goType.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		add("json", path, "string")
	case kind == reflect.Pointer:
		listJSONFields(add, path, goType.Elem())
	case kind == reflect.Slice:
		listJSONFields(add, path+"[]", goType.Elem())
	case kind != reflect.Struct:
		add("json", path, kind)
	default:
		for field := range goType.Fields() {
			switch name, options, _ := strings.Cut(field.Tag.Get("json"), ","); {
			case field.Anonymous && name == "":
				listJSONFields(add, path, field.Type)
			case field.IsExported() && name != "-":
				if options == "" {
					add("json", path+"."+name, "always")
				}
				listJSONFields(add, path+"."+name, field.Type)
			}
		}
	}
}

func TestReleasedConfigLoadsCompletely(t *testing.T) {
	text := releasedFile(t, "config-1-every-key.yaml")
	isolate(t)
	flags := newCheckCommand(&app{}).Flags()
	loaded, err := config.Parse([]byte(text), flags)
	must(t, err)
	if set, written := flags.NFlag(), 20; set != written {
		t.Errorf("%d of %d defaults are set", set, written)
	}
	want := []report.Waiver{{
		Check: "drift", Subject: "release *", Path: "/spec/replicas", Context: "prod-*", Reason: "known", Expires: "2099-03-31",
		Object: report.Object{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "web"}, Source: config.DefaultPath + ":24",
	}}
	if diff := cmp.Diff(want, loaded.Waivers); diff != "" {
		t.Error(diff)
	}
}
