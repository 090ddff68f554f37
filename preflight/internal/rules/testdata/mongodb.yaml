skips-5.0-on-kept-volume:
  - versions: mongodb=4.4.29..6.0.19
    objects: |
      {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {volumeClaimTemplates: [{metadata: {name: data}}],
       template: {spec: {containers: [{image: mongo, volumeMounts: [{name: data, mountPath: /data/db}]}]}}}}
    twins: {4.4.29..: 5.0.0.., "..6.0.19": "..5.0.0", volumeClaimTemplates: other, "/data/db": "/backup"}

skips-6.0-on-kept-volume:
  - versions: mongodb=5.0.30..7.0.15
    objects: |
      {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {volumeClaimTemplates: [{metadata: {name: data}}],
       template: {spec: {containers: [{image: mongo, volumeMounts: [{name: data, mountPath: /data/db}]}]}}}}
    twins: {5.0.30..: 6.0.0.., "..7.0.15": "..6.0.0", volumeClaimTemplates: other, "/data/db": "/backup"}

skips-7.0-on-kept-volume:
  - versions: mongodb=6.0.19..8.0.4
    objects: |
      {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {volumeClaimTemplates: [{metadata: {name: data}}],
       template: {spec: {containers: [{image: mongo, volumeMounts: [{name: data, mountPath: /data/db}]}]}}}}
    twins: {6.0.19..: 7.0.0.., "..8.0.4": "..7.0.0", volumeClaimTemplates: other, "/data/db": "/backup"}
