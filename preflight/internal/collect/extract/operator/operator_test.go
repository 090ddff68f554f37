package operator

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/model"
)

func TestRecognise(t *testing.T) {
	const digest = "@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	const labelled = "labels: {app.kubernetes.io/version: 2.14.0}"
	for _, c := range []struct{ metadata, container, want string }{
		{"", "image: ghcr.io/kedacore/keda:2.8.0", "2.8.0 manifests"},
		{"", "image: 'mirror.test:5000/team/keda:v2.9.1'", "2.9.1 manifests"},
		{"", "image: mirror.test/mirrored-kedacore-keda:2.10.0", "2.10.0 manifests"},
		{"", "image: mirror.test/scaler:2.11.2, command: [/keda]", "2.11.2 manifests"},
		{"labels: {app: keda-operator}", "image: mirror.test/scaler:2.11.2", "2.11.2 manifests"},
		{labelled, "image: kedacore/keda:2.8.0" + digest, "2.8.0 manifests"},
		{labelled, "image: kedacore/keda" + digest, "2.14.0 manifests"},
		{labelled, "image: kedacore/keda:build-17", "2.14.0 manifests"},
		{labelled, "image: kedacore/keda:release-v2.8.0", "2.8.0 manifests"},
		{labelled, "image: kedacore/keda:2.8.0.1", "2.8.0 manifests"},
		{"", "image: mirror.test/keda-operator-fips:2.8.0", "2.8.0 manifests"},
		{"", "image: mirror.test/keda-arm64:2.8.0", "2.8.0 manifests"},
		{"labels: {app: keda-operator}", "name: logs, image: 'shipper:2.14.0'}, {name: keda-operator, image: 'scaler:2.8.0'", "2.8.0 manifests"},
		{labelled, "image: kedacore/keda:latest", "manifests"},
		{"", "image: kedacore/keda" + digest, "manifests"},
		{"annotations: {meta.helm.sh/release-name: scaler}", "image: keda:2.8.0", "2.8.0 helm scaler"},
		{"annotations: {meta.helm.sh/release-name: a}, labels: {helm.toolkit.fluxcd.io/name: b}", "image: keda:2.8.0", "2.8.0 flux b"},
		{"name: x, annotations: {argocd.argoproj.io/tracking-id: 'app:apps/Deployment:keda/x'}", "image: keda:2.8.0", "2.8.0 argocd app"},
		{"name: copy, annotations: {argocd.argoproj.io/tracking-id: 'app:apps/Deployment:keda/x'}", "image: keda:2.8.0", "2.8.0 manifests"},
		{"name: x, annotations: {argocd.argoproj.io/tracking-id: 'app:acme.test/Scaler:keda/x', meta.helm.sh/release-name: scaler}", "image: keda:2.8.0", "2.8.0 helm scaler"},
		{"namespace: kube-system", "image: mcr.microsoft.com/oss/v2/kedacore/keda:2.17.3-3", "2.17.3 aks-addon"},
		{"namespace: keda", "image: mcr.microsoft.com/oss/v2/kedacore/keda:2.17.3-3", "2.17.3 manifests"},
		{"ownerReferences: [{kind: KedaController}], " + labelled, "image: mirror.test/custom-metrics-autoscaler-rhel9" + digest, "2.14.0 operator"},

		{"labels: {app.kubernetes.io/name: keda-operator}", "image: kedacore/keda-metrics-apiserver:2.8.0", "not KEDA"},
		{"", "image: kedacore/keda-admission-webhooks:2.12.0", "not KEDA"},
		{"", "image: mirror.test/keda:2.12.0, command: [/keda-adapter]", "not KEDA"},
		{"", "image: kedacore/keda-olm-operator:2.12.0", "not KEDA"},
		{"", "image: kedacore/http-add-on-operator:0.8.0", "not KEDA"},
		{"name: keda-operator", "image: mirror.test/keda/takeda:2.12.0", "not KEDA"},
	} {
		var deployment appsv1.Deployment
		text := fmt.Sprintf("{metadata: {%s}, spec: {template: {spec: {containers: [{image: mesh-proxy}, {%s}]}}}}", c.metadata, c.container)
		if err := yaml.UnmarshalStrict([]byte(text), &deployment); err != nil {
			t.Fatal(err)
		}
		got := "not KEDA"
		if keda, ok := Recognise(&deployment); ok {
			got = strings.TrimSpace(fmt.Sprint(keda.Version, " ", keda.Installer, " ", keda.Owner))
		}
		if got != c.want {
			t.Errorf("%s, %s: got %q, want %q", c.metadata, c.container, got, c.want)
		}
	}
}

func TestInstallerOfIgnoresCopiedTrackingAnnotation(t *testing.T) {
	annotations := map[string]string{gitops.TrackingAnnotation: "mesh:apps/DaemonSet:mesh/agent"}
	for object, want := range map[string]string{"DaemonSet/agent": "argocd mesh", "DaemonSet/other-agent": "manifests ", "Deployment/agent": "manifests "} {
		kind, name, _ := strings.Cut(object, "/")
		installer, owner := InstallerOf(model.Ref{APIVersion: "apps/v1", Kind: kind, Name: name}, &metav1.ObjectMeta{Namespace: "mesh", Name: name, Annotations: annotations})
		if got := fmt.Sprint(installer, " ", owner); got != want {
			t.Errorf("%s: got %q, want %q", object, got, want)
		}
	}
}

func FuzzParseImage(f *testing.F) {
	for _, seed := range []string{"keda", "a.test:5000/b/keda:2.8.0", "keda@sha256:00", "keda:1@x/y", ":", "/"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, reference string) {
		got := parseImage(reference)
		if strings.ContainsAny(got.name, "/:@") || strings.ContainsAny(got.tag, "/@") {
			t.Errorf("%q: got %+v", reference, got)
		}
		if mirrored := parseImage("mirror.test:5000/" + reference); mirrored != got {
			t.Errorf("%q: a mirror changes %+v to %+v", reference, got, mirrored)
		}
	})
}
