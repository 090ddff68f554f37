default-prometheus-3:
  - versions: prometheus-operator=0.78.2..0.79.2
    objects: |
      {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: a}, spec: {replicas: 1}}
    twins: {"replicas: 1": "version: v2.55.1"}

fallback-protocol-renamed:
  - versions: prometheus-operator=0.80.1
    objects: |
      {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: a},
       spec: {scrapeFallbackProtocol: PrometheusText0.0.4}}
    twins: {0.80.1: 0.79.0}

openstack-role-case:
  - versions: prometheus-operator=0.81.0
    objects: |
      {apiVersion: monitoring.coreos.com/v1alpha1, kind: ScrapeConfig, metadata: {name: a},
       spec: {openstackSDConfigs: [{role: instance}]}}
    twins: {instance: Instance}

minimum-kubernetes:
  - versions: prometheus-operator=0.84.1 kubernetes=1.24
    twins: {"1.24": "1.25", 0.84.1: 0.83.0}

ec2-discovery-rejected:
  - versions: prometheus-operator=0.88.0
    objects: |
      {apiVersion: monitoring.coreos.com/v1alpha1, kind: ScrapeConfig, metadata: {name: a}, spec: {ec2SDConfigs: [{region: a}]}}
      ---
      {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: a}, spec: {version: v3.9.1}}
    twins: {0.88.0: 0.88.1, v3.9.1: v3.7.3}

remote-write-scheme:
  - versions: prometheus-operator=0.90.1
    objects: |
      {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: a}, spec: {remoteWrite: [{url: a.example.com}]}}
    twins: {"url: a.example.com": "url: \"https://a.example.com\"", 0.90.1: 0.89.0}

remote-read-scheme:
  - versions: prometheus-operator=0.92.1
    objects: |
      {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: a}, spec: {remoteRead: [{url: a.example.com}]}}
    twins: {"url: a.example.com": "url: \"https://a.example.com\"", 0.92.1: 0.91.0}

several-authentication-methods:
  - versions: prometheus-operator=0.91.0
    objects: |
      {apiVersion: monitoring.coreos.com/v1alpha1, kind: ScrapeConfig, metadata: {name: a}, spec: {basicAuth: {}, oauth2: {}}}
    twins: {oauth2: tlsConfig}

empty-consul-filter:
  - versions: prometheus-operator=0.94.2
    objects: |
      {apiVersion: monitoring.coreos.com/v1alpha1, kind: ScrapeConfig, metadata: {name: a}, spec: {consulSDConfigs: [{services: ['']}]}}
    twins: {"''": web}
