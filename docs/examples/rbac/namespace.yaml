# A service account with role.yaml bound in one namespace: kubectl apply -n NAMESPACE -f namespace.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: keda-preflight
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: keda-preflight
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: keda-preflight}
subjects:
  - {kind: ServiceAccount, name: keda-preflight}
