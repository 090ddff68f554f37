webhook-patching-flag:
  - versions: keda=2.16.0
    container: "{image: ghcr.io/kedacore/keda, args: [--enable-webhook-patching=true]}"
    twins: {2.16.0: 2.17.0, webhook-patching: cert-rotation}

scaled-job-template-metadata:
  - versions: keda=2.14.0,2.14.0
    objects: "{apiVersion: keda.sh/v1alpha1, kind: ScaledJob, spec: {jobTargetRef: {template: {metadata: {labels: {team: a}}}}}}"
    twins: {",2.14.0": ",2.14.1", "team: a": ""}

blob-pattern-with-leading-slash:
  - versions: keda=2.20.1
    objects: |
      {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: a}, spec: {triggers: [{type: azure-blob,
       metadata: {globPattern: /in/a.json}}]}}
    twins: {2.20.1: 2.20.2, "/in": in}
