# Defects of single releases. "fixed" is the first release without the defect.
# One that no release fixes yet has "through", the last release that is known to have it.
# Releases before 2.7.0 were not examined.
# docs/checks/keda.known-issue.md explains the format.
known-issues:
  - id: hpa-name-missing-from-crd
    chart: {from: 2.8.0, fixed: 2.8.1}
    summary: the chart ships the CRDs of KEDA 2.7, which drop the fields that are new in 2.8
    match: {fields: [advanced.horizontalPodAutoscalerConfig.name, rollout.strategy, podIdentity.identityId]}
    source: kedacore/charts b0eb796

  - id: pulsar-threshold-name
    keda: {from: 2.8.0, fixed: 2.11.2}
    summary: the Pulsar scaler does not read msgBacklogThreshold, and scales at a backlog of 10
    match: {triggers: [pulsar], fields: [metadata.msgBacklogThreshold], without: [metadata.msgBacklog]}
    workaround: set metadata.msgBacklog to the same number
    source: kedacore/keda#4681

  - id: scaler-cache-panic
    keda: {from: 2.9.0, fixed: 2.9.2}
    summary: the operator can panic while it refreshes a scaler
    source: kedacore/keda#4092

  - id: service-bus-pod-identity
    keda: {from: 2.9.0, fixed: 2.9.3}
    summary: the Azure Service Bus scaler can pick the wrong sign-in flow for a pod identity
    match: {triggers: [azure-servicebus], with: {auth.podIdentity.provider: [azure, azure-workload]}}
    source: kedacore/keda#4026, kedacore/keda#4123

  - id: sqs-scale-on-in-flight
    keda: {from: 2.8.0, fixed: 2.10.1}
    summary: "one SQS trigger with scaleOnInFlight: false makes every SQS trigger leave out messages in flight"
    match: {triggers: [aws-sqs-queue], fields: [metadata.scaleOnInFlight], in: ["false"]}
    source: kedacore/keda#4276

  - id: finalizer-blocked
    keda: {from: 2.10.0, fixed: 2.10.1}
    summary: the admission webhook blocks the deletion of a ScaledObject that it finds invalid
    source: kedacore/keda#4396

  - id: prometheus-auth-modes
    keda: {from: 2.11.0, fixed: 2.11.1}
    breaks: true
    summary: the Prometheus scaler refuses authModes with "pod identity cannot be enabled with other auth types"
    match: {triggers: [prometheus], fields: [metadata.authModes], with: {auth.podIdentity.provider: [none]}}
    workaround: remove podIdentity from the authentication
    source: kedacore/keda#4695

  - id: stays-paused
    keda: {from: 2.11.0, fixed: 2.11.1}
    summary: a ScaledObject stays paused after its paused-replicas annotation is removed
    match: {kinds: [ScaledObject], condition: paused-replicas}
    source: kedacore/keda#4733

  - id: lease-role-unbound
    chart: {from: 2.13.0, fixed: 2.13.1}
    summary: with cert-manager enabled the chart leaves out the operator's RoleBinding, so the operator cannot take its lease
    values: [certificates.certManager.enabled]
    unlessValues: [permissions.operator.restrict.secret]
    breaks: true
    source: kedacore/charts f561a3b

  - id: pod-identity-none
    keda: {from: 2.13.0, fixed: 2.14.0}
    chart: {from: 2.13.0, fixed: 2.14.0}
    breaks: true
    summary: "the CRD does not admit podIdentity.provider: none"
    match:
      kinds: [TriggerAuthentication]
      fields: [podIdentity.provider, azureKeyVault.podIdentity.provider, awsSecretManager.podIdentity.provider, gcpSecretManager.podIdentity.provider]
      in: [none]
    workaround: remove podIdentity, which means the same
    source: kedacore/charts 8231b9e; kedacore/keda config/crd/bases at v2.13.1 and v2.14.0

  - id: prometheus-aws-region
    keda: {from: 2.13.0, fixed: 2.13.1}
    breaks: true
    summary: the Prometheus scaler does not read awsRegion, so it signs requests to Amazon Managed Prometheus with no region
    match: {triggers: [prometheus], fields: [metadata.awsRegion]}
    source: kedacore/keda#5419

  - id: pubsub-time-horizon
    keda: {from: 2.13.0, fixed: 2.13.1}
    summary: the Pub/Sub scaler looks back only one minute, in which Google may have published no metric
    match: {triggers: [gcp-pubsub]}
    source: kedacore/keda#5429

  - id: operator-account-annotations
    chart: {from: 2.14.0, fixed: 2.14.2}
    summary: serviceAccount.annotations do not reach the operator's ServiceAccount, which loses any cloud identity that they grant
    values: [serviceAccount.annotations]
    unlessValues: [serviceAccount.operator.annotations]
    workaround: set serviceAccount.operator.annotations
    source: kedacore/charts 407afac

  - id: jobs-deleted-on-restart
    keda: {from: 2.7.0, fixed: 2.14.1}
    summary: the operator deletes a ScaledJob's running Jobs when it restarts
    match: {kinds: [ScaledJob], condition: immediate-rollout}
    workaround: "set rollout.strategy: gradual"
    source: kedacore/keda#5656

  - id: mongodb-srv
    keda: {from: 2.14.0, fixed: 2.14.1}
    breaks: true
    summary: the MongoDB scaler adds a port to mongodb+srv addresses, which may not have one
    match: {triggers: [mongodb], fields: [metadata.scheme], in: [mongodb+srv], without: [metadata.connectionStringFromEnv, auth.parameters.connectionString]}
    workaround: give the whole connection string
    source: kedacore/keda#5760

  - id: jetstream-leader-change
    keda: {from: 2.9.0, fixed: 2.15.1}
    summary: the NATS JetStream scaler does not notice when a consumer's leader changes
    match: {triggers: [nats-jetstream]}
    source: kedacore/keda#6042

  - id: vault-key-pair
    keda: {from: 2.15.0, fixed: 2.15.1}
    breaks: true
    summary: each of the two is issued by a request of its own, so they do not match
    match: {kinds: [TriggerAuthentication], condition: vault-key-pair}
    source: kedacore/keda#6028

  - id: namespaced-event-sources
    chart: {from: 2.16.0, fixed: 2.17.0}
    breaks: true
    summary: with watchNamespace set the operator may not list ClusterCloudEventSources, and restarts in a loop
    values: [watchNamespace]
    workaround: bind the operator to a ClusterRole that can get, list and watch cloudeventsources and clustercloudeventsources in eventing.keda.sh
    source: kedacore/charts 33070ca

  - id: fallback-without-metric-type
    keda: {from: 2.17.0, fixed: 2.17.1}
    breaks: true
    summary: the admission webhook refuses fallback unless a trigger spells out its metricType
    match: {kinds: [ScaledObject], condition: fallback-without-metric-type}
    workaround: "set metricType: AverageValue on the trigger"
    source: kedacore/keda#6696

  - id: sqs-queue-url-from-env
    keda: {from: 2.17.0, fixed: 2.17.1}
    breaks: true
    summary: the SQS scaler takes the name in queueURLFromEnv for the queue's URL
    match: {triggers: [aws-sqs-queue], fields: [metadata.queueURLFromEnv], without: [metadata.queueURL]}
    workaround: set metadata.queueURL
    source: kedacore/keda#6712

  - id: service-bus-default-operation
    keda: {from: 2.17.0, fixed: 2.17.1}
    breaks: true
    summary: the Azure Service Bus scaler counts 0 messages when useRegex comes without an operation
    match: {triggers: [azure-servicebus], fields: [metadata.useRegex], in: ["true"], without: [metadata.operation]}
    workaround: "set metadata.operation: sum"
    source: kedacore/keda#6730

  - id: temporal-api-key
    keda: {from: 2.17.0, fixed: 2.17.2}
    breaks: true
    summary: the Temporal scaler sends an API key without TLS, which Temporal Cloud refuses
    match: {triggers: [temporal], with: {auth.parameters.apiKey: []}, without: [auth.parameters.cert]}
    source: kedacore/keda#6703, kedacore/keda#6707

  - id: vault-file-read
    keda: {from: 2.7.0, fixed: 2.17.3}
    summary: &fileRead whoever can edit an authentication for HashiCorp Vault can read any file in the operator's pod (CVE-2025-68476)
    match: &vaultKubernetes {kinds: [TriggerAuthentication], fields: [hashiCorpVault.authentication], in: [kubernetes]}
    source: kedacore/keda#7333

  - id: vault-file-read-2.18
    keda: {from: 2.18.0, fixed: 2.18.3}
    summary: *fileRead
    match: *vaultKubernetes
    source: kedacore/keda#7334

  - id: datadog-unavailable-value
    keda: {from: 2.18.0, fixed: 2.18.2}
    summary: the Datadog scaler ignores metricUnavailableValue, and reports an error when there is no data
    match: {triggers: [datadog], fields: [metadata.metricUnavailableValue]}
    source: kedacore/keda#7238

  - id: paused-replicas-stuck
    keda: {from: 2.18.0, fixed: 2.18.2}
    summary: a race can leave a ScaledObject stuck when its paused-replicas annotation is set
    match: {kinds: [ScaledObject], condition: paused-replicas}
    source: kedacore/keda#7231

  - id: global-tolerations
    chart: {from: 2.20.0, fixed: 2.20.1}
    breaks: true
    stopsRendering: true
    summary: the chart renders invalid YAML when the top-level tolerations value is set
    values: [tolerations]
    unlessValues: [operator.tolerations]
    workaround: set operator.tolerations, metricsServer.tolerations and webhooks.tolerations
    source: kedacore/charts 102f5f2

  - id: fallback-status-race
    keda: {from: 2.20.0, fixed: 2.20.1}
    summary: the operator can panic on a data race when it updates the fallback status of several triggers at once
    match: {kinds: [ScaledObject], condition: fallback-on-several-triggers}
    source: kedacore/keda#7838

  - id: core-events-rbac
    keda: {from: 2.20.0, fixed: 2.20.2}
    chart: {from: 2.20.0, fixed: 2.20.2}
    summary: 'the operator''s ClusterRole lacks events in the core API group, so events are lost with "events is forbidden"'
    workaround: grant the operator create and patch on events in the core API group
    source: kedacore/charts#883, kedacore/keda#7922

  - id: default-scaling-strategy
    keda: {from: 2.20.0, fixed: 2.20.2}
    chart: {from: 2.20.0, fixed: 2.20.2}
    breaks: true
    sparesStored: true
    summary: "the CRD does not admit scalingStrategy.strategy: default"
    match: {kinds: [ScaledJob], fields: [scalingStrategy.strategy], in: [default]}
    workaround: remove scalingStrategy.strategy, which means the same
    source: kedacore/keda#7855

  - id: custom-strategy-panic
    keda: {from: 2.7.0, fixed: 2.20.2}
    breaks: true
    summary: the operator panics on the custom scaling strategy without customScalingQueueLengthDeduction
    match:
      kinds: [ScaledJob]
      fields: [scalingStrategy.strategy]
      in: [custom]
      with: {scalingStrategy.customScalingRunningJobPercentage: []}
      without: [scalingStrategy.customScalingQueueLengthDeduction]
    workaround: "set scalingStrategy.customScalingQueueLengthDeduction: 0"
    source: kedacore/keda#7798

  - id: secret-manager-panic
    keda: {from: 2.13.0, fixed: 2.20.2}
    breaks: true
    summary: the operator panics on awsSecretManager with neither credentials nor a podIdentity
    match: {kinds: [TriggerAuthentication], fields: [awsSecretManager], without: [awsSecretManager.credentials, awsSecretManager.podIdentity]}
    workaround: set awsSecretManager.podIdentity or awsSecretManager.credentials
    source: kedacore/keda#7927

  - id: foreign-hpa-overwritten
    keda: {from: 2.7.0, fixed: 2.21.1}
    breaks: true
    summary: the operator overwrites or deletes that HPA, so its workload is no longer scaled
    match: {kinds: [ScaledObject], condition: taken-hpa-name}
    workaround: set advanced.horizontalPodAutoscalerConfig.name to a name that no HPA in the namespace has
    workaroundSince: 2.8.0
    source: kedacore/keda#8373

  - id: mysql-connection-leak
    keda: {from: 2.7.0, fixed: 2.21.1}
    summary: the MySQL scaler leaks a connection pool on each retry while the database is down, until the operator runs out of memory
    match: {triggers: [mysql]}
    source: kedacore/keda#8363

  - id: arangodb-connection-limit
    keda: {from: 2.10.0, fixed: 2.21.1}
    summary: the ArangoDB scaler does not apply connectionLimit
    match: {triggers: [arangodb], fields: [metadata.connectionLimit]}
    source: kedacore/keda#8300

  - id: splunk-observability-metric-type
    keda: {from: 2.18.0, fixed: 2.21.1}
    summary: the Splunk Observability scaler always uses the metric type Value
    match: {triggers: [splunk-observability], fields: [metricType], in: [AverageValue]}
    source: kedacore/keda#8327

  - id: influxdb-3-query-error
    keda: {from: 2.18.0, fixed: 2.21.1}
    summary: the InfluxDB scaler reports the last value that it read when a query of InfluxDB 3 fails midway
    match: {triggers: [influxdb], condition: influxVersion=3}
    source: kedacore/keda#7908

  - id: mysql-local-files
    keda: {from: 2.7.0, fixed: 2.21.2}
    summary: a MySQL connection string can set allowAllFiles, which lets the server read any file in the operator's pod
    match: {triggers: [mysql], condition: connectionString}
    source: kedacore/keda#8505

  - id: dynamodb-first-page
    keda: {from: 2.7.0, fixed: 2.21.2}
    summary: the DynamoDB scaler counts only the first 1 MB of a query's result
    match: {triggers: [aws-dynamodb]}
    source: kedacore/keda#7912

  - id: metrics-api-endpoint-query
    keda: {from: 2.19.0, fixed: 2.21.2}
    summary: the Metrics API scaler drops the query string of url when it aggregates a Service's endpoints
    match: {triggers: [metrics-api], condition: aggregateFromKubeServiceEndpoints~true url~has-query}
    source: kedacore/keda#8405

  - id: temporal-api-key-without-tls
    keda: {from: 2.21.0, fixed: 2.21.2}
    breaks: true
    summary: the Temporal scaler uses TLS with an API key although enableTLS is false, so it cannot connect to a plaintext server
    match: {triggers: [temporal], condition: metadata.enableTLS enableTLS!~true apiKey !cert}
    source: kedacore/keda#8429

  # Fixed only in a later minor

  - id: job-minimum-without-maximum
    keda: {from: 2.8.0, fixed: 2.11.0}
    breaks: true
    summary: the operator panics on a ScaledJob that has a minReplicaCount and no maxReplicaCount
    match: {kinds: [ScaledJob], fields: [minReplicaCount], without: [maxReplicaCount]}
    workaround: "set maxReplicaCount: 100, which is the default"
    source: kedacore/keda#4568

  - id: fallback-fractional-target
    keda: {from: 2.9.0, fixed: 2.10.0}
    summary: fallback can report a metric of 0, and so scale the workload in instead of holding it
    match: {kinds: [ScaledObject], fields: [fallback]}
    source: kedacore/keda#4249

  - id: pipelines-parent
    keda: {from: 2.10.0, fixed: 2.10.1}
    breaks: true
    summary: the Azure Pipelines scaler asks for jobs in a way that leaves out their parent, so it counts none
    match: {triggers: [azure-pipelines], fields: [metadata.parent]}
    source: kedacore/keda#4397

  - id: pipelines-pool-name
    keda: {from: 2.7.0, fixed: 2.12.1}
    breaks: true
    summary: the Azure Pipelines scaler gets HTTP 400 for a poolName with a space
    match: {triggers: [azure-pipelines], condition: metadata.poolName~has-space}
    workaround: name the pool with metadata.poolID
    source: kedacore/keda#5107

  - id: kafka-sasl-newline
    keda: {from: 2.10.0, fixed: 2.11.0}
    breaks: true
    summary: the Kafka scaler refuses a sasl parameter that ends in a newline
    match: {triggers: [kafka], condition: auth.sasl~has-space}
    workaround: store the Secret's value without the newline
    source: kedacore/keda#4689

  - id: rabbitmq-http-tls
    keda: {from: 2.10.0, fixed: 2.14.0}
    summary: the RabbitMQ scaler leaves its certificates out of HTTP connections
    match: {triggers: [rabbitmq], condition: metadata.protocol=http auth.tls=enable}
    source: kedacore/keda#5668

  - id: pulsar-without-authentication
    keda: {from: 2.12.0, fixed: 2.13.0}
    breaks: true
    summary: the operator panics on a Pulsar trigger with no authModes
    match: {triggers: [pulsar], without: [metadata.authModes, metadata.tls]}
    source: kedacore/keda#5271

  - id: aws-session-token
    keda: {from: 2.12.0, fixed: 2.13.0}
    breaks: true
    summary: the AWS scalers drop the session token, so temporary credentials are refused
    match:
      triggers: [aws-cloudwatch, aws-dynamodb, aws-dynamodb-streams, aws-kinesis-stream, aws-sqs-queue]
      with: {auth.parameters.awsSessionToken: []}
    source: kedacore/keda#5156

  - id: fallback-with-formula
    keda: {from: 2.12.0, fixed: 2.14.0}
    summary: fallback takes the triggers' own targets for that of the formula, and so holds the wrong number of replicas
    match: {kinds: [ScaledObject], fields: [fallback], with: {advanced.scalingModifiers.formula: []}}
    source: kedacore/keda#5666

  - id: secret-manager-role
    keda: {from: 2.13.0, fixed: 2.16.0}
    summary: AWS Secrets Manager is read with the operator's own role, whatever role the authentication names
    match: {kinds: [TriggerAuthentication], fields: [awsSecretManager.podIdentity.roleArn]}
    source: kedacore/keda#6195

  - id: cloudwatch-dimension-list
    keda: {from: 2.15.0, fixed: 2.16.0}
    breaks: true
    summary: the CloudWatch scaler splits dimensionName and dimensionValue at commas and not at semicolons, so it asks for one dimension that does not exist
    match: {triggers: [aws-cloudwatch], condition: "!expression dimensionName~has-semicolon"}
    workaround: separate the dimensions with commas for as long as 2.15 runs
    workaroundSince: 2.15.0
    source: kedacore/keda#6236

  - id: event-hub-without-checkpoint
    keda: {from: 2.15.0, fixed: 2.16.0}
    summary: the azure-eventhub scaler gives an error for as long as a partition has no checkpoint
    match: {triggers: [azure-eventhub]}
    source: kedacore/keda#6084

  - id: datadog-agent-without-token
    keda: {from: 2.15.0, fixed: 2.19.0}
    breaks: true
    summary: the Datadog scaler makes no request to the Cluster Agent unless authMode is bearer
    match: {triggers: [datadog], condition: useClusterAgentProxy~true !authMode}
    workaround: "give the authentication the parameters authMode: bearer and token"
    source: kedacore/keda#7341

  - id: metrics-api-last-newline
    keda: {from: 2.16.0, fixed: 2.17.0}
    summary: the Metrics API scaler cannot read a page in Prometheus' format that does not end in a newline
    match: {triggers: [metrics-api], condition: format=prometheus}
    source: kedacore/keda#6559

  - id: ibmmq-several-queues
    keda: {from: 2.16.0, fixed: 2.19.0}
    summary: the IBM MQ scaler reuses one request for all its queues, which can fail from the second on
    match: {triggers: [ibmmq], condition: queueName~has-comma}
    workaround: give each queue a trigger of its own
    source: kedacore/keda#7202

  - id: fallback-by-replicas-of-custom-kind
    keda: {from: 2.17.0, fixed: 2.18.0}
    breaks: true
    summary: the operator panics when it falls back by the current replicas of anything but a Deployment or StatefulSet
    match: {kinds: [ScaledObject], condition: fallback-by-replicas-of-custom-kind}
    workaround: remove fallback.behavior
    source: kedacore/keda#6992

  - id: fallback-from-zero
    keda: {from: 2.17.0, fixed: 2.19.0}
    summary: fallback does not wake a workload that is at zero replicas when its triggers fail
    match: {kinds: [ScaledObject], condition: fallback-from-zero}
    source: kedacore/keda#7239

  - id: pulsar-redirect
    keda: {from: 2.9.0, fixed: 2.18.0}
    summary: the operator panics when a Pulsar broker redirects a request that signs in with a token or a password
    match: {triggers: [pulsar], condition: metadata.authModes~has=bearer|basic}
    source: kedacore/keda#7024

  - id: forgejo-always-active
    keda: {from: 2.18.0, fixed: 2.20.0}
    summary: the Forgejo scaler is always active, so nothing scales to zero
    match: {kinds: [ScaledObject], triggers: [forgejo-runner]}
    source: kedacore/keda#7527

  - id: metrics-api-all-endpoints
    keda: {from: 2.19.0, fixed: 2.20.0}
    summary: the Metrics API scaler aggregates the endpoints of every Service in the namespace
    match: {triggers: [metrics-api], condition: aggregateFromKubeServiceEndpoints~true}
    source: kedacore/keda#7641

  - id: vault-api-token-forwarded
    keda: {from: 2.7.0, fixed: 2.21.0}
    summary: whoever can edit an authentication for HashiCorp Vault can make the operator send its Kubernetes API token to any address
    match: *vaultKubernetes
    source: kedacore/keda 1e21cc7; kedacore/keda-docs 2.21 migration.md

  - id: solr-error-as-zero
    keda: {from: 2.11.0, fixed: 2.21.0}
    summary: the Solr scaler reports 0 when Solr returns an error, so the workload scales in
    match: {triggers: [solr]}
    source: kedacore/keda#8037

  - id: github-runner-job-cache
    keda: {from: 2.17.0, fixed: 2.21.0}
    summary: the GitHub runner scaler can count the cached jobs of one workflow run for another run of the same repository
    match: {triggers: [github-runner], condition: enableEtags~true}
    source: kedacore/keda#7952

  - id: rabbitmq-idle-queue-active
    keda: {from: 2.18.0, fixed: 2.21.0}
    summary: the RabbitMQ scaler is active for an empty queue with no deliveries, so nothing scales to zero
    match: {triggers: [rabbitmq], condition: mode=ExpectedQueueConsumptionTime}
    source: kedacore/keda#8033

  - id: dynatrace-queued-query
    keda: {from: 2.19.0, fixed: 2.21.0}
    summary: the Dynatrace scaler returns an error for a DQL query that is still queued
    match: {triggers: [dynatrace], fields: [metadata.query]}
    source: kedacore/keda#7986

  # The chart's

  - id: webhook-cannot-get-hpas
    chart: {from: 2.21.1, through: 2.21.2}
    breaks: true
    summary: with cache-miss-to-direct-client the admission webhook may not get HPAs, so it rejects each new ScaledObject
    values: [extraArgs.webhooks.cache-miss-to-direct-client]
    workaround: grant the webhook's ServiceAccount get on horizontalpodautoscalers in the API group autoscaling
    source: kedacore/charts#938

  - id: network-policy-control-plane
    chart: {from: 2.19.0, fixed: 2.21.1}
    summary: the NetworkPolicies of the flavor kubernetes block node-local DNS, and a control plane outside the pod network as on EKS and GKE
    values: [networkPolicy.flavor]
    withValues: [networkPolicy.enabled]
    source: kedacore/charts#921

  - id: token-creator-subject
    chart: {from: 2.17.0, fixed: 2.21.0}
    summary: the chart lets the ServiceAccount named operator.name create tokens, which is the wrong one if the operator's has another name
    values: [permissions.operator.restrict.serviceAccountTokenCreationRoles]
    withValues: [serviceAccount.operator.name]
    source: kedacore/charts#911

  - id: restricted-secrets-cert-manager
    chart: {from: 2.10.0, fixed: 2.12.0}
    breaks: true
    summary: &noSecretRole with cert-manager's certificates and permissions.operator.restrict.secret the chart renders no Role for Secrets, so the operator cannot start
    values: &restricted [permissions.operator.restrict.secret]
    withValues: &certManager [certificates.certManager.enabled]
    workaround: &grantSecrets grant the operator get, list and watch on Secrets in its own namespace
    source: kedacore/charts#505

  - id: restricted-secrets-cert-manager-2.14
    chart: {from: 2.14.0, fixed: 2.20.0}
    breaks: true
    summary: *noSecretRole
    values: *restricted
    withValues: *certManager
    workaround: *grantSecrets
    source: kedacore/charts#856

  - id: restricted-secrets
    chart: {from: 2.14.0, fixed: 2.15.2}
    breaks: true
    summary: with permissions.operator.restrict.secret the operator may not list the Secrets of its own namespace, so it cannot start
    values: *restricted
    unlessValues: *certManager
    workaround: *grantSecrets
    source: kedacore/charts#643

  - id: pod-monitor-port
    chart: {from: 2.13.0, fixed: 2.13.2}
    summary: the operator's PodMonitor names a port that its pods do not have, so it is not scraped
    values: [prometheus.operator.podMonitor.enabled]
    source: kedacore/charts#602

  - id: webhooks-host-network
    chart: {from: 2.11.0, fixed: 2.11.2}
    summary: the admission webhook's pods follow metricsServer.useHostNetwork, and not their own value
    values: [webhooks.useHostNetwork]
    unlessValues: [metricsServer.useHostNetwork]
    source: kedacore/charts#493

  - id: additional-annotations-yaml
    chart: {from: 2.9.0, fixed: 2.10.0}
    breaks: true
    stopsRendering: true
    summary: the chart renders invalid YAML when additionalAnnotations is set
    values: [additionalAnnotations]
    source: kedacore/charts#353

  - id: pod-annotations-yaml
    chart: {from: 2.9.0, fixed: 2.9.1}
    breaks: true
    stopsRendering: true
    summary: the chart renders invalid YAML when podAnnotations is set
    values: [podAnnotations.keda, podAnnotations.metricsAdapter]
    unlessValues: [additionalAnnotations]
    source: kedacore/charts#346

  - id: service-annotations-yaml
    chart: {from: 2.9.0, fixed: 2.11.1}
    breaks: true
    stopsRendering: true
    summary: the chart renders invalid YAML when service.annotations is set
    values: [service.annotations]
    unlessValues: [additionalAnnotations]
    source: kedacore/charts#482

  - id: extra-volumes-yaml
    chart: {from: 2.10.0, fixed: 2.10.2}
    breaks: true
    stopsRendering: true
    summary: the chart renders invalid YAML when the operator or the metrics server has extra volumes
    values: [volumes.keda, volumes.metricsApiServer]
    source: kedacore/charts#411, kedacore/charts#419

  - id: webhooks-volumes-yaml
    chart: {from: 2.10.0, fixed: 2.13.0}
    breaks: true
    stopsRendering: true
    summary: the chart renders invalid YAML when the admission webhook has extra volumes
    values: [volumes.webhooks]
    source: kedacore/charts keda/templates/webhooks/deployment.yaml in 2.12.1 and 2.13.0

  - id: operator-metrics-yaml
    chart: {from: 2.11.0, fixed: 2.11.1}
    breaks: true
    stopsRendering: true
    summary: the chart renders invalid YAML when prometheus.operator.enabled is set without a monitor
    values: [prometheus.operator.enabled]
    unlessValues: [additionalAnnotations, prometheus.operator.podMonitor.enabled, prometheus.operator.serviceMonitor.enabled]
    source: kedacore/charts#481

  - id: server-metrics-yaml
    chart: {from: 2.11.0, fixed: 2.11.1}
    breaks: true
    stopsRendering: true
    summary: &serverMetrics the chart renders invalid YAML when prometheus.metricServer.enabled is set without a monitor
    values: [prometheus.metricServer.enabled]
    unlessValues: &serverMonitors [additionalAnnotations, prometheus.metricServer.podMonitor.enabled, prometheus.metricServer.serviceMonitor.enabled]
    source: kedacore/charts#481

  - id: server-metrics-yaml-2.9
    chart: {from: 2.9.0, fixed: 2.9.1}
    breaks: true
    stopsRendering: true
    summary: *serverMetrics
    values: [prometheus.metricServer.enabled]
    unlessValues: *serverMonitors
    source: kedacore/charts#346
