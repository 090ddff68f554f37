package platform

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"keda-preflight/preflight/internal/model"
)

// A flag's value may be a credential, so none but those of listFlags may be kept.
func FuzzCommandLine(f *testing.F) {
	for _, seed := range []string{"--feature-gates=A=true, B=false", "--v 2", `sh -c "exec kube-proxy"`, "--"} {
		f.Add(seed, "--token-auth-file=")
	}
	f.Fuzz(func(t *testing.T, before, flag string) {
		const private = "HUNTER2"
		name, _, hasValue := strings.Cut(flag, "=")
		if _, isList := listFlags[strings.ReplaceAll(name, "_", "-")]; isList || !hasValue || !flagName.MatchString(name) || strings.Contains(before, private) {
			return
		}
		_, _, settings := detectComponent(&corev1.Container{Command: []string{"kube-apiserver", before, "--v=1", name + "=" + private}})
		if kept, _ := json.Marshal(settings); strings.Contains(string(kept), private) {
			t.Errorf("kept %s", kept)
		}
	})
}

func FuzzConfig(f *testing.F) {
	for _, seed := range []string{
		"apiVersion: kubelet.config.k8s.io/v1beta1\nfeatureGates: {A: true}", `{"apiVersion": "kubeproxy.config.k8s.io/v1alpha1", "mode": "ipvs"}`,
		"---\napiVersion: kubeadm.k8s.io/v1beta4\napiServer: {extraArgs: [{name: feature-gates, value: A=true}, 3]}\n---\n[",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		settings := configOf(text).Settings
		for _, config := range ConfigFile("f", []byte(text)) {
			settings = append(settings, config.Settings...)
		}
		for _, setting := range settings {
			if setting.Program == "" || setting.Kind == "" || setting.Name == "" {
				t.Errorf("%q gives %+v", text, setting)
			}
		}
	})
}

func configOf(text string) model.Config {
	return Config(model.Origin{}, &corev1.ConfigMap{Data: map[string]string{"config": text}})[0]
}

func TestConfigurationAsUsersSaveIt(t *testing.T) {
	const clean = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nfeatureGates:\n  NodeSwap: true\n"
	want := configOf(clean).Settings
	for _, text := range []string{
		strings.ReplaceAll(clean, "\n", "\r\n"), "\ufeff" + clean, "# ours\n---\n---\n" + clean + "...\n",
		"featureGates: {NodeSwap: yes}\napiVersion: 'kubelet.config.k8s.io/v1beta1' # last\n",
		`{"featureGates":{"NodeSwap":true},"apiVersion":"kubelet.config.k8s.io/v1beta1"}`,
	} {
		if got := configOf(text); len(want) != 2 || !slices.Equal(got.Settings, want) || got.Unreadable != "" {
			t.Errorf("%q gives %+v, want %+v", text, got, want)
		}
	}
}

func TestProgramsAreFoundThroughWrappers(t *testing.T) {
	const gate = "--feature-gates=NodeSwap=true"
	for _, c := range []struct {
		container corev1.Container
		want      string
	}{
		{corev1.Container{Image: "example.test/kube-proxy-amd64:v1.30.1", Args: []string{gate}}, "kube-proxy"},
		{corev1.Container{Image: "example.test/eks/kube-proxy:v1.30.1", Command: []string{"/bin/sh", "-c", "exec /usr/bin/kube-proxy '" + gate + "'"}}, "kube-proxy"},
		{corev1.Container{Name: "kube-apiserver", Image: "example.test/all:1", Command: []string{"/go-runner", "--log-file=/a", "/bin/kube-apiserver", gate}}, "kube-apiserver"},
		{corev1.Container{Image: "example.test/kube-proxy:v1.30.1", Command: []string{"sysctl", gate}}, ""},
		{corev1.Container{Image: "example.test/kube-rbac-proxy:v0.1.0", Args: []string{"--upstream", "kube-proxy", gate}}, ""},
	} {
		program, _, settings := detectComponent(&c.container)
		if hasGate := slices.Contains(settings, model.Setting{Program: program, Kind: FeatureGate, Name: "NodeSwap=true"}); program != c.want || hasGate != (c.want != "") {
			t.Errorf("%v is %q with %v", c.container.Command, program, settings)
		}
	}
}
