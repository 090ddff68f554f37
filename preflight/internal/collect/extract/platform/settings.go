package platform

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"keda-preflight/preflight/internal/image"
	"keda-preflight/preflight/internal/model"
)

// The kinds of setting, as the matrix names them. A flag's kind is its program.
const (
	FeatureGate     = "feature-gate"
	KubeadmGate     = "kubeadm-feature-gate"
	AdmissionPlugin = "admission-plugin"
	CloudProvider   = "cloud-provider"
	ProxyMode       = "proxy-mode"
	ConfigAPI       = "config-api"
	// Field is one that a row of the matrix is enabled by.
	Field = "field"
)

// The programs whose settings are read.
const (
	Kubeadm   = "kubeadm"
	Kubelet   = "kubelet"
	KubeProxy = "kube-proxy"
)

var (
	programName = regexp.MustCompile(`^(kube-(?:apiserver|controller-manager|scheduler|proxy))(?:-(?:amd64|arm64|arm|ppc64le|s390x))?$`)
	flagName    = regexp.MustCompile(`^--[a-z][a-z0-9_-]*$`)
	unquote     = strings.NewReplacer(`"`, "", `'`, "")
	// listFlags are the only flags whose values are kept, since any other may hold a credential.
	listFlags = map[string]string{
		"--feature-gates": FeatureGate, "--enable-admission-plugins": AdmissionPlugin, "--disable-admission-plugins": AdmissionPlugin,
		"--cloud-provider": CloudProvider, "--proxy-mode": ProxyMode,
	}
)

// detectComponent finds a program of Kubernetes by the command, which a shell or a log runner may wrap, or else by the image.
func detectComponent(container *corev1.Container) (program, tag string, settings []model.Setting) {
	image := image.Normalize(container.Image)
	var words []string
	for _, argument := range slices.Concat(container.Command, container.Args) {
		if strings.HasPrefix(argument, "--feature-gates=") {
			argument = strings.ReplaceAll(argument, " ", "")
		}
		words = append(words, strings.Fields(unquote.Replace(argument))...)
	}
	at := slices.IndexFunc(words, func(word string) bool {
		return !strings.HasPrefix(word, "-") && programName.MatchString(path.Base(word))
	})
	name := programName.FindStringSubmatch(path.Base(image.Repository))
	switch {
	case at >= 0 && (name != nil || at == 0 || strings.Contains(container.Name, path.Base(words[at]))):
		name, words = programName.FindStringSubmatch(path.Base(words[at])), words[at+1:]
	case name == nil || len(container.Command) > 0:
		return "", "", nil
	}
	for i, word := range words {
		flag, value, hasValue := strings.Cut(word, "=")
		if !hasValue && i+1 < len(words) {
			value = words[i+1]
		}
		settings = append(settings, parseFlag(name[1], flag, value)...)
	}
	return name[1], image.Tag, settings
}

func parseFlag(program, flag, value string) []model.Setting {
	if !flagName.MatchString(flag) {
		return nil
	}
	flag = strings.ReplaceAll(flag, "_", "-")
	settings := []model.Setting{{Program: program, Kind: program, Name: flag}}
	kind, isList := listFlags[flag]
	for item := range strings.SplitSeq(value, ",") {
		if item = strings.TrimSpace(item); !isList || item == "" {
			continue
		}
		if name, text, _ := strings.Cut(strings.TrimPrefix(item, "kube:"), "="); kind == FeatureGate {
			on, err := strconv.ParseBool(strings.TrimSpace(text))
			if err != nil {
				continue // It is a variable or a template.
			}
			item = formatGate(strings.TrimSpace(name), on)
		}
		settings = append(settings, model.Setting{Program: program, Kind: kind, Name: item})
	}
	return settings
}

func formatGate(gate string, on bool) string { return gate + "=" + strconv.FormatBool(on) }
