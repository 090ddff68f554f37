node-class-reference-fields:
  - versions: karpenter=1.0.14..1.1.10
    objects: "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: a}, spec: {template: {spec: {nodeClassRef: {name: b}}}}}"
    twins: {"name: b": "name: b, group: karpenter.k8s.aws, kind: EC2NodeClass"}

kubelet-compatibility-annotation:
  - versions: karpenter=1.0.14..1.1.10
    objects: "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {annotations: {compatibility.karpenter.sh/v1beta1-kubelet-conversion: x}}}"
    twins: {compatibility.karpenter.sh: example.com}

neuron-accelerator-name:
  - versions: karpenter=1.0.14..1.1.10
    objects: |
      apiVersion: karpenter.sh/v1
      kind: NodePool
      spec: {template: {spec: {requirements: [{key: karpenter.k8s.aws/instance-accelerator-name, operator: In, values: [inferentia]}]}}}
    twins: {inferentia: "inferentia, trainium"}

topology-spread-regression:
  - versions: karpenter=1.8.4
    twins: {1.8.4: 1.8.8}

unsupported-kubelet-settings:
  - versions: karpenter=1.14.6..1.15.5
    objects: "{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, spec: {amiSelectorTerms: [{alias: bottlerocket@latest}], kubelet: {podsPerCore: 2}}}"
    twins: {bottlerocket: al2023, podsPerCore: maxPods}
  - versions: karpenter=1.14.6..1.15.5
    objects: "{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, spec: {amiFamily: AL2, kubelet: {clusterDNS: [10.0.0.10, 10.0.0.11]}}}"
    twins: {AL2: AL2023, ", 10.0.0.11": ""}

empty-selector-term:
  - versions: karpenter=1.15.5..1.16.0
    objects: "{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, spec: {subnetSelectorTerms: [{tags: {}}]}}"
    twins: {"tags: {}": "tags: {a: b}"}

provisioned-volume-without-iops:
  - versions: karpenter=1.15.5..1.16.0
    objects: "{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, spec: {blockDeviceMappings: [{ebs: {volumeType: io2}}]}}"
    twins: {io2: gp3}

gpu-present-label:
  - versions: karpenter=1.15.5..1.16.0
    objects: |
      {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: a}, spec: {template: {metadata: {labels: {nvidia.com/gpu.present: "false"}}}}}
    twins: {"false": "true"}

exits-outside-window:
  - versions: karpenter=1.1.1 kubernetes=1.32
    twins: {1.1.1: 1.1.2, "1.32": "1.31"}

alpha-apis-removed:
  - versions: karpenter=0.32.10..0.33.12
    objects: "{apiVersion: karpenter.sh/v1alpha5, kind: Provisioner}"
    twins: {Provisioner: NodePool}

ubuntu-family-removed:
  - versions: karpenter=0.37.8..1.0.14
    objects: "{apiVersion: karpenter.k8s.aws/v1beta1, kind: EC2NodeClass, spec: {amiFamily: Ubuntu}}"
    twins: {Ubuntu: AL2}

do-not-evict-annotation-removed:
  - versions: karpenter=0.37.8..1.0.14
    objects: |
      {apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {template: {metadata: {annotations: {karpenter.sh/do-not-evict: "true"}}}}}
    twins: {do-not-evict: do-not-disrupt}

al2-family-without-amis:
  - versions: karpenter=1.5.8 kubernetes=1.33
    objects: "{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, spec: {amiSelectorTerms: [{alias: al2@latest}]}}"
    twins: {al2@: al2023@, "1.33": "1.32"}

stored-v1beta1:
  - versions: karpenter=1.0.3..1.1.10
    objects: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: nodepools.karpenter.sh}
      status: {storedVersions: [v1beta1, v1]}
    twins: {"v1beta1, ": "", 1.1.10: 1.0.14}
