package platform

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/message"
)

type settingParameters struct {
	// Noun is the kind of setting, such as "feature gate".
	Component, Noun, Name string
	// Since is the Kubernetes version that introduced, disabled, locked or removed the setting.
	Since, Target matrix.Version
	EnabledBy     string
}

type settingCount struct {
	Target matrix.Version
	Count  int
}

const setsSetting = "sets the {{.Noun}} {{.Name}}, which Kubernetes {{.Since}} "

var (
	settingRemoved  = message.Reason[settingParameters]("setting-removed", setsSetting+"removed, so {{.Component}} exits at startup")
	settingDisabled = message.Reason[settingParameters]("setting-disabled",
		setsSetting+"disabled unless {{.EnabledBy}} is set, so {{.Component}} exits at startup")
	settingLocked = message.Reason[settingParameters]("setting-locked",
		setsSetting+"locked to the opposite value, so {{.Component}} exits at startup")
	settingTooNew = message.Reason[settingParameters]("setting-not-introduced",
		setsSetting+"introduced, so {{.Component}} {{.Target}} exits at startup unless a patch release backported it")
	configInvalid = message.Reason[string]("component-config-invalid", "has an invalid component configuration in {{.}}")
	settingsValid = message.Reason[settingCount]("settings-accepted", `Kubernetes {{.Target}} removes none of {{count .Count "setting"}}`)

	correctConfig     = message.Define[string]("correct the YAML in {{.}}; the value of a feature gate must be true or false")
	removeSetting     = message.Define[string]("remove {{.}}")
	migrateConfig     = message.Define[string]("migrate the configuration to {{.}}")
	useExternalCloud  = message.Fixed("install the provider's cloud-controller-manager, and set --cloud-provider=external")
	removeKubeadmFlag = message.Fixed("`kubeadm upgrade` regenerates this manifest without the flag; " +
		"remove it from any patch or tool that adds it")
)
