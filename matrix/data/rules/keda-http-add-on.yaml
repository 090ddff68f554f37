rules:
  - id: route-without-hosts
    component: keda-http-add-on
    versions: [{from: 0.12.0, before: 0.12.2}]
    match:
      kinds: [http.keda.sh/HTTPScaledObject]
      condition: >-
        size(object.?spec.?hosts.orValue([])) == 0 &&
        (size(object.?spec.?pathPrefixes.orValue([])) == 0 || '/' in object.spec.pathPrefixes)
    status: warn
    message: >-
      an HTTPScaledObject with no hosts also receives the interceptor's health probes, so the interceptor fails and every route goes
      down
    fix: set spec.hosts, or use HTTP add-on 0.12.2 or later
    source: kedacore/http-add-on CHANGELOG.md (v0.12.2) and commit 0f464e69

  - id: deployment-field-removed
    component: keda-http-add-on
    crosses: 0.9.0
    match: {kinds: [http.keda.sh/HTTPScaledObject], forEach: /spec/scaleTargetRef, condition: "has(item.deployment) && !has(item.name)"}
    status: fail
    message: 0.9 does not read spec.scaleTargetRef.deployment, so the object has no scale target
    fix: rename the field to spec.scaleTargetRef.name
    edits: [{op: move, path: /deployment, to: /name}]
    source: kedacore/http-add-on CHANGELOG.md (v0.9.0)

  - id: http-scaled-object-deprecated
    component: keda-http-add-on
    crosses: 0.14.0
    match: {kinds: [http.keda.sh/HTTPScaledObject]}
    status: warn
    message: 0.14 deprecates HTTPScaledObject
    fix: replace it with an InterceptorRoute and a ScaledObject after the upgrade
    source: kedacore/http-add-on CHANGELOG.md (v0.14.0)

  - id: both-scaling-metrics
    component: keda-http-add-on
    versions: [{from: 0.14.0, before: 0.15.0}]
    match:
      kinds: [http.keda.sh/InterceptorRoute]
      forEach: /spec/scalingMetric
      condition: has(item.concurrency) && has(item.requestRate)
    status: fail
    message: 0.14 reports wrong values to the HPA for a route that has both concurrency and requestRate
    fix: use HTTP add-on 0.15 or later, or keep one of the two metrics
    source: kedacore/http-add-on CHANGELOG.md (v0.15.0) and commit d5c663f4

  - id: long-rate-window
    component: keda-http-add-on
    versions: [{from: 0.14.0, before: 0.16.0}]
    match:
      kinds: [http.keda.sh/InterceptorRoute]
      forEach: /spec/scalingMetric/requestRate
      condition: duration(item.?window.orValue('1m')).getSeconds() > 2000 * duration(item.?granularity.orValue('1s')).getSeconds()
    status: warn
    message: >-
      before 0.16 the request rate rounds to zero if window exceeds 2000 times granularity, so the workload does not scale from zero
    fix: use HTTP add-on 0.16 or later, or raise granularity
    source: kedacore/http-add-on CHANGELOG.md (v0.16.0) and commit a0ff9410

  - id: subsecond-granularity
    component: keda-http-add-on
    versions: [{from: 0.14.0, before: 0.16.1}]
    match:
      kinds: [http.keda.sh/InterceptorRoute]
      forEach: /spec/scalingMetric/requestRate
      condition: duration(item.?granularity.orValue('1s')) < duration('1s')
    status: fail
    message: before 0.16.1 a granularity below 1s makes the scaler panic, which stops the scaling of every route
    fix: set granularity to 1s or more
    edits: [{op: set, path: /granularity, value: 1s}]
    source: kedacore/http-add-on CHANGELOG.md (v0.16.1) and commit a1625f58

  - id: upper-case-host
    component: keda-http-add-on
    versions: [{from: 0.14.0, before: 0.16.1}]
    match:
      kinds: [http.keda.sh/InterceptorRoute]
      forEach: /spec/rules/*
      condition: item.?hosts.orValue([]).exists(host, host != host.lowerAscii())
    status: warn
    message: before 0.16.1 hosts are compared case-sensitively, so a request with a lower-case host does not match this rule
    fix: write each host in lower case
    source: kedacore/http-add-on CHANGELOG.md (v0.16.1) and commit 11855266
