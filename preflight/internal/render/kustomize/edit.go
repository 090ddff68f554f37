package kustomize

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/kv"
	"sigs.k8s.io/kustomize/api/pkg/loader"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/kustomize/v5/commands/edit/add"
	"sigs.k8s.io/kustomize/kustomize/v5/commands/edit/set"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// Edit is one run of `kustomize edit`, such as `kustomize edit add label --force team:web`.
type Edit struct {
	// Verb is add or set.
	Verb, Field string
	// Flags are the boolean flags, without dashes.
	Flags map[string]bool
	Args  []string
}

// Apply runs Kustomize's own command on the text of a kustomization, in memory, and returns the new text.
func (e Edit) Apply(text []byte) ([]byte, error) {
	files, name := filesys.MakeFsInMemory(), konfig.DefaultKustomizationFileName()
	if err := files.WriteFile(name, text); err != nil {
		return nil, err
	}
	dependencies := provider.NewDefaultDepProvider()
	validator, factory := dependencies.GetFieldValidator(), dependencies.GetResourceFactory()
	values := kv.NewLoader(loader.NewFileLoaderAtCwd(files), validator)
	parent := set.NewCmdSet(files, values, validator, factory)
	if e.Verb == "add" {
		parent = add.NewCmdAdd(files, values, factory)
	}
	// cobra's Execute uses process-wide state, and edits run concurrently.
	commands := parent.Commands()
	command := commands[slices.IndexFunc(commands, func(c *cobra.Command) bool { return c.Name() == e.Field })]
	for flag, value := range e.Flags {
		if err := command.Flags().Set(flag, fmt.Sprint(value)); err != nil {
			return nil, err
		}
	}
	if err := command.RunE(command, e.Args); err != nil {
		return nil, err
	}
	return files.ReadFile(name)
}
