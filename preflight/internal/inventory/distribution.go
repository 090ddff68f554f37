package inventory

import (
	"cmp"
	"slices"

	"keda-preflight/preflight/internal/model"
)

// DetectDistribution returns named or else detects kubeadm by its ConfigMap, because newer nodes have no kubeadm annotation.
func DetectDistribution(named string, configs []model.Config) string {
	if slices.ContainsFunc(configs, func(config model.Config) bool { return config.Name == "kubeadm-config" }) {
		return cmp.Or(named, model.Kubeadm)
	}
	return named
}
