rules:
  - id: default-prometheus-3
    component: prometheus-operator
    crosses: 0.79.0
    match:
      kinds: [monitoring.coreos.com/Prometheus, monitoring.coreos.com/PrometheusAgent]
      forEach: /spec
      condition: item.?version.orValue('') == '' && item.?image.orValue('') == ''
    status: warn
    message: from 0.79 the operator deploys Prometheus 3 where spec.version is not set
    fix: set spec.version to the Prometheus release that should run
    source: prometheus-operator/prometheus-operator CHANGELOG.md

  - id: fallback-protocol-renamed
    component: prometheus-operator
    versions: [{from: 0.79.1}]
    match:
      kinds:
        - monitoring.coreos.com/ServiceMonitor
        - monitoring.coreos.com/PodMonitor
        - monitoring.coreos.com/Probe
        - monitoring.coreos.com/ScrapeConfig
      condition: object.?spec.?scrapeFallbackProtocol.hasValue()
    status: fail
    message: from 0.79.1 the operator does not read spec.scrapeFallbackProtocol
    fix: rename the field to spec.fallbackScrapeProtocol
    edits: [{op: move, path: /spec/scrapeFallbackProtocol, to: /spec/fallbackScrapeProtocol}]
    source: prometheus-operator/prometheus-operator CHANGELOG.md

  - id: openstack-role-case
    component: prometheus-operator
    versions: [{from: 0.81.0}]
    match:
      kinds: [monitoring.coreos.com/ScrapeConfig]
      forEach: /spec/openstackSDConfigs/*
      condition: item.?role.orValue('') in ['hypervisor', 'instance']
    status: fail
    message: from 0.81 the CRD rejects the OpenStack roles hypervisor and instance in lower case
    fix: set role to Hypervisor or Instance
    source: prometheus-operator/prometheus-operator CHANGELOG.md

  - id: minimum-kubernetes
    component: prometheus-operator
    versions: [{from: 0.84.0}]
    with: {kubernetes: [{before: 1.25}]}
    status: fail
    message: from 0.84 the CRDs have CEL validation rules, which require Kubernetes 1.25 or later
    fix: upgrade Kubernetes first, or use 0.83
    source: prometheus-operator/prometheus-operator Documentation/getting-started/compatibility.md

  - id: ec2-discovery-rejected
    component: prometheus-operator
    versions: [{from: 0.88.0, before: 0.88.1}]
    match:
      kinds: [monitoring.coreos.com/ScrapeConfig]
      condition: size(object.?spec.?ec2SDConfigs.orValue([])) + size(object.?spec.?lightSailSDConfigs.orValue([])) > 0
    requires:
      - kinds: [monitoring.coreos.com/Prometheus, monitoring.coreos.com/PrometheusAgent]
        condition: "!object.?spec.?version.orValue('').matches('^v?(2|3[.][0-7])[.]')"
    status: fail
    message: 0.88.0 rejects a ScrapeConfig with EC2 or Lightsail discovery for Prometheus 3.8 or later
    fix: use 0.88.1 or later
    source: prometheus-operator/prometheus-operator pkg/prometheus/resource_selector.go at v0.88.0 and v0.88.1

  - id: remote-write-scheme
    component: prometheus-operator
    versions: [{from: 0.90.0}]
    match:
      kinds: [monitoring.coreos.com/Prometheus, monitoring.coreos.com/PrometheusAgent]
      forEach: /spec/remoteWrite/*
      condition: "!item.?url.orValue('http://').matches('^https?://') && !item.url.startsWith('$')"
    status: fail
    message: from 0.90 a URL of spec.remoteWrite must start with http:// or https://
    fix: add the scheme to the URL
    source: prometheus-operator/prometheus-operator CHANGELOG.md

  - id: remote-read-scheme
    component: prometheus-operator
    versions: [{from: 0.92.0}]
    match:
      kinds: [monitoring.coreos.com/Prometheus]
      forEach: /spec/remoteRead/*
      condition: "!item.?url.orValue('http://').matches('^https?://') && !item.url.startsWith('$')"
    status: fail
    message: from 0.92 a URL of spec.remoteRead must start with http:// or https://
    fix: add the scheme to the URL
    source: prometheus-operator/prometheus-operator CHANGELOG.md

  - id: several-authentication-methods
    component: prometheus-operator
    versions: [{from: 0.91.0}]
    match:
      kinds: [monitoring.coreos.com/ScrapeConfig]
      forEach: /spec
      condition: size(['basicAuth', 'authorization', 'oauth2'].filter(key, key in item)) > 1
    status: fail
    message: from 0.91 the CRD rejects more than one of spec.basicAuth, spec.authorization and spec.oauth2
    fix: keep one of these fields
    source: prometheus-operator/prometheus-operator CHANGELOG.md

  - id: empty-consul-filter
    component: prometheus-operator
    versions: [{from: 0.94.0}]
    match:
      kinds: [monitoring.coreos.com/ScrapeConfig]
      forEach: /spec/consulSDConfigs/*
      condition: "'' in item.?services.orValue([]) || '' in item.?tags.orValue([])"
    status: fail
    message: from 0.94 the CRD rejects an empty string in the services or tags of spec.consulSDConfigs
    fix: remove the empty string
    source: prometheus-operator/prometheus-operator CHANGELOG.md
