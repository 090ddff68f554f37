# Helm stores releases in Secrets, and RBAC cannot distinguish them from other Secrets:
# this lets the account of account.yaml read EVERY Secret in the cluster.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: keda-preflight-secrets
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: keda-preflight-secrets
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: keda-preflight-secrets}
subjects:
  - {kind: ServiceAccount, name: keda-preflight, namespace: keda-preflight}
