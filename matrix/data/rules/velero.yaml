rules:
  - id: csi-plugin-built-in
    component: velero
    versions: [{from: 1.14.0}]
    match:
      kinds: [apps/Deployment]
      forEach: /spec/template/spec/initContainers/*
      condition: item.?image.orValue('').contains('velero-plugin-for-csi')
    status: fail
    message: from 1.14 the CSI plugin is built in, and the server does not start if an init container installs it too
    fix: remove this init container (Helm value initContainers)
    source: vmware-tanzu/velero site/content/docs/v1.14/upgrade-to-1.14.md

  - id: restic-uploader
    component: velero
    versions: [{from: 1.17.0}]
    match:
      images: [velero/velero]
      condition: flags[?'uploader-type'].orValue('') == 'restic'
    status: fail
    message: from 1.17 the server exits on --uploader-type=restic
    fix: set the flag to kopia (Helm value configuration.uploaderType); existing restic backups can still be restored in 1.17 and 1.18
    source: vmware-tanzu/velero changelogs/CHANGELOG-1.17.md and pkg/cmd/server/server.go

  - id: maintenance-job-flags
    component: velero
    versions: [{from: 1.17.0}]
    match:
      images: [velero/velero]
      condition: flags.exists(name, name.matches('^(keep-latest-maintenance-jobs|maintenance-job-(cpu|mem)-(request|limit))$'))
    status: fail
    message: from 1.17 the server exits on --keep-latest-maintenance-jobs and on the --maintenance-job flags for CPU and memory
    fix: move these settings to the ConfigMap that --repo-maintenance-job-configmap names
    source: vmware-tanzu/velero changelogs/CHANGELOG-1.17.md

  - id: restic-flags-renamed
    component: velero
    versions: [{from: 1.10.0}]
    match:
      images: [velero/velero]
      condition: >-
        ['default-volumes-to-restic', 'restic-timeout', 'default-restic-prune-frequency'].exists(name, name in flags) ||
        container.?args[?0].orValue('') == 'restic'
    status: fail
    message: from 1.10 the container exits on the command restic and on the flags that have restic in their name
    fix: use the command node-agent, and the flags --default-volumes-to-fs-backup, --fs-backup-timeout and --default-repo-maintain-frequency
    source: vmware-tanzu/velero changelogs/CHANGELOG-1.10.md

  - id: node-agent-config-not-read
    component: velero
    crosses: 1.15.0
    match: {kinds: [ConfigMap], names: [node-agent-config]}
    unless:
      - {images: [velero/velero], condition: "'node-agent-configmap' in flags"}
    status: warn
    message: from 1.15 the node agent reads this ConfigMap only if a flag names it
    fix: add --node-agent-configmap=node-agent-config to the node agent (Helm value nodeAgent.extraArgs)
    source: vmware-tanzu/velero changelogs/CHANGELOG-1.15.md

  - id: data-mover-crds-missing
    component: velero
    versions: [{from: 1.12.0}]
    match:
      kinds: &crds [apiextensions.k8s.io/CustomResourceDefinition]
      names: [backups.velero.io]
    # The image shows that the new version is rendered. A chart that is not rendered may add the CRDs.
    requires:
      - {images: [velero/velero], condition: "!container.image.matches(':v1[.]([0-9]|1[01])[.]')"}
    unless:
      - {kinds: *crds, names: [datauploads.velero.io]}
    status: fail
    message: from 1.12 the server exits unless all its CRDs exist, and datauploads.velero.io does not
    fix: first run velero install --crds-only with the new release
    source: vmware-tanzu/velero pkg/cmd/server/server.go at v1.12.0
