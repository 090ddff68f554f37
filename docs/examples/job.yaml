# Checks the cluster from inside it, and stops an Argo CD sync or a Helm upgrade by failing.
# Apply rbac/role.yaml, rbac/account.yaml and rbac/secrets-role.yaml first: a hook runs before the other manifests are applied.
apiVersion: batch/v1
kind: Job
metadata:
  name: keda-preflight
  namespace: keda-preflight
  annotations:
    # Keep the two annotations of your tool. The Job is retained until the next run, so that its log can be read.
    argocd.argoproj.io/hook: PreSync
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
    helm.sh/hook: pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  backoffLimit: 0
  activeDeadlineSeconds: 300
  template:
    spec:
      serviceAccountName: keda-preflight
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: check
          # A placeholder: build the Containerfile and push it to your registry.
          image: registry.example.com/keda-preflight:VERSION
          # While Helm runs a hook, the hook's own release is pending.
          args: [check, --keda, "2.14", --ignore, release.pending]
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
