package apiserver

import (
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// describesAll reports whether a pod's spec is no mere part of one. A part seldom repeats each image.
func (c *ruleChecker) describesAll(pod *corev1.PodSpec) bool {
	lacksImage := func(container corev1.Container) bool { return container.Image == "" }
	return c.isWhole || len(pod.Containers) > 0 && !slices.ContainsFunc(pod.Containers, lacksImage)
}

// pod validates a pod's spec. claims are the volumes that its controller adds.
func (c *ruleChecker) pod(pointer string, pod *corev1.PodSpec, claims []string) {
	root := &fieldPath{name: pointer}
	c.reportIf(c.isWhole && len(pod.Containers) == 0, root, "containers", required)
	var volumes, names []string
	for i := range pod.Volumes {
		parent := root.item("volumes", i)
		c.uniqueName(parent, pod.Volumes[i].Name, &volumes)
		c.reportIf(choices(pod.Volumes[i].VolumeSource) > 1, parent, "", multipleVolumeTypes)
	}
	for i := range pod.Containers {
		c.container(root.item("containers", i), pod, &pod.Containers[i], append(volumes, claims...), &names)
	}
	for i := range pod.InitContainers {
		c.container(root.item("initContainers", i), pod, &pod.InitContainers[i], append(volumes, claims...), &names)
	}
	for i, toleration := range pod.Tolerations {
		hasUnusedValue := toleration.Operator == corev1.TolerationOpExists && toleration.Value != ""
		c.reportIf(hasUnusedValue, root.item("tolerations", i), "operator", existsWithValue)
	}
}

// choices counts the fields that are set in a struct of which one may be.
func choices(union any) (set int) {
	for _, field := range reflect.ValueOf(union).Fields() {
		if !field.IsZero() {
			set++
		}
	}
	return set
}

func (c *ruleChecker) container(parent *fieldPath, pod *corev1.PodSpec, container *corev1.Container, volumes []string, names *[]string) {
	c.uniqueName(parent, container.Name, names)
	c.reportIf(c.isWhole && container.Image == "", parent, "image", required)
	c.oneOf(parent, "imagePullPolicy", string(container.ImagePullPolicy), "Always", "IfNotPresent", "Never")
	for i, port := range container.Ports {
		parent := parent.item("ports", i)
		if port.Name != "" {
			c.portName(parent, "name", port.Name)
			hasSameName := func(other corev1.ContainerPort) bool { return other.Name == port.Name }
			c.reportIf(slices.ContainsFunc(container.Ports[:i], hasSameName), parent, "name", duplicateValue)
		}
		c.portNumber(parent, "containerPort", port.ContainerPort)
		c.oneOf(parent, "protocol", string(port.Protocol), "TCP", "UDP", "SCTP")
	}
	for i, variable := range container.Env {
		c.reportIf(variable.Value != "" && variable.ValueFrom != nil, parent.item("env", i), "valueFrom", valueFromWithValue)
	}
	for i, mount := range container.VolumeMounts {
		parent := parent.item("volumeMounts", i)
		c.reportIf(!slices.Contains(volumes, mount.Name) && c.describesAll(pod), parent, "name", undefinedVolume)
		hasSamePath := func(other corev1.VolumeMount) bool { return other.MountPath == mount.MountPath }
		c.reportIf(slices.ContainsFunc(container.VolumeMounts[:i], hasSamePath), parent, "mountPath", duplicateValue)
		c.reportIf(path.IsAbs(mount.SubPath) || slices.Contains(strings.Split(mount.SubPath, "/"), ".."), parent, "subPath", notRelativePath)
	}
	c.probe(parent, "livenessProbe", container.LivenessProbe, pod)
	c.probe(parent, "readinessProbe", container.ReadinessProbe, pod)
	c.probe(parent, "startupProbe", container.StartupProbe, pod)
	for _, name := range slices.Sorted(maps.Keys(container.Resources.Limits)) {
		if request, isSet := container.Resources.Requests[name]; isSet && request.Cmp(container.Resources.Limits[name]) > 0 {
			c.reportIf(true, parent, "resources/requests", requestAboveLimit.With(string(name)))
		}
	}
	if s := container.SecurityContext; s != nil && s.Privileged != nil && s.AllowPrivilegeEscalation != nil {
		c.reportIf(*s.Privileged && !*s.AllowPrivilegeEscalation, parent, "securityContext", privilegedWithoutEscalation)
	}
}

func (c *ruleChecker) probe(parent *fieldPath, name string, probe *corev1.Probe, pod *corev1.PodSpec) {
	if probe == nil {
		return
	}
	handlers := choices(probe.ProbeHandler)
	c.reportIf(handlers > 1, parent, name, multipleProbeHandlers)
	c.reportIf(handlers == 0 && c.describesAll(pod), parent, name, noProbeHandler)
	c.reportIf(probe.SuccessThreshold > 1 && name != "readinessProbe", parent, name+"/successThreshold", notOne)
	if probe.HTTPGet != nil {
		c.port(parent, name+"/httpGet/port", probe.HTTPGet.Port)
	}
	if probe.TCPSocket != nil {
		c.port(parent, name+"/tcpSocket/port", probe.TCPSocket.Port)
	}
}
