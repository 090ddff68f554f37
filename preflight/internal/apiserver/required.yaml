# The fields that a server requires, by Go type. A name with a version applies to that version only.
# Source: pkg/apis/*/validation/validation.go of k8s.io/kubernetes, and apiextensions-apiserver's.
# TestRequiredFieldsAgreeWithServer compares the rows with real servers, on fixtures/required-fields.yaml.
#
#   required    Each of these fields must be set. A field may be a path, such as resources.requests.storage,
#               and may end with the key of a map, such as data.tls.crt.
#   anyOf       At least one must be set.
#   oneOf       Exactly one must be set.
#   exclusive   At most one may be set.
#   example     The message names these fields in place of a long anyOf or oneOf.
#   oneItemSets LIST.FIELD: exactly one item of the list must set the field.
#   when        The row applies only if these fields have these values.
#   ifSet       The row applies only if this field is set.
#   inKind      The row applies only in an object of this kind.
#   completeIf  A manifest that sets one of these fields describes the whole struct, and is not a patch.

admissionregistration/v1.MutatingWebhook: &webhook
  - {required: [name, clientConfig, sideEffects, admissionReviewVersions], completeIf: [rules]}
admissionregistration/v1.ValidatingWebhook: *webhook
admissionregistration.RuleWithOperations: [{required: [operations, apiGroups, apiVersions, resources]}]
admissionregistration.ServiceReference: [{required: [name, namespace]}]
admissionregistration.WebhookClientConfig: [{oneOf: [url, service]}]

apiextensions/v1.CustomResourceDefinition: [{required: [spec]}]
apiextensions/v1.CustomResourceDefinitionNames: [{required: [plural, kind]}]
apiextensions/v1.CustomResourceDefinitionSpec:
  - {required: [group, names, scope, versions], oneItemSets: versions.storage, completeIf: [names]}
apiextensions/v1.CustomResourceDefinitionVersion: [{required: [name, schema.openAPIV3Schema]}]
# Only the root of a schema is decoded.
apiextensions/v1.JSONSchemaProps: [{anyOf: [type, x-kubernetes-preserve-unknown-fields]}]

apps/v1.DaemonSetSpec: &workload
  - {required: [selector], anyOf: [selector.matchLabels, selector.matchExpressions]}
apps/v1.DeploymentSpec: *workload
apps/v1.ReplicaSetSpec: *workload
apps/v1.StatefulSet: [{required: [spec]}] # Before 1.34, its missing containers are only a warning.
apps/v1.StatefulSetSpec: *workload

autoscaling.CrossVersionObjectReference: [{required: [kind, name]}]
autoscaling.HorizontalPodAutoscaler: [{required: [spec]}]
autoscaling.HorizontalPodAutoscalerSpec: [{required: [scaleTargetRef, maxReplicas], completeIf: [scaleTargetRef]}]
autoscaling/v2.ContainerResourceMetricSource:
  - {required: [name, container, target], oneOf: [target.averageUtilization, target.averageValue]}
autoscaling/v2.ExternalMetricSource: [{required: [metric, target], oneOf: [target.value, target.averageValue]}]
autoscaling/v2.HPAScalingPolicy: [{required: [type, value, periodSeconds]}]
autoscaling/v2.MetricIdentifier: [{required: [name]}]
autoscaling/v2.MetricSpec:
  - {required: [type]}
  - {when: {type: ContainerResource}, required: [containerResource]}
  - {when: {type: External}, required: [external]}
  - {when: {type: Object}, required: [object]}
  - {when: {type: Pods}, required: [pods]}
  - {when: {type: Resource}, required: [resource]}
autoscaling/v2.MetricTarget: [{required: [type]}]
autoscaling/v2.ObjectMetricSource: [{required: [describedObject, metric, target], anyOf: [target.value, target.averageValue]}]
autoscaling/v2.PodsMetricSource: [{required: [metric, target.averageValue]}]
autoscaling/v2.ResourceMetricSource: [{required: [name, target], oneOf: [target.averageUtilization, target.averageValue]}]

batch.CronJobSpec: [{required: [schedule]}]

core.CSIPersistentVolumeSource: [{required: [driver, volumeHandle]}]
core.CSIVolumeSource: [{required: [driver]}]
core.ConfigMapEnvSource: [{required: [name]}]
core.ConfigMapKeySelector: [{required: [name, key]}]
core.ConfigMapProjection: [{required: [name]}]
core.ConfigMapVolumeSource: [{required: [name]}]
core.DownwardAPIVolumeFile: [{required: [path], oneOf: [fieldRef, resourceFieldRef]}]
core.EnvFromSource: [{oneOf: [configMapRef, secretRef]}]
core.EnvVar: [{required: [name]}]
core.EnvVarSource: [{oneOf: [fieldRef, resourceFieldRef, configMapKeyRef, secretKeyRef, fileKeyRef]}]
core.EphemeralVolumeSource: [{required: [volumeClaimTemplate.spec]}]
core.ExecAction: [{required: [command]}]
core.HTTPHeader: [{required: [name]}]
core.HostAlias: [{required: [ip]}]
core.HostPathVolumeSource: [{required: [path]}]
core.KeyToPath: [{required: [key, path]}]
core.LifecycleHandler: [{oneOf: [exec, httpGet, tcpSocket, sleep]}]
core.LocalVolumeSource: [{required: [path]}]
core.NFSVolumeSource: [{required: [server, path]}]
core.NodeSelector: [{required: [nodeSelectorTerms]}]
core.NodeSelectorRequirement: &requirement
  - {required: [key, operator]}
  - {when: {operator: In}, required: [values]}
  - {when: {operator: NotIn}, required: [values]}
