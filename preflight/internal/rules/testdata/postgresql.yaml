major-version-on-kept-volume:
  - versions: postgresql=16.4..17.0
    objects: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        template: {spec: {containers: [{image: "postgres:17.0", volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]}]}}
        volumeClaimTemplates: [{metadata: {name: data}}]
    twins: {"17.0": "16.6", /var/lib/postgresql/data: /backup, volumeClaimTemplates: other}

data-mount-of-image-18:
  - versions: postgresql=18.1
    container: "{image: postgres, env: [{name: TZ, value: a}], volumeMounts: [{name: a, mountPath: /var/lib/postgresql/data}]}"
    twins: {"18.1": "17.6", "/data": "", TZ: PGDATA}
