name: keda-preflight
description: Reports what a change of KEDA, a Helm chart, manifests or Kubernetes will break, and how to fix it.
branding: {icon: check-circle, color: blue}

inputs:
  keda:
    description: KEDA version to install or upgrade to. Quote versions, because YAML parses 2.20 as 2.2.
  keda-chart:
    description: Version of KEDA's chart to install or upgrade to.
  kube-version:
    description: Kubernetes version to upgrade to, or the version to assume with offline.
  files:
    description: Manifest files, directories or kustomizations, one per line.
  baseline:
    description: Git revision or directory whose findings do not count. The default on a pull request is its base; none counts every finding.
  exclude:
    description: Paths to exclude, in .gitignore syntax, one per line.
  no-fetch:
    description: true to contact only the cluster.
  chart:
    description: Chart to install or upgrade, as a directory, an archive, repo/name or oci:// reference.
  repo:
    description: URL of the chart repository.
  chart-version:
    description: Version of the chart, or a range.
  release:
    description: Name of the release.
  values:
    description: Values files, one per line.
  set:
    description: Values as KEY=VALUE, one per line.
  namespace:
    description: Namespace of the release, which also limits cluster reads.
  apply-with:
    description: Tool that applies the change, one of helm, kubectl, argocd and flux.
  offline:
    description: true to use no cluster, and assume the defaults of kube-version.
  snapshot:
    description: Snapshot file to use instead of a live cluster.
  context:
    description: Context of the job's kubeconfig.
  from-keda:
    description: Installed KEDA version, if it cannot be detected.
  from-kube-version:
    description: Installed Kubernetes version, with offline.
  distribution:
    description: One of aks, eks, gke, openshift, k3s, microk8s, kind, kubeadm, rke2 and cluster-api, to override detection.
  fail-on:
    description: warn, or the checks whose warnings fail the step.
  ignore:
    description: Checks to waive.
  config:
    description: Configuration file to use instead of .keda-preflight.yaml. A pull request can edit it, whereas .keda-preflight.yaml is read from the base.
  args:
    description: Any other flags of check. Quotes group words, and nothing is expanded.
  binary:
    description: Path of a keda-preflight to run. Without it the action builds its own source and caches the result.

outputs:
  verdict:
    description: pass, warn, fail or unknown, or error when the check did not run.
    value: ${{ steps.check.outputs.verdict }}
  exit-code:
    description: The exit code of check, which is also the step's.
    value: ${{ steps.check.outputs.exit-code }}
  report:
    description: Path of the JSON report.
    value: ${{ steps.check.outputs.report }}

runs:
  using: composite
  steps:
    - id: source
      name: Identify the source
      if: inputs.binary == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find go.mod go.sum cmd preflight matrix docs -type f -exec cksum {} + | LC_ALL=C sort | git hash-object --stdin)
        echo "key=keda-preflight-$RUNNER_OS-$RUNNER_ARCH-$hash" >>"$GITHUB_OUTPUT"
        echo "binary=$RUNNER_TEMP/keda-preflight-$hash/keda-preflight" >>"$GITHUB_OUTPUT"

    - id: cache
      if: inputs.binary == ''
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ steps.source.outputs.binary }}

    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - id: build
      name: Build keda-preflight
      if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        PROGRAM: ${{ steps.source.outputs.binary }}
        CGO_ENABLED: "0"
        GOWORK: "off"
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -trimpath -ldflags='-s -w' -o "$PROGRAM" ./cmd/keda-preflight

    # An explicit step, because the cache action's post step does not run in a failed job.
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ steps.source.outputs.binary }}

    - id: check
      name: Check
      shell: bash
      env:
        PROGRAM: ${{ inputs.binary || steps.source.outputs.binary }}
        INPUT_KEDA: ${{ inputs.keda }}
        INPUT_KEDA_CHART: ${{ inputs.keda-chart }}
        INPUT_KUBE_VERSION: ${{ inputs.kube-version }}
        INPUT_FILES: ${{ inputs.files }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_NO_FETCH: ${{ inputs.no-fetch }}
        INPUT_CHART: ${{ inputs.chart }}
        INPUT_REPO: ${{ inputs.repo }}
        INPUT_CHART_VERSION: ${{ inputs.chart-version }}
        INPUT_RELEASE: ${{ inputs.release }}
        INPUT_VALUES: ${{ inputs.values }}
        INPUT_SET: ${{ inputs.set }}
        INPUT_NAMESPACE: ${{ inputs.namespace }}
        INPUT_APPLY_WITH: ${{ inputs.apply-with }}
        INPUT_OFFLINE: ${{ inputs.offline }}
        INPUT_SNAPSHOT: ${{ inputs.snapshot }}
        INPUT_CONTEXT: ${{ inputs.context }}
        INPUT_FROM_KEDA: ${{ inputs.from-keda }}
        INPUT_FROM_KUBE_VERSION: ${{ inputs.from-kube-version }}
        INPUT_DISTRIBUTION: ${{ inputs.distribution }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_IGNORE: ${{ inputs.ignore }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/.ci/action"
