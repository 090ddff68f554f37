rules:
  - id: minimum-ceph-18
    component: rook
    versions: [{from: 1.16.0}]
    match:
      kinds: [ceph.rook.io/CephCluster]
      condition: object.?spec.?cephVersion.?image.orValue('').matches('/ceph:v1[0-7]([.@-]|$)')
    status: fail
    message: from 1.16 the operator does not reconcile a cluster whose Ceph is older than 18.2
    fix: before you upgrade Rook, set spec.cephVersion.image to Ceph 18.2 or later, and wait until that upgrade ends
    source: rook/rook pkg/operator/ceph/version/version.go at v1.16.9

  - id: minimum-ceph-19
    component: rook
    versions: [{from: 1.19.0}]
    match:
      kinds: [ceph.rook.io/CephCluster]
      condition: object.?spec.?cephVersion.?image.orValue('').matches('/ceph:v18([.@-]|$)')
    status: fail
    message: from 1.19 the operator does not reconcile a cluster whose Ceph is older than 19.2
    fix: before you upgrade Rook, set spec.cephVersion.image to Ceph 19.2 or later, and wait until that upgrade ends
    source: rook/rook pkg/operator/ceph/version/version.go at v1.19.12

  - id: csi-holder-pods
    component: rook
    crosses: 1.16.0
    match:
      kinds: [apps/DaemonSet]
      condition: object.metadata.name.matches('^csi-[a-z]+plugin-holder-')
    status: fail
    message: 1.16 does not support the CSI holder pods that this DaemonSet runs
    fix: on 1.15, remove the holder pods as Rook's documentation of network providers describes
    source: rook/rook Documentation/Upgrade/rook-upgrade.md at v1.16.9

  - id: bucket-claim-options
    component: rook
    crosses: 1.17.0
    match:
      kinds: [objectbucket.io/ObjectBucketClaim]
      condition: >-
        ['bucketMaxObjects', 'bucketMaxSize', 'bucketPolicy', 'bucketLifecycle', 'bucketOwner'].exists(key, key in
        object.?spec.?additionalConfig.orValue({}))
    unless:
      - kinds: [ConfigMap]
        names: [rook-ceph-operator-config]
        condition: object.?data.?ROOK_OBC_ALLOW_ADDITIONAL_CONFIG_FIELDS.orValue('').contains('bucket')
      - images: [rook/ceph]
        condition: container.?env.orValue([]).exists(variable, variable.name == 'ROOK_OBC_ALLOW_ADDITIONAL_CONFIG_FIELDS')
    status: fail
    message: from 1.17 the operator allows only maxObjects and maxSize in spec.additionalConfig by default
    fix: list the claim's other keys in the operator setting ROOK_OBC_ALLOW_ADDITIONAL_CONFIG_FIELDS
    source: rook/rook Documentation/Upgrade/rook-upgrade.md at v1.17.9

  - id: kafka-mechanism
    component: rook
    crosses: 1.17.0
    match:
      kinds: [ceph.rook.io/CephBucketTopic]
      condition: >-
        object.?spec.?endpoint.?kafka.hasValue() && !has(object.spec.endpoint.kafka.mechanism) &&
        object.spec.?opaqueData.orValue('').matches('&mechanism=(SCRAM|GSSAPI|OAUTHBEARER)')
    status: fail
    message: from 1.17 opaqueData cannot set the Kafka authentication mechanism, which defaults to PLAIN
    fix: set spec.endpoint.kafka.mechanism
    source: rook/rook Documentation/Upgrade/rook-upgrade.md at v1.17.9

  - id: ceph-image-value-moved
    component: rook
    versions: [{from: 1.19.0}]
    match:
      chart: rook-ceph-cluster
      condition: values.?cephClusterSpec.?cephVersion.hasValue()
    status: warn
    message: from 1.19 the chart renders spec.cephVersion from the value cephImage, so cephClusterSpec.cephVersion is a duplicate key
    fix: replace cephClusterSpec.cephVersion with cephImage.repository and cephImage.tag
    source: rook/rook Documentation/Upgrade/rook-upgrade.md at v1.19.12

  - id: standby-mds-removed
    component: rook
    crosses: 1.19.0
    match:
      kinds: [ceph.rook.io/CephFilesystem]
      condition: object.?spec.?metadataServer.hasValue() && !object.spec.metadataServer.?activeStandby.orValue(false)
    status: warn
    message: from 1.19 the operator removes the standby MDS daemons unless spec.metadataServer.activeStandby is true
    fix: set spec.metadataServer.activeStandby to true to keep them
    edits: [{op: set, path: /spec/metadataServer/activeStandby, value: true}]
    source: rook/rook Documentation/Upgrade/rook-upgrade.md at v1.19.12

  - id: csi-settings-moved
    component: rook
    crosses: 1.20.0
    match:
      chart: rook-ceph
      condition: >-
        values.?csi.orValue({}).exists(key,
        key.matches('^(enable|csi(RBD|CephFS|NFS)|provisioner[A-Z]|plugin|kubeletDirPath|cephFS|rbd)'))
    status: warn
    message: from 1.20 Rook does not deploy the CSI drivers, and its chart does not read the drivers' settings below csi
    fix: install the chart ceph-csi-drivers directly after rook-ceph, and move these settings to its values
    source: rook/rook Documentation/Upgrade/rook-upgrade.md at v1.20.11

  - id: msgr2-minimum-kernel
    component: rook
    crosses: 1.21.0
    match:
      kinds: [Node]
      forEach: /status/nodeInfo
      condition: >-
        item.?operatingSystem.orValue('linux') == 'linux' && item.?kernelVersion.orValue('').matches('^([34]|5[.]([0-9]|10))[.]') &&
        !item.kernelVersion.contains('.el8')
    requires:
      - kinds: [ceph.rook.io/CephCluster]
        condition: object.?spec.?network.?connections.?requireMsgr2.orValue(false)
    status: warn
    message: from 1.21 Rook's defaults require the protocol msgr2, which needs Linux 5.11 or later, and this node's kernel is older
    fix: upgrade the kernel, or set spec.network.connections.requireMsgr2 of the CephCluster to false
    source: rook/rook Documentation/Upgrade/rook-upgrade.md at v1.21.5
