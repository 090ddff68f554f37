package platform

import (
	"bytes"
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"keda-preflight/preflight/internal/model"
)

// configPrograms say which program reads each API group of configuration.
var configPrograms = map[string]string{
	"kubeadm.k8s.io": Kubeadm, "kubelet.config.k8s.io": Kubelet, "kubeproxy.config.k8s.io": KubeProxy, "kubescheduler.config.k8s.io": "kube-scheduler",
}

// configFile has the fields of all those kinds that hold settings.
type configFile struct {
	APIVersion, Kind, Mode                  string
	FeatureGates                            map[string]bool
	FailCgroupV1                            *bool
	APIServer, ControllerManager, Scheduler struct{ ExtraArgs any }
	NodeRegistration                        struct{ KubeletExtraArgs any }
}

func (c *configFile) settings() []model.Setting {
	program := configPrograms[model.GroupOf(c.APIVersion)]
	if program == "" {
		return nil
	}
	settings := []model.Setting{{Program: program, Kind: ConfigAPI, Name: c.APIVersion}}
	gateKind := FeatureGate
	if program == Kubeadm {
		gateKind = KubeadmGate
	}
	for _, gate := range slices.Sorted(maps.Keys(c.FeatureGates)) {
		settings = append(settings, model.Setting{Program: program, Kind: gateKind, Name: formatGate(gate, c.FeatureGates[gate])})
	}
	if c.Mode != "" {
		settings = append(settings, model.Setting{Program: program, Kind: ProxyMode, Name: c.Mode})
	}
	if c.FailCgroupV1 != nil {
		settings = append(settings, model.Setting{Program: program, Kind: Field, Name: formatGate("failCgroupV1", *c.FailCgroupV1)})
	}
	return slices.Concat(settings, parseExtraArgs("kube-apiserver", c.APIServer.ExtraArgs), parseExtraArgs("kube-controller-manager", c.ControllerManager.ExtraArgs),
		parseExtraArgs("kube-scheduler", c.Scheduler.ExtraArgs), parseExtraArgs(Kubelet, c.NodeRegistration.KubeletExtraArgs))
}

// parseExtraArgs reads kubeadm's map of flags, and the list that replaces it in v1beta4.
func parseExtraArgs(program string, arguments any) (settings []model.Setting) {
	add := func(name, value any) {
		flag, _ := name.(string)
		text, _ := value.(string)
		settings = append(settings, parseFlag(program, "--"+flag, text)...)
	}
	byName, _ := arguments.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		add(name, byName[name])
	}
	list, _ := arguments.([]any)
	for _, item := range list {
		argument, _ := item.(map[string]any)
		add(argument["name"], argument["value"])
	}
	return settings
}

var (
	configHeader  = regexp.MustCompile(`(?m)(^\x{feff}?|[{,]|^ +")"?apiVersion"?: *["']?kube(adm|let\.config|proxy\.config|scheduler\.config)\.k8s\.io/`)
	documentStart = regexp.MustCompile(`(?m)^---`)
)

// Config reads each key of a ConfigMap that holds the configuration of a program of Kubernetes.
func Config(origin model.Origin, configMap *corev1.ConfigMap) []model.Config {
	config := model.Config{Origin: origin}
	for _, key := range slices.Sorted(maps.Keys(configMap.Data)) {
		for _, document := range documentStart.Split(configMap.Data[key], -1) {
			var file configFile
			if !configHeader.MatchString(document) {
				continue
			}
			if yaml.Unmarshal([]byte(document), &file) != nil {
				config.Unreadable = cmp.Or(config.Unreadable, key)
			}
			config.Settings = append(config.Settings, file.settings()...)
		}
	}
	return []model.Config{config}
}

// ConfigFile reads a file that holds nothing but such configuration, as one for `kubeadm --config` does. It is nil for any other.
func ConfigFile(name string, data []byte) (configs []model.Config) {
	// Few files pass the filter above.
	if !bytes.Contains(data, []byte("kubeadm.k8s.io/")) && !bytes.Contains(data, []byte(".config.k8s.io/")) {
		return nil
	}
	line := 1
	for _, document := range documentStart.Split(string(data), -1) {
		var file *configFile
		if err := yaml.Unmarshal([]byte(document), &file); err != nil || file != nil && file.settings() == nil {
			return nil
		}
		if file != nil {
			start := line + strings.Count(document[:len(document)-len(strings.TrimLeft(document, "\r\n"))], "\n")
			ref := model.Ref{APIVersion: file.APIVersion, Kind: file.Kind, Name: filepath.Base(name)}
			configs = append(configs, model.Config{Origin: model.Origin{Ref: ref, InChange: true, Source: model.Location{File: name, Line: start}}, Settings: file.settings()})
		}
		line += strings.Count(document, "\n")
	}
	return configs
}
