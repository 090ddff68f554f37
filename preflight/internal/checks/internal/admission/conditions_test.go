package admission

import (
	"testing"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/model"
)

func TestMatchConditions(t *testing.T) {
	const called, skipped, unknown = "called", "skipped", "unknown"
	deployment := model.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "web"}
	labels := map[string]string{"app": "web"}
	manifest := Request{
		Operation: "CREATE", APIVersion: "apps/v1", Kind: "Deployment", Resource: "deployments", Object: deployment, Labels: labels,
		Manifest: []byte(`{"metadata": {"name": "web"}, "spec": {"replicas": 2, "template": {"spec": {"containers": [{"name": "main"}]}}}}`),
	}
	pod := NewPodRequest(model.PodSet{Origin: model.Origin{Ref: deployment}, Labels: labels}, "")
	everything := []string{"*"}
	rules := []model.WebhookRule{{Operations: everything, APIGroups: everything, APIVersions: everything, Resources: everything}}

	for _, test := range []struct {
		expressions           []string
		wantManifest, wantPod string
	}{
		{[]string{"request.namespace != 'kube-system'"}, called, called},
		{[]string{"object.metadata.namespace != 'shop'"}, skipped, skipped},
		{[]string{"request.resource.resource == 'pods' && request.kind.kind == 'Pod'"}, skipped, called},
		{[]string{"request.name.startsWith('w')"}, called, unknown},
		{[]string{"oldObject == null && object != null && !has(request.subResource)"}, called, called},
		{[]string{"'skip' in object.metadata.labels"}, skipped, skipped},
		{[]string{"object.metadata.?labels.?app.orValue('') == 'web'"}, called, called},
		{[]string{"has(object.metadata.annotations)"}, skipped, unknown},
		{[]string{"object.spec.replicas + 1 > 2"}, called, unknown},
		{[]string{"object.spec.template.spec.containers.exists(c, c.name == 'main')"}, called, unknown},
		// The server defaults these fields.
		{[]string{"has(object.spec.strategy)"}, unknown, unknown},
		{[]string{"object.spec.?strategy.hasValue()"}, unknown, unknown},
		{[]string{"object.spec.exists(key, key == 'strategy')"}, unknown, unknown},
		{[]string{"'strategy' in object.spec"}, unknown, unknown},
		{[]string{"size(object.spec) > 2"}, unknown, unknown},
		{[]string{"'replicas' in object.spec"}, called, unknown},
		{[]string{"object.spec.template.spec.containers.exists(c, has(c.imagePullPolicy))"}, unknown, unknown},
		{[]string{"!('system:nodes' in request.userInfo.groups)"}, unknown, called},
		{[]string{"has(request.userInfo.username)"}, unknown, called},
		{[]string{"request.userInfo.username.startsWith('system:serviceaccount:')"}, unknown, unknown},
		{[]string{"!authorizer.group('').resource('pods').check('breakglass').allowed()"}, unknown, unknown},
		{[]string{"authorizer.requestResource.check('x').allowed() || request.operation == 'CREATE'"}, called, called},
		{[]string{"authorizer.path('/').check('get').allowed()", "false"}, skipped, skipped},
		{[]string{"true", "object.metadata.labels.absent == 'x'", "true"}, unknown, unknown},
		{[]string{"not CEL"}, unknown, unknown},
		// A snapshot of an earlier release records only that conditions exist.
		{nil, unknown, unknown},
	} {
		hook := model.Webhook{Rules: rules, Conditional: true}
		for _, expression := range test.expressions {
			hook.Conditions = append(hook.Conditions, model.MatchCondition{Name: "a", Expression: expression})
		}
		admission := NewMatcher(analysis.NewPass(&model.Facts{}, nil))
		evaluate := func(r Request) string {
			switch match := admission.Match(hook, r); {
			case match.IsCalled:
				return called
			case match.IsSkipped():
				return skipped
			}
			return unknown
		}
		if gotManifest, gotPod := evaluate(manifest), evaluate(pod); gotManifest != test.wantManifest || gotPod != test.wantPod {
			t.Errorf("%q: got %s and %s, want %s and %s", test.expressions, gotManifest, gotPod, test.wantManifest, test.wantPod)
		}
	}
}
