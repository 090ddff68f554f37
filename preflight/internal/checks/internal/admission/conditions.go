package admission

import (
	"fmt"
	"maps"
	"path"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/apiserver/pkg/cel/library"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// conditionEnvironment is the API server's CEL environment, with its libraries and cost limit, and the variables of matchConditions.
// request is dynamically typed because only some of its fields are known before the request is sent.
var conditionEnvironment = sync.OnceValues(func() (*environment.EnvSet, error) {
	variables := environment.VersionedOptions{IntroducedVersion: version.MajorMinor(1, 0), EnvOptions: []cel.EnvOption{
		cel.Variable("object", cel.DynType),
		cel.Variable("oldObject", cel.DynType),
		cel.Variable("request", cel.DynType),
		cel.Variable("authorizer", library.AuthorizerType),
		cel.Variable("authorizer.requestResource", library.ResourceCheckType),
	}}
	return environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()).Extend(variables, environment.StrictCostOpt)
})

func compileCondition(expression string) (cel.Program, error) {
	environments, err := conditionEnvironment()
	if err != nil {
		return nil, err
	}
	env := environments.StoredExpressionsEnv()
	ast, issues := env.Compile(expression)
	if issues.Err() != nil {
		return nil, issues.Err()
	}
	return env.Program(ast)
}

// matchConditions follows the API server: one false condition skips the webhook, whatever the others evaluate to.
func (a *Matcher) matchConditions(hook model.Webhook, r Request) Match {
	if !hook.Conditional {
		return Match{IsCalled: true}
	}
	if len(hook.Conditions) == 0 {
		return Match{MissingData: &model.MissingData{Reason: "the snapshot does not contain its matchConditions", Kind: model.NotCollected}}
	}
	exactHook := hook
	exactHook.Exact = true
	activations := buildActivations(r, !a.hasRule(exactHook, r))
	match := Match{IsCalled: true}
	for _, condition := range hook.Conditions {
		result := a.evaluateCondition(condition, activations)
		if result.IsSkipped() {
			return result
		}
		if match.IsCalled {
			match = result
		}
	}
	return match
}

// evaluateCondition has a definite result only if the condition evaluates to the same boolean for every activation.
func (a *Matcher) evaluateCondition(condition model.MatchCondition, activations []map[string]any) Match {
	// CEL's error messages can quote the object's values, so none is reported.
	undecided := func(cause string) Match {
		return Match{MissingData: &model.MissingData{Reason: fmt.Sprintf("its matchCondition %q %s", condition.Name, cause), Kind: model.UndecidedCondition}}
	}
	program, isCached := a.programs[condition.Expression]
	if !isCached {
		program, _ = compileCondition(condition.Expression)
		a.programs[condition.Expression] = program
	}
	if program == nil {
		return undecided("does not compile")
	}
	var isTrue types.Bool
	for i, activation := range activations {
		value, _, err := program.Eval(activation)
		result, isBool := value.(types.Bool)
		switch {
		case err != nil:
			return undecided("evaluates to an error")
		case !isBool, i > 0 && result != isTrue:
			return undecided("depends on the requesting user, the authorizer or a field that is not in the input")
		}
		isTrue = result
	}
	return Match{IsCalled: bool(isTrue)}
}

// buildActivations returns the CEL variables of the request, once for each user that can send it.
// isConverted means that the server converts the object to another API version before it evaluates the conditions.
func buildActivations(r Request, isConverted bool) []map[string]any {
	request, object := buildRequestValue(r, isConverted), buildObjectValue(r, isConverted)
	var oldObject any = unknownValue
	if r.Operation == "CREATE" {
		oldObject = types.NullValue
	}
	var activations []map[string]any
	for _, userInfo := range listSenders(r) {
		requestOfUser := maps.Clone(request)
		requestOfUser["userInfo"] = userInfo
		activations = append(activations, map[string]any{
			"request": newPartialMap(requestOfUser), "object": object, "oldObject": oldObject,
			"authorizer": unknownValue, "authorizer.requestResource": unknownValue,
		})
	}
	return activations
}

// controllerAccounts maps a workload's kind to the service account in kube-system that creates its pods.
var controllerAccounts = map[string]string{
	"Deployment": "replicaset-controller", "ReplicaSet": "replicaset-controller", "StatefulSet": "statefulset-controller",
	"DaemonSet": "daemon-set-controller", "Job": "job-controller", "CronJob": "job-controller",
}

// listSenders returns the possible values of request.userInfo. Only the creators of a built-in workload's pods are known:
// kube-controller-manager uses one of two identities, depending on --use-service-account-credentials.
func listSenders(r Request) []any {
	account := controllerAccounts[r.Object.Kind]
	isBuiltIn := r.Object.Group() == "apps" || r.Object.Group() == "batch"
	if r.Resource != "pods" || account == "" || !isBuiltIn {
		return []any{unknownValue}
	}
	return []any{
		map[string]any{
			"username": serviceaccount.MakeUsername("kube-system", account),
			"groups":   append(serviceaccount.MakeGroupNames("kube-system"), user.AllAuthenticated),
		},
		map[string]any{"username": user.KubeControllerManager, "groups": []string{user.AllAuthenticated}},
	}
}

func buildRequestValue(r Request, isConverted bool) map[string]any {
	resourceName, subresource, _ := strings.Cut(r.Resource, "/")
	group, apiVersion := model.GroupOf(r.APIVersion), path.Base(r.APIVersion)
	resource := map[string]any{"group": group, "version": apiVersion, "resource": resourceName}
	kind := map[string]any{}
	if r.Kind != "" {
		kind = map[string]any{"group": group, "version": apiVersion, "kind": r.Kind}
	}
	request := map[string]any{
		"operation": r.Operation, "dryRun": false, "namespace": nilIfEmpty(r.Object.Namespace),
		"subResource": nilIfEmpty(subresource), "requestSubResource": nilIfEmpty(subresource),
		"requestResource": maps.Clone(resource), "requestKind": maps.Clone(kind), "resource": resource, "kind": kind,
	}
	if isConverted {
		delete(resource, "version")
		delete(kind, "version")
	}
	if r.Manifest != nil && r.Object.Name != "" {
		request["name"] = r.Object.Name
	}
	if r.Resource == "namespaces" {
		request["namespace"] = r.Object.Name
	}
	return request
}

// buildObjectValue treats a field that the manifest omits as unknown, since defaulting or a mutating webhook can set it.
// Labels and annotations are taken as complete, as they are for objectSelector.
func buildObjectValue(r Request, isConverted bool) partialMap {
	object := map[string]any{}
	metadata := map[string]any{"namespace": nilIfEmpty(r.Object.Namespace)}
	if r.Manifest != nil {
		manifest := jsontree.Decode(r.Manifest)
		if !isConverted {
			maps.Copy(object, manifest)
		}
		written := jsontree.Map(manifest, "metadata")
		metadata["name"], metadata["annotations"] = written["name"], newCompleteMap(jsontree.Map(written, "annotations"))
	}
	if r.Manifest != nil || r.HasAllLabels {
		metadata["labels"] = newCompleteMap(r.Labels)
	}
	if r.Kind != "" {
		object["kind"] = r.Kind
	}
	object["metadata"] = metadata
	return newPartialMap(object)
}

func nilIfEmpty(text string) any {
	if text == "" {
		return nil
	}
	return text
}
