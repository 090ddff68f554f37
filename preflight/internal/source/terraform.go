package source

import (
	"path/filepath"
	"regexp"

	"keda-preflight/preflight/internal/model"
)

var helmReleaseResource = regexp.MustCompile(`(?m)^[ \t]*resource[ \t]+"?helm_release\b`)

// isTerraform reports whether path is a configuration file of Terraform or OpenTofu.
func isTerraform(path string) bool {
	return filepath.Ext(path) == ".tf" || filepath.Ext(path) == ".tofu"
}

// classifyTerraform returns missing data if text installs a chart, and otherwise no content.
func classifyTerraform(text []byte, name string) Content {
	if !helmReleaseResource.Match(text) {
		return Content{}
	}
	reason := "has a helm_release resource, which only Terraform can render"
	return Content{MissingData: &model.MissingData{Reason: reason, Kind: model.Terraform, Detail: name}}
}
