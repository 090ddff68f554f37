<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="keda-preflight" tests="4" failures="1" errors="1" skipped="0">
  <testsuite name="dev, Kubernetes v1.31.2" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="cluster.discovery" name="dev: cluster.discovery cluster">
      <system-out>PASS: cluster: all 22 API versions answered</system-out>
    </testcase>
  </testsuite>
  <testsuite name="microk8s, Kubernetes v1.26.4" tests="2" failures="1" errors="0" skipped="0">
    <testcase classname="keda.required-api" name="microk8s: keda.required-api KEDA 2.8.0">
      <failure message="needs autoscaling/v2beta2, which Kubernetes 1.26 does not serve">KEDA 2.8.0: needs autoscaling/v2beta2, which Kubernetes 1.26 does not serve&#xA;To fix: upgrade KEDA to ≥2.9 (2.12 is the newest tested on Kubernetes 1.26)</failure>
    </testcase>
    <testcase classname="cluster.discovery" name="microk8s: cluster.discovery cluster">
      <system-out>PASS: cluster: all 24 API versions answered</system-out>
    </testcase>
  </testsuite>
  <testsuite name="edge" tests="1" failures="0" errors="1" skipped="0">
    <testcase classname="cluster.discovery" name="edge: cluster.discovery cluster">
      <error message="was not checked: connection refused">cluster: was not checked: connection refused&#xA;To fix: fix the error and run again, or omit this context from --contexts</error>
    </testcase>
  </testsuite>
</testsuites>
