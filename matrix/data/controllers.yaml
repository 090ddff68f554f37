# Behaviour of Argo CD and Flux that depends on the release or on a feature gate.
# since is the first release that has it by default, and until the first that does not. For Flux's controllers these are Flux releases.
# An explicit value of the enabledBy or disabledBy feature gate overrides the default.
controllers:
  # Argo CD

  # ServerSideApply=true selects the structured merge diff. Later releases select the server-side diff.
  - {controller: argo-cd, name: StructuredMergeDiff, until: "3.6", source: 'argoproj/argo-cd controller/state.go'}
  # ServerSideDiff=true and controller.diff.server.side select the server-side diff.
  - {controller: argo-cd, name: ServerSideDiff, since: "2.10", source: 'argoproj/argo-cd controller/state.go'}
  # The diff ignores a CRD's spec.preserveUnknownFields.
  - {controller: argo-cd, name: IgnorePreserveUnknownFields, until: "3.0", source: 'argoproj/argo-cd util/settings/settings.go'}
  # Objects are tracked by an annotation, and not by a label, unless argocd-cm specifies the method.
  - {controller: argo-cd, name: AnnotationTracking, since: "3.0", source: 'argoproj/argo-cd docs/operator-manual/upgrading/2.14-3.0.md'}
  # Fields of an Application's source. The API server prunes them from an Application of an earlier release.
  - {controller: argo-cd, name: LabelWithoutSelector, since: "2.11", source: 'argoproj/argo-cd pkg/apis/application/v1alpha1/types.go'}
  - {controller: argo-cd, name: LabelIncludeTemplates, since: "3.0", source: 'argoproj/argo-cd pkg/apis/application/v1alpha1/types.go'}
  - {controller: argo-cd, name: IgnoreMissingComponents, since: "3.0", source: 'argoproj/argo-cd pkg/apis/application/v1alpha1/types.go'}
  - {controller: argo-cd, name: TagPrefix, since: "3.5", source: 'argoproj/argo-cd pkg/apis/application/v1alpha1/types.go'}
  - {controller: argo-cd, name: DisableExtensionFilter, since: "3.6", source: 'argoproj/argo-cd pkg/apis/application/v1alpha1/types.go'}
  # ignoreMissingComponents also omits a directory that has no kustomization.
  - {controller: argo-cd, name: IgnoreComponentWithoutKustomization, since: "3.6", source: 'argoproj/argo-cd util/kustomize/kustomize.go'}
  # A file that contains +argocd:skip-file-rendering is not a manifest.
  - {controller: argo-cd, name: SkipFileRendering, since: "3.1", source: 'argoproj/argo-cd reposerver/repository/repository.go'}
  # Functions in an ApplicationSet's Go templates. YAMLFunctions are toYaml, fromYaml and fromYamlArray.
  - {controller: argo-cd, name: YAMLFunctions, since: "2.9.1", source: 'argoproj/argo-cd applicationset/utils/utils.go'}
  - {controller: argo-cd, name: SlugifyFunction, since: "2.10", source: 'argoproj/argo-cd applicationset/utils/utils.go'}
  - {controller: argo-cd, name: TplFunction, since: "3.6", source: 'argoproj/argo-cd applicationset/utils/template_functions.go'}
  # The selectors within a nested matrix or merge generator apply only with applyNestedSelectors.
  - {controller: argo-cd, name: NestedSelectorsOptIn, until: "3.0", source: 'argoproj/argo-cd docs/operator-manual/upgrading/2.14-3.0.md'}

  # Flux

  # A new release is installed with server-side apply, unless Helm3Defaults is active.
  - {controller: helm-controller, name: ServerSideInstall, since: "2.8",
     source: 'fluxcd/helm-controller CHANGELOG.md 1.5.0'}
  # Post-renderers receive hooks by default, unless Helm3Defaults is active.
  - {controller: helm-controller, name: PostRenderHooks, since: "2.9",
     source: 'fluxcd/helm-controller internal/action/post_render.go'}
  # Post-renderers receive hooks with any settings.
  - {controller: helm-controller, name: AlwaysPostRenderHooks, since: "2.8", until: "2.8.6",
     source: 'fluxcd/helm-controller CHANGELOG.md 1.5.4, internal/action/install.go'}
  - {controller: helm-controller, name: Helm3Defaults, optIn: true, enabledBy: UseHelm3Defaults,
     source: 'fluxcd/helm-controller internal/features/features.go'}
  # The digest of an OCIRepository's artifact becomes the build metadata of the chart's version.
  - {controller: helm-controller, name: ChartDigestInVersion, disabledBy: DisableChartDigestTracking,
     source: 'fluxcd/helm-controller internal/controller/helmrelease_controller.go'}
  # spec.chart.kind can be OCIRepository.
  - {controller: helm-controller, name: OCIChartTemplate, since: "2.10",
     source: 'fluxcd/helm-controller CHANGELOG.md 1.7.0'}
  # An object in a chart's crds/ directory is skipped unless it is a CRD.
  - {controller: helm-controller, name: OnlyCRDsFromCRDDirectory, since: "2.8.8",
     source: 'fluxcd/helm-controller CHANGELOG.md 1.5.5, internal/action/crds.go'}
  # A variable with neither a value nor a default fails the Kustomization.
  - {controller: kustomize-controller, name: StrictSubstitution, since: "2.9", enabledBy: StrictPostBuildSubstitutions,
     source: 'fluxcd/kustomize-controller internal/features/features.go'}
  # A Kustomization has spec.ignore.
  - {controller: kustomize-controller, name: KustomizationIgnoreRules, since: "2.9",
     source: 'fluxcd/kustomize-controller api/v1/kustomization_types.go'}
  # The source can be an ExternalArtifact.
  - {controller: helm-controller, name: ExternalArtifactChart, optIn: true, enabledBy: ExternalArtifact,
     source: 'fluxcd/helm-controller internal/features/features.go'}
  - {controller: kustomize-controller, name: ExternalArtifactManifests, optIn: true, enabledBy: ExternalArtifact,
     source: 'fluxcd/kustomize-controller internal/features/features.go'}

  # The bundled Helm

  # Helm 4 renders charts. Argo CD 3.4 bundles Helm 3.19.4, and 3.5 Helm 4.2.1. Flux 2.7.5 bundles 3.19.2, and 2.8.0 4.1.1.
  - {controller: argo-cd, name: ArgoCDHelm4, since: "3.5", source: 'argoproj/argo-cd hack/tool-versions.sh'}
  - {controller: helm-controller, name: FluxHelm4, since: "2.8", source: 'fluxcd/helm-controller go.mod'}
  # Helm 4.2 drops a chart's null defaults, and adds mustToToml.
  - {controller: argo-cd, name: ArgoCDHelm4.2, since: "3.5", source: 'argoproj/argo-cd hack/tool-versions.sh'}
  - {controller: helm-controller, name: FluxHelm4.2, since: "2.8.8", source: 'fluxcd/helm-controller go.mod'}
  # Helm 4.3 adds the duration functions.
  - {controller: argo-cd, name: ArgoCDHelm4.3, since: "3.6", source: 'argoproj/argo-cd hack/tool-versions.sh'}
  - {controller: helm-controller, name: FluxHelm4.3, since: "2.10", source: 'fluxcd/helm-controller go.mod'}
  # Helm 4.3.3 rejects a $ref to an external URL in values.schema.json.
  - {controller: argo-cd, name: ArgoCDRejectsExternalSchemaRef, since: "3.6.5", source: 'argoproj/argo-cd hack/tool-versions.sh'}
  - {controller: helm-controller, name: FluxRejectsExternalSchemaRef, since: "2.10.2", source: 'fluxcd/helm-controller CHANGELOG.md'}
