package english

import "strings"

// ListFirst joins the first three names, and adds an ellipsis if there are more.
func ListFirst(names []string) string {
	const limit = 3
	if len(names) > limit {
		return strings.Join(names[:limit], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}
