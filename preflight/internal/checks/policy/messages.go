package policy

import (
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type evaluationCounts struct{ Bindings, Applications, BuiltIn int }

var (
	noPolicyInInput = message.FixedReason("no-policy-in-input",
		"the input has no admission policy, Pod Security label or AppProject that applies, and there is no cluster to read them from")
	objectsPermitted = message.Reason[evaluationCounts]("objects-permitted",
		`no object is rejected by {{count .Bindings "admission policy binding"}}, Pod Security, a PriorityClass or a StorageClass`+
			`{{if .Applications}}, or by the projects of {{count .Applications "Application"}}{{end}}`)
	supplyValues = message.Fixed("pass the ConfigMap or Secret that defines the variables to -f, and correct what apply.dry-run reports")
)

type policyResult struct {
	Policy, Binding string
	Source          model.Location
	// Validation is the field of the policy that failed, and Text its static message.
	Validation string `message:"volatile"`
	Text       message.External
	Detail     message.Message
}

const (
	policyName   = "ValidatingAdmissionPolicy {{.Policy}} (binding {{.Binding}})"
	policySource = "ValidatingAdmissionPolicy {{.Policy}}{{if set .Source}} in {{.Source}}{{end}}"
)

var (
	policyViolated = message.Reason[policyResult]("policy-violated", "violates {{.Validation}} of "+policyName+"{{with .Text}}: {{.}}{{end}}")
	satisfyPolicy  = message.Define[policyResult]("change the object to satisfy {{.Validation}} of " + policySource +
		", or exclude it in spec.matchResources of binding {{.Binding}}")
	policyErrored = message.Reason[policyResult]("policy-evaluation-error",
		"causes an error in an expression of "+policyName+", whose failurePolicy is Fail")
	correctExpression = message.Define[policyResult]("set the fields that " + policySource + " reads, or guard them with has() in the policy")
	bindingInvalid    = message.Reason[policyResult]("policy-binding-invalid", "is denied by "+policyName+": {{.Detail}}")
	correctBinding    = message.Define[policyResult]("create the parameter object, or correct spec.paramRef of binding {{.Binding}}")
	policyUndecided   = message.Reason[policyResult]("policy-undecided", "was not evaluated against "+policyName+", which depends on {{.Detail}}")
	decidePolicy      = message.Fixed("pass the Namespaces, parameters and CRDs that the policy needs to -f, " +
		"or run against the cluster with --server-dry-run as the identity that deploys")
	policyNotCompiled = message.Reason[message.External]("policy-not-compiled", "has an expression that does not compile: {{.}}")
	correctSyntax     = message.Fixed("correct the expression: the API server rejects the policy")

	parametersNotFound = message.Define[model.Ref]("no parameter {{.Kind}}{{with .Name}} {{.}}{{end}} exists" +
		"{{with .Namespace}} in namespace {{.}}{{end}}, and parameterNotFoundAction is Deny")
	parameterScopeInvalid = message.Define[string]("spec.paramRef.namespace does not agree with the scope of {{.}}")
	unknownParameters     = message.Define[model.Ref]("a parameter {{.Kind}}{{with .Name}} {{.}}{{end}} that is not in the input")
	unknownLabels         = message.Fixed("labels of the object or its namespace that are not known")
	unknownDefaults       = message.Fixed("default values of the object that are not known")
	unknownVariables      = message.Define[[]string]("{{list .}}, which this run cannot evaluate")
	unknownUserOrValue    = message.Fixed("the requesting user, or a value that is not in the input")
)

type podSecurityViolation struct {
	Namespace, Level string
	Reasons          []string
	IsWorkload       bool
}

var (
	podSecurityViolated = message.Reason[podSecurityViolation]("pod-security-violated",
		`{{if .IsWorkload}}creates pods that violate{{else}}violates{{end}} the Pod Security level {{.Level}}, `+
			`which namespace {{.Namespace}} enforces: {{join .Reasons ", "}}`)
	satisfyPodSecurity = message.Define[podSecurityViolation](
		"correct those settings of the pod, or lower the label pod-security.kubernetes.io/enforce of namespace {{.Namespace}}")
	podSecurityUndecided = message.Reason[podSecurityViolation]("pod-security-undecided",
		"was not evaluated against the Pod Security level of namespace {{.Namespace}}, because a value is not known or not valid")

	priorityClassMissing = message.Reason[string]("priority-class-missing",
		"uses PriorityClass {{.}}, which is in neither the cluster nor the change, so the server rejects the pods")
	createPriorityClass    = message.Define[string]("add PriorityClass {{.}} to the change, or set priorityClassName to an existing class")
	priorityClassUndecided = message.FixedReason("priority-class-undecided", "has a priorityClassName whose value is not known")

	claimNotExpandable = message.Reason[string]("claim-not-expandable", "increases spec.resources.requests.storage, but "+
		"{{with .}}StorageClass {{.}} does not allow volume expansion{{else}}a claim without a StorageClass cannot expand{{end}}")
	allowExpansion = message.Define[string]("keep the current size" +
		"{{with .}}, or set allowVolumeExpansion: true in StorageClass {{.}} if its provisioner supports expansion{{end}}")
)

type projectViolation struct {
	Project, Field string
	Source         model.Location
}

const notPermitted = "that spec.{{.Field}} of AppProject {{.Project}} does not permit, so Argo CD does not sync the Application"

var (
	sourceNotPermitted      = message.Reason[projectViolation]("source-not-permitted", "has a repoURL "+notPermitted)
	destinationNotPermitted = message.Reason[projectViolation]("destination-not-permitted", "has a cluster or namespace "+notPermitted)
	kindNotPermitted        = message.Reason[projectViolation]("kind-not-permitted", "has a kind "+notPermitted)
	permitInProject         = message.Define[projectViolation](
		"permit it in spec.{{.Field}} of AppProject {{.Project}}{{if set .Source}} in {{.Source}}{{end}}, or use another project")
	projectUndecided = message.Reason[projectViolation]("project-undecided",
		"is permitted by spec.{{.Field}} of AppProject {{.Project}} only if data that was not read permits it")
	supplyProjectData = message.Fixed("pass the CRDs, argocd-cm and Argo CD's cluster and repository Secrets to -f " +
		"(their credentials are not needed), or run against the cluster that Argo CD is in")
)
