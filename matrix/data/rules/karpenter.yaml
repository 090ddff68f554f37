rules:
  - id: node-class-reference-fields
    component: karpenter
    crosses: 1.1.0
    match:
      kinds: [karpenter.sh/NodePool]
      forEach: /spec/template/spec/nodeClassRef
      condition: >-
        item.?group.orValue('') == '' || item.?kind.orValue('') == ''
    status: fail
    message: from 1.1 nodeClassRef.group and nodeClassRef.kind are required
    fix: set them to karpenter.k8s.aws and EC2NodeClass before the upgrade
    edits: [{op: set, path: /group, value: karpenter.k8s.aws}, {op: set, path: /kind, value: EC2NodeClass}]
    source: &guide aws/karpenter-provider-aws website/content/en/preview/upgrading/upgrade-guide.md

  - id: kubelet-compatibility-annotation
    component: karpenter
    crosses: 1.1.0
    match:
      kinds: [karpenter.sh/NodePool]
      condition: "'compatibility.karpenter.sh/v1beta1-kubelet-conversion' in object.metadata.?annotations.orValue({})"
    status: fail
    message: 1.1 does not read the kubelet settings in the annotation compatibility.karpenter.sh/v1beta1-kubelet-conversion
    fix: move the settings to spec.kubelet of the EC2NodeClass, and remove the annotation before the upgrade
    source: aws/karpenter-provider-aws website/content/en/v1.0/upgrading/v1-migration.md

  - id: neuron-accelerator-name
    component: karpenter
    crosses: 1.1.0
    match:
      kinds: [karpenter.sh/NodePool]
      forEach: /spec/template/spec/requirements/*
      condition: item.key == 'karpenter.k8s.aws/instance-accelerator-name' && item.?values.orValue([]) == ['inferentia']
    status: warn
    message: from 1.1 the accelerator name inferentia does not include Trainium or Inferentia2 instances
    fix: add trainium and inferentia2 to the requirement's values to keep selecting them
    source: *guide

  - id: topology-spread-regression
    component: karpenter
    versions: [{from: 1.8.4, before: 1.8.5}]
    status: warn
    message: 1.8.4 does not provision nodes for some pods with topologySpreadConstraints
    fix: use a later patch of 1.8
    source: *guide

  - id: unsupported-kubelet-settings
    component: karpenter
    crosses: 1.15.0
    match:
      kinds: &nodeClasses [karpenter.k8s.aws/EC2NodeClass]
      forEach: /spec/kubelet
      condition: >-
        ([object.spec.?amiFamily.orValue('')] + object.spec.?amiSelectorTerms.orValue([]).map(term, term.?alias.orValue('')))
          .filter(name, name != '').first().orValue('').lowerAscii().split('@').first().optMap(family,
            family == 'bottlerocket' && item.?podsPerCore.orValue(0) != 0 ||
            family.matches('^(al2|bottlerocket|windows.*)$') && size(item.?clusterDNS.orValue([])) > 1).orValue(false)
    status: fail
    message: >-
      from 1.15 an EC2NodeClass launches no nodes if it sets podsPerCore on Bottlerocket, or several clusterDNS on AL2, Bottlerocket or
      Windows
    fix: remove spec.kubelet.podsPerCore, and keep only the first entry of spec.kubelet.clusterDNS
    source: *guide

  - id: empty-selector-term
    component: karpenter
    crosses: 1.16.0
    match:
      kinds: *nodeClasses
      forEach: /spec
      condition: >-
        ['amiSelectorTerms', 'subnetSelectorTerms', 'securityGroupSelectorTerms', 'capacityReservationSelectorTerms'].exists(field,
          dyn(item[?field].orValue([])).exists(term, ['tags', 'name', 'ssmParameter'].exists(key, key in term && size(term[key]) == 0)))
    status: fail
    message: from 1.16 a selector term with empty tags, name or ssmParameter is rejected, and is ignored in a stored EC2NodeClass
    fix: remove the empty field, or the whole term
    source: *guide

  - id: provisioned-volume-without-iops
    component: karpenter
    crosses: 1.16.0
    match:
      kinds: *nodeClasses
      forEach: /spec/blockDeviceMappings/*/ebs
      condition: >-
        item.?volumeType.orValue('') in ['io1', 'io2'] && !has(item.iops)
    status: warn
    message: from 1.16 the CRD rejects a new or changed io1 or io2 volume with no iops
    fix: set ebs.iops in the block device mapping
    source: *guide

  - id: gpu-present-label
    component: karpenter
    crosses: 1.16.0
    match:
      kinds: [karpenter.sh/NodePool]
      forEach: /spec/template/metadata/labels
      condition: >-
        item[?'nvidia.com/gpu.present'].orValue('') == 'false'
    status: fail
    message: from 1.16 a NodePool whose label nvidia.com/gpu.present is "false" launches no nodes
    fix: remove the label from spec.template.metadata.labels
    edits: [{op: remove, path: /nvidia.com~1gpu.present}]
    source: *guide

  - id: exits-outside-window
    component: karpenter
    versions: [{from: 1.1.0, before: 1.1.2}]
    with: {kubernetes: [{before: 1.25}, {from: 1.32}]}
    status: fail
    message: the controller of 1.1.0 and 1.1.1 panics at its start on a Kubernetes version outside 1.25 to 1.31, so no node is provisioned
    fix: upgrade Karpenter first, to a version whose window has this Kubernetes version
    source: aws/karpenter-provider-aws pkg/providers/version/version.go and pkg/operator/operator.go at v1.1.1 and v1.1.2

  - id: alpha-apis-removed
    component: karpenter
    crosses: 0.33.0
    match: {kinds: [karpenter.sh/Provisioner, karpenter.k8s.aws/AWSNodeTemplate]}
    status: fail
    message: 0.33 does not read Provisioner or AWSNodeTemplate
    fix: on 0.32, replace the object with a NodePool or an EC2NodeClass, and replace its nodes
    source: aws/karpenter-provider-aws website/content/en/preview/upgrading/upgrade-guide.md

  - id: ubuntu-family-removed
    component: karpenter
    crosses: 1.0.0
    match:
      kinds: &nodeClasses [karpenter.k8s.aws/EC2NodeClass]
      condition: object.?spec.?amiFamily.orValue('') == 'Ubuntu' && size(object.spec.?amiSelectorTerms.orValue([])) == 0
    status: fail
    message: 1.0 has no AMI family Ubuntu, and launches no node for an EC2NodeClass that selects no AMI itself
    fix: select the Ubuntu AMI in spec.amiSelectorTerms before the upgrade
    source: &v1Migration aws/karpenter-provider-aws website/content/en/v1.0/upgrading/v1-migration.md

  - id: do-not-evict-annotation-removed
    component: karpenter
    crosses: 1.0.0
    match:
      kinds: [apps/Deployment, apps/StatefulSet]
      forEach: /spec/template/metadata/annotations
      condition: item[?'karpenter.sh/do-not-evict'].orValue('') == 'true' && !('karpenter.sh/do-not-disrupt' in item)
    status: warn
    message: 1.0 ignores the pod annotation karpenter.sh/do-not-evict, and disrupts these pods
    fix: rename the annotation to karpenter.sh/do-not-disrupt
    edits: [{op: move, path: /karpenter.sh~1do-not-evict, to: /karpenter.sh~1do-not-disrupt}]
    source: *v1Migration

  - id: al2-family-without-amis
    component: karpenter
    with: {kubernetes: [{from: 1.33}]}
    match:
      kinds: *nodeClasses
      forEach: /spec/amiSelectorTerms/*
      condition: item.?alias.orValue('').startsWith('al2@')
    status: fail
    message: EKS has no Amazon Linux 2 AMI for Kubernetes 1.33 or later, so this alias selects none and no node is launched
    fix: change the alias to al2023 or bottlerocket, and convert spec.userData
    source: aws/karpenter-provider-aws website/content/en/preview/concepts/nodeclasses.md

  - id: stored-v1beta1
    component: karpenter
    crosses: 1.1.0
    match:
      kinds: [apiextensions.k8s.io/CustomResourceDefinition]
      names: [ec2nodeclasses.karpenter.k8s.aws, nodeclaims.karpenter.sh, nodepools.karpenter.sh]
      condition: "'v1beta1' in object.?status.?storedVersions.orValue([])"
    status: fail
    message: the CRD of 1.1 has no version v1beta1, and the API server rejects it while status.storedVersions lists v1beta1
    fix: first run the latest patch of 1.0, which migrates the stored objects, until status.storedVersions lists only v1
    source: *v1Migration
