version: "2"
run:
  build-tags: [e2e]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - unconvert
  settings:
    misspell:
      # API fields are American and the prose is British, so no locale is set.
      mode: restricted
    # The direction of dependencies that docs/architecture.md describes.
    depguard:
      rules:
        below-checks:
          files:
            - "**/preflight/internal/**"
            - "!**/internal/analysis/**"
            - "!**/internal/checks/**"
            - "!**/internal/fix/**"
            - "!**/internal/plan/**"
            - "!**/internal/present/**"
            - "!$test"
          deny:
            - {pkg: keda-preflight/preflight/internal/analysis, desc: only checks and later stages use the runner}
            - {pkg: keda-preflight/preflight/internal/checks, desc: only later stages use the checks}
            - {pkg: keda-preflight/preflight/report, desc: package present creates the report}
        checks:
          files: ["**/internal/analysis/**", "**/internal/checks/**", "!$test"]
          deny:
            - {pkg: keda-preflight/preflight/report, desc: a check returns typed findings}
            - {pkg: keda-preflight/preflight/internal/cluster, desc: a check reads through its Pass}
            - {pkg: keda-preflight/preflight/internal/pipeline, desc: a check reads through its Pass}
        before-collect:
          files: ["**/internal/source/**", "**/internal/render/**", "**/internal/baseline/**", "!$test"]
          deny:
            - {pkg: keda-preflight/preflight/internal/collect$, desc: no stage calls a later one}
            - {pkg: keda-preflight/preflight/internal/cluster, desc: renderers read the cluster through an interface}
            - {pkg: keda-preflight/preflight/internal/pipeline, desc: package pipeline calls the stages}
        transport:
          files: ["**/internal/cluster/**", "!$test"]
          deny:
            - {pkg: keda-preflight/preflight/internal/collect, desc: package cluster is transport only}
            - {pkg: keda-preflight/preflight/internal/render, desc: package cluster is transport only}
        helm:
          files: ["**/preflight/**", "!**/internal/render/helm/**", "!$test"]
          deny:
            - {pkg: helm.sh/helm, desc: only render/helm imports Helm's SDKs}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
