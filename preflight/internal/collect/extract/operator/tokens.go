package operator

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"keda-preflight/preflight/internal/model"
)

// The names and defaults of the token settings, from kedacore/keda cmd/operator/main.go and the chart's values.yaml at 2.21.2.
const (
	// AudiencesVariable lists the approved audiences and the audience mappings.
	AudiencesVariable = "KEDA_SERVICE_ACCOUNT_TOKEN_AUDIENCES"
	// VaultAudience and VaultTokenDirectory describe the token that the chart projects for Vault.
	VaultAudience       = "vault"
	VaultTokenDirectory = "/var/run/secrets/keda-vault"

	apiTokenFile = "/var/run/secrets/kubernetes.io/serviceaccount/token" //nolint:gosec // A path, not a credential.
	enforceMode  = "enforce-audience"
	legacyMode   = "legacy"
)

// apiAudience matches the usual values of kube-apiserver's --api-audiences, which defaults to the issuer's URL.
var apiAudience = regexp.MustCompile(`://|^kubernetes\.|^api$`)

// audienceEntry is one element of AudiencesVariable.
type audienceEntry struct {
	Audience           string `json:"audience"`
	Namespace          string `json:"namespace"`
	ServiceAccountName string `json:"serviceAccountName"`
}

func newTokenPolicy(mode string, entries []audienceEntry) *model.TokenPolicy {
	policy := &model.TokenPolicy{Legacy: mode == legacyMode}
	policy.Invalid = policy.Legacy && len(entries) > 0 || !slices.Contains([]string{"", enforceMode, legacyMode}, mode)
	seen := map[model.Digest]bool{}
	for _, entry := range entries {
		policy.Audiences = append(policy.Audiences, model.HashSetting(entry.Audience))
		if apiAudience.MatchString(entry.Audience) {
			policy.MayApproveAPIAudience = true
		}
		hasValidAudience := entry.Audience != "" && entry.Audience == strings.TrimSpace(entry.Audience)
		if !hasValidAudience || (entry.Namespace == "") != (entry.ServiceAccountName == "") {
			policy.Invalid = true
		}
		if entry.ServiceAccountName == "" {
			continue
		}
		account := model.HashServiceAccount(entry.Namespace, entry.ServiceAccountName)
		if seen[account] || strings.Contains(entry.Namespace+entry.ServiceAccountName, "*") {
			policy.Invalid = true
		}
		seen[account] = true
		policy.ServiceAccounts = append(policy.ServiceAccounts, account)
	}
	return policy
}

// readTokenPolicy derives the policy from the operator's arguments, environment and volumes.
func readTokenPolicy(container corev1.Container, volumes []corev1.Volume) *model.TokenPolicy {
	text, isIndirect := "", len(container.EnvFrom) > 0
	for _, variable := range container.Env {
		if variable.Name == AudiencesVariable {
			text, isIndirect = variable.Value, variable.ValueFrom != nil
		}
	}
	// The kubelet expands $(NAME), and Flux substitutes ${NAME}.
	if strings.Contains(text, "$") {
		text, isIndirect = "", true
	}
	var entries []audienceEntry
	err := yaml.UnmarshalStrict([]byte(text), &entries)
	arguments := slices.Concat(container.Command, container.Args)
	policy := newTokenPolicy(findFlagValue(arguments, "--service-account-token-mode", enforceMode), entries)
	policy.Invalid, policy.Indirect = policy.Invalid || err != nil, isIndirect

	defaultFile := path.Clean(findFlagValue(arguments, "--vault-kubernetes-auth-token-file", VaultTokenDirectory+"/token"))
	policy.ProjectedTokens = findProjectedTokens(container.VolumeMounts, volumes)
	providesDefaultFile := func(mount corev1.VolumeMount) bool {
		return strings.HasPrefix(defaultFile+"/", path.Clean(mount.MountPath)+"/")
	}
	if defaultFile == apiTokenFile || slices.ContainsFunc(container.VolumeMounts, providesDefaultFile) {
		policy.DefaultVaultFile = model.HashSetting(defaultFile)
	}
	return policy
}

// findFlagValue returns the last value of a flag, given as "name=value" or as two arguments.
func findFlagValue(arguments []string, name, defaultValue string) string {
	value := defaultValue
	for i, argument := range arguments {
		if inline, found := strings.CutPrefix(argument, name+"="); found {
			value = inline
		} else if argument == name && i+1 < len(arguments) {
			value = arguments[i+1]
		}
	}
	return value
}

