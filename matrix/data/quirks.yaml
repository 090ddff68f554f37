quirks:
  # Every HorizontalPodAutoscaler passes through autoscaling/v1, which has one field for CPU
  # utilization and an annotation for all other metrics. That reorders them and corrupts dry runs.
  - name: hpa-stored-as-v1
    ended: "1.27"
    source: k8s.io/kubernetes pkg/apis/autoscaling/install; seen on kube-apiserver 1.20 to 1.25
  # Of a KEDA before this one, the scalers' tables do not have the settings. The generator begins here,
  # and so does a part of a scaler that has no `since`. A row in a user's file does not move it.
  - name: keda-settings-not-described
    ended: "2.14.0"
    source: kedacore/keda v2.14.0 pkg/scalers, the oldest that scaler-tags.yaml and scalers.yaml were read from
  # When nothing says which KEDA runs today, a fix that needs no later one than this is given without a condition.
  - name: keda-taken-as-out-of-use
    ended: "2.10"
    source: this project's choice; KEDA 2.10 is the first with admission webhooks (kedacore/keda CHANGELOG.md)
  # From this KEDA on, the operator sends a ServiceAccount token only if its settings approve the token's audience.
  - name: keda-token-audiences-not-enforced
    ended: "2.21"
    source: kedacore/keda v2.21.0 pkg/scaling/resolver/service_account_token.go and hashicorpvault_handler.go