core.ObjectFieldSelector: [{required: [fieldPath]}]
core.PersistentVolume: [{required: [spec]}]
core.PersistentVolumeClaim:
  - {required: [spec]}
  - {inKind: StatefulSet, required: [metadata.name]}
core.PersistentVolumeClaimSpec: [{required: [accessModes, resources.requests.storage], completeIf: [accessModes, storageClassName]}]
core.PersistentVolumeClaimVolumeSource: [{required: [claimName]}]
core.PersistentVolumeSpec:
  - {required: [accessModes, capacity.storage], completeIf: [accessModes]}
  - {ifSet: local, required: [nodeAffinity]}
  - example: [csi, nfs, local]
    oneOf: [awsElasticBlockStore, azureDisk, azureFile, cephfs, cinder, csi, fc, flexVolume, flocker, gcePersistentDisk, glusterfs,
      hostPath, iscsi, local, nfs, photonPersistentDisk, portworxVolume, quobyte, rbd, scaleIO, storageos, vsphereVolume]
core.PodAffinityTerm: [{required: [topologyKey]}]
core.PodDNSConfigOption: [{required: [name]}]
core.PodSpec: [{when: {dnsPolicy: None}, required: [dnsConfig.nameservers]}]
core.PreferredSchedulingTerm: [{required: [weight]}]
core.ResourceFieldSelector: [{required: [resource]}]
core.SeccompProfile:
  - {required: [type]}
  - {when: {type: Localhost}, required: [localhostProfile]}
# A Secret with no data may be a stub whose keys another field manager supplies.
core.Secret:
  - {when: {type: kubernetes.io/basic-auth}, anyOf: [data.username, data.password], completeIf: [data]}
  - {when: {type: kubernetes.io/dockercfg}, required: [data..dockercfg]}
  - {when: {type: kubernetes.io/dockerconfigjson}, required: [data..dockerconfigjson]}
  - {when: {type: kubernetes.io/service-account-token}, required: [metadata.annotations.kubernetes.io/service-account.name]}
  - {when: {type: kubernetes.io/ssh-auth}, required: [data.ssh-privatekey]}
  - {when: {type: kubernetes.io/tls}, required: [data.tls.crt, data.tls.key]}
core.SecretEnvSource: [{required: [name]}]
core.SecretKeySelector: [{required: [name, key]}]
core.SecretProjection: [{required: [name]}]
core.SecretVolumeSource: [{required: [secretName]}]
core.ServiceAccountTokenProjection: [{required: [path]}]
core.ServiceSpec: [{when: {type: ExternalName}, required: [externalName]}]
core.Sysctl: [{required: [name]}]
core.Toleration:
  - {anyOf: [key, operator]}
  - {when: {operator: Equal}, required: [key]}
core.TopologySpreadConstraint: [{required: [maxSkew, topologyKey, whenUnsatisfiable]}]
core.VolumeMount: [{required: [mountPath]}]
core.VolumeNodeAffinity: [{required: [required]}]
core.WeightedPodAffinityTerm: [{required: [weight, podAffinityTerm]}]

meta.LabelSelectorRequirement: *requirement

networking.IPBlock: [{required: [cidr]}]
networking.IngressClass: [{required: [spec.controller]}]
networking.NetworkPolicyPeer: [{anyOf: [podSelector, namespaceSelector, ipBlock]}]
networking.NetworkPolicyPort: [{ifSet: endPort, required: [port]}]
networking/v1.HTTPIngressPath:
  - {required: [pathType, backend]}
  - {when: {pathType: Exact}, required: [path]}
  - {when: {pathType: Prefix}, required: [path]}
networking/v1.HTTPIngressRuleValue: [{required: [paths]}]
networking/v1.Ingress: [{required: [spec]}]
networking/v1.IngressBackend: [{oneOf: [service, resource]}]
networking/v1.IngressServiceBackend: [{required: [name, port]}]
networking/v1.IngressSpec: [{anyOf: [rules, defaultBackend]}]
networking/v1.ServiceBackendPort: [{oneOf: [number, name]}]

node/v1.RuntimeClass: [{required: [handler]}]

policy.PodDisruptionBudgetSpec: [{exclusive: [minAvailable, maxUnavailable]}]

rbac.ClusterRoleBinding: [{required: [roleRef]}]
rbac.PolicyRule:
  - {required: [verbs], oneOf: [resources, nonResourceURLs]}
  - {anyOf: [apiGroups, nonResourceURLs]}
rbac.RoleBinding: [{required: [roleRef]}]
rbac.RoleRef: [{required: [kind, name]}]
rbac.Subject:
  - {required: [kind, name]}
  - {inKind: ClusterRoleBinding, when: {kind: ServiceAccount}, required: [namespace]}

storage.StorageClass: [{required: [provisioner]}]