func findProjectedTokens(mounts []corev1.VolumeMount, volumes []corev1.Volume) map[model.Digest]model.Digest {
	tokens := map[model.Digest]model.Digest{}
	for _, mount := range mounts {
		index := slices.IndexFunc(volumes, func(volume corev1.Volume) bool { return volume.Name == mount.Name })
		if index < 0 || volumes[index].Projected == nil {
			continue
		}
		for _, source := range volumes[index].Projected.Sources {
			token := source.ServiceAccountToken
			if token != nil && strings.HasPrefix(token.Path, mount.SubPath) {
				file := path.Join(mount.MountPath, strings.TrimPrefix(token.Path, mount.SubPath))
				tokens[model.HashSetting(file)] = model.HashSetting(token.Audience)
			}
		}
	}
	return tokens
}

// FindTokenAudience returns the audience of a token file, which is "" for the API server's. found is false if no projection writes the file.
func FindTokenAudience(policy *model.TokenPolicy, file model.Digest) (audience model.Digest, found bool) {
	audience, found = policy.ProjectedTokens[file]
	return audience, found || file == model.HashSetting(apiTokenFile)
}

// DeriveChartTokenPolicy returns the policy that a chart with token settings renders from values. nil values give its defaults.
func DeriveChartTokenPolicy(values model.Values) *model.TokenPolicy {
	// A null value deletes the chart's default.
	getString := func(defaultValue string, key ...string) string {
		value, isSet := values.At(key)
		if !isSet {
			return defaultValue
		}
		text, _ := value.(string)
		return text
	}
	getList := func(key ...string) []any {
		value, _ := values.At(key)
		list, _ := value.([]any)
		return list
	}
	var entries []audienceEntry
	vaultAudience := getString(VaultAudience, "hashiCorpVault", "kubernetesAuth", "audience")
	if vaultAudience != "" {
		entries = append(entries, audienceEntry{Audience: vaultAudience})
	}
	for _, item := range getList("operator", "serviceAccountTokens", "additionalAllowedAudiences") {
		audience, _ := item.(string)
		entries = append(entries, audienceEntry{Audience: audience})
	}
	for _, item := range getList("permissions", "operator", "restrict", "serviceAccountTokenCreationRoles") {
		role, _ := item.(map[string]any)
		if _, hasAudience := role["audience"]; hasAudience {
			var entry audienceEntry
			entry.Audience, _ = role["audience"].(string)
			entry.Namespace, _ = role["namespace"].(string)
			entry.ServiceAccountName, _ = role["name"].(string)
			entries = append(entries, entry)
		}
	}
	policy := newTokenPolicy(getString(enforceMode, "operator", "serviceAccountTokens", "mode"), entries)
	directory := getString(VaultTokenDirectory, "hashiCorpVault", "kubernetesAuth", "projectedTokenMountPath")
	if vaultAudience != "" && directory != "" {
		policy.DefaultVaultFile = model.HashSetting(path.Join(directory, "token"))
		policy.ProjectedTokens = map[model.Digest]model.Digest{policy.DefaultVaultFile: model.HashSetting(vaultAudience)}
	}
	return policy
}

// MergeTokenPolicies returns the policy after an upgrade to a chart with token settings.
// deployed is that of the older operator, whose extra variables and volumes the upgrade keeps.
func MergeTokenPolicies(deployed, chart *model.TokenPolicy) *model.TokenPolicy {
	// The chart takes audiences from its values or from the variable, and in legacy mode from neither.
	hasConflict := len(deployed.Audiences) > 0 && (len(chart.Audiences) > 0 || chart.Legacy)
	merged := &model.TokenPolicy{
		Legacy:                chart.Legacy,
		Invalid:               deployed.Invalid || chart.Invalid || hasConflict,
		Indirect:              deployed.Indirect && len(chart.Audiences) == 0,
		ServiceAccounts:       slices.Concat(deployed.ServiceAccounts, chart.ServiceAccounts),
		Audiences:             slices.Concat(deployed.Audiences, chart.Audiences),
		MayApproveAPIAudience: deployed.MayApproveAPIAudience || chart.MayApproveAPIAudience,
		ProjectedTokens:       map[model.Digest]model.Digest{},
		DefaultVaultFile:      cmp.Or(chart.DefaultVaultFile, deployed.DefaultVaultFile),
	}
	maps.Copy(merged.ProjectedTokens, deployed.ProjectedTokens)
	maps.Copy(merged.ProjectedTokens, chart.ProjectedTokens)
	return merged
}
