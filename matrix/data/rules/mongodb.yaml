rules:
  - id: skips-5.0-on-kept-volume
    component: mongodb
    crosses: 5.0
    versions: [{from: 6.0, before: 7.0}]
    match:
      images: [mongo, bitnami/mongodb, bitnamilegacy/mongodb]
      condition: >-
        container.?volumeMounts.orValue([]).exists(mount, mount.mountPath.matches('^/(data/db|bitnami/mongodb)/?$') &&
        ( object.spec.?volumeClaimTemplates.orValue([]).exists(claim, claim.metadata.name == mount.name) ||
        object.spec.template.spec.?volumes.orValue([]).exists(v, v.name == mount.name && has(v.persistentVolumeClaim))))
    status: fail
    message: MongoDB 6.0 or later does not start on the data of a release before 5.0, which this persistent volume has
    fix: upgrade to 5.0 first, and set featureCompatibilityVersion to 5.0; or dump the data and restore it to a new volume
    source: MongoDB Manual, "Upgrade Version Path" in the upgrade procedures of 6.0

  - id: skips-6.0-on-kept-volume
    component: mongodb
    crosses: 6.0
    versions: [{from: 7.0, before: 8.0}]
    match:
      images: [mongo, bitnami/mongodb, bitnamilegacy/mongodb]
      condition: >-
        container.?volumeMounts.orValue([]).exists(mount, mount.mountPath.matches('^/(data/db|bitnami/mongodb)/?$') &&
        ( object.spec.?volumeClaimTemplates.orValue([]).exists(claim, claim.metadata.name == mount.name) ||
        object.spec.template.spec.?volumes.orValue([]).exists(v, v.name == mount.name && has(v.persistentVolumeClaim))))
    status: fail
    message: MongoDB 7.0 or later does not start on the data of a release before 6.0, which this persistent volume has
    fix: upgrade to 6.0 first, and set featureCompatibilityVersion to 6.0; or dump the data and restore it to a new volume
    source: MongoDB Manual, "Upgrade Version Path" in the upgrade procedures of 7.0

  - id: skips-7.0-on-kept-volume
    component: mongodb
    crosses: 7.0
    versions: [{from: 8.0}]
    match:
      images: [mongo, bitnami/mongodb, bitnamilegacy/mongodb]
      condition: >-
        container.?volumeMounts.orValue([]).exists(mount, mount.mountPath.matches('^/(data/db|bitnami/mongodb)/?$') &&
        ( object.spec.?volumeClaimTemplates.orValue([]).exists(claim, claim.metadata.name == mount.name) ||
        object.spec.template.spec.?volumes.orValue([]).exists(v, v.name == mount.name && has(v.persistentVolumeClaim))))
    status: fail
    message: MongoDB 8.0 or later does not start on the data of a release before 7.0, which this persistent volume has
    fix: upgrade to 7.0 first, and set featureCompatibilityVersion to 7.0; or dump the data and restore it to a new volume
    source: MongoDB Manual, "Upgrade Version Path" in the upgrade procedures of 8.0
