# What each KEDA release does with a setting. A stage lasts until the next; one without "from"
# reaches back to 2.0. Effects follow KEDA's source at each tag where its changelog says otherwise.
# docs/checks/keda.objects.md explains the format. In a fix, {value} is the field's value.
# The pointers of edits are relative to the matched trigger.
object-rules:
  # Trigger settings

  - id: cpu-memory-type
    match: {triggers: [cpu, memory], fields: [metadata.type]}
    stages:
      - {from: 2.7.0, effect: deprecated}
      - from: 2.18.0
        effect: refused
        error: The 'type' setting is DEPRECATED and is removed in v2.18 - Use 'metricType' instead.
    fix: "replace metadata.type with metricType: {value}, beside the trigger's own type"
    edits: [{op: move, path: /metadata/type, to: /metricType}]
    fixSince: 2.7.0
    source: kedacore/keda pkg/scalers/cpu_memory_scaler.go at v2.7.0 and v2.18.0

  - id: datadog-type
    match: {triggers: [datadog], fields: [metadata.type]}
    stages:
      - {from: 2.7.0, effect: deprecated}
    fix: "replace metadata.type with the trigger's metricType: AverageValue for average, Value for global"
    fixSince: 2.7.0
    source: kedacore/keda pkg/scalers/datadog_scaler.go at v2.7.0 and v2.20.2

  - id: metric-name
    match:
      triggers: [azure-blob, azure-log-analytics, cassandra, couchdb, graphite, influxdb, mongodb, mssql, postgresql, prometheus, rabbitmq]
      fields: [metadata.metricName]
    stages:
      - {from: 2.10.0, effect: deprecated}
      - {from: 2.12.0, effect: ignored, consequence: KEDA names the metric itself}
    fix: remove metadata.metricName; the trigger's name field labels it in KEDA's own metrics
    edits: [{op: remove, path: /metadata/metricName}]
    fixSince: 2.10.0
    source: kedacore/keda pkg/scalers at v2.10.0 and v2.12.0

  - id: prometheus-cortex-org-id
    match: {triggers: [prometheus], fields: [metadata.cortexOrgID]}
    stages:
      - {from: 2.10.0, effect: refused, error: "cortexOrgID is deprecated, please use customHeaders instead"}
      - {from: 2.15.0, effect: ignored, consequence: queries carry no X-Scope-OrgID header}
    fix: "replace metadata.cortexOrgID with customHeaders: X-Scope-OrgID=<tenant>"
    fixSince: 2.10.0
    source: kedacore/keda pkg/scalers/prometheus_scaler.go at v2.10.0 and v2.15.0

  - id: pulsar-msg-backlog
    match: {triggers: [pulsar], fields: [metadata.msgBacklog]}
    stages:
      - {from: 2.11.2, effect: deprecated}
      - {from: 2.16.0, effect: ignored, consequence: "the threshold is msgBacklogThreshold, or else 10"}
    fix: rename metadata.msgBacklog to msgBacklogThreshold
    edits: [{op: move, path: /metadata/msgBacklog, to: /metadata/msgBacklogThreshold}]
    fixSince: 2.11.2
    source: kedacore/keda pkg/scalers/pulsar_scaler.go at v2.11.2 and v2.16.0

  - id: external-tls-cert-file
    match: {triggers: [external, external-push], fields: [metadata.tlsCertFile]}
    stages:
      - {from: 2.11.0, effect: deprecated}
      - {from: 2.17.0, effect: ignored, consequence: KEDA dials the scaler without that certificate}
    fix: replace metadata.tlsCertFile with the caCert parameter of a TriggerAuthentication
    fixSince: 2.11.0
    source: kedacore/keda pkg/scalers/external_scaler.go at v2.11.0 and v2.17.0

  - id: ibmmq-tls
    match: {triggers: [ibmmq], fields: [metadata.tls], notIn: ["false"]}
    stages: &ibmmqTLS
      - {from: 2.16.0, effect: deprecated}
      - from: 2.18.0
        effect: refused
        error: The 'tls' setting is DEPRECATED and is removed in v2.18 - Use 'unsafeSsl' instead
      - {from: 2.20.0, effect: ignored, consequence: the server's certificate is verified unless unsafeSsl is true}
    fix: rename metadata.tls to unsafeSsl, keeping its value
    edits: [{op: move, path: /metadata/tls, to: /metadata/unsafeSsl}]
    fixSince: 2.16.0
    source: kedacore/keda pkg/scalers/ibmmq_scaler.go at v2.16.0, v2.18.0 and v2.20.0

  - id: ibmmq-tls-false
    match: {triggers: [ibmmq], fields: [metadata.tls], in: ["false"]}
    stages: *ibmmqTLS
    fix: remove metadata.tls, which leaves the same behaviour
    edits: [{op: remove, path: /metadata/tls}]
    source: kedacore/keda pkg/scalers/ibmmq_scaler.go at v2.14.1 and v2.16.0

  - id: ibmmq-queue-manager
    match: {triggers: [ibmmq], fields: [metadata.queueManager]}
    stages:
      - {from: 2.16.0, effect: ignored, consequence: the URL in host names the queue manager}
    fix: remove metadata.queueManager
    edits: [{op: remove, path: /metadata/queueManager}]
    fixSince: 2.16.0
    source: kedacore/keda pkg/scalers/ibmmq_scaler.go at v2.16.0

  - id: pubsub-subscription-size
    match: {triggers: [gcp-pubsub], fields: [metadata.subscriptionSize]}
    stages:
      - {from: 2.5.0, effect: deprecated}
      - from: 2.20.0
        effect: refused
        error: The 'subscriptionSize' setting is DEPRECATED and is removed in v2.20 - Use 'mode' and 'value' instead
    fix: "replace metadata.subscriptionSize with mode: SubscriptionSize, and give its number as value"
    edits: [{op: move, path: /metadata/subscriptionSize, to: /metadata/value}, {op: set, path: /metadata/mode, value: SubscriptionSize}]
    fixSince: 2.5.0
    source: kedacore/keda pkg/scalers/gcp_pubsub_scaler.go at each tag

  - id: huawei-min-metric-value
    match: {triggers: [huawei-cloudeye], fields: [metadata.minMetricValue]}
    stages:
      # Up to 2.17 the scaler logs a deprecation, yet cannot start without the setting.
      - {from: 2.18.0, effect: deprecated}
      - from: 2.20.0
        effect: refused
        error: The 'minMetricValue' setting is DEPRECATED and is removed in v2.20 - Use 'activationTargetMetricValue' instead
    fix: rename metadata.minMetricValue to activationTargetMetricValue
    edits: [{op: move, path: /metadata/minMetricValue, to: /metadata/activationTargetMetricValue}]
    fixSince: 2.18.0
    source: kedacore/keda pkg/scalers/huawei_cloudeye_scaler.go at v2.17.3, v2.18.0 and v2.20.0

  - id: huawei-without-min-metric-value
    match: {triggers: [huawei-cloudeye], without: [metadata.minMetricValue]}
    stages:
      - {effect: refused, error: min Metric Value not given}
      - {from: 2.18.0, effect: accepted}
    fix: set metadata.minMetricValue, which KEDA needs until 2.18
    source: kedacore/keda pkg/scalers/huawei_cloudeye_scaler.go at v2.17.3 and v2.18.0

  - id: influxdb-auth-token
    match: {triggers: [influxdb], fields: [metadata.authToken]}
    stages:
      - {from: 2.18.0, effect: deprecated}
      - from: 2.20.0
        effect: refused
        error: The 'authToken' setting from triggerMetadata is DEPRECATED and is removed in v2.20 - Use 'authToken' from resolvedEnv or authParams instead
    fix: replace metadata.authToken with authTokenFromEnv, or with the authToken parameter of a TriggerAuthentication
    source: kedacore/keda pkg/scalers/influxdb_scaler.go at v2.18.0 and v2.20.0

  - id: data-explorer-client-secret
    match:
      triggers: [azure-data-explorer]
      fields: [metadata.clientSecret]
      without: [auth.parameters.clientSecret, auth.podIdentity.provider]
    stages:
      - {from: 2.11.0, effect: deprecated}
      - {from: 2.13.0, effect: refused, error: &noClientSecret clientSecret was not found in metadata}
    fix: &clientSecretFix give the secret as the clientSecret parameter of a TriggerAuthentication, and remove it from metadata
    source: kedacore/keda pkg/scalers/azure_data_explorer_scaler.go at v2.11.0 and v2.13.0

  - id: data-explorer-client-secret-from-env
    match:
      triggers: [azure-data-explorer]
      fields: [metadata.clientSecretFromEnv]
      without: [auth.parameters.clientSecret, auth.podIdentity.provider]
    stages:
      - {from: 2.13.0, effect: refused, consequence: "KEDA signs in with the variable's name as the secret, and stops scaling"}
      - {from: 2.20.0, effect: refused, error: *noClientSecret}
    fix: *clientSecretFix
    source: kedacore/keda pkg/scalers/azure_data_explorer_scaler.go at v2.13.0 and v2.20.0

  - id: azure-use-aad-pod-identity
    match: {triggers: [azure-blob, azure-queue], fields: [metadata.useAAdPodIdentity]}
    stages:
      - {from: 2.15.0, effect: ignored, consequence: the trigger needs a connection string or a TriggerAuthentication}
    fix: "replace metadata.useAAdPodIdentity with a TriggerAuthentication that has podIdentity.provider: azure-workload"
    fixSince: 2.8.0
    source: kedacore/keda pkg/scalers/azure_blob_scaler.go and azure_queue_scaler.go at v2.15.0

  - id: event-hub-resource-url
    match: {triggers: [azure-eventhub], fields: [metadata.eventHubResourceURL]}
    stages:
      - {from: 2.15.0, effect: ignored}
    fix: remove metadata.eventHubResourceURL
    fixSince: 2.15.0
    source: kedacore/keda pkg/scalers/azure_eventhub_scaler.go at v2.15.0

  - id: aws-identity-owner
    match:
      triggers: [aws-cloudwatch, aws-dynamodb, aws-dynamodb-streams, aws-kinesis-stream, aws-sqs-queue]
      fields: [metadata.identityOwner]
    stages:
      - {from: 2.13.0, effect: deprecated, consequence: KEDA 3 will remove it}
    fix: "replace metadata.identityOwner with a TriggerAuthentication that has podIdentity.provider: aws"
    fixSince: 2.13.0
    source: kedacore/keda pkg/scalers/aws/aws_authorization.go at v2.13.0; kedacore/keda-docs 2.20 scalers/aws-sqs.md

  - id: temporal-rules-based-versioning
    match: {triggers: [temporal], fields: [metadata.buildId, metadata.buildIdFromEnv, metadata.selectAllActive, metadata.selectUnversioned]}
    stages:
      - {from: 2.20.0, effect: deprecated, consequence: KEDA 2.21 will remove it}
      - {from: 2.21.0, effect: refused, error: The … setting is DEPRECATED and is removed in v2.21}
    fix: remove it, and name versioned workers with workerDeploymentName and workerDeploymentBuildId
    fixSince: 2.20.0
    source: kedacore/keda pkg/scalers/temporal_scaler.go at v2.20.0 and v2.21.0

  - id: liiklus
    match: {triggers: [liiklus]}
    stages:
      - {from: 2.21.0, effect: deprecated, consequence: KEDA 2.24 will remove the scaler}
    fix: scale on the broker behind Liiklus, with a kafka or pulsar trigger
    source: kedacore/keda pkg/scalers/liiklus_scaler.go at v2.21.0

  - id: cron-timezone
    match: {triggers: [cron], condition: metadata.timezone metadata.timezone!~timezone}
    stages:
      - {effect: refused, consequence: "it knows no such zone, so the trigger fails each time that it is read", error: unable to load timezone}
    fix: set metadata.timezone to a name from the tz database, such as Europe/Oslo
    source: kedacore/keda pkg/scalers/cron_scaler.go at each tag

  - id: stan
    match: {triggers: [stan]}
    stages:
      - {from: 2.17.0, effect: deprecated}
      - {from: 2.19.0, effect: refused, error: "no scaler found for type: stan"}
    fix: move the stream to NATS JetStream and use a nats-jetstream trigger
    fixSince: 2.8.0
    source: kedacore/keda pkg/scalers/stan_scaler.go at v2.17.0; pkg/scaling/scalers_builder.go at v2.19.0

  # Authentication

  - id: pod-identity-azure
    match:
      kinds: [TriggerAuthentication]
      fields: &providers
        - podIdentity.provider
        - azureKeyVault.podIdentity.provider
        - awsSecretManager.podIdentity.provider
        - gcpSecretManager.podIdentity.provider
      in: [azure]
    stages:
      - {from: 2.13.0, effect: deprecated}
      - &noProvider
        from: 2.15.0
        effect: refused
        consequence: the CRD does not admit it, and the triggers that use it cannot sign in
    fix: "move to Azure Workload Identity and set provider: azure-workload"
    fixSince: 2.8.0
    source: kedacore/keda apis/keda/v1alpha1/triggerauthentication_types.go and pkg/scaling/resolver at v2.13.0 and v2.15.0

  - id: pod-identity-aws-kiam
    match: {kinds: [TriggerAuthentication], fields: *providers, in: [aws-kiam]}
    stages:
      - {from: 2.13.0, effect: deprecated}
      - *noProvider
    fix: "move to IAM roles for service accounts and set provider: aws"
    fixSince: 2.13.0
    source: kedacore/keda apis/keda/v1alpha1/triggerauthentication_types.go and pkg/scaling/resolver at v2.13.0 and v2.15.0

  - id: pod-identity-aws-eks
    match: {kinds: [TriggerAuthentication], fields: *providers, in: [aws-eks]}
    stages:
      - {from: 2.13.0, effect: deprecated, consequence: KEDA 3 will remove it}
    fix: "set provider: aws, with identityOwner: workload to keep using the workload's role"
    fixSince: 2.13.0
    source: kedacore/keda pkg/scaling/resolver/scale_resolvers.go at v2.13.0

  - id: pod-identity-aws
    match: {kinds: [TriggerAuthentication], fields: [podIdentity.provider], in: [aws]}
    stages:
      - {effect: refused, consequence: the triggers that use it cannot sign in}
      - {from: 2.13.0, effect: accepted}
    fix: "upgrade KEDA to 2.13 or later, or set provider: aws-eks"
    fixIsUpgrade: true
    source: kedacore/keda apis/keda/v1alpha1/triggerauthentication_types.go at v2.13.0

  - id: pod-identity-unknown
    match: {kinds: [TriggerAuthentication], fields: *providers, notIn: [none, azure, azure-workload, gcp, aws, aws-eks, aws-kiam]}
    stages:
      - {from: 2.13.0, effect: invalid}
    fix: set provider to azure-workload, gcp or aws, or remove podIdentity
    source: kedacore/keda apis/keda/v1alpha1/triggerauthentication_types.go at v2.13.0

  - id: empty-identity-id
    match:
      kinds: [TriggerAuthentication]
      fields: [podIdentity.identityId]
      in: [""]
      with: {podIdentity.provider: [azure, azure-workload]}
    stages:
      - {from: 2.12.0, effect: rejected, error: identityId of PodIdentity should not be empty}
    fix: remove podIdentity.identityId, or give the identity's client ID
    source: &authWebhook kedacore/keda apis/keda/v1alpha1/triggerauthentication_webhook.go at each tag

  - id: empty-identity-tenant
    match:
      kinds: [TriggerAuthentication]
      fields: [podIdentity.identityTenantId]
      in: [""]
      with: {podIdentity.provider: [azure, azure-workload]}
      without: [podIdentity.identityAuthorityHost]
    stages:
      - {from: 2.14.0, effect: rejected, error: identityTenantId of PodIdentity should not be empty}
    fix: remove podIdentity.identityTenantId, or give the tenant's ID
    source: *authWebhook

  - id: authority-host-without-tenant
    match:
      kinds: [TriggerAuthentication]
      fields: [podIdentity.identityAuthorityHost]
      with: {podIdentity.provider: [azure, azure-workload]}
      without: [podIdentity.identityTenantId]
    stages:
      - {from: 2.14.0, effect: rejected, error: identityTenantID of PodIdentity should not be nil or empty when identityAuthorityHost of PodIdentity is set}
    fix: set podIdentity.identityTenantId too
    source: *authWebhook

  - id: role-arn-of-workload
    match:
      kinds: [TriggerAuthentication]
      fields: [podIdentity.roleArn]
      with: {podIdentity.provider: [aws], podIdentity.identityOwner: [workload]}
    stages:
      - {from: 2.13.0, effect: rejected, error: roleArn of PodIdentity can't be set if KEDA isn't identityOwner}
    fix: "remove podIdentity.roleArn, or set identityOwner: keda"
    source: *authWebhook

  - id: external-id-without-role
    match:
      kinds: [TriggerAuthentication]
      fields: [podIdentity.externalID]
      with: {podIdentity.provider: [aws]}
      without: [podIdentity.roleArn]
    stages:
      - {from: 2.20.0, effect: rejected, error: externalID of PodIdentity requires roleArn to be set}
    fix: set podIdentity.roleArn too
    source: *authWebhook

  - id: incomplete-service-principal
    match: {kinds: [TriggerAuthentication], lacks: [azureServicePrincipal.tenantId, azureServicePrincipal.clientId]}
    stages: [{from: 2.21.0, effect: invalid}]
    fix: set that field, which the CRD requires
    source: kedacore/keda config/crd/bases at v2.21.0

  - id: empty-service-principal-id
    match: {kinds: [TriggerAuthentication], fields: [azureServicePrincipal.tenantId, azureServicePrincipal.clientId], in: [""]}
    stages:
      - {from: 2.21.0, effect: rejected, error: azureServicePrincipal.… is required when azureServicePrincipal is configured}
    fix: set tenantId and clientId to the IDs of the Microsoft Entra application
    source: *authWebhook

  - id: service-principal-without-credential
    match:
      kinds: [TriggerAuthentication]
      fields: [azureServicePrincipal]
      without: [azureServicePrincipal.clientSecret, azureServicePrincipal.clientCertificate]
    stages:
      - {from: 2.21.0, effect: rejected, error: azureServicePrincipal requires either clientSecret or clientCertificate}
    fix: set azureServicePrincipal.clientSecret or azureServicePrincipal.clientCertificate
    source: *authWebhook

  - id: service-principal-with-two-credentials
    match: {kinds: [TriggerAuthentication], fields: [azureServicePrincipal.clientSecret], with: {azureServicePrincipal.clientCertificate: []}}
    stages:
      - {from: 2.21.0, effect: rejected, error: azureServicePrincipal.clientSecret and azureServicePrincipal.clientCertificate are mutually exclusive}
    fix: remove azureServicePrincipal.clientSecret or azureServicePrincipal.clientCertificate
    source: *authWebhook

  - id: service-principal-password-without-certificate
    match:
      kinds: [TriggerAuthentication]
      fields: [azureServicePrincipal.clientCertificatePassword]
      with: {azureServicePrincipal.clientSecret: []}
      without: [azureServicePrincipal.clientCertificate]
    stages:
      - {from: 2.21.0, effect: rejected, error: azureServicePrincipal.clientCertificatePassword requires clientCertificate}
    fix: remove azureServicePrincipal.clientCertificatePassword
    source: *authWebhook

  - id: cloud-endpoint-mismatch
    match: {kinds: [TriggerAuthentication], condition: cloud-endpoint-mismatch}
    stages:
      - {from: 2.21.0, effect: rejected, error: azureServicePrincipal.activeDirectoryEndpoint … when cloud is Private}
    fix: "in azureServicePrincipal, set both cloud: Private and activeDirectoryEndpoint, or neither"
    source: *authWebhook

  - id: restricted-secret
    match: {kinds: [TriggerAuthentication], condition: restricted-secret}
    stages:
      - from: 2.21.2
        effect: refused
        consequence: the triggers that use it get an empty value
        error: refusing to resolve secret for an authentication outside the cluster object namespace
    fix: replace it with a ClusterTriggerAuthentication, and set authenticationRef.kind in the triggers that use it
    source: kedacore/keda pkg/scaling/resolver/scale_resolvers.go at v2.21.2

  # Scaling

  - id: rollout-strategy-field
    match: {kinds: [ScaledJob], fields: [rolloutStrategy], in: [gradual, immediate]}
    stages:
      - {from: 2.8.0, effect: deprecated}
    fix: "replace rolloutStrategy with rollout.strategy: {value}"
    fixSince: 2.8.0
    source: kedacore/keda controllers/keda/scaledjob_controller.go at v2.8.0

  - id: rollout-strategy-field-default
    match: {kinds: [ScaledJob], fields: [rolloutStrategy], notIn: [gradual, immediate]}
    stages:
      - {from: 2.8.0, effect: deprecated}
      - {from: 2.20.0, effect: invalid}
    fix: remove rolloutStrategy, which leaves the same behaviour; rollout.strategy replaces it
    source: kedacore/keda controllers/keda/scaledjob_controller.go at v2.8.0; config/crd/bases at v2.20.0

  - id: shared-workload
    match: {kinds: [ScaledObject], condition: shared-workload}
    stages:
      - {from: 2.10.0, effect: rejected, error: the workload … is already managed by the ScaledObject}
    fix: put all of the workload's triggers in one ScaledObject and delete the other
    source: &webhook kedacore/keda apis/keda/v1alpha1/scaledobject_webhook.go at each tag

  - id: foreign-hpa
    match: {kinds: [ScaledObject], condition: foreign-hpa}
    stages:
      - {from: 2.10.0, effect: rejected, error: &managedByHPA the workload … is already managed by the hpa}
      - {from: 2.11.0, effect: rejected, error: *managedByHPA, allow: [transfer]}
      - {from: 2.14.0, effect: rejected, error: *managedByHPA, allow: [transfer, hpa-opt-out]}
    fix: delete the HorizontalPodAutoscaler first
    source: *webhook

  - id: shared-hpa-name
    match: {kinds: [ScaledObject], condition: shared-hpa-name}
    stages:
      - {from: 2.16.0, effect: rejected, error: the HPA … is already managed by the ScaledObject}
    fix: give each ScaledObject its own advanced.horizontalPodAutoscalerConfig.name
    fixSince: 2.8.0
    source: *webhook

  - id: long-name
    match: {kinds: [ScaledObject], condition: long-name}
    stages:
      - {effect: refused, consequence: the name does not fit in the label that KEDA gives the object}
      - {from: 2.20.0, effect: rejected, error: scaledobject name … must be no more than 63 characters}
    fix: create the object under a name of at most 54 characters, which leaves room for keda-hpa- before it
    source: *webhook

  - id: long-hpa-name
    match: {kinds: [ScaledObject], condition: long-hpa-name}
    stages:
      - {from: 2.20.0, effect: rejected, error: HPA name … must be no more than 63 characters}
      - {from: 2.21.2, effect: accepted}
    fix: set advanced.horizontalPodAutoscalerConfig.name to at most 63 characters
    fixSince: 2.8.0
    source: *webhook

  - id: invalid-hpa-name
    match: {kinds: [ScaledObject], condition: invalid-hpa-name}
    stages:
      - {from: 2.8.0, effect: refused, consequence: the API server rejects the HPA}
      - {from: 2.21.2, effect: rejected, error: HPA name … is not a valid HPA name}
    fix: set advanced.horizontalPodAutoscalerConfig.name to at most 253 lowercase letters, digits, hyphens and dots
    source: *webhook

  - id: taken-hpa-name
    match: {kinds: [ScaledObject], condition: taken-hpa-name}
    stages:
      - {from: 2.21.1, effect: rejected, error: the hpa … already exists and is not managed by the ScaledObject}
    fix: set advanced.horizontalPodAutoscalerConfig.name to a name that no HPA in the namespace has
    fixSince: 2.8.0
    source: *webhook

  - id: missing-request
    match: {kinds: [ScaledObject], condition: missing-request}
    stages:
      - {from: 2.10.0, effect: rejected, error: &noRequest the container … doesn't have the … request defined}
      - {from: 2.13.0, effect: rejected, error: *noRequest, allow: [limit, limit-range]}
      - {from: 2.21.0, effect: rejected, error: *noRequest, allow: [limit, limit-range, pod-level]}
    fix: set the request, or name another container in the trigger's metadata.containerName
    source: *webhook

  - id: resource-triggers-from-zero
    match: {kinds: [ScaledObject], condition: resource-triggers-from-zero}
    stages:
      - {from: 2.11.0, effect: rejected, error: scaledobject has only cpu/memory triggers AND minReplica is 0}
    fix: "set minReplicaCount: 1, or add a trigger that can wake the workload from zero"
    source: *webhook

  - id: replica-bounds
    match: {kinds: [ScaledObject], condition: replica-bounds}
    stages:
      - {effect: refused, error: ScaledObject doesn't have correct Idle/Min/Max Replica Counts specification}
    fix: keep idleReplicaCount below minReplicaCount, and minReplicaCount at most maxReplicaCount
    source: &types kedacore/keda apis/keda/v1alpha1/scaledobject_types.go and scaledobject_webhook.go at each tag

  - id: fallback-on-resource-triggers
    match: {kinds: [ScaledObject], condition: fallback-on-resource-triggers}
    stages:
      - {effect: ignored}
      - from: 2.17.0
        effect: rejected
        error: &noAverageValue at least one trigger (that is not cpu or memory) has to have the `AverageValue` type for the fallback to be enabled
    fix: remove fallback, which cannot act on cpu or memory triggers
    source: *types

  - id: fallback-on-value-metrics
    match: {kinds: [ScaledObject], condition: fallback-on-value-metrics}
    stages:
      - {effect: ignored}
      - {from: 2.17.0, effect: rejected, error: *noAverageValue}
      - {from: 2.18.0, effect: accepted}
    fix: "use metricType: AverageValue, remove fallback, or upgrade KEDA to 2.18 or later"
    source: *types

  - id: negative-fallback
    match: {kinds: [ScaledObject], fields: [fallback.failureThreshold, fallback.replicas], below: 0}
    stages:
      - {from: 2.17.0, effect: rejected, error: FailureThreshold=… & Replicas=… must both be greater than or equal to 0}
    fix: set it to 0 or more
    source: *types

  - id: modifiers-without-formula
    match: {kinds: [ScaledObject], condition: modifiers-without-formula}
    stages:
      - {from: 2.12.0, effect: rejected, error: error ScalingModifiers.Formula is mandatory}
    fix: set advanced.scalingModifiers.formula too
    source: *webhook

  - id: modifiers-without-target
    match:
      kinds: [ScaledObject]
      fields: [advanced.scalingModifiers.formula]
      without: [advanced.scalingModifiers.target]
    stages:
      - {from: 2.12.0, effect: rejected, error: formula is given but target is empty}
    fix: set advanced.scalingModifiers.target too
    source: *webhook

  - id: unusable-modifiers
    match: {kinds: [ScaledObject], condition: unusable-modifiers}
    stages:
      - {from: 2.12.0, effect: rejected, error: error validating … in ScalingModifiers}
    fix: correct the formula, which is in the language of github.com/expr-lang/expr and must give a number
    source: *webhook

  - id: modifiers-utilization
    match: {kinds: [ScaledObject], fields: [advanced.scalingModifiers.metricType], in: [Utilization]}
    stages:
      - {from: 2.12.0, effect: rejected, error: "error trigger type is Utilization, but it needs to be AverageValue or Value for external metrics"}
    fix: set advanced.scalingModifiers.metricType to AverageValue or Value
    source: *webhook

  - id: unusable-activation-target
    match: {kinds: [ScaledObject], condition: unusable-activation-target}
    stages:
      - {from: 2.12.0, effect: refused, consequence: the workload is never woken, error: scalingModifiers.ActivationTarget parsing error}
    fix: set advanced.scalingModifiers.activationTarget to a number
    source: kedacore/keda pkg/scaling/scale_handler.go at each tag

  - id: fallback-to-no-formula
    match: {kinds: [ScaledObject], fields: [fallback.behavior], in: [scalingModifiers], without: [advanced.scalingModifiers.formula]}
    stages:
      - {from: 2.20.0, effect: rejected, error: scalingModifiers fallback behavior requires scalingModifiers.formula to be defined}
    fix: remove fallback.behavior, or give advanced.scalingModifiers a formula and a target
    source: *webhook

  - id: fallback-to-formula
    match: {kinds: [ScaledObject], fields: [fallback.behavior], in: [scalingModifiers]}
    stages: [{from: 2.17.0, effect: invalid}, {from: 2.20.0, effect: accepted}]
    fix: upgrade KEDA to 2.20 or later
    fixIsUpgrade: true
    source: *types

  - id: no-target
    match: {kinds: [ScaledObject], condition: no-target}
    stages: [{effect: invalid}]
    fix: set scaleTargetRef.name to the workload's name
    source: kedacore/keda config/crd/bases at v2.0.0 and v2.20.2

  - id: no-trigger-list
    match: {kinds: [ScaledObject, ScaledJob], condition: no-trigger-list}
    stages: [{effect: invalid}]
    fix: add a trigger
    source: kedacore/keda config/crd/bases at v2.0.0 and v2.20.2

  - id: incomplete-fallback
    match: {kinds: [ScaledObject], lacks: [fallback.failureThreshold, fallback.replicas]}
    stages: [{from: 2.4.0, effect: invalid}]
    fix: &required set that field, which the CRD requires
    source: &everyCRD kedacore/keda config/crd/bases at each minor up to v2.20.2

  - id: incomplete-authentication
    match:
      kinds: [TriggerAuthentication]
      lacks: [podIdentity.provider, hashiCorpVault.address, hashiCorpVault.authentication, hashiCorpVault.secrets]
    stages: [{effect: invalid}]
    fix: *required
    source: *everyCRD

  - id: incomplete-key-vault
    match:
      kinds: [TriggerAuthentication]
      lacks: [azureKeyVault.vaultUri, azureKeyVault.secrets, azureKeyVault.cloud.type,
              azureKeyVault.credentials.clientId, azureKeyVault.credentials.clientSecret, azureKeyVault.credentials.tenantId]
    stages: [{from: 2.7.0, effect: invalid}]
    fix: *required
    source: *everyCRD

  - id: incomplete-key-vault-identity
    match: {kinds: [TriggerAuthentication], lacks: [azureKeyVault.podIdentity.provider]}
    stages: [{from: 2.9.0, effect: invalid}]
    fix: *required
    source: *everyCRD

  - id: incomplete-secret-manager
    match:
      kinds: [TriggerAuthentication]
      lacks: [awsSecretManager.secrets, awsSecretManager.podIdentity.provider,
              awsSecretManager.credentials.accessKey, awsSecretManager.credentials.accessSecretKey,
              gcpSecretManager.secrets, gcpSecretManager.podIdentity.provider, gcpSecretManager.credentials.clientSecret]
    stages: [{from: 2.13.0, effect: invalid}]
    fix: *required
    source: *everyCRD

  - id: incomplete-oauth2
    match: {kinds: [TriggerAuthentication], lacks: [oauth2.type, oauth2.clientId, oauth2.tokenUrl, oauth2.clientSecret.valueFrom]}
    stages: [{from: 2.20.0, effect: invalid}]
    fix: *required
    source: *everyCRD

  - id: pause-is-no-number
    match: {kinds: [ScaledObject], condition: pause-is-no-number}
    stages: [{from: 2.7.0, effect: refused, consequence: the workload is not scaled}]
    fix: give the annotation a number of replicas, or remove it, since even an empty one counts
    source: kedacore/keda GetPausedReplicaCount at v2.7.0, v2.14.1 and v2.20.2

  - id: no-triggers
    match: {kinds: [ScaledObject, ScaledJob], fields: [triggers], below: 1}
    stages:
      - {from: 2.14.0, effect: refused, error: no triggers defined in the ScaledObject/ScaledJob}
    fix: add a trigger, or delete the object
    source: &triggers kedacore/keda apis/keda/v1alpha1/scaletriggers_types.go and controllers/keda at each tag

  - id: duplicate-trigger-name
    match: {kinds: [ScaledObject], condition: duplicate-trigger-name}
    stages:
      - {from: 2.9.0, effect: refused, error: &notUnique triggerName … is defined multiple times}
    fix: &uniqueName give each trigger its own name
    source: *triggers

  - id: duplicate-job-trigger-name
    match: {kinds: [ScaledJob], condition: duplicate-trigger-name}
    stages:
      - {from: 2.14.0, effect: refused, error: *notUnique}
    fix: *uniqueName
    source: *triggers

  - id: cached-metrics
    match: {kinds: [ScaledObject], triggers: &uncached [cpu, memory, cron], fields: [useCachedMetrics], in: ["true"]}
    stages:
      - {from: 2.9.0, effect: refused, error: &noCache property "useCachedMetrics" is not supported for … scaler}
    fix: remove useCachedMetrics from the trigger
    source: *triggers

  - id: cached-job-metrics
    match: {kinds: [ScaledJob], triggers: *uncached, fields: [useCachedMetrics], in: ["true"]}
    stages:
      - {from: 2.14.0, effect: refused, error: *noCache}
    fix: remove useCachedMetrics from the trigger
    source: *triggers

  # Limits that the CRDs gained in 2.20

  - id: rollout-strategy
    match: {kinds: [ScaledJob], fields: [rollout.strategy], notIn: [gradual, immediate]}
    stages: &strictSchema
      - {from: 2.20.0, effect: invalid}
    fix: remove rollout.strategy, which leaves the same behaviour
    source: &schema kedacore/keda config/crd/bases at v2.20.0

  - id: rollout-propagation-policy
    match: {kinds: [ScaledJob], fields: [rollout.propagationPolicy], notIn: [foreground, background]}
    stages: *strictSchema
    fix: set it to foreground or background
    source: *schema

  - id: scaling-strategy
    match: {kinds: [ScaledJob], fields: [scalingStrategy.strategy], notIn: [default, custom, accurate, eager]}
    stages: *strictSchema
    fix: remove it, or set it to custom, accurate or eager
    source: *schema

  - id: multiple-scalers-calculation
    match: {kinds: [ScaledJob], fields: [scalingStrategy.multipleScalersCalculation], notIn: [min, avg, sum, max]}
    stages: *strictSchema
    fix: set it to min, avg, sum or max
    source: *schema

  - id: zero-max-replicas
    match: {kinds: [ScaledObject, ScaledJob], fields: [maxReplicaCount], below: 1}
    stages: *strictSchema
    fix: 'set it to 1 or more; the annotation autoscaling.keda.sh/paused: "true" stops scaling'
    source: *schema

  - id: zero-polling-interval
    match: {kinds: [ScaledObject, ScaledJob], fields: [pollingInterval], below: 1}
    stages: *strictSchema
    fix: set it to 1 or more
    source: *schema

  - id: negative-count
    match:
      kinds: [ScaledObject, ScaledJob]
      fields: [minReplicaCount, idleReplicaCount, cooldownPeriod, initialCooldownPeriod, successfulJobsHistoryLimit, failedJobsHistoryLimit]
      below: 0
    stages: *strictSchema
    fix: set it to 0 or more
    source: *schema

  - id: authentication-kind
    match: {triggers: ["*"], fields: [authenticationRef.kind], notIn: [TriggerAuthentication, ClusterTriggerAuthentication]}
    stages: *strictSchema
    fix: set it to TriggerAuthentication or ClusterTriggerAuthentication
    source: *schema

  - id: no-vault-secrets
    match:
      kinds: [TriggerAuthentication]
      fields: [hashiCorpVault.secrets, azureKeyVault.secrets, awsSecretManager.secrets, gcpSecretManager.secrets]
      below: 1
    stages: *strictSchema
    fix: list a secret, or remove the block around it
    source: *schema

  # Fields that older releases do not have

  - id: new-in-2.7
    match: {kinds: [ScaledObject], triggers: ["*"], fields: [metricType]}
    stages: [{effect: ignored}, {from: 2.7.0, effect: accepted}]
    fix: upgrade KEDA to 2.7 or later
    fixIsUpgrade: true
    source: &added kedacore/keda config/crd/bases at each tag

  - id: new-in-2.8
    match: {fields: [advanced.horizontalPodAutoscalerConfig.name, rollout.strategy, podIdentity.identityId]}
    stages: [{effect: ignored}, {from: 2.8.0, effect: accepted}]
    fix: upgrade KEDA to 2.8 or later
    fixIsUpgrade: true
    source: *added

  - id: new-in-2.9
    match: {triggers: ["*"], fields: [useCachedMetrics], in: ["true"]}
    stages: [{effect: ignored}, {from: 2.9.0, effect: accepted}]
    fix: upgrade KEDA to 2.9 or later
    fixIsUpgrade: true
    source: *added

  - id: new-in-2.12
    match: {fields: [advanced.scalingModifiers.formula]}
    stages: [{effect: ignored}, {from: 2.12.0, effect: accepted}]
    fix: upgrade KEDA to 2.12 or later
    fixIsUpgrade: true
    source: *added

  - id: new-in-2.13
    match: {fields: [awsSecretManager, gcpSecretManager, configMapTargetRef]}
    stages: [{effect: ignored}, {from: 2.13.0, effect: accepted}]
    fix: upgrade KEDA to 2.13 or later
    fixIsUpgrade: true
    source: *added

  - id: new-in-2.14
    match: {fields: [initialCooldownPeriod, podIdentity.identityTenantId, podIdentity.identityAuthorityHost], notIn: ["0"]}
    stages: [{effect: ignored}, {from: 2.14.0, effect: accepted}]
    fix: upgrade KEDA to 2.14 or later
    fixIsUpgrade: true
    source: *added

  - id: new-in-2.17
    match: {fields: [fallback.behavior, boundServiceAccountToken], notIn: [static]}
    stages: [{effect: ignored}, {from: 2.17.0, effect: accepted}]
    fix: upgrade KEDA to 2.17 or later
    fixIsUpgrade: true
    source: *added

  - id: new-in-2.18
    match: {fields: [hashiCorpVault.credential.serviceAccountName]}
    stages: [{effect: ignored}, {from: 2.18.0, effect: accepted}]
    fix: upgrade KEDA to 2.18 or later
    fixIsUpgrade: true
    source: *added

  - id: new-in-2.19
    match: {fields: [filePath]}
    stages: [{effect: ignored}, {from: 2.19.0, effect: accepted}]
    fix: upgrade KEDA to 2.19 or later
    fixIsUpgrade: true
    source: *added

  - id: new-in-2.20
    match: {fields: [oauth2, podIdentity.externalID]}
    stages: [{effect: ignored}, {from: 2.20.0, effect: accepted}]
    fix: upgrade KEDA to 2.20 or later
    fixIsUpgrade: true
    source: *added

  - id: new-in-2.21
    match: {fields: [azureServicePrincipal]}
    stages: [{effect: ignored}, {from: 2.21.0, effect: accepted}]
    fix: upgrade KEDA to 2.21 or later
    fixIsUpgrade: true
    source: *added
