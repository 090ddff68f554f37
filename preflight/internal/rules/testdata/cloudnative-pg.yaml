barman-cloud-deprecated:
  - versions: cloudnative-pg=1.30.3..1.31.0
    objects: |
      {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: a}, spec: {backup: {barmanObjectStore: {}}}}
    twins: {barmanObjectStore: volumeSnapshot}

barman-cloud-removed:
  - versions: cloudnative-pg=1.32.0
    objects: |
      {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: a}, spec: {backup: {barmanObjectStore: {}}}}
    twins: {barmanObjectStore: volumeSnapshot, 1.32.0: 1.31.0}

barman-cloud-schedule:
  - versions: cloudnative-pg=1.32.0
    objects: |
      {apiVersion: postgresql.cnpg.io/v1, kind: ScheduledBackup, metadata: {name: a}, spec: {suspend: false}}
    twins: {"suspend: false": "method: plugin"}

legacy-synchronous-replication:
  - versions: cloudnative-pg=1.30.3..1.31.0
    objects: |
      {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: a}, spec: {maxSyncReplicas: 1}}
    twins: {"maxSyncReplicas: 1": "maxSyncReplicas: 0"}

snapshot-without-wal:
  - versions: cloudnative-pg=1.30.3..1.31.0
    objects: |
      {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: a}, spec: {walStorage: {},
       backup: {volumeSnapshot: {online: true}}, plugins: [{isWALArchiver: false}]}}
    twins: {"online: true": "online: false", "isWALArchiver: false": "isWALArchiver: true"}

in-place-update-restarts:
  - versions: cloudnative-pg=1.25.4..1.26.3
    objects: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: cnpg-controller-manager-config}
      data: {ENABLE_INSTANCE_MANAGER_INPLACE_UPDATES: "true"}
    twins: {"true": "false"}

md5-password-encryption:
  - versions: cloudnative-pg=1.29.3..1.30.3
    objects: "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, spec: {postgresql: {parameters: {password_encryption: md5}}}}"
    twins: {md5: scram-sha-256}
