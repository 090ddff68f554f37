package gitrepo

import (
	"context"
	"path/filepath"
)

// checkOutIndex writes the entries of the index that environment names into root: all of them, or those of c.OnlyFile.
func (c Checkout) checkOutIndex(ctx context.Context, environment []string, root string) error {
	// With the user's working tree, git would apply a .gitattributes that the revision does not have.
	environment = append(environment, "GIT_WORK_TREE="+root)
	selection := []string{"--all"}
	if c.OnlyFile != "" {
		relative, err := filepath.Rel(c.Root, c.OnlyFile)
		if err != nil || !filepath.IsLocal(relative) {
			return err
		}
		relative = filepath.ToSlash(relative)
		listed, err := gitWith(ctx, c.Root, environment, "--literal-pathspecs", "ls-files", "-z", "--", relative)
		if err != nil || listed != relative+"\x00" {
			return err
		}
		selection = []string{"--", relative}
	}
	_, err := gitWith(ctx, c.Root, environment, append([]string{"checkout-index"}, selection...)...)
	return err
}
