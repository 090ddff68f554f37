package keda

import (
	"keda-preflight/preflight/internal/checks/keda/internal/objectrules"
	"keda-preflight/preflight/internal/collect/extract/operator"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type (
	tokenParameters struct {
		// ServiceAccount is "namespace/name". Only tokenNotMapped uses it.
		ServiceAccount string
		KEDA           message.Message
		// Triggers are the first triggers that use the authentication, and OtherTriggerCount counts the rest.
		Triggers          []objectrules.TriggerRef
		OtherTriggerCount int
		IsCertain         bool
	}
	audienceMapping struct {
		Namespace, Name, Audience string
		ValueKey                  model.Key
		ForVault                  bool
	}
)

func defineTokenReason(code, description string) message.Template[tokenParameters] {
	return message.Reason[tokenParameters](code, description+"; {{.KEDA}} enforces token audiences: "+
		`{{if .Triggers}}{{join .Triggers ", "}}{{with .OtherTriggerCount}} and {{.}} more{{end}} `+
		"{{if .IsCertain}}cannot{{else}}may fail to{{end}} authenticate{{else}}no trigger that was read uses this authentication{{end}}")
}

const vaultLogin = "logs in to Vault with "

// The reasons of the findings about ServiceAccount tokens.
var (
	tokenPolicyInvalid = defineTokenReason("token-settings-invalid",
		"uses a ServiceAccount token, and the operator's token settings are invalid")
	tokenNotMapped = defineTokenReason("token-audience-not-mapped",
		"requests a token for ServiceAccount {{.ServiceAccount}}, which has no audience mapping")
	vaultCredentialEmpty = defineTokenReason("vault-credential-empty",
		"has a Vault credential with neither serviceAccount nor serviceAccountName")
	vaultAudienceChanges = defineTokenReason("vault-token-audience-changes",
		vaultLogin+"the operator's default token, whose audience changes with the upgrade")
	vaultAudienceUnapproved = defineTokenReason("vault-token-audience-not-approved",
		vaultLogin+"a projected token whose audience is not approved")
	vaultAudienceUnknown = defineTokenReason("vault-token-audience-unknown",
		vaultLogin+"a token file whose audience cannot be read from the operator's volumes")
	vaultUsesAPIAudience = defineTokenReason("vault-token-has-api-audience",
		vaultLogin+"a token for the API server's audience")
	vaultChartTokenMissing = defineTokenReason("vault-chart-token-not-projected",
		vaultLogin+"the chart's projected token file, which no volume provides")
	vaultDefaultTokenMissing = defineTokenReason("vault-default-token-not-projected",
		vaultLogin+"the operator's default token file, which no volume provides")
)

const (
	audiencesArray = "the JSON array in the operator's variable " + operator.AudiencesVariable
	acceptAudience = ", and configure {{if .ForVault}}the Vault role{{else}}the server that receives the token{{end}} to accept that audience"
)

// Their evidence and remediations.
var (
	alsoUsedBy      = message.Define[objectrules.TriggerRef]("also used by {{.}}")
	defaultsAssumed = message.Fixed("the operator's settings are not in the input, so the chart's defaults were assumed")

	setVaultCredential    = message.Fixed("set one of the two, or remove spec.hashiCorpVault.credential to use the operator's default token")
	removeVaultCredential = message.Fixed("remove spec.hashiCorpVault.credential")
	confirmTokenExpiry    = message.Fixed("confirm that the token expires")
	configureVaultRole    = message.Fixed("configure the Vault role to accept the audience of the operator's projected token " +
		"(by default " + operator.VaultAudience + "), and give Vault its own credential for TokenReview")

	correctPolicyInDeployment = message.Fixed("give each entry of " + operator.AudiencesVariable + " an audience, and map each " +
		"ServiceAccount once by its exact namespace and serviceAccountName; with --service-account-token-mode=legacy, remove the variable")
	correctPolicyInValues = message.Fixed("in KEDA's chart values, give each ServiceAccount one nonempty audience, and remove " +
		operator.AudiencesVariable + " from env; with operator.serviceAccountTokens.mode: legacy, " +
		`set hashiCorpVault.kubernetesAuth.audience: "" and no other audience`)

	mapInDeployment = message.Define[audienceMapping](
		`add {{printf "{\"namespace\":%q,\"serviceAccountName\":%q,\"audience\":%q}" .Namespace .Name .Audience}} to ` +
			audiencesArray + acceptAudience)
	mapInValues = message.Define[audienceMapping](`add {{printf "{name: %q, namespace: %q, audience: %q}" .Name .Namespace .Audience}} ` +
		"to the chart value {{.ValueKey}}, in place of any entry for the same ServiceAccount" + acceptAudience)

	approveInDeployment = message.Fixed(`add the token's audience as {"audience":"…"} to ` + audiencesArray)
	approveInValues     = message.Define[model.Key]("add the token's audience to the chart value {{.}}")

	projectInDeployment = message.Fixed("in the operator's Deployment, project a serviceAccountToken with audience " + operator.VaultAudience +
		" to " + operator.VaultTokenDirectory + `/token, and add {"audience":"` + operator.VaultAudience + `"} ` +
		"to the JSON array in the variable " + operator.AudiencesVariable)
	projectInValues = message.Define[model.Key]("set the chart values {{.}}.audience to " + operator.VaultAudience +
		" and {{.}}.projectedTokenMountPath to " + operator.VaultTokenDirectory)
)
