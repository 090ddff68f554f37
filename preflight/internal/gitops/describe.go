package gitops

import (
	"fmt"
	"regexp"
)

// Explain words a decoding error for the person who wrote the YAML, and without the value at fault.
func Explain(err error) string {
	match := typeError.FindStringSubmatch(err.Error())
	if match == nil {
		return err.Error()
	}
	return fmt.Sprintf("%s cannot be a YAML %s", match[2], match[1])
}

var typeError = regexp.MustCompile(`cannot unmarshal (\w+) .*into Go struct field [^.]*\.(\S+) of type`)
