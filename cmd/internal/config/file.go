// Package config reads the configuration file, with its defaults and waivers, and the kubeconfig.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"keda-preflight/matrix"
	"keda-preflight/preflight/report"
)

// DefaultPath is the configuration file that is read without --config.
const DefaultPath = ".keda-preflight.yaml"

// SafeDefaults are the flags that the file at DefaultPath may set. That file can come from a pull request,
// so it may not specify a file, a host, a cluster or a credential, or request a write.
var SafeDefaults = []string{
	"addon", "apply-with", "create-namespace", "distribution", "exclude", "fail-on", "force-conflicts", "from-addon", "from-keda",
	"from-kube-version", "helm-version", "ignore", "keda", "keda-chart", "kube-version", "namespace", "no-fetch", "offline", "only",
	"output", "release", "server-side", "take-ownership", "timeout", "verbose",
}

var (
	// secretDefaults are never taken from a file.
	secretDefaults = []string{"password", "token"}
	// unreportedDefaults change no finding, so a report does not mention them.
	unreportedDefaults = []string{"output", "timeout", "verbose"}
)

// File is a configuration file whose defaults have been applied to a command's flags.
type File struct {
	yamlFile
	// Waivers are in file order.
	Waivers []report.Waiver
	// Plugins is preflight.Options.Plugins.
	Plugins map[string]string
	// Applied lists, as flags, the applied defaults that affect the verdict.
	Applied []string
	// Data is the file's content.
	Data []byte

	flags *pflag.FlagSet
	// isTrusted is true if --config names the file.
	isTrusted bool
}

// Load reads the file at path, and sets those of flags that the command line did not set.
// If path is empty, it reads DefaultPath if that exists, and allows only SafeDefaults.
func Load(path string, flags *pflag.FlagSet) (*File, error) {
	file := &File{yamlFile: yamlFile(cmp.Or(path, DefaultPath)), flags: flags, isTrusted: path != ""}
	if !file.isTrusted {
		info, err := os.Lstat(DefaultPath)
		if errors.Is(err, fs.ErrNotExist) {
			return file, nil
		}
		// Through a symbolic link, an error message could quote any file on the machine.
		if err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a regular file: if you trust it, pass it to --config", DefaultPath)
		}
	}
	data, err := file.read()
	if err != nil {
		return nil, err
	}
	return file, file.apply(data)
}

// Parse is Load with an empty path, where data is the content of DefaultPath.
func Parse(data []byte, flags *pflag.FlagSet) (*File, error) {
	file := &File{yamlFile: DefaultPath, flags: flags}
	return file, file.apply(data)
}

// apply parses data, sets its defaults and stores its waivers.
func (c *File) apply(data []byte) error {
	c.Data = data
	root, err := c.parse(data)
	if err != nil {
		return err
	}
	return c.readFields(root, map[string]func(*yaml.Node) error{
		"defaults": func(node *yaml.Node) error { return c.visitEntries(node, c.setDefault) },
		"plugins":  func(node *yaml.Node) error { return c.visitEntries(node, c.addPlugin) },
		"waivers":  func(node *yaml.Node) error { return c.visitItems(node, c.addWaiver) },
	})
}

// Notes returns the report's note about the applied defaults, if there are any.
func (c *File) Notes() []string {
	if len(c.Applied) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s sets %s", c.yamlFile, strings.Join(c.Applied, " "))}
}

func (c *File) addPlugin(key, node *yaml.Node) error {
	sourceType, err := c.readScalar(node)
	if err != nil {
		return err
	}
	if !slices.Contains([]string{"kustomize", "helm", "directory"}, sourceType) {
		return c.errorAt(node, "plugin %q has the unknown type %q: choose kustomize, helm or directory", key.Value, sourceType)
	}
	if c.Plugins == nil {
		c.Plugins = map[string]string{}
	}
	c.Plugins[key.Value] = sourceType
	return nil
}

func (c *File) setDefault(key, node *yaml.Node) error {
	name := key.Value
	flag := c.flags.Lookup(name)
	switch {
	case flag == nil || name == "help" || name == "config" || name == "no-config":
		return c.errorAt(key, "unknown key %q: defaults takes the long names of check's flags, such as fail-on", name)
	case slices.Contains(secretDefaults, name):
		return c.errorAt(key, "%s is a credential: pass it as a flag, or set it in kubectl's or Helm's own configuration", name)
	case !c.isTrusted && !slices.Contains(SafeDefaults, name):
		return c.errUntrusted(key, "set "+name)
	}
	values, err := c.readValues(flag, node)
	if err != nil || flag.Changed {
		return err
	}
	for _, value := range values {
		if err := c.flags.Set(name, value); err != nil {
			return c.errorAt(node, "%v", err)
		}
	}
	if len(values) > 0 && !slices.Contains(unreportedDefaults, name) {
		c.Applied = append(c.Applied, describeDefault(name, values))
	}
	return nil
}

func (c *File) errUntrusted(node *yaml.Node, action string) error {
	return c.errorAt(node, "a configuration file that --config does not name may not %s: "+
		"use the flag or, if you trust the file, pass --config %s", action, c.yamlFile)
}

// readValues returns the values as strings, so that 1.30 is not parsed as the number 1.3.
func (c *File) readValues(flag *pflag.Flag, node *yaml.Node) ([]string, error) {
	var values []string
	add := func(item *yaml.Node) error {
		value, err := c.readScalar(item)
		if err == nil {
			err = c.validateDefault(flag.Name, value, item)
		}
		values = append(values, value)
		return err
	}
	var err error
	if _, isList := flag.Value.(pflag.SliceValue); isList && node.Kind == yaml.SequenceNode {
		err = c.visitItems(node, add)
	} else {
		err = add(node)
	}
	return values, err
}

// validateDefault validates value early, so that the error has the line number.
func (c *File) validateDefault(name, value string, node *yaml.Node) error {
	var err error
	switch name {
	case "fail-on":
		err = ValidatePolicy(report.Policy{FailOn: strings.Split(value, ",")})
	case "ignore":
		err = ValidatePolicy(report.Policy{Ignore: strings.Split(value, ",")})
	case "keda", "keda-chart", "from-keda", "kube-version", "from-kube-version":
		_, err = matrix.ParseVersion(value)
	case "output":
		var path string
		_, path, err = ParseOutput(value)
		if path != "" && !c.isTrusted {
			return c.errUntrusted(node, "write to a file")
		}
	}
	if err != nil {
		return c.errorAt(node, "%v", err)
	}
	return nil
}

// describeDefault omits values that could be private, such as those of --set.
func describeDefault(name string, values []string) string {
	value := strings.Join(values, ",")
	if value == "true" || !slices.Contains(SafeDefaults, name) {
		return "--" + name
	}
	return "--" + name + "=" + value
}
