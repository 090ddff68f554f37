# One row for each minor of KEDA, read from kedacore/keda at the minor's tags and from kedacore/keda-docs.
#
# tested:   operate/cluster.md. For 2.0-2.5 it names a floor and no ceiling, which is no window.
# requires: the APIs that KEDA's programs call whatever the triggers are, beyond the core group.
#           HorizontalPodAutoscaler, Deployment, StatefulSet, Job: the controllers and the resolver.
#           TokenReview, SubjectAccessReview: the metrics server's delegated authentication.
#           Lease: leader election, since controller-runtime 0.10 in 2.5.
#           ValidatingWebhookConfiguration, APIService: certificate rotation, since 2.10.
#           events.k8s.io Event: the event recorder, since 2.20.
# kinds:    config/crd/bases.
keda:
  - version: "2.0"
    releases: [2.0.0]
    requires: &requires-2-0
      - autoscaling/v2beta2/HorizontalPodAutoscaler
      - apps/v1/Deployment
      - apps/v1/StatefulSet
      - batch/v1/Job
      - authentication.k8s.io/v1/TokenReview
      - authorization.k8s.io/v1/SubjectAccessReview
    kinds: &kinds-2-0
      - keda.sh/v1alpha1/ScaledJob
      - keda.sh/v1alpha1/ScaledObject
      - keda.sh/v1alpha1/TriggerAuthentication
    source: kedacore/keda v2.0.0; kedacore/keda-docs content/docs/2.0/operate/cluster.md
  - version: "2.1"
    releases: [2.1.0]
    requires: *requires-2-0
    kinds: &kinds-2-1
      - keda.sh/v1alpha1/ClusterTriggerAuthentication
      - keda.sh/v1alpha1/ScaledJob
      - keda.sh/v1alpha1/ScaledObject
      - keda.sh/v1alpha1/TriggerAuthentication
    source: kedacore/keda v2.1.0; kedacore/keda-docs content/docs/2.1/operate/cluster.md
  - version: "2.2"
    releases: [2.2.0]
    requires: *requires-2-0
    kinds: *kinds-2-1
    source: kedacore/keda v2.2.0; kedacore/keda-docs content/docs/2.2/operate/cluster.md
  - version: "2.3"
    releases: [2.3.0]
    requires: *requires-2-0
    kinds: *kinds-2-1
    source: kedacore/keda v2.3.0; kedacore/keda-docs content/docs/2.3/operate/cluster.md
  - version: "2.4"
    releases: [2.4.0]
    requires: *requires-2-0
    kinds: *kinds-2-1
    source: kedacore/keda v2.4.0; kedacore/keda-docs content/docs/2.4/operate/cluster.md
  - version: "2.5"
    releases: [2.5.0]
    requires: &requires-2-5
      - autoscaling/v2beta2/HorizontalPodAutoscaler
      - apps/v1/Deployment
      - apps/v1/StatefulSet
      - batch/v1/Job
      - authentication.k8s.io/v1/TokenReview
      - authorization.k8s.io/v1/SubjectAccessReview
      - coordination.k8s.io/v1/Lease
    kinds: *kinds-2-1
    source: kedacore/keda v2.5.0; kedacore/keda-docs content/docs/2.5/operate/cluster.md
  - version: "2.6"
    tested: {min: "1.17", max: "1.25"}
    releases: [2.6.0, 2.6.1]
    requires: *requires-2-5
    kinds: *kinds-2-1
    source: kedacore/keda v2.6.1; kedacore/keda-docs content/docs/2.6/operate/cluster.md
  - version: "2.7"
    tested: {min: "1.17", max: "1.25"}
    releases: [2.7.0, 2.7.1]
    requires: *requires-2-5
    kinds: *kinds-2-1
    source: kedacore/keda v2.7.1; kedacore/keda-docs content/docs/2.7/operate/cluster.md
  - version: "2.8"
    tested: {min: "1.17", max: "1.25"}
    releases: [2.8.0, 2.8.1, 2.8.2]
    requires: *requires-2-5
    kinds: *kinds-2-1
    source: kedacore/keda v2.8.2; kedacore/keda-docs content/docs/2.8/operate/cluster.md
  - version: "2.9"
    tested: {min: "1.23", max: "1.25"}
    releases: [2.9.0, 2.9.1, 2.9.2, 2.9.3]
    requires: &requires-2-9
      - autoscaling/v2/HorizontalPodAutoscaler
      - apps/v1/Deployment
      - apps/v1/StatefulSet
      - batch/v1/Job
      - authentication.k8s.io/v1/TokenReview
      - authorization.k8s.io/v1/SubjectAccessReview
      - coordination.k8s.io/v1/Lease
    kinds: *kinds-2-1
    source: kedacore/keda v2.9.3; kedacore/keda-docs content/docs/2.9/operate/cluster.md
  - version: "2.10"
    tested: {min: "1.24", max: "1.26"}
    releases: [2.10.0, 2.10.1]
    requires: &requires-2-10
      - autoscaling/v2/HorizontalPodAutoscaler
      - apps/v1/Deployment
      - apps/v1/StatefulSet
      - batch/v1/Job
      - authentication.k8s.io/v1/TokenReview
      - authorization.k8s.io/v1/SubjectAccessReview
      - coordination.k8s.io/v1/Lease
      - admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
      - apiregistration.k8s.io/v1/APIService
    kinds: *kinds-2-1
    source: kedacore/keda v2.10.1; kedacore/keda-docs content/docs/2.10/operate/cluster.md
  - version: "2.11"
    tested: {min: "1.25", max: "1.27"}
    releases: [2.11.0, 2.11.1, 2.11.2]
    requires: *requires-2-10
    kinds: *kinds-2-1
    source: kedacore/keda v2.11.2; kedacore/keda-docs content/docs/2.11/operate/cluster.md
  - version: "2.12"
    tested: {min: "1.26", max: "1.28"}
    releases: [2.12.0, 2.12.1]
    requires: *requires-2-10
    kinds: *kinds-2-1
    source: kedacore/keda v2.12.1; kedacore/keda-docs content/docs/2.12/operate/cluster.md
  - version: "2.13"
    tested: {min: "1.27", max: "1.29"}
    releases: [2.13.0, 2.13.1]
    requires: *requires-2-10
    kinds: &kinds-2-13
      - eventing.keda.sh/v1alpha1/CloudEventSource
      - keda.sh/v1alpha1/ClusterTriggerAuthentication
      - keda.sh/v1alpha1/ScaledJob
      - keda.sh/v1alpha1/ScaledObject
      - keda.sh/v1alpha1/TriggerAuthentication
    source: kedacore/keda v2.13.1; kedacore/keda-docs content/docs/2.13/operate/cluster.md
  - version: "2.14"
    tested: {min: "1.27", max: "1.29"}
    releases: [2.14.0, 2.14.1]
    requires: *requires-2-10
    kinds: *kinds-2-13
    source: kedacore/keda v2.14.1; kedacore/keda-docs content/docs/2.14/operate/cluster.md
  - version: "2.15"
    tested: {min: "1.28", max: "1.30"}
    releases: [2.15.0, 2.15.1]
    requires: *requires-2-10
    kinds: *kinds-2-13
    source: kedacore/keda v2.15.1; kedacore/keda-docs content/docs/2.15/operate/cluster.md
  - version: "2.16"
    tested: {min: "1.29", max: "1.31"}
    releases: [2.16.0, 2.16.1]
    requires: *requires-2-10
    kinds: &kinds-2-16
      - eventing.keda.sh/v1alpha1/CloudEventSource
      - eventing.keda.sh/v1alpha1/ClusterCloudEventSource
      - keda.sh/v1alpha1/ClusterTriggerAuthentication
      - keda.sh/v1alpha1/ScaledJob
      - keda.sh/v1alpha1/ScaledObject
      - keda.sh/v1alpha1/TriggerAuthentication
    source: kedacore/keda v2.16.1; kedacore/keda-docs content/docs/2.16/operate/cluster.md
  - version: "2.17"
    tested: {min: "1.30", max: "1.32"}
    releases: [2.17.0, 2.17.1, 2.17.2, 2.17.3]
    requires: *requires-2-10
    kinds: *kinds-2-16
    source: kedacore/keda v2.17.3; kedacore/keda-docs content/docs/2.17/operate/cluster.md
  - version: "2.18"
    tested: {min: "1.31", max: "1.33"}
    releases: [2.18.0, 2.18.1, 2.18.2, 2.18.3]
    requires: *requires-2-10
    kinds: *kinds-2-16
    source: kedacore/keda v2.18.3; kedacore/keda-docs content/docs/2.18/operate/cluster.md
  - version: "2.19"
    tested: {min: "1.32", max: "1.34"}
    releases: [2.19.0]
    requires: *requires-2-10
    kinds: *kinds-2-16
    source: kedacore/keda v2.19.0; kedacore/keda-docs content/docs/2.19/operate/cluster.md
  - version: "2.20"
    tested: {min: "1.33", max: "1.35"}
    releases: [2.20.0, 2.20.1, 2.20.2]
    requires: &requires-2-20
      - autoscaling/v2/HorizontalPodAutoscaler
      - apps/v1/Deployment
      - apps/v1/StatefulSet
      - batch/v1/Job
      - authentication.k8s.io/v1/TokenReview
      - authorization.k8s.io/v1/SubjectAccessReview
      - coordination.k8s.io/v1/Lease
      - admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
      - apiregistration.k8s.io/v1/APIService
      - events.k8s.io/v1/Event
    kinds: *kinds-2-16
    source: kedacore/keda v2.20.2; kedacore/keda-docs content/docs/2.20/operate/cluster.md
  - version: "2.21"
    tested: {min: "1.34", max: "1.36"}
    releases: [2.21.0, 2.21.1, 2.21.2]
    requires: *requires-2-20
    kinds: *kinds-2-16
    source: kedacore/keda v2.21.2; kedacore/keda-docs content/docs/2.21/operate/cluster.md
