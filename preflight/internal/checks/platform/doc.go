// Package platform has the checks of nodes, admission webhooks, workloads and the settings of Kubernetes components.
package platform
