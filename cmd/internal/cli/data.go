package cli

import (
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"sigs.k8s.io/yaml"
)

// dataFormat is the -o of commands that print data rather than findings.
type dataFormat struct {
	selected string
	choices  []string
}

func (f *dataFormat) String() string { return f.selected }

func (f *dataFormat) Type() string { return "string" }

func (f *dataFormat) Set(value string) error {
	if !slices.Contains(f.choices, value) {
		return errors.New("use " + formatChoices(f.choices))
	}
	f.selected = value
	return nil
}

func addFormatFlag(cmd *cobra.Command, more ...string) *string {
	format := &dataFormat{"table", append([]string{"table", "json", "yaml"}, more...)}
	addFlags(cmd, otherHeading, func(flags *pflag.FlagSet) {
		flags.VarP(format, "output", "o", "`FORMAT`: "+formatChoices(format.choices))
	})
	complete(cmd, "output", completeWith(format.choices...))
	return &format.selected
}

// writeData writes value, by its JSON tags, as json or yaml.
func writeData(w io.Writer, format string, value any) error {
	if format == "yaml" {
		text, err := yaml.Marshal(value)
		if err == nil {
			_, err = w.Write(text)
		}
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
