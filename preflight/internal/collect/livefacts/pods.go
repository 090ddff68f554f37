package livefacts

import (
	"context"
	"encoding/json"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/collect/extract/platform"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// Pods lists the pods of namespace, or of all namespaces for "". Equivalent pods are merged as they arrive,
// so memory grows with the number of controllers rather than with their replicas.
func (c *Client) Pods(ctx context.Context, namespace string) model.Fact[[]model.PodSet] {
	type member struct {
		set            *model.PodSet
		running, ready int
	}
	var setsByKey sync.Map
	q := cluster.Query{APIVersion: "v1", Resource: "pods", Namespace: namespace, Namespaced: true}
	members, missing := cluster.ListTyped[corev1.PodList](ctx, c.Live, q, func(pod *corev1.Pod) (member, bool) {
		set, exists := platform.Pod(pod)
		m := member{running: set.Running, ready: set.Ready}
		set.Count, set.Running, set.Ready = 0, 0, 0
		key, _ := json.Marshal(&set) // A PodSet contains only strings and numbers, so this cannot fail.
		first, _ := setsByKey.LoadOrStore(string(key), &set)
		m.set = first.(*model.PodSet)
		return m, exists
	})
	var sets []*model.PodSet
	for _, m := range members {
		m.set.Count++
		if m.set.Count == 1 {
			sets = append(sets, m.set)
		}
		m.set.Running, m.set.Ready = m.set.Running+m.running, m.set.Ready+m.ready
	}
	return model.Found(lists.Map(sets, func(set *model.PodSet) model.PodSet { return *set }), missing)
}
