# A service account with a cluster-wide binding of role.yaml.
# Anyone who can create a pod in its namespace can use it, so it has its own namespace.
apiVersion: v1
kind: Namespace
metadata:
  name: keda-preflight
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: keda-preflight
  namespace: keda-preflight
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: keda-preflight
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: keda-preflight}
subjects:
  - {kind: ServiceAccount, name: keda-preflight, namespace: keda-preflight}
