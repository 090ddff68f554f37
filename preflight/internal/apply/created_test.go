package apply

import (
	"testing"

	"keda-preflight/preflight/internal/model"
)

func TestCreatedExplainsOnlyTheKindThatIsNotFound(t *testing.T) {
	var writes []Write
	for kind, name := range map[string]string{"ServiceAccount": "app", "ClusterRole": "reader", "PriorityClass": "high", "Pod": "web", "Service": "hook"} {
		writes = append(writes, NewPlan(&model.Unit{}, new(model.LiveState)).Write(&model.Object{Ref: model.Ref{Kind: kind, Name: name}}))
	}
	for rejection, want := range map[string]bool{
		`pods "web" is forbidden: error looking up service account shop/app: serviceaccount "app" not found`: true,
		`pods "web" is forbidden: error looking up service account shop/web: serviceaccount "web" not found`: false,
		`rolebindings.rbac.authorization.k8s.io "reader" not found`:                                          true,
		`pods "web" is forbidden: no PriorityClass with name high was found`:                                 true,
		`failed calling webhook "a.example.com": service "hook" not found`:                                   false,
	} {
		if got := IndexCreatedObjects(writes).Explains(rejection); got != want {
			t.Errorf("%s: got %t", rejection, got)
		}
	}
}
