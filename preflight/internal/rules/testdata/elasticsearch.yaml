skips-7.17-on-kept-volume:
  - versions: elasticsearch=7.10.2..8.15.0
    objects: |
      {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {volumeClaimTemplates: [{metadata: {name: data}}],
       template: {spec: {containers: [{image: elasticsearch, volumeMounts: [{name: data, mountPath: /usr/share/elasticsearch/data}]}]}}}}
    twins: {7.10.2..: 7.17.0.., "..8.15.0": "..7.17.0", volumeClaimTemplates: other, "/usr/share/elasticsearch/data": "/backup"}

skips-8.19-on-kept-volume:
  - versions: elasticsearch=8.15.0..9.1.3
    objects: |
      {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {volumeClaimTemplates: [{metadata: {name: data}}],
       template: {spec: {containers: [{image: elasticsearch, volumeMounts: [{name: data, mountPath: /usr/share/elasticsearch/data}]}]}}}}
    twins: {8.15.0..: 8.19.0.., "..9.1.3": "..8.19.0", volumeClaimTemplates: other, "/usr/share/elasticsearch/data": "/backup"}

skips-8.18-on-kept-volume:
  - versions: elasticsearch=8.15.0..9.0.4
    objects: |
      {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {volumeClaimTemplates: [{metadata: {name: data}}],
       template: {spec: {containers: [{image: elasticsearch, volumeMounts: [{name: data, mountPath: /usr/share/elasticsearch/data}]}]}}}}
    twins: {8.15.0..: 8.18.0.., "..9.0.4": "..8.18.0", volumeClaimTemplates: other, "/usr/share/elasticsearch/data": "/backup"}
