rules:
  - id: skips-8.0-on-kept-volume
    component: mysql
    crosses: 8.0
    versions: [{from: 8.1, before: 9.0}]
    match:
      images: [mysql]
      condition: >-
        container.?volumeMounts.orValue([]).exists(mount, mount.mountPath.matches('^/(var/lib/mysql|bitnami/mysql(/data)?)/?$') &&
        ( object.spec.?volumeClaimTemplates.orValue([]).exists(claim, claim.metadata.name == mount.name) ||
        object.spec.template.spec.?volumes.orValue([]).exists(v, v.name == mount.name && has(v.persistentVolumeClaim))))
    status: fail
    message: MySQL 8.1 or later does not start on the data of a release before 8.0, which this persistent volume has
    fix: upgrade to 8.0 first; or dump the data and restore it to a new volume
    source: MySQL 8.4 Reference Manual, "Upgrade Paths"

  - id: skips-8.4-on-kept-volume
    component: mysql
    crosses: 8.4
    versions: [{from: 9.0}]
    match:
      images: [mysql]
      condition: >-
        container.?volumeMounts.orValue([]).exists(mount, mount.mountPath.matches('^/(var/lib/mysql|bitnami/mysql(/data)?)/?$') &&
        ( object.spec.?volumeClaimTemplates.orValue([]).exists(claim, claim.metadata.name == mount.name) ||
        object.spec.template.spec.?volumes.orValue([]).exists(v, v.name == mount.name && has(v.persistentVolumeClaim))))
    status: fail
    message: MySQL 9.0 or later does not start on the data of a release before 8.4, which this persistent volume has
    fix: upgrade to 8.4 first; or dump the data and restore it to a new volume
    source: MySQL 8.4 Reference Manual, "Upgrade Paths"

  - id: default-authentication-plugin-removed
    component: mysql
    versions: [{from: 8.4}]
    match:
      images: [mysql]
      condition: flags.exists(name, name.replace('_', '-') == 'default-authentication-plugin')
    status: fail
    message: from 8.4 mysqld exits on --default-authentication-plugin
    fix: remove the option; on 8.4, --mysql-native-password=ON keeps the accounts that use mysql_native_password working
    source: MySQL 8.4 Reference Manual, the options removed in 8.4 and "Native Pluggable Authentication"
