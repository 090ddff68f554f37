csi-plugin-built-in:
  - versions: velero=1.14.1
    objects: |
      {apiVersion: apps/v1, kind: Deployment, metadata: {name: a},
       spec: {template: {spec: {initContainers: [{image: velero/velero-plugin-for-csi}]}}}}
    twins: {for-csi: for-aws, 1.14.1: 1.13.2}

restic-uploader:
  - versions: velero=1.17.2
    container: "{image: velero/velero, args: [server, --uploader-type=restic]}"
    twins: {restic: kopia, 1.17.2: 1.16.2}

maintenance-job-flags:
  - versions: velero=1.17.2
    container: "{image: velero/velero, args: [server, --keep-latest-maintenance-jobs=3]}"
    twins: {keep-latest-maintenance-jobs: client-qps, 1.17.2: 1.16.2}

restic-flags-renamed:
  - versions: velero=1.10.3
    container: "{image: velero/velero, args: [server, --default-volumes-to-restic]}"
    twins: {to-restic: to-fs-backup, 1.10.3: 1.9.7}
  - versions: velero=1.10.3
    container: "{image: velero/velero, args: [restic, server]}"
    twins: {restic: node-agent}

node-agent-config-not-read:
  - versions: velero=1.14.1..1.15.2
    container: "{image: velero/velero, args: [node-agent, server]}"
    objects: "{apiVersion: v1, kind: ConfigMap, metadata: {name: node-agent-config}}"
    twins: {"server]": "server, --node-agent-configmap=node-agent-config]"}

data-mover-crds-missing:
  - versions: velero=1.12.4
    container: "{image: 'velero/velero:v1.12.4'}"
    objects: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: backups.velero.io}}
      ---
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: restores.velero.io}}
    twins: {restores: datauploads, v1.12.4: v1.11.1}
