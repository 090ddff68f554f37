package keda

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type (
	parentRelease     struct{ Chart, Release string }
	releaseFlags      struct{ Namespace, Release string }
	managedParameters struct{ Manager, Next message.Message }
	operatorPair      struct{ Installed, Next model.Ref }

	imageParameters struct {
		Operator model.Ref
		Image    string
	}
	duplicateParameters struct {
		Namespace      string
		Other          message.Message
		OtherNamespace string
	}
	aksUpgrade struct {
		Kubernetes matrix.Version
		KEDA       []matrix.Version
	}
)

const (
	aksText = "managed by the AKS add-on"
	olmText = "managed by an operator (OpenShift's Custom Metrics Autoscaler or KEDA's own)"
	// Every method of removal can delete the CRDs, and with them all of KEDA's objects.
	backupText = "save the ScaledObjects, ScaledJobs and authentications, then "
)

// The reasons of keda.managed.
var (
	versionsUnchanged     = message.FixedReason("keda-and-kubernetes-unchanged", "the change involves neither KEDA nor Kubernetes")
	installerNeedsCluster = message.FixedReason("keda-installer-needs-cluster", "detecting KEDA's installer needs a cluster")
	noOperator            = message.FixedReason("no-keda-operator", "has no KEDA operator")
	singleOperator        = message.Reason[message.Message]("single-keda-operator", "is {{.}}, and no other KEDA watches the same namespaces")

	kedaIsSubchart = message.Reason[parentRelease]("keda-is-subchart",
		"is part of chart {{.Chart}}, so KEDA's own chart would replace all of release {{.Release}} or make a second KEDA")
	versionSetByOperator = message.FixedReason("keda-version-chosen-by-operator", "is "+olmText+", whose releases decide its version")
	duplicatesManaged    = message.Reason[managedParameters]("keda-duplicates-managed",
		"is {{.Manager}}, so installing {{.Next}} would make a second KEDA")
	addsSecondOperator = message.Reason[operatorPair]("keda-operator-not-replaced",
		"runs as {{.Installed.Namespace}}/{{.Installed.Name}}, so {{.Next.Namespace}}/{{.Next.Name}} would be a second KEDA")
	duplicateOperator = message.Reason[duplicateParameters]("duplicate-keda-operator",
		"in namespace {{.Namespace}} is a second KEDA, beside {{.Other}} in namespace {{.OtherNamespace}}")

	catalogMayUpgrade = message.Reason[matrix.Version]("keda-upgraded-by-catalog",
		"is "+olmText+", which the catalog of Kubernetes {{.}} may upgrade to a newer KEDA")
	aksVersionUndocumented = message.Reason[matrix.Version]("keda-aks-version-undocumented",
		"is "+aksText+" and may be upgraded with the cluster; Microsoft documents no KEDA for Kubernetes {{.}}")
	aksUpgradesKEDA = message.Reason[aksUpgrade]("keda-upgraded-by-aks",
		"is "+aksText+`, so the upgrade to Kubernetes {{.Kubernetes}} moves it to KEDA {{join .KEDA " or "}}`)
)

// The fragments, the evidence and the remediations of keda.managed.
var (
	managedByAKS  = message.Fixed(aksText)
	managedByOLM  = message.Fixed(olmText)
	selfManaged   = message.Fixed("not managed by the platform")
	operatorImage = message.Define[imageParameters]("Deployment {{.Operator.Namespace}}/{{.Operator.Name}} runs {{.Image}}")

	disableAddOn = message.Fixed(
		backupText + `disable the add-on: az aks update --resource-group "$RESOURCE_GROUP" --name "$CLUSTER" --disable-keda`)
	deleteController = message.Fixed(backupText + "delete the KedaController and uninstall its operator")
	uninstallKEDA    = message.Define[string](backupText + "uninstall the KEDA in namespace {{.}}")

	avoidSecondInstall = message.Fixed("a chart or manifests would make a second KEDA")
	keepPlatformKEDA   = message.Fixed("keep the platform's KEDA and drop this change")
	separateNamespaces = message.Fixed("give each its own namespaces to watch")
	approveManually    = message.Fixed("set installPlanApproval: Manual on the operator's Subscription, and check its next KEDA with --keda")
	findAKSVersion     = message.Fixed("find the version in the AKS release notes, and check it with --keda VERSION --only keda.objects")
	fixObjectsFirst    = message.Define[matrix.Version]("before the cluster upgrade, fix what keda.objects reports for KEDA {{.}}")
	upgradeInPlace     = message.Define[releaseFlags](
		"upgrade the installed KEDA in place (--namespace {{quote .Namespace}}{{with .Release}} --release {{quote .}}{{end}})")
)

func describeManager(keda model.KEDA) message.Message {
	switch keda.Installer {
	case model.ByAKS:
		return managedByAKS
	case model.ByOperator:
		return managedByOLM
	}
	return selfManaged
}

func describeRemoval(keda model.KEDA) message.Message {
	switch keda.Installer {
	case model.ByAKS:
		return disableAddOn
	case model.ByOperator:
		return deleteController
	}
	return uninstallKEDA.With(keda.Namespace)
}
