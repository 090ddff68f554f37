# Add to .gitlab-ci.yml. The image is a placeholder: build the Containerfile and push it to your registry.
keda-preflight:
  stage: test
  image:
    name: registry.example.com/keda-preflight:VERSION
    entrypoint: [""]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    KUBE_VERSION: "1.35"
    MANIFESTS: .
    # The baseline must be in the clone, and git must trust a clone that another user owns.
    GIT_DEPTH: "0"
    GIT_CONFIG_COUNT: "1"
    GIT_CONFIG_KEY_0: safe.directory
    GIT_CONFIG_VALUE_0: $CI_PROJECT_DIR
  script:
    # In a merge request, only new findings count.
    - BASELINE=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}}
    # For a live cluster, omit --offline and --kube-version, and set KUBECONFIG as a variable of type File.
    - >-
      keda-preflight check --offline --kube-version "$KUBE_VERSION"
      -f "$MANIFESTS" ${BASELINE:+--baseline "$BASELINE"} -o junit=keda-preflight.xml
  artifacts:
    when: always
    reports:
      junit: keda-preflight.xml
