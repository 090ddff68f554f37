package apiserver

import (
	"cmp"
	"reflect"
	"slices"

	"keda-preflight/preflight/internal/jsontree"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
)

// Store predicts what the server keeps of an object that has only fields that it accepts.
func (s Server) Store(kind Kind, accepted map[string]any) (map[string]any, error) {
	stored, err := kind.Default(accepted)
	if err == nil && kind.GoType != nil {
		s.complete(kind.Group+"/"+kind.Kind, stored)
	}
	return stored, err
}

// Default returns an object as a server has it once it is decoded and defaulted. The error is the decoder's.
func (k Kind) Default(object map[string]any) (map[string]any, error) {
	if k.GoType != nil {
		decoded, err := k.RoundTrip(object)
		if err == nil {
			TypeOf(k.GoType).SetDefaults(decoded)
			TypeOf(k.GoType).Walk(decoded, convert)
		}
		return decoded, err
	}
	decoded := jsontree.Clone(object)
	if k.Schema == nil {
		return decoded, nil
	}
	defaultCustom(k.Schema, decoded)
	parsed, _ := parse(k.Schema)
	if err := objectmeta.Coerce(nil, decoded, parsed.Structural, true, false); err != nil {
		return nil, err
	}
	return decoded, nil
}

// convert imitates the way into storage and back. Protobuf returns an empty list as null,
// and a pod's serviceAccount is only an old name for serviceAccountName.
func convert(_ []string, fields map[string]any, t *Type) {
	for name, value := range fields {
		if list, ok := value.([]any); ok && len(list) == 0 && t.fields[name].goType.Kind() == reflect.Slice {
			fields[name] = nil
		}
	}
	if t.name != "core.PodSpec" {
		return
	}
	if account := cmp.Or(fields["serviceAccountName"], fields["serviceAccount"]); account != nil {
		fields["serviceAccountName"], fields["serviceAccount"] = account, account
	}
}

// allocated represents a value that only the server can choose.
const allocated = "allocated"

// complete adds what the server's storage and stock admission add. Unlike defaults,
// no client can work these out, so they do not cancel in a comparison.
func (s Server) complete(kind string, object map[string]any) {
	spec := jsontree.Map(object, "spec")
	switch kind {
	case "/Service":
		completeService(spec)
	case "/Namespace":
		appendOnce(spec, "finalizers", "kubernetes")
	case "/PersistentVolumeClaim":
		appendOnce(jsontree.Map(object, "metadata"), "finalizers", "kubernetes.io/pvc-protection")
	case "/PersistentVolume":
		appendOnce(jsontree.Map(object, "metadata"), "finalizers", "kubernetes.io/pv-protection")
	case "/Pod":
		tolerate(spec, "node.kubernetes.io/not-ready")
		tolerate(spec, "node.kubernetes.io/unreachable")
		jsontree.Fill(spec, "priority", int64(0))
		jsontree.Fill(spec, "preemptionPolicy", "PreemptLowerPriority")
	case "apps/DaemonSet":
		jsontree.Child(jsontree.Map(object, "metadata"), "annotations")["deprecated.daemonset.template.generation"] = "1"
	case "apps/StatefulSet":
		for claim := range jsontree.Maps(spec, "volumeClaimTemplates") {
			claim["apiVersion"], claim["kind"] = "v1", "PersistentVolumeClaim"
		}
	case "batch/Job":
		if spec["manualSelector"] != true {
			generateSelector(object)
		}
	case "autoscaling/HorizontalPodAutoscaler":
		if _, asV1 := s.HPAQuirk(); asV1 && spec["metrics"] != nil {
			spec["metrics"] = metricsThroughV1(spec)
		}
	}
}

func completeService(spec map[string]any) {
	if spec["type"] == "ExternalName" {
		return
	}
	jsontree.Fill(spec, "clusterIP", allocated)
	jsontree.Fill(spec, "clusterIPs", []any{spec["clusterIP"]})
	jsontree.Fill(spec, "ipFamilies", []any{"IPv4"})
	jsontree.Fill(spec, "ipFamilyPolicy", "SingleStack")
	const somePort = int64(30000)
	if spec["type"] == "NodePort" || spec["allocateLoadBalancerNodePorts"] == true {
		for port := range jsontree.Maps(spec, "ports") {
			jsontree.Fill(port, "nodePort", somePort)
		}
	}
	if spec["type"] == "LoadBalancer" && spec["externalTrafficPolicy"] == "Local" {
		jsontree.Fill(spec, "healthCheckNodePort", somePort)
	}
}

func generateSelector(job map[string]any) {
	spec := jsontree.Map(job, "spec")
	labels := jsontree.Child(jsontree.Child(jsontree.Child(spec, "template"), "metadata"), "labels")
	// A Job without labels of its own shares its pods'.
	if metadata := jsontree.Map(job, "metadata"); metadata["labels"] == nil || reflect.DeepEqual(metadata["labels"], labels) {
		metadata["labels"] = labels
	}
	labels["controller-uid"] = allocated
	jsontree.Child(jsontree.Child(spec, "selector"), "matchLabels")["controller-uid"] = allocated
}

// tolerate is the DefaultTolerationSeconds admission plugin.
func tolerate(pod map[string]any, taint string) {
	for toleration := range jsontree.Maps(pod, "tolerations") {
		key, effect := toleration["key"], toleration["effect"]
		if (key == nil || key == taint) && (effect == nil || effect == "NoExecute") {
			return
		}
	}
	pod["tolerations"] = append(jsontree.List(pod, "tolerations"),
		map[string]any{"key": taint, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": int64(300)})
}

func appendOnce(fields map[string]any, key string, value any) {
	if list := jsontree.List(fields, key); !slices.Contains(list, value) {
		fields[key] = append(list, value)
	}
}
