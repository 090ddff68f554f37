skips-8.0-on-kept-volume:
  - versions: mysql=5.7.44..8.4.3
    objects: |
      {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {volumeClaimTemplates: [{metadata: {name: data}}],
       template: {spec: {containers: [{image: mysql, volumeMounts: [{name: data, mountPath: /var/lib/mysql}]}]}}}}
    twins: {5.7.44..: 8.0.0.., "..8.4.3": "..8.0.0", volumeClaimTemplates: other, "/var/lib/mysql": "/backup"}

skips-8.4-on-kept-volume:
  - versions: mysql=8.0.40..9.1.0
    objects: |
      {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {volumeClaimTemplates: [{metadata: {name: data}}],
       template: {spec: {containers: [{image: mysql, volumeMounts: [{name: data, mountPath: /var/lib/mysql}]}]}}}}
    twins: {8.0.40..: 8.4.0.., "..9.1.0": "..8.4.0", volumeClaimTemplates: other, "/var/lib/mysql": "/backup"}

default-authentication-plugin-removed:
  - versions: mysql=8.4.3
    container: "{image: mysql, args: [--default-authentication-plugin=mysql_native_password]}"
    twins: {8.4.3: 8.0.40, default-authentication-plugin: authentication-policy}
