route-without-hosts:
  - versions: keda-http-add-on=0.12.1
    objects: "{apiVersion: http.keda.sh/v1alpha1, kind: HTTPScaledObject, spec: {pathPrefixes: [/]}}"
    twins: {0.12.1: 0.12.2, pathPrefixes: "hosts: [example.test], pathPrefixes"}

deployment-field-removed:
  - versions: keda-http-add-on=0.8.0..0.9.0
    objects: "{apiVersion: http.keda.sh/v1alpha1, kind: HTTPScaledObject, metadata: {name: a}, spec: {scaleTargetRef: {deployment: web}}}"
    twins: {deployment: name}

http-scaled-object-deprecated:
  - versions: keda-http-add-on=0.13.0..0.14.0
    objects: "{apiVersion: http.keda.sh/v1alpha1, kind: HTTPScaledObject}"
    twins: {HTTPScaledObject: InterceptorRoute}

both-scaling-metrics:
  - versions: keda-http-add-on=0.14.0
    objects: |
      {apiVersion: http.keda.sh/v1beta1, kind: InterceptorRoute, metadata: {name: a}, spec: {scalingMetric: {concurrency: {},
       requestRate: {}}}}
    twins: {0.14.0: 0.15.0, concurrency: other}

long-rate-window:
  - versions: keda-http-add-on=0.15.0
    objects: |
      {apiVersion: http.keda.sh/v1beta1, kind: InterceptorRoute, metadata: {name: a}, spec: {scalingMetric: {requestRate: {window: 1h}}}}
    twins: {0.15.0: 0.16.0, "1h": "30m"}

subsecond-granularity:
  - versions: keda-http-add-on=0.16.0
    objects: |
      {apiVersion: http.keda.sh/v1beta1, kind: InterceptorRoute, metadata: {name: a},
       spec: {scalingMetric: {requestRate: {granularity: 500ms}}}}
    twins: {0.16.0: 0.16.1, "500ms": "2s"}

upper-case-host:
  - versions: keda-http-add-on=0.16.0
    objects: |
      {apiVersion: http.keda.sh/v1beta1, kind: InterceptorRoute, metadata: {name: a}, spec: {rules: [{hosts: [Shop.example.com]}]}}
    twins: {0.16.0: 0.16.1, Shop: shop}
