# Changes in what a stock API server accepts. A row that a feature gate controls has the gate's name.
behaviours:
  # The server judges unknown fields, so Helm and kubectl no longer do it themselves.
  - {name: ServerSideFieldValidation, since: "1.25", source: 'k8s.io/apiserver pkg/features/kube_features.go'}
  # A CRD's x-kubernetes-validations are enforced.
  - {name: CustomResourceValidationExpressions, since: "1.25", source: 'k8s.io/apiserver pkg/features/kube_features.go'}
  # A claim without a storage class may be given one.
  - {name: RetroactiveDefaultStorageClass, since: "1.26", source: 'k8s.io/kubernetes pkg/features/kube_features.go'}
  # An indexed Job's completions may change together with its parallelism.
  - {name: ElasticIndexedJob, since: "1.27", source: 'k8s.io/kubernetes pkg/features/kube_features.go'}
  # A CSIDriver's fsGroupPolicy and podInfoOnMount may change.
  - {name: MutableCSIDriver, since: "1.30", source: 'k8s.io/kubernetes pkg/apis/storage/validation/validation.go'}
  # An update of a custom resource may keep a value that its schema no longer allows.
  - {name: CRDValidationRatcheting, since: "1.30", source: 'k8s.io/apiextensions-apiserver pkg/features/kube_features.go'}
  # A claim's request may shrink while it stays above the volume's capacity.
  - {name: RecoverVolumeExpansionFailure, since: "1.32", source: 'k8s.io/kubernetes pkg/features/kube_features.go'}
  # A StatefulSet's revisionHistoryLimit may change.
  - {name: MutableRevisionHistoryLimit, since: "1.33", source: 'k8s.io/kubernetes pkg/apis/apps/validation/validation.go'}
  # A StatefulSet's pod is validated with it, and not only when its controller creates one.
  - {name: StatefulSetPodValidation, since: "1.34", source: 'k8s.io/kubernetes pkg/apis/apps/validation/validation.go'}
  # An HPA's scaleTargetRef.apiVersion must have an API group, unless an update leaves the target as it is.
  - {name: HPATargetGroupValidation, since: "1.34", source: 'k8s.io/kubernetes pkg/apis/autoscaling/validation/validation.go'}
  # A suspended Job's container resources may change.
  - {name: MutablePodResourcesForSuspendedJobs, since: "1.36", source: 'k8s.io/kubernetes pkg/features/kube_features.go'}
