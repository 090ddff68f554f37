# How KEDA reads each trigger, beyond the struct tags in scaler-tags.yaml: the parsers that were
# written by hand, Validate methods, and changes of meaning. docs/scalers.md gives the notation.
scalers:
  - id: formats
    types: ["*"]
    parts:
      - formats:
          activemq-url: {of: request-uri, patterns: ["[:,]destinationName=[^,/]", "[:,]brokerName=[^,/]"], says: a Jolokia URL with brokerName and destinationName, example: "http://broker:8161/api/jolokia/read/org.apache.activemq:type=Broker,brokerName=main,destinationName=jobs/QueueSize"}
          amqp-or-http-url: {of: url, patterns: ["(?i)^(amqp|http)s?:"], says: an amqp or http URL, example: "http://rabbitmq:15672"}
          amqp-url: {patterns: ["(?i)^amqps?:"], says: an amqp URL}
          artemis-url: {of: request-uri, patterns: ["[:,]broker=", "[:,]address=", "[:,]queue="], says: "a Jolokia URL with broker, address and queue", example: 'http://broker:8161/console/jolokia/read/org.apache.activemq.artemis:broker="main",address="jobs",queue="jobs"/MessageCount'}
          azure-cloud: {of: any-case=AzurePublicCloud|AzureUSGovernmentCloud|AzureChinaCloud|Private}
          azure-environment: {of: any-case=AzurePublicCloud|AzureUSGovernmentCloud|AzureChinaCloud|Private|AzureCloud|AzureUSGovernment|AzureGermanCloud|AzureStackCloud}
          azure-resource: {patterns: ["^[^/]*/[^/]*/[^/]*$"], says: a namespace/type/name, example: Microsoft.Storage/storageAccounts/name}
          azure-tenant: {patterns: ['^[a-zA-Z0-9.-]+$'], says: a tenant's ID or domain, example: example.com}
          cloudwatch-period: {patterns: ["^[+]?0*(1|5|10|30)$"], says: "1, 5, 10 or 30"}
          cosmosdb-connection: {patterns: ['(^|;)\s*AccountEndpoint=\s*[^;\s]', '(^|;)\s*AccountKey=\s*[^;\s]'], says: a connection string with AccountEndpoint and AccountKey, example: "AccountEndpoint=https://name.documents.azure.com;AccountKey=KEY"}
          datadog-query: {patterns: ['\{.*\}'], says: "a query with a {filter}", example: "avg:system.load.1{*}"}
          dynamodb-names: {of: json, patterns: ['^\s*\{\s*"(?s:.*)"\s*\}\s*$'], says: a JSON object of strings, example: '{"#k": "name"}'}
          dynamodb-values: {of: json, patterns: ['^\s*(null|\{\s*\}|\{\s*"(\\.|[^"])*"\s*:\s*\{\s*(\}|"(BOOL|L|M|NULL)"|"[SNB]"\s*:\s*"))'], says: a JSON object of typed values, example: '{":v": {"S": "text"}}'}
          ends-in-port: {patterns: ['(^|:)[+-]?\d+$'], says: a host:port}
          ends-in-slash: {patterns: ["/$"], says: a URL that ends in a slash}
          file-name: {patterns: ['^[^/]+$', '[^.]|\.{3}'], says: a file name with no directory, example: krb5cc}
          has-comma: {patterns: [","], says: a text with a comma}
          has-entity-path: {patterns: [EntityPath], says: a connection string with an EntityPath}
          has-entity-path-key: {patterns: ['(?i)(^|;)\s*EntityPath\s*='], says: a connection string with an EntityPath}
          has-query: {patterns: ['\?[^#]'], says: a URL with a query string}
          has-semicolon: {patterns: [;], says: a text with a semicolon}
          has-space: {patterns: ['\s'], says: a text with white space}
          has-star: {patterns: ['\*'], says: a text with an asterisk}
          has-unit: {patterns: ['[a-zµ]\s*$'], says: a time with a unit}
          host-and-port: {patterns: ['^[^:]*:[+-]?\d+$'], says: a host:port}
          hours-minutes: {patterns: ["^[^:]*:[^:]*$"], says: "hours:minutes", example: "00:05"}
          hours-minutes-seconds: {patterns: ["^[^:]*:[^:]*:[^:]*$"], says: "hours:minutes:seconds", example: "0:5:0"}
          http-url: {patterns: ["https?://[-_.A-Za-z0-9]{2}"], says: an http URL, example: "http://broker:8080"}
          https-url: {of: url, patterns: ["(?i)^https:"], says: an https URL, example: "https://login.example.com"}
          jwt: {patterns: ['^[\w-]+\.[\w-]+\.[\w-]*$'], says: a JSON Web Token, example: header.payload.signature}
          kafka-version: {patterns: ['^\s*(0\.\d+|[1-9]\d*)\.\d+\.\d+\s*$'], says: a Kafka version, example: 1.0.0}
          long-duration: {patterns: ['^[+-]?(0|((\d+\.?\d*|\.\d+)(ns|us|µs|μs|ms|s|m|h|d|w))+)$'], says: a time with a unit, example: 2h}
          loki-prefix: {patterns: ['^\s*\w+://[^/]+/+[^/\s]'], says: a URL with a path}
          loki-path: {patterns: ['^\s*\w+://[^/]+/loki(/api(/v1(/query)?)?)?/*\s*$'], says: a URL with Loki's own path}
          mysql-all-files: {patterns: ['\?(.*&)?allowAllFiles=(1|true|TRUE|True)(&|$)'], says: a DSN that enables allowAllFiles}
          mysql-dsn: {patterns: [/], says: a MySQL DSN, example: "user:password@tcp(host:3306)/database"}
          query-row: {says: "what follows query. in one of the keys", example: A}
          queue-path: {patterns: ['^([a-zA-Z][\w+.-]*://[^/]*)?/[^/?]*/[^/?]+(\?.*)?$'], says: a URL that ends in /account/queue, example: "https://sqs.eu-west-1.amazonaws.com/111122223333/jobs"}
          spaced-ranges: {patterns: ['^\s*\+?\d+\s*(-\s*\+?\d+\s*)?(,\s*\+?\d+\s*(-\s*\+?\d+\s*)?)*$'], says: numbers and ranges between commas, example: "1,3-5"}
          srv-scheme: {patterns: ['mongodb\+srv'], says: mongodb+srv}
          temporal-name: {patterns: ['^[\w./:-]+$'], says: "a name of letters, digits and - _ . / :", example: orders}
          variable: {patterns: ['^[A-Z][A-Z0-9]*_[A-Z0-9_]+$'], says: the name of a variable}
          whole-url: {of: url, patterns: ['^[a-zA-Z][\w+.-]*:.'], says: a URL, example: "http://prometheus:9090"}
    source: kedacore/keda pkg/scalers

  # What several scalers share

  - id: aws credentials
    types: [aws-cloudwatch, aws-dynamodb, aws-dynamodb-streams, aws-kinesis-stream, aws-sqs-queue]
    parts:
      - &awsKeys
        settings:
          awsAccessKeyID: from=metadata|env
          awsAccessKeyId: from=auth
          awsRoleArn: from=auth
          awsSecretAccessKey: from=auth|env
          identityOwner: or-empty default=pod
      - &awsCredentials
        rules:
          - when identityOwner=pod !awsRoleArn !awsAccessKeyID !auth.awsAccessKeyID !awsAccessKeyId !metadata.awsAccessKeyIDFromEnv !awsSecretAccessKey needs trigger.identity=aws
          - when trigger.identity!=aws identityOwner=pod !awsRoleArn !auth.awsAccessKeyID !awsAccessKeyId needs awsAccessKeyID env.awsSecretAccessKey
          - when trigger.identity!=aws identityOwner=pod !awsRoleArn !awsAccessKeyID needs auth.awsSecretAccessKey
          - when trigger.identity!=aws identityOwner=pod !awsRoleArn needs awsSecretAccessKey
      - &awsKeyPair
        since: 2.19.0
        rules:
          - when trigger.identity!=aws identityOwner=pod !awsRoleArn auth.awsAccessKeyID needs auth.awsSecretAccessKey
          - when trigger.identity!=aws identityOwner=pod !awsRoleArn awsAccessKeyId needs auth.awsSecretAccessKey
    source: kedacore/keda pkg/scalers/aws/aws_common.go

  - id: gcp credentials
    types: [gcp-cloudtasks, gcp-pubsub, gcp-stackdriver, gcp-storage]
    parts:
      - &gcpKeys
        settings: {GoogleApplicationCredentials: from=auth, credentials: from=named, credentialsFromEnvFile: ""}
      - &gcpCredentials
        rules: [when trigger.identity!=gcp !metadata.credentialsFromEnv !metadata.credentialsFromEnvFile needs GoogleApplicationCredentials]
    source: kedacore/keda pkg/scalers/gcp/gcp_common.go

  - id: azure identity
    types: [azure-app-insights, azure-blob, azure-data-explorer, azure-log-analytics, azure-monitor, azure-queue, azure-servicebus]
    parts:
      - {until: 2.15.0, rules: [needs trigger.identity=azure-workload|azure|none]}
      - {since: 2.15.0, rules: [needs trigger.identity=azure-workload|none]}
    source: kedacore/keda pkg/scalers/azure_*_scaler.go

  - id: authentication modes
    types: [arangodb, loki, metrics-api, predictkube, prometheus, pulsar]
    parts:
      - rules:
          - when authModes~has=bearer needs bearerToken
          - when authModes~has=basic needs username
          - when authModes~has=tls needs cert key
          - when authModes~has=custom needs customAuthHeader customAuthValue
      - {since: 2.18.0, rules: [when authModes~has=apiKey needs apiKey]}
      - {since: 2.20.0, rules: [when authModes~has=oauth needs oauthTokenURI clientID]}
    source: kedacore/keda pkg/scalers/authentication

  # Each scaler

  - types: [activemq]
    parts:
      - until: 2.15.0
        settings:
          activationTargetQueueSize: int
          brokerName|corsHeader|destinationName|managementEndpoint|restAPITemplate: each
          password: required from=auth|metadata
          targetQueueSize: int
          username: required from=auth|metadata
      - rules:
          - when !restAPITemplate needs managementEndpoint destinationName brokerName
          - when restAPITemplate needs restAPITemplate~activemq-url
      - &literalCredentials
        since: 2.15.0
        changes:
          - {when: "!auth.username metadata.username~variable", says: "takes metadata.username for the name itself, and no longer for a variable that holds it", fix: rename metadata.username to usernameFromEnv, fixSince: 2.15.0}
          - {when: "!auth.password metadata.password~variable", says: "takes metadata.password for the password itself, and no longer for a variable that holds it", fix: rename metadata.password to passwordFromEnv, fixSince: 2.15.0}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/activemq_scaler.go

  - types: [apache-kafka]
    parts:
      - &kafka
        until: 2.15.0
        settings:
          activationLagThreshold: int
          allowIdleConsumers|excludePersistentLag|limitToPartitionsWithLag|scaleToZeroOnInvalidOffset: each bool
          awsRegion: ""
          bootstrapServers|consumerGroup: each required from=named|metadata
          cert|key|password|username: each from=auth
          lagThreshold: int default=10
          offsetResetPolicy: or-empty in=earliest|latest
          partitionLimitation: ""
          topic: from=named|metadata
        rules:
          - when topic partitionLimitation!~blank metadata.partitionLimitation needs partitionLimitation~ranges
          - when metadata.tls=enable needs !auth.tls?
          - when metadata.sasl needs !auth.sasl?
          - needs metadata.tls~in=enable|disable
      - until: 2.15.0
        settings:
          awsEndpoint: ""
          sasl: trim or-empty from=metadata|auth in=plaintext|scram_sha256|scram_sha512|aws_msk_iam
          tls: trim from=auth|metadata in=enable|disable
        rules: ["when sasl=plaintext|scram_sha256|scram_sha512 needs username? password?"]
      - &kafkaLag
        rules:
          - needs lagThreshold>0 activationLagThreshold>=0
          - when limitToPartitionsWithLag~true needs topic allowIdleConsumers!~true
          - when tls=enable cert needs key
          - when tls=enable key needs cert
      - rules: [when sasl=aws_msk_iam needs awsRegion tls=enable]
      - since: 2.15.0
        rules: [when sasl=plaintext needs username password, when metadata.sasl needs !auth.sasl, when metadata.tls needs !auth.tls]
        changes:
          - {when: sasl=plaintext|scram_sha256|scram_sha512, says: "signs in with SASL, where it used to check the setting and then connect without", fix: "confirm that the brokers take these credentials, or else remove sasl"}
      - *awsKeys
      - {<<: *awsCredentials, when: sasl=aws_msk_iam}
      - {<<: *awsKeyPair, when: sasl=aws_msk_iam}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/apache_kafka_scaler.go

  - types: [arangodb]
    parts:
      - until: 2.15.0
        settings:
          activationQueryValue: float
          collection|query: each present
          connectionLimit: int
          endpoints: required from=auth|metadata
          queryValue: float target
          unsafeSsl: or-empty bool
      - &authModes
        until: 2.15.0
        settings:
          authModes: list in=basic|tls|bearer|custom|oauth one-of=bearer|basic|oauth
          bearerToken|cert|customAuthHeader|customAuthValue|key|username: each from=auth
        rules: [when authModes~has=oauth needs auth.endpointParams~query]
      - &oauthSecret {since: 2.15.0, until: 2.20.0, rules: [when authModes~has=oauth needs oauthTokenURI clientID clientSecret]}
      - {until: 2.18.1, settings: {dbName: required from=auth|metadata}}
      - {since: 2.15.0, rules: [when !trigger.modifiers needs queryValue<>0]}
      - {since: 2.21.1, rules: [needs connectionLimit>=0]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/arangodb_scaler.go

  - types: [artemis-queue]
    parts:
      - until: 2.15.0
        settings:
          activationQueueLength: int default=0
          brokerAddress|brokerName|corsHeader|managementEndpoint|queueName|restApiTemplate: each
          password|username: each required from=auth|metadata
          queueLength: int
      - rules:
          - when !restApiTemplate needs managementEndpoint queueName brokerName brokerAddress
          - when restApiTemplate needs restApiTemplate~artemis-url
      - &keyPair {since: 2.18.0, rules: [when cert needs key, when key needs cert]}
      - *literalCredentials
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/artemis_scaler.go

  - types: [aws-cloudwatch]
    parts:
      - until: 2.15.0
        settings:
          activationTargetMetricValue: or-empty float
          awsEndpoint|expression|metricName|metricUnit|namespace: each
          awsRegion: required
          dimensionName|dimensionValue: each list=;
          metricCollectionTime|metricStatPeriod: each or-empty int default=300
          metricEndTimeOffset: or-empty int
          metricStat: or-empty default=Average
          minMetricValue|targetMetricValue: each required float
      - rules:
          - when !expression needs namespace metricName dimensionName dimensionValue dimensionValue~as-many-as=dimensionName
          - when !expression metricUnit needs metricUnit~in=Seconds|Microseconds|Milliseconds|Bytes|Kilobytes|Megabytes|Gigabytes|Terabytes|Bits|Kilobits|Megabits|Gigabits|Terabits|Percent|Count|Bytes/Second|Kilobytes/Second|Megabytes/Second|Gigabytes/Second|Terabytes/Second|Bits/Second|Kilobits/Second|Megabits/Second|Gigabits/Second|Terabits/Second|Count/Second|None
          - needs metricStatPeriod>0 metricCollectionTime>=0 metricCollectionTime~multiple-of=metricStatPeriod
          - when metricStatPeriod!~cloudwatch-period needs metricStatPeriod~multiple-of=60
      - {until: 2.18.0, rules: [needs metricStat=Average|Sum|Minimum|Maximum|SampleCount]}
      - since: 2.16.0
        changes:
          - {when: "!expression dimensionName~has-comma", says: splits dimensionName and dimensionValue at semicolons and not at commas, fix: separate the dimensions with semicolons, fixSince: 2.16.0}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/aws_cloudwatch_scaler.go; kedacore/keda#6236

  - types: [aws-dynamodb]
    parts:
      - until: 2.16.0
        settings:
          activationTargetValue: or-empty int
          awsEndpoint|indexName: each
          awsRegion|keyConditionExpression|tableName: each required
          targetValue: or-empty int target
      - {until: 2.18.1, settings: {expressionAttributeNames|expressionAttributeValues: each required}}
      - rules: [needs expressionAttributeNames~dynamodb-names expressionAttributeValues~dynamodb-values]
      - {since: 2.16.0, rules: [when !trigger.modifiers needs targetValue<>-1], steady: [targetValue]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/aws_dynamodb_scaler.go

  - types: [aws-dynamodb-streams]
    parts:
      - {until: 2.17.0, settings: {activationShardCount|awsEndpoint|shardCount: each, awsRegion|tableName: each required}}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/aws_dynamodb_streams_scaler.go

  - types: [aws-kinesis-stream]
    parts:
      - {until: 2.17.0, settings: {activationShardCount|awsEndpoint|shardCount: each, awsRegion|streamName: each required}}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/aws_kinesis_stream_scaler.go

  - types: [aws-sqs-queue]
    parts:
      - until: 2.17.0
        settings:
          activationQueueLength|awsEndpoint|queueLength|scaleOnDelayed|scaleOnInFlight: each
          awsRegion: required
          queueURL: required from=metadata|env
      - rules: [when queueURL~request-uri needs queueURL~queue-path]
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/aws_sqs_queue_scaler.go

  - types: [azure-app-insights]
    parts:
      - until: 2.20.0
        settings:
          activationTargetValue: or-empty float from=metadata|named
          activeDirectoryClientId: from=auth|metadata|env
          activeDirectoryClientPassword: from=auth|env
          appInsightsResourceURL|cloud|metricFilter: each
          applicationInsightsId|tenantId: each required from=auth|metadata|named
          ignoreNullValues: or-empty bool
          metricAggregationTimespan|metricAggregationType|metricId: each required from=metadata|named
          targetValue: required float from=metadata|named
      - settings: {activeDirectoryEndpoint: ""}
        rules:
          - needs metricAggregationTimespan~hours-minutes cloud~azure-cloud
          - when cloud~any-case=Private needs appInsightsResourceURL activeDirectoryEndpoint
          - &clientPassword when trigger.identity=none needs activeDirectoryClientId activeDirectoryClientPassword
      - {since: 2.20.0, rules: [when !trigger.modifiers needs targetValue<>0, when metadata.cloud needs metadata.cloud~azure-environment]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/azure_app_insights_scaler.go

  - types: [azure-blob]
    parts:
      - until: 2.19.0
        settings:
          accountName|blobDelimiter|blobPrefix|endpointSuffix|globPattern: each
          activationBlobCount|blobCount: each int
          blobContainerName: required
          connection: from=auth|env
          recursive: or-empty bool
      - rules: [needs globPattern~glob]
      - &azureCloud
        settings: {cloud: or-empty azure-environment}
        rules: [when cloud~any-case=Private needs metadata.endpointSuffix]
      - &storageAccount
        rules:
          - when trigger.identity=none useAAdPodIdentity!=true needs connection
          - when trigger.identity=azure|azure-workload needs accountName
      - &podIdentityFlag
        until: 2.15.0
        settings: {useAAdPodIdentity: ""}
        rules: [when trigger.identity=none useAAdPodIdentity=true !connection needs accountName]
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/azure_blob_scaler.go

  - types: [azure-cosmosdb]
    parts:
      - since: 2.21.0
        settings: {activeDirectoryEndpoint|cloud|cosmosDBResourceURL: each or-empty}
        rules:
          - needs trigger.identity=azure-workload|none
          - needs changeFeedLagThreshold>0 activationChangeFeedLagThreshold>=0
          - when changeFeedLagThreshold>0 needs activationChangeFeedLagThreshold~less-than=changeFeedLagThreshold
          - when !endpoint needs connection
          - needs connection~cosmosdb-connection leaseConnection~cosmosdb-connection
          - when trigger.identity=none endpoint !connection !tenantId !clientId !clientSecret needs cosmosDBKey
          - when trigger.identity=none leaseEndpoint !leaseConnection !tenantId !clientId !clientSecret needs leaseCosmosDBKey
      # An account with no key is accessed with a Microsoft Entra token.
      - &cosmosDBToken
        since: 2.21.0
        when: endpoint !connection !cosmosDBKey
        rules:
          - when trigger.identity=none needs tenantId clientId clientSecret tenantId~azure-tenant
          - needs cloud~azure-environment
          - when cloud~any-case=Private needs cosmosDBResourceURL
          - when trigger.identity=none cloud~any-case=Private needs activeDirectoryEndpoint activeDirectoryEndpoint~https-url
      - {<<: *cosmosDBToken, when: leaseEndpoint !leaseConnection !leaseCosmosDBKey}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/azure_cosmosdb_scaler.go

  - types: [azure-data-explorer]
    parts:
      - until: 2.20.0
        settings:
          activationThreshold|threshold: each float
          clientId|tenantId: each from=auth|metadata|named
          clientSecret: from=auth|named
          databaseName|endpoint|query: each required from=metadata|named
      - settings: {activeDirectoryEndpoint: "", cloud: or-empty azure-environment}
        rules:
          - when cloud~any-case=Private needs activeDirectoryEndpoint
          - &clientSecret when trigger.identity=none needs tenantId clientId clientSecret
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/azure_data_explorer_scaler.go

  - types: [azure-eventhub]
    parts:
      - until: 2.18.0
        settings:
          activationUnprocessedEventThreshold|stalePartitionInfoThreshold|unprocessedEventThreshold: each int
          blobContainer|checkpointStrategy|consumerGroup|storageAccountName: each
          connection|storageConnection: each from=auth|env
          eventHubName|eventHubNamespace: each from=metadata|env
      - *azureCloud
      - settings: {endpointSuffix|storageEndpointSuffix: each}
        rules:
          - when trigger.identity=none needs storageConnection connection
      - {until: 2.21.0, rules: [when trigger.identity=none connection connection!~has-entity-path needs eventHubName]}
      - {since: 2.21.0, rules: [when trigger.identity=none connection connection!~has-entity-path-key needs eventHubName]}
      - &eventHubIdentity
        when: trigger.identity=azure-workload
        rules:
          - when !storageConnection needs storageAccountName
          - when storageAccountName cloud~any-case=Private needs storageEndpointSuffix
          - needs eventHubNamespace eventHubName
      - {<<: *eventHubIdentity, until: 2.15.0, when: trigger.identity=azure}
      - until: 2.15.0
        settings: {activeDirectoryEndpoint|eventHubResourceURL: each}
        rules: ["when cloud~any-case=Private needs eventHubResourceURL? activeDirectoryEndpoint"]
      - {since: 2.20.0, rules: [needs unprocessedEventThreshold>0]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/azure_eventhub_scaler.go

  - types: [azure-log-analytics]
    parts:
      - until: 2.18.0
        settings:
          activationThreshold: or-empty float from=metadata|named
          clientId|clientSecret|tenantId: each from=auth|metadata|named
          cloud|logAnalyticsResourceURL: each
          query: required from=metadata|named
          threshold: or-empty float target from=metadata|named
          unsafeSsl: or-empty bool from=metadata|named
          workspaceId: required from=auth|metadata|named
      - rules: [*clientSecret, needs cloud~azure-cloud, when cloud~any-case=Private needs logAnalyticsResourceURL]
      - &privateDirectory
        until: 2.15.0
        settings: {activeDirectoryEndpoint: ""}
        rules: [when cloud~any-case=Private needs activeDirectoryEndpoint]
      - {since: 2.17.0, until: 2.18.0, settings: {timeout: or-empty int from=metadata|named}, rules: [when timeout needs timeout>0]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/azure_log_analytics_scaler.go

  - types: [azure-monitor]
    parts:
      - until: 2.17.0
        settings:
          activationTargetValue: or-empty float
          activeDirectoryClientId: from=auth|metadata|env
          activeDirectoryClientPassword: from=auth|env
          azureResourceManagerEndpoint|cloud|metricFilter|metricNamespace: each
          metricAggregationInterval: or-empty
          metricAggregationType|metricName|resourceGroupName|resourceURI|subscriptionId|tenantId: each required
          targetValue: or-empty float target
      - rules:
          - *clientPassword
          - needs resourceURI~azure-resource metricAggregationInterval~hours-minutes-seconds
          - when cloud~any-case=Private needs azureResourceManagerEndpoint
      - *privateDirectory
      - {until: 2.15.0, rules: [when cloud needs cloud~azure-environment]}
      - {since: 2.15.0, rules: [needs cloud~azure-cloud metricAggregationType~in=Average|Count|Maximum|Minimum|None|Total]}
      - {since: 2.17.0, rules: [when !trigger.modifiers needs targetValue<>0]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/azure_monitor_scaler.go

  - types: [azure-pipelines]
    parts:
      - until: 2.17.0
        settings:
          activationTargetPipelinesQueueLength|targetPipelinesQueueLength: each int
          demands|parent|poolID|poolName: each
          jobsToFetch: or-empty int
          organizationURL: required from=auth|env
          requireAllDemands: or-empty bool
        rules: [when !poolName needs poolID]
      - {until: 2.18.1, settings: {personalAccessToken: from=auth|named}}
      - rules: [when organizationURL needs organizationURL!~ends-in-slash]
      - {until: 2.15.0, rules: [when trigger.identity!=azure-workload|azure needs personalAccessToken]}
      - {since: 2.15.0, until: 2.21.0, rules: [when trigger.identity!=azure-workload needs personalAccessToken]}
      - {since: 2.17.0, rules: [when !poolName needs poolID<>0]}
      - {since: 2.18.0, rules: [when metadata.fetchUnfinishedJobsOnly needs !metadata.jobsToFetch, when metadata.parent needs !metadata.jobsToFetch]}
      - since: 2.21.0
        steady: [scaleOnInFlight]
        rules:
          - when trigger.identity!=azure-workload !auth.azureServicePrincipal needs personalAccessToken
          - when trigger.identity!=azure-workload|none needs personalAccessToken
        changes:
          - {when: "!scaleOnInFlight", says: "also counts the unfinished jobs that are assigned to an agent", fix: "set metadata.scaleOnInFlight to \"false\" to count only unassigned jobs, or to \"true\" in a ScaledJob with the default scaling strategy"}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/azure_pipelines_scaler.go

  - types: [azure-queue]
    parts:
      - until: 2.16.0
        settings:
          accountName|endpointSuffix: each
          activationQueueLength|queueLength: each int
          connection: from=auth|env
          queueName: required
      - {since: 2.15.0, until: 2.16.0, settings: {queueLengthStrategy: or-empty any-case=all|visibleonly}}
      - *azureCloud
      - *storageAccount
      - *podIdentityFlag
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/azure_queue_scaler.go

  - types: [azure-servicebus]
    parts:
      - until: 2.17.0
        settings:
          activationMessageCount: int
          connection: from=auth|env
          messageCount|namespace|operation|queueName|subscriptionName|topicName: each
          useRegex: bool
        rules:
          - when useRegex~true needs operation~in=sum|max|avg
          - when queueName? needs !subscriptionName? !topicName?
          - when !topicName? needs queueName?
          - when topicName? needs subscriptionName?
          - when trigger.identity=azure|azure-workload needs namespace?
      - since: 2.17.0
        steady: [operation]
        rules:
          - when queueName needs !subscriptionName !topicName
          - when !topicName needs queueName
          - when topicName needs subscriptionName
          - when trigger.identity=azure-workload needs namespace
      - settings: {endpointSuffix: ""}
        rules: [when useRegex~true needs queueName~regexp subscriptionName~regexp, when trigger.identity=none needs connection]
      - {<<: *azureCloud, when: trigger.identity=azure|azure-workload}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/azure_servicebus_scaler.go

  - types: [beanstalkd]
    parts:
      - since: 2.18.0
        changes:
          - {when: timeout timeout!~has-unit, says: "reads timeout as milliseconds, not seconds", fix: "give metadata.timeout its unit, as in 30s", fixSince: 2.18.0}
          - {when: "!timeout", says: "waits 30 milliseconds to connect, not 30 seconds", fix: set metadata.timeout to 30s, fixSince: 2.18.0}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/beanstalkd_scaler.go

  - types: [cassandra]
    parts:
      - until: 2.16.0
        settings:
          activationTargetQueryValue|port|protocolVersion: each int
          clusterIPAddress|keyspace|query|username: each present
          consistency: any-case=one|any|two|three|quorum|all|local_quorum|each_quorum|local_one
          password: present from=auth
          targetQueryValue: int target
        rules: [when clusterIPAddress!~ends-in-port needs port>0]
      - {since: 2.15.0, until: 2.16.0, settings: {cert|key: each from=auth, tls: trim from=auth in=enable|disable}}
      - {since: 2.15.0, rules: [when tls=enable needs cert key]}
      - {since: 2.16.0, rules: [when clusterIPAddress!~host-and-port needs port<>0]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/cassandra_scaler.go

  - types: [clickhouse]
    parts:
      - since: 2.21.0
        rules: [when !trigger.modifiers needs targetQueryValue<>0, when !connectionString needs host]
      - {<<: *keyPair, since: 2.21.0, when: tls~true}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/clickhouse_scaler.go

  - types: [couchdb]
    parts:
      - until: 2.16.0
        settings:
          activationQueryValue: int
          connectionString: from=auth|named
          dbName: required from=auth|metadata
          host|port|username: each from=auth|metadata
          password: from=auth|env
          query: present
          queryValue: int target
      - rules: [when !connectionString needs host port username password dbName]
      - {since: 2.16.0, rules: [when !trigger.modifiers needs queryValue<>0]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/couchdb_scaler.go

  - types: [cpu, memory]
    parts:
      - until: 2.16.0
        settings: {containerName: "", type: or-empty in=Utilization|AverageValue, value: required}
        rules: [when trigger.metricType needs !type]
      - rules:
          - when !type needs trigger.metricType=Utilization|AverageValue
          - when !type trigger.metricType=Utilization needs value~int32
          - when !type trigger.metricType=AverageValue needs value~quantity
          - when type=Utilization needs value~int32
          - when type=AverageValue needs value~quantity
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/cpu_memory_scaler.go

  - types: [cron]
    parts:
      - {until: 2.16.0, settings: {desiredReplicas: required int, end|start|timezone: each required}}
      - rules: [needs start~cron end~cron, when start end needs end!~same-as=start]
      - {since: 2.16.0, rules: [needs desiredReplicas<>0]}
      - since: 2.18.0
        changes:
          - {when: trigger.modifiers, says: "gives a formula 0 outside the schedule, where it gave 1", fix: "if the formula relies on the 1, write max(NAME, 1) for the trigger's name"}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/cron_scaler.go

  - types: [datadog]
    parts:
      - settings: {type: any-case=average|global}
        rules: ["when trigger.metricType needs !type?"]
      - {until: 2.18.0, settings: {metricUnavailableValue: float}, rules: [needs trigger.metricType!=Utilization]}
      - until: 2.18.0
        when: useClusterAgentProxy!~true
        settings:
          activationQueryValue: float
          age|lastAvailablePointOffset|timeWindowOffset: each int
          apiKey|appKey: each present from=auth
          query: required datadog-query
          queryAggregator: or-empty any-case=average|max
        rules: [&offsets needs age>=0 timeWindowOffset>=0 lastAvailablePointOffset>=0]
      - {until: 2.15.0, settings: {queryValue: float target}}
      - {since: 2.15.0, until: 2.18.0, when: useClusterAgentProxy!~true, settings: {targetValue|queryValue: float target}}
      - {since: 2.15.0, until: 2.18.1, settings: {useClusterAgentProxy: bool}}
      - since: 2.15.0
        until: 2.18.0
        when: useClusterAgentProxy~true
        settings:
          activationTargetValue: float
          authMode: trim from=auth in=bearer
          datadogMetricName|datadogMetricNamespace: each present
          datadogMetricsService|datadogNamespace: each present from=auth
          datadogMetricsServicePort: int from=auth
          targetValue: float target
          token: from=auth
          unsafeSsl: bool from=auth
        rules: [when authMode needs token]
      - since: 2.18.0
        steady: [targetValue]
        rules:
          - *offsets
          - needs query~datadog-query
          - when authMode needs token
          - when !trigger.modifiers needs targetValue<>-1
          - when useClusterAgentProxy!~true needs apiKey appKey query
          - when useClusterAgentProxy~true needs datadogMetricsService datadogNamespace datadogMetricName datadogMetricNamespace
      - {since: 2.18.0, until: 2.21.0, rules: [needs authMode~in=bearer]}
      - since: 2.21.0
        rules:
          - &onlyBearer needs authModes!~has=apiKey|basic|tls|custom|oauth
          - when useClusterAgentProxy!~true needs auth.apiKey
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/datadog_scaler.go

  - types: [dynatrace]
    parts:
      - {since: 2.19.0, steady: [from], rules: [when !query needs metricSelector, when query needs !metricSelector !from]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/dynatrace_scaler.go

  - types: [elastic-forecast]
    parts:
      - &elastic
        since: 2.20.0
        rules:
          - when cloudID needs apiKey !addresses !username !password
          - when apiKey needs cloudID
          - when addresses needs username password
      - {since: 2.20.0, rules: [when !cloudID needs addresses, needs targetValue>0 lookAhead!=0|0s]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/elastic_forecast_scaler.go

  - types: [elasticsearch]
    parts:
      - until: 2.16.0
        settings:
          activationTargetValue: float
          addresses|apiKey|cloudID|username: each from=auth|metadata
          index|searchTemplateName|valueLocation: each required from=auth|metadata
          parameters: ""
          password: from=auth|env
          targetValue: or-empty float target from=auth|metadata
          unsafeSsl: bool
        rules: [when !cloudID needs addresses, when cloudID needs apiKey !addresses]
      - {<<: *elastic, since: 2.16.0}
      - {since: 2.16.0, rules: [when !cloudID !username !password needs addresses]}
      - &oneQuery {since: 2.16.0, rules: [when !query needs searchTemplateName, when query needs !searchTemplateName]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/elasticsearch_scaler.go

  - types: [etcd]
    parts:
      - until: 2.16.0
        settings:
          activationValue: float
          cert|key: each from=auth
          endpoints|watchKey: each required
          tls: trim from=auth
          value: required float
          watchProgressNotifyInterval: int default=600
        rules: [needs value>0]
      - rules: [needs watchProgressNotifyInterval>0 tls~in=enable|disable]
      - {<<: *keyPair, since: 2.14.0, when: tls=enable}
      - &login {since: 2.16.0, rules: [when username needs password, when password needs username]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/etcd_scaler.go

  - types: [external, external-push]
    parts:
      - settings: {"*": ""}
      - {until: 2.18.0, settings: {scalerAddress: required, unsafeSsl: or-empty bool}}
      - {since: 2.17.0, until: 2.18.0, settings: {enableTLS: or-empty bool}}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/external_scaler.go

  - types: [external-mock, forgejo-runner]
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers

  - types: [gcp-cloudtasks]
    parts:
      - {until: 2.17.0, settings: {activationValue|value: each float, projectID|queueName: each required}}
      - {since: 2.15.0, until: 2.17.0, settings: {filterDuration: int}}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/gcp_cloud_tasks_scaler.go

  - types: [gcp-pubsub]
    parts:
      - until: 2.18.0
        settings:
          activationValue|subscriptionSize|value: each float
          aggregation|mode: each
          subscriptionName|topicName: each from=metadata|env
        rules:
          - when subscriptionSize? needs !mode? !value? !metadata.topicName?
          - when metadata.subscriptionName? needs !metadata.subscriptionNameFromEnv?
          - when metadata.topicName? needs !metadata.topicNameFromEnv?
          - when subscriptionName needs !metadata.topicName? !metadata.topicNameFromEnv?
          - when topicName needs !metadata.subscriptionName? !metadata.subscriptionNameFromEnv?
      - {since: 2.15.0, until: 2.18.0, settings: {timeHorizon: "", valueIfNull: or-empty float}}
      - rules: [when !topicName needs subscriptionName, when subscriptionName needs !topicName]
      - {since: 2.18.0, until: 2.20.0, rules: [when subscriptionSize<>0 needs !topicName]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/gcp_pubsub_scaler.go

  - types: [gcp-spanner]
    parts:
      - {<<: *gcpKeys, since: 2.21.0}
      - {<<: *gcpCredentials, since: 2.21.0}
      - {since: 2.21.0, rules: [needs targetValue>0]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/gcp_spanner_scaler.go

  - types: [gcp-stackdriver]
    parts:
      - {until: 2.18.0, settings: {activationTargetValue|targetValue: each float, filter|projectId: each required, valueIfNull: or-empty float}}
      - {since: 2.15.0, until: 2.18.0, settings: {filterDuration: int}}
      - until: 2.18.1
        settings: {alignmentAligner|alignmentReducer: each or-empty, alignmentPeriodSeconds: or-empty int}
        rules: [when alignmentPeriodSeconds needs alignmentPeriodSeconds>=60]
      - when: alignmentPeriodSeconds<>0
        rules:
          - needs alignmentPeriodSeconds>=60
          - needs alignmentAligner~any-case=none|delta|rate|interpolate|next_older|min|max|mean|count|sum|stddev|count_true|count_false|fraction_true|percentile_99|percentile_95|percentile_50|percentile_05|percent_change
          - needs alignmentReducer~any-case=none|mean|min|max|sum|stddev|count|count_true|count_false|fraction_true|percentile_99|percentile_95|percentile_50|percentile_05
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/gcp_stackdriver_scaler.go

  - types: [gcp-storage]
    parts:
      - until: 2.18.0
        settings: {activationTargetObjectCount|maxBucketItemsToScan|targetObjectCount: each int, blobDelimiter|blobPrefix: each, bucketName: required}
      - {since: 2.18.0, rules: [needs targetObjectCount>0 activationTargetObjectCount>=0 maxBucketItemsToScan>0]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/gcp_storage_scaler.go

  - types: [github-runner]
    parts:
      - until: 2.18.0
        settings:
          appKey|personalAccessToken: each from=auth
          applicationID|githubApiURL|installationID|labels|repos|targetWorkflowQueueLength: each or-empty from=metadata|env
        rules:
          - when appKey needs applicationID installationID applicationID~int installationID~int applicationID<>-1 installationID<>-1
          - when applicationID~int applicationID<>-1 needs appKey
          - when installationID~int installationID<>-1 needs appKey
      - {until: 2.16.0, settings: {owner|runnerScope: each required from=metadata|named}}
      - {since: 2.16.0, until: 2.18.0, settings: {owner|runnerScope: each required from=metadata|env}}
      - {since: 2.16.0, until: 2.18.0, settings: {noDefaultLabels: from=metadata|env}}
      - {since: 2.17.0, until: 2.18.0, settings: {enableEtags: from=metadata|env}}
      - {until: 2.21.0, rules: [when !appKey needs personalAccessToken]}
      - since: 2.18.0
        rules: [when appKey needs applicationID<>0 installationID<>0, when applicationID<>0 needs appKey, when installationID<>0 needs appKey]
      - since: 2.21.0
        rules:
          - *onlyBearer
          - when !appKey authModes!~has=bearer needs personalAccessToken
          - when authModes~has=bearer !bearerToken needs personalAccessToken
      - {since: 2.21.2, rules: [needs maxPages>0]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/github_runner_scaler.go

  - types: [graphite]
    parts:
      - until: 2.19.0
        settings:
          activationThreshold: float
          authMode: in=basic
          query|queryTime|serverAddress: each required
          threshold: or-empty float
          username: from=auth
      - {until: 2.21.0, rules: [when authMode=basic needs username]}
      - since: 2.21.0
        rules: [needs authModes!~has=apiKey|tls|bearer|custom|oauth, when authModes~has=basic needs username]
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/graphite_scaler.go

  - types: [huawei-cloudeye]
    parts:
      - until: 2.18.0
        settings:
          activationTargetMetricValue|metricCollectionTime|metricFilter|metricPeriod: each
          dimensionName|dimensionValue|metricName|minMetricValue|namespace|targetMetricValue: each required
          AccessKey|Domain|DomainID|IdentityEndpoint|ProjectID|Region|SecretKey: each required from=auth
      - since: 2.18.0
        changes:
          - {when: namespace, says: "no longer reads the authentication's parameters, so it signs in to Cloud Eye with none", fix: "try the trigger on a test cluster, and stay on KEDA 2.17 if it fails"}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/huawei_cloudeye_scaler.go

  - types: [ibmmq]
    parts:
      - until: 2.16.0
        settings:
          activationQueueDepth|queueDepth: each or-empty int
          host: required
          queueManager|queueName: each present
          password|username: each required from=auth|named
          tls: bool
      - {since: 2.15.0, until: 2.16.0, settings: {unsafeSsl: bool}}
      - rules: [needs host~request-uri]
      - {<<: *keyPair, since: 2.16.0}
      - {since: 2.16.0, until: 2.18.0, rules: [when tls~true needs unsafeSsl!~true]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/ibmmq_scaler.go

  - types: [influxdb]
    parts:
      - until: 2.16.0
        settings:
          activationThresholdValue: float
          authToken|organizationName: each required from=metadata|env|auth
          query: present
          serverURL: present from=metadata|auth
          thresholdValue: float target
          unsafeSsl: bool
      - {since: 2.16.0, rules: [when !trigger.modifiers needs thresholdValue<>0]}
      - since: 2.18.0
        rules:
          - when influxVersion=3 needs database metricKey queryType~any-case=InfluxQL|FlightSQL
          - when influxVersion=2 needs organizationName
      - {since: 2.18.0, until: 2.20.0, rules: [when !metadata.authToken !env.authToken needs auth.authToken, when metadata.authToken needs !auth.authToken !env.authToken]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/influxdb_scaler.go

  - types: [kafka]
    parts:
      - {<<: *kafka, until: 2.20.0}
      - *kafkaLag
      - until: 2.20.0
        settings:
          kerberosConfig|keytab|oauthExtensions|oauthTokenEndpointUri|realm: each from=auth
          saslTokenProvider: trim or-empty from=auth|metadata
          tls: trim from=auth|metadata in=enable|disable
          unsafeSsl|version: each
        rules:
          - when tls=enable needs unsafeSsl~bool
          - when sasl=oauthbearer needs saslTokenProvider~in=bearer|aws_msk_iam
          - when sasl=oauthbearer metadata.saslTokenProvider needs !auth.saslTokenProvider?
      - {until: 2.18.0, settings: {sasl: trim or-empty from=metadata|auth in=plaintext|scram_sha256|scram_sha512|oauthbearer|gssapi}}
      - {since: 2.16.0, until: 2.20.0, when: sasl=gssapi, settings: {kerberosDisableFAST: bool from=auth}}
      - since: 2.18.0
        until: 2.20.0
        settings:
          ensureEvenDistributionOfPartitions: bool
          sasl: trim or-empty from=metadata|auth in=none|plaintext|scram_sha256|scram_sha512|oauthbearer|gssapi
      - rules:
          - needs version~kafka-version
          - when sasl=plaintext|scram_sha256|scram_sha512 needs username password
          - when sasl=oauthbearer saslTokenProvider!=aws_msk_iam needs username password oauthTokenEndpointUri
          - when sasl=oauthbearer saslTokenProvider!=aws_msk_iam oauthExtensions needs oauthExtensions~pairs
          - when sasl=oauthbearer saslTokenProvider=aws_msk_iam needs tls=enable awsRegion
          - when sasl=gssapi needs username realm kerberosConfig
          - when sasl=gssapi !keytab !ccacheName needs password
          - when sasl=gssapi keytab needs !password
      - {since: 2.18.0, rules: [when ensureEvenDistributionOfPartitions~true needs topic limitToPartitionsWithLag!~true]}
      - {since: 2.20.0, rules: [needs partitionLimitation~spaced-ranges]}
      - *awsKeys
      - {<<: *awsCredentials, when: sasl=oauthbearer saslTokenProvider=aws_msk_iam}
      - {<<: *awsKeyPair, when: sasl=oauthbearer saslTokenProvider=aws_msk_iam}
      - since: 2.21.0
        rules:
          - when fullMetadata!~true needs topic
          - when sasl=gssapi ccacheName needs !password !keytab ccacheName~file-name
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/kafka_scaler.go

  - types: [kubernetes-resource]
    parts:
      - since: 2.19.0
        rules: [when !trigger.modifiers needs targetValue>0, when format=number needs !valueLocation, when format=json|yaml needs valueLocation]
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/kubernetes_resource_scaler.go

  - types: [kubernetes-workload]
    parts:
      - until: 2.16.0
        settings: {activationValue: float, podSelector: trim required, value: ""}
        rules: [when !trigger.modifiers needs value~float value<>0]
      - rules: [needs podSelector~selector]
      - {since: 2.16.0, rules: [when !trigger.modifiers needs value>0]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/kubernetes_workload_scaler.go

  - types: [liiklus]
    parts:
      - {until: 2.17.0, settings: {activationLagThreshold|lagThreshold: each int, address|group|topic: each required, groupVersion: uint32}}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/liiklus_scaler.go

  - types: [loki]
    parts:
      - until: 2.16.0
        settings:
          activationThreshold: float
          ignoreNullValues|unsafeSsl: each or-empty bool
          query|serverAddress: each required
          tenantName: ""
          threshold: or-empty float target
      - {<<: *authModes, until: 2.18.1}
      - {<<: *oauthSecret, since: 2.18.1}
      - since: 2.20.0
        changes:
          - {when: serverAddress~loki-prefix serverAddress!~loki-path, says: "puts the path of serverAddress before /loki/api/v1/query, where it used to drop it", fix: take the path out of metadata.serverAddress}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/loki_scaler.go; kedacore/keda#7648

  - types: [metrics-api]
    parts:
      - until: 2.18.0
        settings:
          activationTargetValue: float
          apiKey|ca|cert|key|token|username: each from=auth
          authMode: trim in=apiKey|basic|tls|bearer
          format: trim in=json|prometheus|xml|yaml
          keyParamName|method: each
          targetValue: float target
          unsafeSsl: bool
          url|valueLocation: each present
        rules:
          - when authMode=apiKey needs apiKey
          - when authMode=basic needs username
          - when authMode=tls needs ca cert key
          - when authMode=bearer needs token
      - {<<: *oauthSecret, since: 2.18.0}
      - {since: 2.18.0, rules: [when !trigger.modifiers needs targetValue<>0]}
      - {since: 2.21.0, rules: [needs authModes!~has=custom|oauth]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/metrics_api_scaler.go

  - types: [mongodb]
    parts:
      - until: 2.16.0
        settings:
          activationQueryValue: int
          collection|query: each present
          connectionString: from=auth|named
          dbName: required from=auth|metadata
          host|port|scheme|username: each from=auth|metadata
          password: from=auth|env
          queryValue: int target
      - rules: [when !connectionString needs host username password, when !connectionString scheme!~srv-scheme needs port]
      - {until: 2.14.1, rules: [when !connectionString needs port]}
      - {<<: *keyPair, since: 2.19.0, when: tls=enable}
      - {since: 2.19.0, rules: [when tls=enable !cert needs ca]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/mongo_scaler.go

  - types: [mssql]
    parts:
      - until: 2.18.0
        settings:
          activationTargetValue: float
          connectionString|password: each from=auth|named
          database|host|port|username: each or-empty from=auth|metadata
          query: present
          targetValue: float target
        rules: [when !connectionString needs port~int]
      - rules: [when !connectionString needs host]
      - {since: 2.18.0, rules: [when !trigger.modifiers needs targetValue<>0]}
      - {since: 2.20.0, rules: [needs trigger.identity=azure-workload|none]}
      - {since: 2.21.0, rules: [when trigger.identity=azure-workload needs driverName=sqlserver]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/mssql_scaler.go

  - types: [mysql]
    parts:
      - until: 2.15.0
        settings:
          activationQueryValue: float
          connectionString: from=auth|named
          dbName|host|port|username: each from=auth|metadata
          password: from=auth|env
          query: present
          queryValue: float target
        rules: [when !connectionString needs host port username dbName password]
      - {since: 2.21.2, rules: [needs connectionString~mysql-dsn connectionString!~mysql-all-files]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/mysql_scaler.go

  - types: [nats-jetstream]
    parts:
      - until: 2.17.0
        settings:
          account|natsServerMonitoringEndpoint: each required from=auth|metadata
          activationLagThreshold|lagThreshold: each int
          consumer|stream: each required
          useHttps: bool
      - {since: 2.17.0, rules: [when !accountID needs account]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/nats_jetstream_scaler.go

  - types: [new-relic]
    parts:
      - until: 2.17.0
        settings:
          account: required int from=auth|metadata
          activationThreshold: float
          noDataError: bool
          nrql: required
          queryKey: required from=auth|metadata
          region: from=auth|metadata
          threshold: or-empty float target
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/newrelic_scaler.go

  - types: [nsq]
    parts:
      - {since: 2.17.0, rules: [needs depthThreshold>0 activationDepthThreshold>=0]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/nsq_scaler.go

  - types: [opensearch]
    parts:
      - {since: 2.20.0, rules: [when enableTLS~true needs clientCert clientKey, when enableTLS!~true needs username password]}
      - {<<: *oneQuery, since: 2.20.0}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/opensearch_scaler.go

  - types: [openstack-metric]
    parts:
      - until: 2.18.0
        settings:
          activationThreshold|threshold: each or-empty float
          aggregationMethod|metricID|metricsURL: each required
          granularity: required int
          timeout: or-empty int
      - settings: {appCredentialSecret|password|userID: each from=auth, authURL: required from=auth}
        rules: [when userID needs password, when !appCredentialSecret needs userID]
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/openstack_metrics_scaler.go

  - types: [openstack-swift]
    parts:
      - until: 2.19.0
        settings:
          activationObjectCount|objectCount|timeout: each int
          appCredentialID|appCredentialSecret|password|projectID|userID: each from=auth
          authURL: required from=auth
          containerName: present
          objectDelimiter|objectLimit|objectPrefix|swiftURL: each
          onlyFiles: bool
      - rules: [when userID needs password projectID, when !appCredentialID needs userID, when !userID appCredentialID needs appCredentialSecret]
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/openstack_swift_scaler.go

  - types: [postgresql]
    parts:
      - until: 2.16.0
        settings:
          activationTargetQueryValue: float
          connection|password: each from=auth|named
          dbName|host|port|sslmode|userName: each from=auth|metadata
          query: present
          targetQueryValue: float target
      - {until: 2.15.0, rules: [&server when !connection needs host port userName dbName sslmode]}
      - {since: 2.15.0, until: 2.16.0, when: trigger.identity=none, rules: [*server]}
      - {since: 2.15.0, until: 2.16.0, rules: [when trigger.identity=azure-workload needs host port userName dbName sslmode]}
      - {since: 2.16.0, rules: [*server, when !trigger.modifiers needs targetQueryValue<>0]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/postgresql_scaler.go

  - types: [predictkube]
    parts:
      - until: 2.16.0
        settings:
          activationThreshold: float
          apiKey: required from=auth
          historyTimeWindow|predictHorizon|prometheusAddress|query|queryStep: each required
          threshold: float target
      - {<<: *authModes, until: 2.16.0}
      - {<<: *oauthSecret, since: 2.16.0}
      - rules: [needs prometheusAddress~whole-url predictHorizon~long-duration queryStep~long-duration historyTimeWindow~long-duration]
      - {until: 2.16.0, rules: [needs apiKey~jwt]}
      - {since: 2.16.0, rules: [needs auth.apiKey~jwt, when !trigger.modifiers needs threshold<>0]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/predictkube_scaler.go

  - types: [prometheus]
    parts:
      - until: 2.15.0
        settings:
          activationThreshold: float
          cortexOrgID: or-empty removed
          customHeaders|queryParameters: each trim or-empty pairs
          ignoreNullValues|unsafeSsl: each or-empty bool
          namespace: ""
          query|serverAddress: each required
          threshold: or-empty float target
      - *authModes
      - *oauthSecret
      - rules: [when authModes needs trigger.identity=none]
      - {since: 2.17.0, until: 2.18.0, rules: [needs timeout>=0]}
      # The constructor reads these to sign in to a managed Prometheus.
      - settings: {awsRegion|azureManagedPrometheusResourceURL|cloud: each}
      - *awsKeys
      - *gcpKeys
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/prometheus_scaler.go

  - types: [pulsar]
    parts:
      - until: 2.18.0
        settings:
          EndpointParams|clientID|isPartitionedTopic|msgBacklogThreshold|oauthTokenURI|scope|tls: each
          activationMsgBacklogThreshold: int
          adminURL|subscription|topic: each required from=named|metadata
        rules: ["when !msgBacklog? needs msgBacklogThreshold~int"]
      - {until: 2.16.0, settings: {msgBacklog: int}}
      - {<<: *authModes, until: 2.20.0}
      - {since: 2.20.0, when: "metadata.tls=enable !metadata.authModes", overwrites: [authModes]}
      - {<<: *keyPair, since: 2.14.0, when: metadata.tls=enable}
      - since: 2.18.0
        changes:
          - {when: isPartitionedTopic~true isPartitionedTopic!=true, says: "takes isPartitionedTopic for true in any spelling, where only true counted", fix: set metadata.isPartitionedTopic to false}
      - {since: 2.20.0, settings: {EndpointParams|scope: each, clientID|oauthTokenURI: each from=auth|metadata}}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/pulsar_scaler.go

  - types: [rabbitmq]
    parts:
      - until: 2.16.0
        settings:
          activationValue|operation|vhostName: each
          cert|key|workloadIdentityResource: each from=auth
          excludeUnacknowledged|unsafeSsl|useRegex: each bool
          host: required from=auth|metadata|named
          mode: in=QueueLength|MessageRate
          pageSize: int default=100
          protocol: from=metadata|auth default=auto
          queueLength|value: each float
          queueName: present
          timeout: int
          tls: trim from=auth
        rules:
          - when queueLength? needs !mode? !value? activationValue~float
          - when mode? needs value? activationValue~float
          - when value? needs mode?
          - when timeout? needs timeout>0
          - when protocol=amqp needs !timeout?
          - when protocol=auto host~amqp-url needs !timeout?
      - {<<: *keyPair, since: 2.14.0, until: 2.16.0, when: tls=enable}
      - rules:
          - needs protocol=auto|amqp|http tls~in=enable|disable pageSize>0
          - when protocol=auto needs host~amqp-or-http-url
      - &overAMQP
        when: protocol=amqp
        rules:
          - needs useRegex!~true excludeUnacknowledged!~true !workloadIdentityResource
          - needs mode!=MessageRate|DeliverGetRate|PublishedToDeliveredRatio|ExpectedQueueConsumptionTime
      - {<<: *overAMQP, when: protocol=auto host~amqp-url}
      - {<<: *keyPair, since: 2.16.0}
      - *login
      - since: 2.16.0
        rules:
          - when queueLength<>0 needs mode=Unknown value==0
          - when queueLength==0 value<>0 needs mode
          - when queueLength==0 mode!=Unknown needs value<>0
          - when mode!=Unknown protocol=amqp timeout needs timeout=0|0s
          - when mode!=Unknown protocol=auto host~amqp-url timeout needs timeout=0|0s
      - {since: 2.16.0, until: 2.18.0, rules: [when mode!=Unknown needs mode=QueueLength|MessageRate timeout>=0]}
      - since: 2.18.0
        rules: [when mode!=Unknown needs mode=QueueLength|MessageRate|DeliverGetRate|PublishedToDeliveredRatio|ExpectedQueueConsumptionTime]
      - since: 2.20.0
        rules:
          - when !authModes clientID needs oauthTokenURI
          - when !authModes clientSecret needs oauthTokenURI
          - when !authModes oauthTokenURI needs clientID
          - when oauthTokenURI needs clientSecret protocol!=amqp !username !workloadIdentityResource
          - when oauthTokenURI protocol=auto needs host!~amqp-url
      - since: 2.21.0
        rules:
          - needs authModes!~has=apiKey|bearer|custom
          - when authModes~has=basic needs auth.username
          - when authModes~has=tls needs cert key
          - when authModes~has=oauth needs oauthTokenURI clientID
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/rabbitmq_scaler.go

  - id: redis connection
    types: [redis, redis-cluster, redis-sentinel, redis-streams, redis-cluster-streams, redis-sentinel-streams]
    parts:
      - until: 2.16.0
        settings:
          cert|key: each from=auth
          databaseIndex: int32
          enableTLS|unsafeSsl: each bool
          password: from=auth|named
          tls: trim from=auth in=enable|disable
          username: from=auth|metadata|named
        rules: ["when enableTLS~true needs !tls?"]
      - {<<: *keyPair, since: 2.14.0, until: 2.16.0, when: tls=enable}
      - {<<: *keyPair, since: 2.14.0, until: 2.16.0, when: enableTLS~true}
      - since: 2.16.0
        rules:
          - when !host needs address
          - when host !address needs port
          - when host port needs port~as-many-as=host
          - when enableTLS needs !tls enableTLS~bool
          - needs tls~in=enable|disable
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/redis_scaler.go

  - id: redis server
    types: [redis, redis-streams]
    parts:
      - until: 2.16.0
        settings: {address: from=auth|metadata|env, host|port: each from=auth|metadata|named}
        rules: [when !host needs address, when host !address needs port]
    source: kedacore/keda pkg/scalers/redis_scaler.go

  - id: redis servers
    types: [redis-cluster, redis-sentinel, redis-cluster-streams, redis-sentinel-streams]
    parts:
      - until: 2.16.0
        settings: {addresses|hosts|ports: each from=auth|metadata|named}
        rules: [when !hosts needs addresses, when hosts !addresses needs ports ports~as-many-as=hosts]
    source: kedacore/keda pkg/scalers/redis_scaler.go

  - id: redis sentinel
    types: [redis-sentinel, redis-sentinel-streams]
    parts:
      - {until: 2.16.0, settings: {sentinelMaster|sentinelUsername: each from=auth|metadata|named, sentinelPassword: from=auth|named}}
    source: kedacore/keda pkg/scalers/redis_scaler.go

  - id: redis lists
    types: [redis, redis-cluster, redis-sentinel]
    parts:
      - {until: 2.16.0, settings: {activationListLength|listLength: each int, listName: present}}
    source: kedacore/keda pkg/scalers/redis_scaler.go

  - id: redis streams
    types: [redis-streams, redis-cluster-streams, redis-sentinel-streams]
    parts:
      - until: 2.16.0
        settings: {activationLagCount|consumerGroup|lagCount|pendingEntriesCount|streamLength: each, stream: present}
        rules:
          - when consumerGroup? lagCount? needs lagCount~int activationLagCount activationLagCount~int
          - when consumerGroup? !lagCount? needs pendingEntriesCount~int
          - when !consumerGroup? needs streamLength~int
      - {since: 2.16.0, until: 2.17.0, rules: [when consumerGroup lagCount<>0 needs activationLagCount<>0]}
    source: kedacore/keda pkg/scalers/redis_streams_scaler.go

  - types: [selenium-grid]
    parts:
      - until: 2.15.0
        settings:
          activationThreshold: int
          browserName: present
          browserVersion|platformName|sessionBrowserName: each
          unsafeSsl: bool
          url: present from=auth|metadata
      - since: 2.16.1
        steady: [browserVersion, platformName]
        changes:
          - {when: "!platformName", says: "no longer takes platformName to be linux, and counts only the requests and nodes whose platform matches it", fix: "set metadata.platformName to what your tests ask for, such as linux"}
          - {when: "!browserVersion?", says: "no longer takes browserVersion to be latest, and counts only the requests that name no version", fix: "set metadata.browserVersion to the version that your tests ask for, or to \"\" if they ask for none"}
          - {when: browserVersion=latest, says: "no longer takes browserVersion: latest for any version, and counts only the requests that ask for latest", fix: "set metadata.browserVersion to the version that your tests ask for, or to \"\" if they ask for none"}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/selenium_grid_scaler.go

  - types: [solace-direct-messaging]
    parts:
      - since: 2.18.0
        rules:
          - needs solaceSempBaseURL~http-url clientNamePattern!~has-star queuedMessagesFactor>0 queuedMessagesFactor<=100
          - when aggregatedClientTxByteRateTarget<1 aggregatedClientAverageTxByteRateTarget<1 aggregatedClientAverageTxMsgRateTarget<1 needs aggregatedClientTxMsgRateTarget>0
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/solace_dm_scaler.go

  - types: [solace-event-queue]
    parts:
      - until: 2.15.0
        settings:
          activationMessageCountTarget|activationMessageReceiveRateTarget|activationMessageSpoolUsageTarget: each or-empty int
          messageCountTarget|messageReceiveRateTarget|messageSpoolUsageTarget: each or-empty int
          messageVpn|queueName|solaceSempBaseURL: each required
          password|username: each required from=auth|env|metadata
      - rules: [when messageSpoolUsageTarget<1 messageReceiveRateTarget<1 needs messageCountTarget>0]
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/solace_scaler.go

  - types: [solarwinds]
    parts:
      - {since: 2.18.0, rules: [needs host~request-uri]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/solarwinds_scaler.go

  - types: [solr]
    parts:
      - until: 2.16.0
        settings:
          activationTargetQueryValue: float
          collection|host: each present
          password|username: each present from=auth
          query: ""
          targetQueryValue: float target
      - {since: 2.16.0, rules: [when !trigger.modifiers needs targetQueryValue<>0]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/solr_scaler.go

  - types: [splunk]
    parts:
      - {since: 2.15.0, rules: [needs host~request-uri, when apiToken needs !password]}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/splunk_scaler.go and splunk/splunk.go

  - types: [splunk-observability]
    parts:
      - since: 2.21.1
        rules: [needs trigger.metricType!=Utilization]
        changes:
          - {when: trigger.metricType=AverageValue, says: "applies metricType: AverageValue, where earlier releases always use Value", fix: remove metricType to keep Value}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/splunk_observability_scaler.go

  - types: [stan]
    parts:
      - until: 2.19.0
        settings:
          activationLagThreshold|lagThreshold: each int
          cert|key: each from=auth
          durableName|queueGroup|subject: each required
          natsServerMonitoringEndpoint: required from=auth|metadata
          tls: trim from=auth
          useHttps: bool
        rules: ["when useHttps? needs tls~in=enable|disable"]
      - {<<: *keyPair, since: 2.14.0, until: 2.19.0, when: "useHttps? tls=enable"}
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/stan_scaler.go

  - types: [sumologic]
    parts:
      - since: 2.18.0
        rules:
          - when queryType=logs needs query resultField !metadata.query.*
          - when queryType=metrics needs quantization quantization!=0|0s
          - when queryType=metrics !metadata.query.* needs query
          - when queryType=metrics metadata.query.* needs !query resultQueryRowID resultQueryRowID~query-row
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/sumologic_scaler.go

  - types: [temporal]
    parts:
      - {since: 2.17.0, rules: [needs targetQueueSize>=0 activationTargetQueueSize>=0 minConnectTimeout>=0]}
      - {since: 2.17.0, until: 2.18.0, rules: [needs targetQueueSize>0]}
      - {<<: *keyPair, since: 2.17.0}
      - since: 2.20.0
        rules:
          - when workerDeploymentBuildId needs workerDeploymentName
          - when workerDeploymentName needs workerDeploymentBuildId !buildId selectAllActive!~true selectUnversioned!~true
      - since: 2.21.0
        rules:
          - when workflowTaskQueueForCount needs includeRunningWorkflowCount~true
          - when includeRunningWorkflowCount~true needs taskQueue~temporal-name workflowTaskQueueForCount~temporal-name
          - when includeRunningWorkflowCount~true needs workerDeploymentName~temporal-name workerDeploymentBuildId~temporal-name
    reviewed: 2.21.2
    source: kedacore/keda pkg/scalers/temporal_scaler.go
