version: 2
project_name: keda-preflight

builds:
  - &program
    id: program
    main: ./cmd/keda-preflight
    binary: keda-preflight
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X keda-preflight/cmd/internal/cli.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
  # A copy and not a link, which a zip file cannot hold.
  - <<: *program
    id: plugin
    binary: kubectl-preflight

archives:
  - &archive
    id: release
    ids: [program, plugin]
    name_template: "keda-preflight_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files: [LICENSE, README*, docs/*.md, docs/*.json, docs/*.csv, docs/checks, docs/examples]
  # krew takes an archive of one program.
  - <<: *archive
    id: krew
    ids: [program]
    name_template: "krew-keda-preflight_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]

checksum:
  name_template: checksums.txt

# Writes dist/krew/keda-preflight.yaml. RELEASE_URL is the directory that the archives will be downloaded from.
krews:
  - name: keda-preflight
    ids: [krew]
    url_template: '{{ envOrDefault "RELEASE_URL" "https://releases.invalid" }}/{{ .ArtifactName }}'
    repository: {owner: kubernetes-sigs, name: krew-index}
    skip_upload: true
    short_description: Check KEDA and Kubernetes upgrades beforehand
    description: |
      Says whether a KEDA version, a Helm chart, a set of manifests or a
      Kubernetes upgrade will work on a cluster, and if not, what to do.
      It changes nothing.
