package platform

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/message"
)

type featureParameters struct {
	// Use says how the object uses the feature, and Effect what its removal does.
	Use, Effect    message.Message
	Since, Removed matrix.Version
	EnabledBy      string
	// OnlyOnKubeadm is true if the row applies to kubeadm, and the cluster's distribution is not known.
	OnlyOnKubeadm bool
}

type featureReplacement struct {
	Name, Replacement string
	Since             matrix.Version
}

type workloadCounts struct {
	Workloads, Volumes int
	Target             matrix.Version
}

const (
	ifKubeadm   = "{{if .OnlyOnKubeadm}}, if kubeadm created the cluster{{end}}"
	needsDriver = "uses the volume plugin {{.Name}}, which needs the CSI driver {{.Replacement}} since Kubernetes {{.Since}}"
)

var (
	featureRemoved = message.Reason[featureParameters]("feature-removed",
		"{{.Use}}, which Kubernetes {{.Since}} removed: {{.Effect}}"+ifKubeadm)
	featureDisabled = message.Reason[featureParameters]("feature-disabled",
		"{{.Use}}, which Kubernetes {{.Since}} disabled unless {{.EnabledBy}} is set: {{.Effect}}"+ifKubeadm)
	featureDeprecated = message.Reason[featureParameters]("feature-deprecated",
		"{{.Use}}, deprecated since Kubernetes {{.Since}}{{if set .Removed}} and removed in {{.Removed}}{{end}}"+ifKubeadm)
	driverMissing  = message.Reason[featureReplacement]("csi-driver-missing", needsDriver+", and that driver is not installed")
	driverRequired = message.Reason[featureReplacement]("csi-driver-required", needsDriver)
	taintReplaced  = message.Reason[featureReplacement]("taint-replaced", "tolerates the taint {{.Name}} but not {{.Replacement}}, "+
		"which kubeadm sets since Kubernetes {{.Since}}: its pods are not scheduled on control plane nodes")
	serverWarning     = message.Reason[message.External]("server-warning", "the API server warns: {{.}}")
	featuresSupported = message.Reason[workloadCounts]("features-supported",
		`{{count .Workloads "workload"}} and {{count .Volumes "volume"}} use nothing that Kubernetes {{.Target}} has removed`)
)

// Fragments for featureParameters.
var (
	usesProvisioner  = message.Define[string]("has the provisioner {{.}}")
	usesVolumePlugin = message.Define[string]("uses the volume plugin {{.}}")
	usesAnnotation   = message.Define[string]("has the annotation {{.}}")
	usesNodeLabel    = message.Define[string]("requires nodes with the label {{.}}")
	usesProxyMode    = message.Define[string]("runs kube-proxy in the mode {{.}}")

	claimsStayPending = message.Fixed("its new claims stay pending")
	mountFails        = message.Fixed("no pod can mount it")
	annotationIgnored = message.Fixed("it is ignored")
	podsUnschedulable = message.Fixed("its pods cannot be scheduled")
	proxyFails        = message.Fixed("kube-proxy does not start")
)

var (
	replaceFeature      = message.Define[string]("replace it with {{.}}")
	replaceStorageClass = message.Fixed("create a StorageClass for a CSI driver, and delete this one")
	migrateVolume       = message.Fixed("migrate the data to a volume of a CSI driver")
	installDriver       = message.Define[string]("install the CSI driver {{.}}")
	verifyDriver        = message.Define[string]("verify that the CSI driver {{.}} is installed")
	addToleration       = message.Define[string]("add a toleration for {{.}}")
	followWarning       = message.Fixed("change the object as the warning describes")
)
