package autoscaling

import (
	"fmt"
	"path"

	"keda-preflight/preflight/internal/model"
)

// readTokenUses returns the ServiceAccount tokens that an authentication's spec sends.
func readTokenUses(spec map[string]any, inChange bool) []model.TokenUse {
	var uses []model.TokenUse
	bound, _ := spec["boundServiceAccountToken"].([]any)
	for i, item := range bound {
		entry, _ := item.(map[string]any)
		if name := getString(entry, "serviceAccountName"); name != "" {
			pointer := fmt.Sprintf("/spec/boundServiceAccountToken/%d/serviceAccountName", i)
			uses = append(uses, model.TokenUse{Path: pointer, ServiceAccount: name, HasPlaceholder: IsPlaceholder(inChange, name)})
		}
	}
	vault, _ := spec["hashiCorpVault"].(map[string]any)
	secrets, _ := vault["secrets"].([]any)
	// KEDA logs in only if it has a secret to read.
	if getString(vault, "authentication") != "kubernetes" || len(secrets) == 0 {
		return uses
	}
	name, file := getString(vault, "credential", "serviceAccountName"), getString(vault, "credential", "serviceAccount")
	use := model.TokenUse{Path: "/spec/hashiCorpVault/credential", ForVault: true}
	switch {
	case vault["credential"] == nil:
		use.Path, use.UsesDefaultFile = "/spec/hashiCorpVault/authentication", true
	case name != "":
		use.Path += "/serviceAccountName"
		use.ServiceAccount, use.HasPlaceholder = name, IsPlaceholder(inChange, name)
	case file != "":
		use.Path += "/serviceAccount"
		use.File, use.HasPlaceholder = model.HashSetting(path.Clean(file)), IsPlaceholder(inChange, file)
	}
	return append(uses, use)
}
