rules:
  - id: barman-cloud-deprecated
    component: cloudnative-pg
    crosses: 1.31.0
    versions: [{before: 1.32.0}]
    match:
      kinds: [postgresql.cnpg.io/Cluster]
      condition: object.?spec.?backup.?barmanObjectStore.hasValue()
    status: warn
    message: 1.31 is the last minor that supports spec.backup.barmanObjectStore
    fix: migrate the Cluster to the Barman Cloud plugin before 1.32
    source: cloudnative-pg/cloudnative-pg docs/src/installation_upgrade.md

  - id: barman-cloud-removed
    component: cloudnative-pg
    versions: [{from: 1.32.0}]
    match:
      kinds: [postgresql.cnpg.io/Cluster]
      condition: object.?spec.?backup.?barmanObjectStore.hasValue()
    status: fail
    message: from 1.32 the operator does not reconcile a Cluster with spec.backup.barmanObjectStore, so it performs no failover
    fix: before the upgrade, remove the field and add the Barman Cloud plugin to spec.plugins, in one update
    source: cloudnative-pg/cloudnative-pg docs/src/installation_upgrade.md

  - id: barman-cloud-schedule
    component: cloudnative-pg
    versions: [{from: 1.32.0}]
    match:
      kinds: [postgresql.cnpg.io/ScheduledBackup]
      condition: object.?spec.?method.orValue('barmanObjectStore') == 'barmanObjectStore'
    status: fail
    message: from 1.32 a ScheduledBackup with the method barmanObjectStore, which is the default, creates no backups
    fix: set spec.method to plugin with spec.pluginConfiguration, or to volumeSnapshot
    source: cloudnative-pg/cloudnative-pg docs/src/installation_upgrade.md

  - id: legacy-synchronous-replication
    component: cloudnative-pg
    crosses: 1.31.0
    match:
      kinds: [postgresql.cnpg.io/Cluster]
      condition: object.?spec.?minSyncReplicas.orValue(0) > 0 || object.?spec.?maxSyncReplicas.orValue(0) > 0
    status: warn
    message: 1.31 deprecates spec.minSyncReplicas and spec.maxSyncReplicas, and 1.33 is announced to remove them
    fix: replace them with spec.postgresql.synchronous
    source: cloudnative-pg/cloudnative-pg docs/src/installation_upgrade.md

  - id: snapshot-without-wal
    component: cloudnative-pg
    crosses: 1.31.0
    match:
      kinds: [postgresql.cnpg.io/Cluster]
      forEach: /spec
      condition: >-
        has(item.walStorage) && item.?backup.?volumeSnapshot.hasValue() && item.backup.volumeSnapshot.?online.orValue(true) &&
        !has(item.backup.barmanObjectStore) && !item.?plugins.orValue([]).exists(plugin, plugin.?isWALArchiver.orValue(false))
    status: warn
    message: from 1.31 an online snapshot omits the WAL volume, and this Cluster has no WAL archive to restore from
    fix: configure a WAL archiver plugin, or set spec.backup.volumeSnapshot.online to false
    source: cloudnative-pg/cloudnative-pg docs/src/installation_upgrade.md

  - id: in-place-update-restarts
    component: cloudnative-pg
    crosses: 1.26.0
    match:
      kinds: [ConfigMap]
      names: [cnpg-controller-manager-config]
      condition: object.?data.?ENABLE_INSTANCE_MANAGER_INPLACE_UPDATES.orValue('') == 'true'
    status: warn
    message: the upgrade to 1.26 restarts every PostgreSQL instance, although in-place updates are enabled
    fix: upgrade in a maintenance window
    source: cloudnative-pg/cloudnative-pg docs/src/installation_upgrade.md at v1.28.0

  - id: md5-password-encryption
    component: cloudnative-pg
    crosses: 1.30.0
    match:
      kinds: [postgresql.cnpg.io/Cluster]
      condition: object.?spec.?postgresql.?parameters.?password_encryption.orValue('') == 'md5'
    status: warn
    message: from 1.30 the operator stores passwords as SCRAM-SHA-256, although this Cluster sets password_encryption to md5
    fix: if a client cannot use SCRAM, annotate each password Secret with cnpg.io/passwordPassthrough=enabled
    source: cloudnative-pg/cloudnative-pg docs/src/installation_upgrade.md
