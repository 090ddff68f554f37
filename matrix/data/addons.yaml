# The Kubernetes minors that each add-on's makers publish for each of its minors.
# A row has no max only if no later row of its add-on has one: it would claim more than its successors do.
# `release` is the newest patch that the chart installs, or the newest patch where a row names no chart.
# Outside a window the makers promise nothing, which is not to say that it breaks.
# CoreDNS has no row: its makers publish only which release each kubeadm installs.
addons:
  - name: argo-cd
    images: [argoproj/argocd]
    claim: tested
    chart: argo-cd
    repository: https://argoproj.github.io/argo-helm
    advice: read the upgrade notes of each minor on the way
    releaseNotes: https://github.com/argoproj/argo-cd/releases/tag/v{version}
    source: argoproj/argo-cd docs/operator-manual/tested-kubernetes-versions.md at each minor's last tag; argoproj/argo-helm tags
    versions:
      - {version: 2.6, min: 1.22, max: 1.24, release: 2.6.7, chart: 5.29.1}
      - {version: 2.7, min: 1.23, max: 1.26, release: 2.7.11, chart: 5.42.3}
      - {version: 2.8, min: 1.24, max: 1.27, release: 2.8.6, chart: 5.50.1}
      - {version: 2.9, min: 1.25, max: 1.28, release: 2.9.6, chart: 5.54.0}
      - {version: 2.10, min: 1.25, max: 1.28, release: 2.10.9, chart: 6.7.18}
      - {version: 2.11, min: 1.25, max: 1.29, release: 2.11.7, chart: 7.3.11}
      - {version: 2.12, min: 1.26, max: 1.29, release: 2.12.6, chart: 7.6.12}
      - {version: 2.13, min: 1.27, max: 1.30, release: 2.13.4, chart: 7.7.23}
      - {version: 2.14, min: 1.28, max: 1.31, release: 2.14.11, chart: 7.9.1}
      - {version: 3.0, min: 1.29, max: 1.32, release: 3.0.12, chart: 8.2.7}
      - {version: 3.1, min: 1.31, max: 1.34, release: 3.1.9, chart: 9.0.6}
      - {version: 3.2, min: 1.31, max: 1.34, release: 3.2.6, chart: 9.3.7}
      - {version: 3.3, min: 1.32, max: 1.35, release: 3.3.9, chart: 9.5.11}
      - {version: 3.4, min: 1.32, max: 1.35, release: 3.4.6, chart: 10.2.2}
      - {version: 3.5, min: 1.33, max: 1.36, release: 3.5.7, chart: 10.11.7}
      - {version: 3.6, min: 1.34, max: 1.37, release: 3.6.7, chart: 10.21.3}

  - name: aws-load-balancer-controller
    images: [aws-load-balancer-controller]
    chart: aws-load-balancer-controller
    repository: https://aws.github.io/eks-charts
    advice: apply the CRDs and the IAM policy of the new release first, which helm upgrade does not do
    releaseNotes: https://github.com/kubernetes-sigs/aws-load-balancer-controller/releases/tag/v{version}
    source: kubernetes-sigs/aws-load-balancer-controller docs/deploy/installation.md and helm/aws-load-balancer-controller/Chart.yaml
    versions:
      - {version: 2.3, min: 1.16, max: 1.21, release: 2.3.1}
      - {version: 2.4, min: 1.19, release: 2.4.7}
      - {version: 2.5, min: 1.22, release: 2.5.4}
      - {version: 2.6, min: 1.22, release: 2.6.2}
      - {version: 2.7, min: 1.22, release: 2.7.2, chart: 1.7.2}
      - {version: 2.8, min: 1.22, release: 2.8.3, chart: 1.8.3}
      - {version: 2.9, min: 1.22, release: 2.9.2, chart: 1.9.2}
      - {version: 2.10, min: 1.22, release: 2.10.1, chart: 1.10.1}
      - {version: 2.11, min: 1.22, release: 2.11.0, chart: 1.11.0}
      - {version: 2.12, min: 1.22, release: 2.12.0, chart: 1.12.0}
      - {version: 2.13, min: 1.22, release: 2.13.4, chart: 1.13.4}
      - {version: 2.14, min: 1.22, release: 2.14.1, chart: 1.14.1}
      - {version: 2.15, min: 1.22, release: 2.15.0, chart: 1.15.0}
      - {version: 2.16, min: 1.22, release: 2.16.0, chart: 1.16.0}
      - {version: 2.17, min: 1.22, release: 2.17.1, chart: 1.17.1}
      - {version: 3.0, min: 1.22, release: 3.0.0, chart: 3.0.0}
      - {version: 3.1, min: 1.22, release: 3.1.0, chart: 3.1.0}
      - {version: 3.2, min: 1.22, release: 3.2.2, chart: 3.2.2}
      - {version: 3.3, min: 1.22, release: 3.3.0, chart: 3.3.0}
      - {version: 3.4, min: 1.22, release: 3.4.3, chart: 3.4.3}
      - {version: 3.5, min: 1.22, release: 3.5.0, chart: 3.5.0}
      - {version: 3.6, min: 1.22, release: 3.6.3, chart: 3.6.3}
      - {version: 3.7, min: 1.22, release: 3.7.1, chart: 3.7.1}
      - {version: 3.8, min: 1.22, release: 3.8.0, chart: 3.8.0}

  - name: calico
    images: [calico/node]
    claim: tested
    advice: where the Tigera operator runs Calico, upgrade the operator
    releaseNotes: https://github.com/projectcalico/calico/releases/tag/v{version}
    source: tigera/docs calico_versioned_docs, "System requirements" of each minor
    versions:
      - {version: 3.24, min: 1.22, max: 1.25}
      - {version: 3.25, min: 1.23, max: 1.28, release: 3.25.2}
      - {version: 3.26, min: 1.24, max: 1.28, release: 3.26.5}
      - {version: 3.27, min: 1.27, max: 1.29, release: 3.27.5}
      - {version: 3.28, min: 1.27, max: 1.30, release: 3.28.5}
      - {version: 3.29, min: 1.29, max: 1.32, release: 3.29.7}
      - {version: 3.30, min: 1.31, max: 1.35, release: 3.30.7}
      - {version: 3.31, min: 1.32, max: 1.35, release: 3.31.7}
      - {version: 3.32, min: 1.34, max: 1.36, release: 3.32.4}
      - {version: 3.33, min: 1.35, max: 1.37, release: 3.33.1}

  - name: cert-manager
    images: [jetstack/cert-manager-controller, cert-manager-controller]
    oneMinorAtATime: true
    skippingWarns: true
    chart: cert-manager
    repository: https://charts.jetstack.io
    advice: if the chart does not install the CRDs, apply those of the new release first
    releaseNotes: https://github.com/cert-manager/cert-manager/releases/tag/v{version}
    source: cert-manager/website content/docs/releases/README.md and content/docs/installation/upgrade.md
    versions:
      - {version: 1.8, min: 1.19, max: 1.24}
      - {version: 1.9, min: 1.20, max: 1.24, release: 1.9.2, chart: 1.9.2}
      - {version: 1.10, min: 1.20, max: 1.26, release: 1.10.2, chart: 1.10.2}
      - {version: 1.11, min: 1.21, max: 1.27, release: 1.11.5, chart: 1.11.5}
      - {version: 1.12, min: 1.22, max: 1.32, release: 1.12.17, chart: 1.12.17}
      - {version: 1.13, min: 1.21, max: 1.27, release: 1.13.6, chart: 1.13.6}
      - {version: 1.14, min: 1.24, max: 1.31, release: 1.14.7, chart: 1.14.7}
      - {version: 1.15, min: 1.25, max: 1.32, release: 1.15.5, chart: 1.15.5}
      - {version: 1.16, min: 1.25, max: 1.32, release: 1.16.5, chart: 1.16.5}
      - {version: 1.17, min: 1.29, max: 1.33, release: 1.17.4, chart: 1.17.4}
      - {version: 1.18, min: 1.29, max: 1.33, release: 1.18.6, chart: 1.18.6}
      - {version: 1.19, min: 1.31, max: 1.35, release: 1.19.6, chart: 1.19.6}
      - {version: 1.20, min: 1.32, max: 1.35, release: 1.20.5, chart: 1.20.5}
      - {version: 1.21, min: 1.33, max: 1.36, release: 1.21.4, chart: 1.21.4}
      - {version: 1.22, min: 1.34, max: 1.38, release: 1.22.0, chart: 1.22.0}

  - name: cilium
    images: [cilium/cilium]
    claim: tested
    oneMinorAtATime: true
    chart: cilium
    repository: https://helm.cilium.io
    advice: run the pre-flight check of Cilium's upgrade guide first
    releaseNotes: https://github.com/cilium/cilium/releases/tag/v{version}
    source: cilium/cilium Documentation/network/kubernetes/compatibility.rst and Documentation/operations/upgrade.rst at each minor's tags
    versions:
      - {version: 1.12, min: 1.16, max: 1.24, release: 1.12.19, chart: 1.12.19}
      - {version: 1.13, min: 1.16, max: 1.26, release: 1.13.18, chart: 1.13.18}
      - {version: 1.14, min: 1.19, max: 1.27, release: 1.14.19, chart: 1.14.19}
      - {version: 1.15, min: 1.26, max: 1.29, release: 1.15.19, chart: 1.15.19}
      - {version: 1.16, min: 1.27, max: 1.30, release: 1.16.19, chart: 1.16.19}
      - {version: 1.17, min: 1.29, max: 1.32, release: 1.17.18, chart: 1.17.18}
      - {version: 1.18, min: 1.30, max: 1.33, release: 1.18.18, chart: 1.18.18}
      - {version: 1.19, min: 1.32, max: 1.35, release: 1.19.12, chart: 1.19.12}
      - {version: 1.20, min: 1.33, max: 1.36, release: 1.20.6, chart: 1.20.6}

  - name: cloudnative-pg
    images: [cloudnative-pg/cloudnative-pg]
    oneMinorAtATime: true
    skippingWarns: true
    auxiliaryLabels: [cnpg.io/poolerName]
    advice: each upgrade of the operator restarts the PostgreSQL instances, unless in-place updates are enabled
    releaseNotes: https://github.com/cloudnative-pg/cloudnative-pg/releases/tag/v{version}
    source: cloudnative-pg/cloudnative-pg docs/src/supported_releases.md and docs/src/installation_upgrade.md
    versions:
      - {version: 1.18, min: 1.23, max: 1.27, release: 1.18.5}
      - {version: 1.19, min: 1.23, max: 1.26, release: 1.19.6}
      - {version: 1.20, min: 1.24, max: 1.27, release: 1.20.6}
      - {version: 1.21, min: 1.25, max: 1.28, release: 1.21.6}
      - {version: 1.22, min: 1.26, max: 1.28, release: 1.22.5}
      - {version: 1.23, min: 1.27, max: 1.29, release: 1.23.6}
      - {version: 1.24, min: 1.28, max: 1.31, release: 1.24.4}
      - {version: 1.25, min: 1.29, max: 1.32, release: 1.25.4}
      - {version: 1.26, min: 1.30, max: 1.33, release: 1.26.3}
      - {version: 1.27, min: 1.31, max: 1.33, release: 1.27.4}
      - {version: 1.28, min: 1.32, max: 1.35, release: 1.28.4}
      - {version: 1.29, min: 1.33, max: 1.35, release: 1.29.3}
      - {version: 1.30, min: 1.34, max: 1.36, release: 1.30.3}
      - {version: 1.31, min: 1.35, max: 1.37, release: 1.31.0}

  # Its chart's versions do not follow the image's, so no row names one.
  - name: cluster-autoscaler
    images: [autoscaling/cluster-autoscaler, cluster-autoscaler]
    advice: set the image's tag, which its chart does not do for you
    releaseNotes: https://github.com/kubernetes/autoscaler/releases/tag/cluster-autoscaler-{version}
    source: kubernetes/autoscaler cluster-autoscaler/README.md
    versions:
      - {version: 1.22, min: 1.22, max: 1.22, release: 1.22.3}
      - {version: 1.23, min: 1.23, max: 1.23, release: 1.23.1}
      - {version: 1.24, min: 1.24, max: 1.24, release: 1.24.3}
      - {version: 1.25, min: 1.25, max: 1.25, release: 1.25.3}
      - {version: 1.26, min: 1.26, max: 1.26, release: 1.26.8}
      - {version: 1.27, min: 1.27, max: 1.27, release: 1.27.8}
      - {version: 1.28, min: 1.28, max: 1.28, release: 1.28.7}
      - {version: 1.29, min: 1.29, max: 1.29, release: 1.29.5}
      - {version: 1.30, min: 1.30, max: 1.30, release: 1.30.7}
      - {version: 1.31, min: 1.31, max: 1.31, release: 1.31.5}
      - {version: 1.32, min: 1.32, max: 1.32, release: 1.32.7}
      - {version: 1.33, min: 1.33, max: 1.33, release: 1.33.6}
      - {version: 1.34, min: 1.34, max: 1.34, release: 1.34.6}
      - {version: 1.35, min: 1.35, max: 1.35, release: 1.35.3}
      - {version: 1.36, min: 1.36, max: 1.36, release: 1.36.2}
      - {version: 1.37, min: 1.37, max: 1.37, release: 1.37.0}

  - name: envoy-gateway
    images: [envoyproxy/gateway]
    auxiliaryLabels: [app.kubernetes.io/managed-by=envoy-gateway]
    advice: apply the CRDs of Envoy Gateway and of Gateway API first, which helm upgrade does not do
    releaseNotes: https://github.com/envoyproxy/gateway/releases/tag/v{version}
    source: envoyproxy/gateway site/content/en/news/releases/matrix.md
    versions:
      - {version: 1.0, min: 1.26, max: 1.29, release: 1.0.2}
      - {version: 1.1, min: 1.27, max: 1.30, release: 1.1.4}
      - {version: 1.2, min: 1.28, max: 1.31, release: 1.2.8}
      - {version: 1.3, min: 1.29, max: 1.32, release: 1.3.3}
      - {version: 1.4, min: 1.30, max: 1.33, release: 1.4.6}
      - {version: 1.5, min: 1.30, max: 1.33, release: 1.5.9}
      - {version: 1.6, min: 1.30, max: 1.33, release: 1.6.7}
      - {version: 1.7, min: 1.32, max: 1.35, release: 1.7.5}
      - {version: 1.8, min: 1.32, max: 1.35, release: 1.8.6}
      - {version: 1.9, min: 1.33, max: 1.36, release: 1.9.5}
      - {version: 1.10, min: 1.34, max: 1.37, release: 1.10.1}

  - name: external-dns
    images: [external-dns]
    chart: external-dns
    repository: https://kubernetes-sigs.github.io/external-dns
    advice: run the new release with --dry-run first, and read the record changes that it logs
    releaseNotes: https://github.com/kubernetes-sigs/external-dns/releases/tag/v{version}
    source: kubernetes-sigs/external-dns README.md and charts/external-dns/Chart.yaml
    versions:
      - {version: 0.11, min: 1.19, max: 1.32, release: 0.11.0, chart: 1.9.0}
      - {version: 0.12, min: 1.19, max: 1.32, release: 0.12.2, chart: 1.11.0}
      - {version: 0.13, min: 1.19, max: 1.32, release: 0.13.6, chart: 1.13.1}
      - {version: 0.14, min: 1.19, max: 1.32, release: 0.14.2, chart: 1.14.5}
      - {version: 0.15, min: 1.19, max: 1.32, release: 0.15.1, chart: 1.15.2}
      - {version: 0.16, min: 1.19, max: 1.32, release: 0.16.1, chart: 1.16.1}
      - {version: 0.17, min: 1.19, max: 1.32, release: 0.17.0, chart: 1.17.0}
      - {version: 0.18, min: 1.21, release: 0.18.0, chart: 1.18.0}
      - {version: 0.19, min: 1.21, release: 0.19.0, chart: 1.19.0}
      - {version: 0.20, min: 1.21, release: 0.20.0, chart: 1.20.0}
      - {version: 0.21, min: 1.21, release: 0.21.0, chart: 1.21.1}
      - {version: 0.22, min: 1.21, release: 0.22.0, chart: 1.22.0, migration: set the policy and the annotation prefix explicitly}
      - {version: 0.23, min: 1.21, release: 0.23.0, chart: 1.23.0}
      - {version: 0.24, min: 1.21, release: 0.24.0, chart: 1.24.0}

  - name: external-secrets
    images: [external-secrets/external-secrets]
    claim: tested
    oneMinorAtATime: true
    skippingWarns: true
    chart: external-secrets
    repository: https://charts.external-secrets.io
    releaseNotes: https://github.com/external-secrets/external-secrets/releases/tag/v{version}
    source: external-secrets/external-secrets docs/introduction/stability-support.md
    versions:
      - {version: 0.6, min: 1.19, max: 1.24, release: 0.6.1, chart: 0.6.1}
      - {version: 0.7, min: 1.19, max: 1.26, release: 0.7.2, chart: 0.7.2}
      - {version: 0.8, min: 1.19, max: 1.28, release: 0.8.7, chart: 0.8.7}
      - {version: 0.9, min: 1.19, max: 1.30, release: 0.9.20, chart: 0.9.20}
      - {version: 0.10, min: 1.19, max: 1.31, release: 0.10.7, chart: 0.10.7}
      - {version: 0.11, min: 1.19, max: 1.31, release: 0.11.0, chart: 0.11.0}
      - {version: 0.12, min: 1.19, max: 1.31, release: 0.12.1, chart: 0.12.1}
      - {version: 0.13, min: 1.19, max: 1.31, release: 0.13.0, chart: 0.13.0}
      - {version: 0.14, min: 1.32, max: 1.32, release: 0.14.4, chart: 0.14.4}
      - {version: 0.15, min: 1.32, max: 1.32, release: 0.15.1, chart: 0.15.1}
      - {version: 0.16, min: 1.32, max: 1.32, release: 0.16.2, chart: 0.16.2}
      - {version: 0.17, min: 1.33, max: 1.33, release: 0.17.0, chart: 0.17.0, migration: "move every manifest to external-secrets.io/v1, because 0.17 no longer serves v1beta1"}
      - {version: 0.18, min: 1.33, max: 1.33, release: 0.18.2, chart: 0.18.2}
      - {version: 0.19, min: 1.33, max: 1.33, release: 0.19.2, chart: 0.19.2}
      - {version: 0.20, min: 1.34, max: 1.34, release: 0.20.4, chart: 0.20.4}
      - {version: 1.0, min: 1.34, max: 1.34, release: 1.0.0, chart: 1.0.0}
      - {version: 1.1, min: 1.34, max: 1.34, release: 1.1.1, chart: 1.1.1}
      - {version: 1.2, min: 1.34, max: 1.34, release: 1.2.1, chart: 1.2.1}
      - {version: 1.3, min: 1.34, max: 1.34, release: 1.3.2, chart: 1.3.2}
      - {version: 2.0, min: 1.34, max: 1.35, release: 2.0.1, chart: 2.0.1}
      - {version: 2.1, min: 1.34, max: 1.35, release: 2.1.0, chart: 2.1.0}
      - {version: 2.2, min: 1.34, max: 1.35, release: 2.2.0, chart: 2.2.0}
      - {version: 2.3, min: 1.34, max: 1.35, release: 2.3.0, chart: 2.3.0}
      - {version: 2.4, min: 1.34, max: 1.35, release: 2.4.1, chart: 2.4.1}
      - {version: 2.5, min: 1.34, max: 1.35, release: 2.5.0, chart: 2.5.0}
      - {version: 2.6, min: 1.34, max: 1.35, release: 2.6.0, chart: 2.6.0}
      - {version: 2.7, min: 1.35, max: 1.35, release: 2.7.0, chart: 2.7.0}
      - {version: 2.8, min: 1.35, max: 1.36, release: 2.8.0, chart: 2.8.0}
      - {version: 2.9, min: 1.36, max: 1.36, release: 2.9.0, chart: 2.9.0}
      - {version: 2.10, min: 1.36, max: 1.36, release: 2.10.0, chart: 2.10.0}
      - {version: 2.11, min: 1.36, max: 1.36, release: 2.11.0, chart: 2.11.0}
      - {version: 2.12, min: 1.36, max: 1.36, release: 2.12.0, chart: 2.12.0}
      - {version: 2.13, min: 1.36, max: 1.36, release: 2.13.0, chart: 2.13.0}
      - {version: 2.14, min: 1.37, max: 1.37, release: 2.14.0, chart: 2.14.0}
      - {version: 2.15, min: 1.37, max: 1.37, release: 2.15.0, chart: 2.15.0}
      - {version: 3.0, min: 1.37, max: 1.37, release: 3.0.0, chart: 3.0.0, migration: follow External Secrets' guide for migrating to 3.0}

  # Before 2.3 Flux published only the floor that `flux check` enforces, so max is the newest minor of its end-to-end tests.
  - name: flux
    images: [fluxcd/source-controller]
    advice: run flux bootstrap or flux install again with that release of the CLI; for 2.7 or later, follow Flux's upgrade procedure for its removed APIs first
    releaseNotes: https://github.com/fluxcd/flux2/releases/tag/v{version}
    source: fluxcd/website content/en/blog (each minor's announcement) and content/en/flux/installation/upgrade.md; fluxcd/flux2 cmd/flux/check.go, go.mod and .github/workflows
    versions:
      - {version: 2.0, min: 1.24, max: 1.27, release: 2.0.1, tag: 1.0}
      - {version: 2.1, min: 1.25, max: 1.28, release: 2.1.2, tag: 1.1}
      - {version: 2.2, min: 1.26, max: 1.29, release: 2.2.3, tag: 1.2}
      - {version: 2.3, min: 1.28, max: 1.30, release: 2.3.0, tag: 1.3}
      - {version: 2.4, min: 1.29, max: 1.31, release: 2.4.0, tag: 1.4}
      - {version: 2.5, min: 1.30, max: 1.32, release: 2.5.1, tag: 1.5}
      - {version: 2.6, min: 1.31, max: 1.33, release: 2.6.4, tag: 1.6}
      - {version: 2.7, min: 1.32, max: 1.34, release: 2.7.5, tag: 1.7}
      - {version: 2.8, min: 1.33, max: 1.35, release: 2.8.8, tag: 1.8}
      - {version: 2.9, min: 1.34, max: 1.36, release: 2.9.6, tag: 1.9}
      - {version: 2.10, min: 1.35, max: 1.37, release: 2.10.2, tag: 1.10}

  # It has only CRDs. The floor is the first Kubernetes that evaluates their CEL rules.
  - name: gateway-api
    images: []
    versionCRD: {name: gateways.gateway.networking.k8s.io, annotation: gateway.networking.k8s.io/bundle-version}
    advice: >-
      apply the CRDs of the installed channel with kubectl apply --server-side, if each Gateway controller supports this version;
      from 1.5 their admission policy rejects a downgrade
    releaseNotes: https://github.com/kubernetes-sigs/gateway-api/releases/tag/v{version}
    source: kubernetes-sigs/gateway-api CHANGELOG/1.0-CHANGELOG.md and CHANGELOG/1.5-CHANGELOG.md
    versions:
      - {version: 1.0, min: 1.25, release: 1.0.0}
      - {version: 1.1, min: 1.25, release: 1.1.1}
      - {version: 1.2, min: 1.25, release: 1.2.1}
      - {version: 1.3, min: 1.25, release: 1.3.0}
      - {version: 1.4, min: 1.25, release: 1.4.1}
      - {version: 1.5, min: 1.31, release: 1.5.1}
      - {version: 1.6, min: 1.31, release: 1.6.3}
      - {version: 1.7, min: 1.31, release: 1.7.1}

  - name: ingress-nginx
    images: [ingress-nginx/controller, ingress-nginx/controller-chroot]
    retired: 2026-03
    chart: ingress-nginx
    repository: https://kubernetes.github.io/ingress-nginx
    releaseNotes: https://github.com/kubernetes/ingress-nginx/releases/tag/controller-v{version}
    source: kubernetes/ingress-nginx README.md
    versions:
      - {version: 1.3, min: 1.20, max: 1.24, release: 1.3.1, chart: 4.2.5}
      - {version: 1.4, min: 1.22, max: 1.25, release: 1.4.0, chart: 4.3.0}
      - {version: 1.5, min: 1.23, max: 1.25, release: 1.5.1, chart: 4.4.2}
      - {version: 1.6, min: 1.23, max: 1.26, release: 1.6.4, chart: 4.5.2}
      - {version: 1.7, min: 1.24, max: 1.27, release: 1.7.1, chart: 4.6.1}
      - {version: 1.8, min: 1.24, max: 1.27, release: 1.8.4, chart: 4.7.3}
      - {version: 1.9, min: 1.25, max: 1.28}
      - {version: 1.9.6, min: 1.25, max: 1.29, release: 1.9.6, chart: 4.9.1}
      - {version: 1.10, min: 1.26, max: 1.29}
      - {version: 1.10.1, min: 1.26, max: 1.30, release: 1.10.6, chart: 4.10.6}
      - {version: 1.11, min: 1.26, max: 1.30, release: 1.11.8, chart: 4.11.8}
      - {version: 1.12, min: 1.28, max: 1.32, release: 1.12.8, chart: 4.12.8}
      - {version: 1.13, min: 1.29, max: 1.33, release: 1.13.9, chart: 4.13.9}
      - {version: 1.14, min: 1.30, max: 1.34, release: 1.14.5, chart: 4.14.5}
      - {version: 1.15, min: 1.31, max: 1.35, release: 1.15.1, chart: 4.15.1}

  # The base chart and the gateways move with istiod, so no one command upgrades it.
  - name: istio
    images: [istio/pilot, istio-release/pilot]
    oneMinorAtATime: true
    advice: upgrade the base chart, istiod and the gateways, or use istioctl upgrade; then restart the pods that have a sidecar
    releaseNotes: https://github.com/istio/istio/releases/tag/{version}
    source: istio/istio.io data/compatibility/supportStatus.yml and content/en/docs/setup/upgrade/in-place/index.md
    versions:
      - {version: 1.14, min: 1.21, max: 1.24, release: 1.14.6}
      - {version: 1.15, min: 1.22, max: 1.25, release: 1.15.7}
      - {version: 1.16, min: 1.22, max: 1.25, release: 1.16.7}
      - {version: 1.17, min: 1.23, max: 1.26, release: 1.17.8}
      - {version: 1.18, min: 1.24, max: 1.27, release: 1.18.7}
      - {version: 1.19, min: 1.25, max: 1.28, release: 1.19.10}
      - {version: 1.20, min: 1.25, max: 1.29, release: 1.20.8}
      - {version: 1.21, min: 1.26, max: 1.29, release: 1.21.6}
      - {version: 1.22, min: 1.27, max: 1.30, release: 1.22.8}
      - {version: 1.23, min: 1.27, max: 1.30, release: 1.23.6}
      - {version: 1.24, min: 1.28, max: 1.31, release: 1.24.6}
      - {version: 1.25, min: 1.29, max: 1.32, release: 1.25.5}
      - {version: 1.26, min: 1.29, max: 1.33, release: 1.26.8}
      - {version: 1.27, min: 1.29, max: 1.33, release: 1.27.9}
      - {version: 1.28, min: 1.30, max: 1.34, release: 1.28.10}
      - {version: 1.29, min: 1.31, max: 1.35, release: 1.29.10}
      - {version: 1.30, min: 1.32, max: 1.36, release: 1.30.10}
      - {version: 1.31, min: 1.32, max: 1.37, release: 1.31.6}
      - {version: 1.32, min: 1.33, max: 1.37, release: 1.32.2}

  # The provider for AWS.
  - name: karpenter
    images: [karpenter/controller]
    chart: karpenter
    repository: oci://public.ecr.aws/karpenter
    advice: upgrade its CRDs first, which this chart does not do
    releaseNotes: https://github.com/aws/karpenter-provider-aws/releases/tag/v{version}
    source: aws/karpenter-provider-aws hack/docs/compatibilitymatrix_gen/compatibility.yaml and website/content/en/preview/upgrading/upgrade-guide.md
    versions:
      - {version: 0.24, min: 1.21, max: 1.24}
      - {version: 0.25, min: 1.21, max: 1.25}
      - {version: 0.26, min: 1.21, max: 1.25}
      - {version: 0.27, min: 1.21, max: 1.25}
      - {version: 0.28, min: 1.23, max: 1.27, release: 0.28.1}
      - {version: 0.29, min: 1.23, max: 1.27, release: 0.29.2}
      - {version: 0.30, min: 1.23, max: 1.27, release: 0.30.0}
      - {version: 0.31, min: 1.23, max: 1.28, release: 0.31.5}
      - {version: 0.32, min: 1.23, max: 1.28, release: 0.32.10, migration: follow Karpenter's v1beta1 migration guide}
      - {version: 0.33, min: 1.23, max: 1.28, release: 0.33.12, from: 0.32}
      - {version: 0.34, min: 1.23, max: 1.29, release: 0.34.13}
      - {version: 0.35, min: 1.23, max: 1.29, release: 0.35.12, chart: 0.35.12}
      - {version: 0.36, min: 1.23, max: 1.29, release: 0.36.9, chart: 0.36.9}
      - {version: 0.37, min: 1.23, max: 1.30, release: 0.37.8, chart: 0.37.8}
      - {version: 1.0, min: 1.25, max: 1.30, from: 0.33, migration: follow Karpenter's v1 migration guide}
      - {version: 1.0.5, min: 1.25, max: 1.31, release: 1.0.14, chart: 1.0.14}
      - {version: 1.1, min: 1.25, max: 1.31, release: 1.1.10, chart: 1.1.10, from: 1.0}
      - {version: 1.2, min: 1.25, max: 1.32, release: 1.2.8, chart: 1.2.8}
      - {version: 1.3, min: 1.25, max: 1.32, release: 1.3.8, chart: 1.3.8}
      - {version: 1.4, min: 1.25, max: 1.32, release: 1.4.4, chart: 1.4.4}
      - {version: 1.5, min: 1.26, max: 1.33, release: 1.5.8, chart: 1.5.8}
      - {version: 1.6, min: 1.26, max: 1.34, release: 1.6.8, chart: 1.6.8}
      - {version: 1.7, min: 1.26, max: 1.34, release: 1.7.6, chart: 1.7.6}
      - {version: 1.8, min: 1.26, max: 1.34, release: 1.8.8, chart: 1.8.8}
      - {version: 1.9, min: 1.26, max: 1.35, release: 1.9.6, chart: 1.9.6}
      - {version: 1.10, min: 1.26, max: 1.35, release: 1.10.2, chart: 1.10.2}
      - {version: 1.11, min: 1.26, max: 1.35, release: 1.11.3, chart: 1.11.3}
      - {version: 1.12, min: 1.26, max: 1.35, release: 1.12.2, chart: 1.12.2}
      - {version: 1.13, min: 1.26, max: 1.36, release: 1.13.1, chart: 1.13.1}
      - {version: 1.14, min: 1.26, max: 1.36, release: 1.14.6, chart: 1.14.6}
      - {version: 1.15, min: 1.26, max: 1.37, release: 1.15.5, chart: 1.15.5}
      - {version: 1.16, min: 1.32, max: 1.37, release: 1.16.0, chart: 1.16.0}

  # Its makers publish a floor, as the chart's kubeVersion.
  - name: keda-http-add-on
    images: [kedacore/http-add-on-operator, http-add-on-operator]
    chart: keda-add-ons-http
    repository: https://kedacore.github.io/charts
    releaseNotes: https://github.com/kedacore/http-add-on/releases/tag/v{version}
    source: kedacore/charts docs/keda-add-ons-http-*.tgz
    versions:
      - {version: 0.3, min: 1.21, release: 0.3.0, chart: 0.3.1}
      - {version: 0.4, min: 1.21, release: 0.4.0, chart: 0.4.1}
      - {version: 0.5, min: 1.23, release: 0.5.0, chart: 0.5.3}
      - {version: 0.6, min: 1.23, release: 0.6.0, chart: 0.6.0}
      - {version: 0.7, min: 1.23, release: 0.7.0, chart: 0.7.0}
      - {version: 0.8, min: 1.23, release: 0.8.0, chart: 0.8.0}
      - {version: 0.9, min: 1.23, release: 0.9.0, chart: 0.9.0}
      - {version: 0.10, min: 1.23, release: 0.10.0, chart: 0.10.0}
      - {version: 0.11, min: 1.23, release: 0.11.1, chart: 0.11.1}
      - {version: 0.12, min: 1.23, release: 0.12.2, chart: 0.12.2}
      - {version: 0.13, min: 1.23, release: 0.13.0, chart: 0.13.0}
      - {version: 0.14, min: 1.23, release: 0.14.0, chart: 0.14.1}
      - {version: 0.15, min: 1.23, release: 0.15.0, chart: 0.15.0}
      - {version: 0.16, min: 1.23, release: 0.16.0, chart: 0.16.0}

  - name: kyverno
    images: [kyverno/kyverno]
    chart: kyverno
    repository: https://kyverno.github.io/kyverno
    advice: read the release notes of each minor on the way
    releaseNotes: https://github.com/kyverno/kyverno/releases/tag/v{version}
    source: kyverno/website, the installation pages of each release branch; kyverno/kyverno charts/kyverno/Chart.yaml
    versions:
      - {version: 1.7, min: 1.21, max: 1.23}
      - {version: 1.8, min: 1.23, max: 1.25, release: 1.8.5, chart: 2.6.5}
      - {version: 1.9, min: 1.24, max: 1.26, release: 1.9.5, chart: 2.7.5}
      - {version: 1.10, min: 1.24, max: 1.26, release: 1.10.7, chart: 3.0.9, migration: follow the chart's guide for migrating from v2 to v3}
      - {version: 1.11, min: 1.25, max: 1.28, release: 1.11.5, chart: 3.1.5}
      - {version: 1.12, min: 1.26, max: 1.29, release: 1.12.7, chart: 3.2.9}
      - {version: 1.13, min: 1.28, max: 1.31, release: 1.13.6, chart: 3.3.9}
      - {version: 1.14, min: 1.29, max: 1.32, release: 1.14.5, chart: 3.4.5}
      - {version: 1.15, min: 1.30, max: 1.33, release: 1.15.2, chart: 3.5.2}
      - {version: 1.16, min: 1.31, max: 1.34, release: 1.16.4, chart: 3.6.4}
      - {version: 1.17, min: 1.32, max: 1.35, release: 1.17.2, chart: 3.7.2}
      - {version: 1.18, min: 1.33, max: 1.35, release: 1.18.2, chart: 3.8.2}
      - {version: 1.19, min: 1.33, max: 1.36, release: 1.19.2, chart: 3.9.2}
      - {version: 1.20, min: 1.34, max: 1.37, release: 1.20.0, chart: 3.10.0, migration: "move every ClusterPolicy, Policy and cleanup policy to policies.kyverno.io, because 1.20 no longer enforces them"}

  # The install page of 1.11.3 names 1.34, but its reason is the CSI snapshotter for which 1.11.0 and 1.12 name 1.25.
  - name: longhorn
    images: [longhornio/longhorn-manager]
    oneMinorAtATime: true
    auxiliaryLabels: [app=longhorn-csi-plugin]
    chart: longhorn
    repository: https://charts.longhorn.io
    advice: create a system backup first, and do not upgrade while a volume is faulted; Longhorn cannot be downgraded
    releaseNotes: https://github.com/longhorn/longhorn/releases/tag/v{version}
    source: longhorn/website content/docs, deploy/install/_index.md and deploy/upgrade/_index.md of each release
    versions:
      - {version: 1.4, min: 1.21, release: 1.4.4, chart: 1.4.4}
      - {version: 1.5, min: 1.21, release: 1.5.5, chart: 1.5.5}
      - {version: 1.6, min: 1.21, release: 1.6.4, chart: 1.6.4}
      - {version: 1.7, min: 1.21, release: 1.7.3, chart: 1.7.3}
      - {version: 1.8, min: 1.25, release: 1.8.2, chart: 1.8.2}
      - {version: 1.9, min: 1.25, release: 1.9.2, chart: 1.9.2}
      - {version: 1.10, min: 1.25, release: 1.10.2, chart: 1.10.2}
      - {version: 1.11, min: 1.25, release: 1.11.3, chart: 1.11.3}
      - {version: 1.12, min: 1.25, release: 1.12.2, chart: 1.12.2}
      - {version: 1.13, min: 1.34, release: 1.13.1, chart: 1.13.1}

  - name: metrics-server
    images: [metrics-server/metrics-server, metrics-server]
    chart: metrics-server
    repository: https://kubernetes-sigs.github.io/metrics-server
    releaseNotes: https://github.com/kubernetes-sigs/metrics-server/releases/tag/v{version}
    source: kubernetes-sigs/metrics-server README.md and charts/metrics-server/Chart.yaml
    versions:
      - {version: 0.3, min: 1.8, max: 1.21, release: 0.3.7}
      - {version: 0.4, min: 1.8, release: 0.4.5}
      - {version: 0.5, min: 1.8, release: 0.5.2, chart: 3.7.0}
      - {version: 0.6, min: 1.25, release: 0.6.4, chart: 3.11.0}
      - {version: 0.7, min: 1.27, release: 0.7.2, chart: 3.12.2}
      - {version: 0.8, min: 1.31, release: 0.8.1, chart: 3.13.1}
      - {version: 0.9, min: 1.34, release: 0.9.0, chart: 3.14.0}

  # The charts that install it are not its makers' own, so no row names one.
  - name: prometheus-operator
    images: [prometheus-operator/prometheus-operator]
    advice: apply the CRDs of the new release first, with kubectl apply --server-side
    releaseNotes: https://github.com/prometheus-operator/prometheus-operator/releases/tag/v{version}
    source: prometheus-operator/prometheus-operator Documentation/getting-started/compatibility.md
    versions:
      - {version: 0.60, min: 1.16, release: 0.60.1}
      - {version: 0.61, min: 1.16, release: 0.61.1}
      - {version: 0.62, min: 1.16, release: 0.62.0}
      - {version: 0.63, min: 1.16, release: 0.63.0}
      - {version: 0.64, min: 1.16, release: 0.64.1}
      - {version: 0.65, min: 1.16, release: 0.65.2}
      - {version: 0.66, min: 1.16, release: 0.66.0}
      - {version: 0.67, min: 1.16, release: 0.67.1}
      - {version: 0.68, min: 1.16, release: 0.68.0}
      - {version: 0.69, min: 1.16, release: 0.69.1}
      - {version: 0.70, min: 1.16, release: 0.70.0}
      - {version: 0.71, min: 1.16, release: 0.71.2}
      - {version: 0.72, min: 1.16, release: 0.72.0}
      - {version: 0.73, min: 1.16, release: 0.73.2}
      - {version: 0.74, min: 1.16, release: 0.74.0}
      - {version: 0.75, min: 1.16, release: 0.75.2}
      - {version: 0.76, min: 1.16, release: 0.76.2}
      - {version: 0.77, min: 1.16, release: 0.77.2}
      - {version: 0.78, min: 1.16, release: 0.78.2}
      - {version: 0.79, min: 1.16, release: 0.79.2}
      - {version: 0.80, min: 1.16, release: 0.80.1}
      - {version: 0.81, min: 1.16, release: 0.81.0}
      - {version: 0.82, min: 1.16, release: 0.82.2}
      - {version: 0.83, min: 1.16, release: 0.83.0}
      - {version: 0.84, min: 1.25, release: 0.84.1}
      - {version: 0.85, min: 1.25, release: 0.85.0}
      - {version: 0.86, min: 1.25, release: 0.86.2}
      - {version: 0.87, min: 1.25, release: 0.87.1}
      - {version: 0.88, min: 1.25, release: 0.88.1}
      - {version: 0.89, min: 1.25, release: 0.89.0}
      - {version: 0.90, min: 1.25, release: 0.90.1}
      - {version: 0.91, min: 1.25, release: 0.91.0}
      - {version: 0.92, min: 1.25, release: 0.92.1}
      - {version: 0.93, min: 1.25, release: 0.93.1}
      - {version: 0.94, min: 1.25, release: 0.94.2}
      - {version: 0.95, min: 1.25, release: 0.95.2}
      - {version: 0.96, min: 1.25, release: 0.96.0}

  # It has several charts, so no one command upgrades it.
  - name: rook
    images: [rook/ceph]
    oneMinorAtATime: true
    auxiliaryLabels: [rook_cluster, app=rook-ceph-tools, app=rook-ceph-tools-operator-image, app=rook-direct-mount, app=rook-discover]
    advice: while Ceph is healthy, upgrade the chart rook-ceph and then rook-ceph-cluster
    releaseNotes: https://github.com/rook/rook/releases/tag/v{version}
    source: rook/rook Documentation/Getting-Started/Prerequisites/prerequisites.md and Documentation/Upgrade/rook-upgrade.md at each minor
    versions:
      - {version: 1.13, min: 1.23, max: 1.29, release: 1.13.10}
      - {version: 1.14, min: 1.25, max: 1.30, release: 1.14.12}
      - {version: 1.15, min: 1.26, max: 1.31, release: 1.15.9}
      - {version: 1.16, min: 1.27, max: 1.32, release: 1.16.9}
      - {version: 1.17, min: 1.28, max: 1.33, release: 1.17.9}
      - {version: 1.18, min: 1.29, max: 1.34, release: 1.18.11}
      - {version: 1.19, min: 1.30, max: 1.35, release: 1.19.12}
      - {version: 1.20, min: 1.31, max: 1.37, release: 1.20.11, migration: install the chart ceph-csi-drivers and move the CSI settings to it}
      - {version: 1.21, min: 1.32, max: 1.37, release: 1.21.5}

  # Its makers publish a floor, as the chart's kubeVersion.
  - name: traefik
    images: [traefik]
    chart: traefik
    repository: https://traefik.github.io/charts
    advice: apply the CRDs of the new chart first, which helm upgrade does not do
    releaseNotes: https://github.com/traefik/traefik/releases/tag/v{version}
    source: traefik/traefik-helm-chart traefik/Chart.yaml at each tag
    versions:
      - {version: 2.9, min: 1.16, release: 2.9.10, chart: 22.2.0}
      - {version: 2.10, min: 1.16, release: 2.10.6, chart: 26.0.0}
      - {version: 2.11, min: 1.16, release: 2.11.2, chart: 27.0.2}
      - {version: 3.0, min: 1.22, release: 3.0.4, chart: 29.0.1, migration: follow Traefik's guide for migrating from v2 to v3}
      - {version: 3.1, min: 1.22, release: 3.1.6, chart: 32.1.1}
      - {version: 3.2, min: 1.22, release: 3.2.2, chart: 33.2.1}
      - {version: 3.3, min: 1.22, release: 3.3.6, chart: 35.2.0}
      - {version: 3.4, min: 1.22, release: 3.4.3, chart: 36.3.0}
      - {version: 3.5, min: 1.22, release: 3.5.3, chart: 37.2.0}
      - {version: 3.6, min: 1.22, release: 3.6.15, chart: 39.0.9}
      - {version: 3.7, min: 1.25, release: 3.7.14, chart: 41.7.1}
      - {version: 3.7.15, min: 1.30, release: 3.7.20, chart: 42.4.3}
      - {version: 3.8, min: 1.30, release: 3.8.3, chart: 43.4.0}

  - name: velero
    images: [velero/velero]
    oneMinorAtATime: true
    skippingWarns: true
    advice: update the CRDs and each provider plugin to the versions of the new release
    releaseNotes: https://github.com/vmware-tanzu/velero/releases/tag/v{version}
    source: vmware-tanzu/velero README.md and site/content/docs, upgrade-to-MINOR.md of each minor
    versions:
      - {version: 1.8, min: 1.18, release: 1.8.1}
      - {version: 1.9, min: 1.18, release: 1.9.7}
      - {version: 1.10, min: 1.18, release: 1.10.3}
      - {version: 1.11, min: 1.18, release: 1.11.1}
      - {version: 1.12, min: 1.18, release: 1.12.4}
      - {version: 1.13, min: 1.18, release: 1.13.2}
      - {version: 1.14, min: 1.18, release: 1.14.1}
      - {version: 1.15, min: 1.18, release: 1.15.2}
      - {version: 1.16, min: 1.18, release: 1.16.2}
      - {version: 1.17, min: 1.18, release: 1.17.2}
      - {version: 1.18, min: 1.18, release: 1.18.4}
