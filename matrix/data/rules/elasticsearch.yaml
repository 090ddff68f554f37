rules:
  - id: skips-7.17-on-kept-volume
    component: elasticsearch
    crosses: 7.17
    versions: [{from: 8.0, before: 9.0}]
    match:
      images: [elasticsearch]
      condition: >-
        container.?volumeMounts.orValue([]).exists(mount, mount.mountPath.matches('^/(usr/share|bitnami)/elasticsearch/data/?$') &&
        ( object.spec.?volumeClaimTemplates.orValue([]).exists(claim, claim.metadata.name == mount.name) ||
        object.spec.template.spec.?volumes.orValue([]).exists(v, v.name == mount.name && has(v.persistentVolumeClaim))))
    status: fail
    message: Elasticsearch 8.0 or later does not start on the data of a release before 7.17, which this persistent volume has
    fix: upgrade to 7.17 first; or dump the data and restore it to a new volume
    source: Elasticsearch Guide 8.13, "Rolling upgrade"

  - id: skips-8.19-on-kept-volume
    component: elasticsearch
    crosses: 8.19
    versions: [{from: 9.1}]
    match:
      images: [elasticsearch]
      condition: >-
        container.?volumeMounts.orValue([]).exists(mount, mount.mountPath.matches('^/(usr/share|bitnami)/elasticsearch/data/?$') &&
        ( object.spec.?volumeClaimTemplates.orValue([]).exists(claim, claim.metadata.name == mount.name) ||
        object.spec.template.spec.?volumes.orValue([]).exists(v, v.name == mount.name && has(v.persistentVolumeClaim))))
    status: fail
    message: Elasticsearch 9.1 or later does not start on the data of a release before 8.19, which this persistent volume has
    fix: upgrade to 8.19 first; or dump the data and restore it to a new volume
    source: elastic/docs-content deploy-manage/upgrade.md

  - id: skips-8.18-on-kept-volume
    component: elasticsearch
    crosses: 8.18
    versions: [{from: 9.0, before: 9.1}]
    match:
      images: [elasticsearch]
      condition: >-
        container.?volumeMounts.orValue([]).exists(mount, mount.mountPath.matches('^/(usr/share|bitnami)/elasticsearch/data/?$') &&
        ( object.spec.?volumeClaimTemplates.orValue([]).exists(claim, claim.metadata.name == mount.name) ||
        object.spec.template.spec.?volumes.orValue([]).exists(v, v.name == mount.name && has(v.persistentVolumeClaim))))
    status: fail
    message: Elasticsearch 9.0 or later does not start on the data of a release before 8.18, which this persistent volume has
    fix: upgrade to 8.18 first; or dump the data and restore it to a new volume
    source: elastic/docs-content#1685, its makers' upgrade paths for 9.0 and 9.1
