package apiserver

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

func (c *ruleChecker) service(object []byte) {
	spec, root := specOf[corev1.ServiceSpec](object), &fieldPath{name: "/spec"}
	c.oneOf(root, "type", string(spec.Type), "ClusterIP", "NodePort", "LoadBalancer", "ExternalName")
	isHeadless := spec.ClusterIP == corev1.ClusterIPNone || slices.Contains(spec.ClusterIPs, corev1.ClusterIPNone)
	isInternal := spec.Type == corev1.ServiceTypeClusterIP || spec.Type == "" && c.isWhole
	// When its type changes, a server drops what only the old one needs.
	if c.old != nil && specOf[corev1.ServiceSpec](c.old).Type != corev1.ServiceTypeClusterIP {
		isInternal = false
	}
	c.reportIf(c.isWhole && len(spec.Ports) == 0 && !isHeadless && spec.Type != corev1.ServiceTypeExternalName, root, "ports", required)
	isExternal := spec.Type == corev1.ServiceTypeNodePort || spec.Type == corev1.ServiceTypeLoadBalancer
	c.reportIf(isHeadless && isExternal, root, "clusterIP", headlessForbidden)
	c.reportIf(isInternal && spec.ExternalTrafficPolicy != "" && len(spec.ExternalIPs) == 0, root, "externalTrafficPolicy", needsExternalType)
	var names []string
	for i, port := range spec.Ports {
		parent := root.item("ports", i)
		if port.Name != "" {
			c.uniqueName(parent, port.Name, &names)
		}
		c.reportIf(port.Name == "" && len(spec.Ports) > 1, parent, "name", portNameRequired)
		c.portNumber(parent, "port", port.Port)
		c.oneOf(parent, "protocol", string(port.Protocol), "TCP", "UDP", "SCTP")
		if port.TargetPort.IntVal != 0 || port.TargetPort.StrVal != "" {
			c.port(parent, "targetPort", port.TargetPort)
		}
		c.reportIf(isInternal && port.NodePort != 0, parent, "nodePort", needsExternalType)
		c.reportIf(slices.ContainsFunc(spec.Ports[:i], func(other corev1.ServicePort) bool {
			return other.Port == port.Port && cmp.Or(other.Protocol, corev1.ProtocolTCP) == cmp.Or(port.Protocol, corev1.ProtocolTCP)
		}), parent, "", duplicatePort)
	}
}
