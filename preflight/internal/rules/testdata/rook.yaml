minimum-ceph-18:
  - versions: rook=1.16.9
    objects: |
      {apiVersion: ceph.rook.io/v1, kind: CephCluster, metadata: {name: a}, spec: {cephVersion: {image: "quay.io/ceph/ceph:v17.2.7"}}}
    twins: {v17.2: v18.2, 1.16.9: 1.15.9}

minimum-ceph-19:
  - versions: rook=1.19.12
    objects: |
      {apiVersion: ceph.rook.io/v1, kind: CephCluster, metadata: {name: a}, spec: {cephVersion: {image: "quay.io/ceph/ceph:v18.2.7"}}}
    twins: {v18.2: v19.2, 1.19.12: 1.18.11}

csi-holder-pods:
  - versions: rook=1.15.9..1.16.9
    objects: |
      {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: csi-rbdplugin-holder-a}}
    twins: {"-holder-": "-"}

bucket-claim-options:
  - versions: rook=1.16.9..1.17.9
    objects: |
      {apiVersion: objectbucket.io/v1alpha1, kind: ObjectBucketClaim, metadata: {name: a}, spec: {additionalConfig: {bucketPolicy: p}}}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: rook-ceph-operator-config}, data: {other: bucketPolicy}}
    twins: {"bucketPolicy: p": "maxSize: 1G", "other:": "ROOK_OBC_ALLOW_ADDITIONAL_CONFIG_FIELDS:"}

kafka-mechanism:
  - versions: rook=1.16.9..1.17.9
    objects: |
      {apiVersion: ceph.rook.io/v1, kind: CephBucketTopic, metadata: {name: a}, spec: {opaqueData: "a&mechanism=SCRAM-SHA-512",
       endpoint: {kafka: {uri: b}}}}
    twins: {SCRAM-SHA-512: PLAIN, "uri:": "mechanism:"}

ceph-image-value-moved:
  - versions: rook=1.19.12
    values: "{cephClusterSpec: {cephVersion: {image: a}}}"
    twins: {1.19.12: 1.18.11, cephVersion: other}

standby-mds-removed:
  - versions: rook=1.18.11..1.19.12
    objects: |
      {apiVersion: ceph.rook.io/v1, kind: CephFilesystem, metadata: {name: a}, spec: {metadataServer: {activeStandby: false}}}
    twins: {1.18.11: 1.19.0}

csi-settings-moved:
  - versions: rook=1.19.12..1.20.11
    values: "{csi: {provisionerReplicas: 1}}"
    twins: {1.19.12: 1.20.0, provisionerReplicas: provisioner}

msgr2-minimum-kernel:
  - versions: rook=1.20.11..1.21.5
    objects: |
      {apiVersion: v1, kind: Node, metadata: {name: a}, status: {nodeInfo: {kernelVersion: 5.10.0-28}}}
      ---
      {apiVersion: ceph.rook.io/v1, kind: CephCluster, metadata: {name: a}, spec: {network: {connections: {requireMsgr2: true}}}}
    twins: {5.10.0: 5.15.0, "true": "false"}
