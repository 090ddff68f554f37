// Package english formats counts and lists for messages.
package english

import (
	"strconv"
	"strings"
)

// Count gives "1 object" or "3 objects".
func Count(n int, noun string) string {
	if n != 1 {
		noun = Plural(noun)
	}
	return strconv.Itoa(n) + " " + noun
}

// Plural is that of a regular noun.
func Plural(noun string) string {
	switch stem, endsInY := strings.CutSuffix(noun, "y"); {
	case endsInY && strings.TrimRight(stem, "aeou") == stem:
		return stem + "ies"
	case strings.HasSuffix(noun, "s"), strings.HasSuffix(noun, "x"), strings.HasSuffix(noun, "ch"):
		return noun + "es"
	default:
		return noun + "s"
	}
}

// List joins the first three names, and adds the count of the others.
func List(names []string) string {
	const maxNames = 3
	if len(names) <= maxNames {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:maxNames], ", ") + " and " + strconv.Itoa(len(names)-maxNames) + " more"
}
