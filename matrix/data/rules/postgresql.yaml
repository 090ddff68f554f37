rules:
  - id: major-version-on-kept-volume
    component: postgresql
    crossesMajor: true
    match:
      images: [postgres, bitnami/postgresql, bitnamilegacy/postgresql]
      condition: >-
        container.?volumeMounts.orValue([]).exists(mount,
          mount.mountPath.matches('^/(var/lib|bitnami)/postgresql(/|$)') && (
            object.spec.?volumeClaimTemplates.orValue([]).exists(claim, claim.metadata.name == mount.name) ||
            object.spec.template.spec.?volumes.orValue([]).exists(v, v.name == mount.name && has(v.persistentVolumeClaim))))
    status: warn
    message: >-
      the major version of PostgreSQL changes on a persistent volume, and postgres does not start on the data of another major version
    fix: keep the image's major version, or migrate the data with pg_upgrade or with a dump and a restore
    source: postgres/postgres src/backend/utils/init/miscinit.c (ValidatePgVersion)

  - id: data-mount-of-image-18
    component: postgresql
    versions: [{from: 18.0}]
    match:
      images: [postgres]
      condition: >-
        container.?volumeMounts.orValue([]).exists(mount, mount.mountPath.matches('^/var/lib/postgresql/data/?$')) &&
        !('PGDATA' in env) && !('D' in flags) && !has(container.command)
    status: fail
    message: >-
      from 18 the official image keeps its data in /var/lib/postgresql/MAJOR/docker, and exits if a volume is mounted at
      /var/lib/postgresql/data
    fix: mount the volume at /var/lib/postgresql, or set the variable PGDATA to a directory on the volume
    source: docker-library/postgres docker-entrypoint.sh
