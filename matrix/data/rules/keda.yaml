rules:
  - id: webhook-patching-flag
    component: keda
    versions: [{before: 2.17.0}]
    match: {images: [kedacore/keda], condition: "'enable-webhook-patching' in flags"}
    status: fail
    message: the operator has the flag --enable-webhook-patching only from KEDA 2.17.0, and an older one exits on it
    fix: use the chart that belongs to the image's version, or an image of KEDA 2.17.0 or later
    source: kedacore/keda cmd/operator/main.go at v2.16.1 and v2.17.0

  - id: scaled-job-template-metadata
    component: keda
    chartVersions: [{from: 2.14.0, before: 2.14.1}]
    versions: [{from: 2.14.0, before: 2.15.0}]
    match:
      kinds: [keda.sh/ScaledJob]
      forEach: /spec/jobTargetRef/template/metadata
      condition: size(item.?labels.orValue({})) + size(item.?annotations.orValue({})) > 0
    status: warn
    message: the CRD of chart 2.14.0 prunes spec.jobTargetRef.template.metadata, so the pods of the Jobs lose their labels and annotations
    fix: use chart 2.14.1 or later, then apply the ScaledJob again
    source: kedacore/charts templates/crds/crd-scaledjobs.yaml in docs/keda-2.14.0.tgz and docs/keda-2.14.1.tgz

  - id: blob-pattern-with-leading-slash
    component: keda
    versions: [{before: 2.20.2}]
    match:
      kinds: [keda.sh/ScaledObject, keda.sh/ScaledJob]
      forEach: /spec/triggers/*
      where: [{path: /type, in: [azure-blob]}]
      condition: item.?metadata.?globPattern.orValue('').startsWith('/')
    status: fail
    message: before KEDA 2.20.2 a globPattern that starts with / matches no blob, so the trigger is never active
    fix: remove the leading / from metadata.globPattern
    source: kedacore/keda pkg/scalers/azure_blob_scaler.go at v2.20.1 and v2.20.2
