accelerator-gate-renamed:
  - versions: aws-load-balancer-controller=2.17.1
    container: "{image: public.ecr.aws/eks/aws-load-balancer-controller, args: [--feature-gates=AGAController=true]}"
    twins: {AGAController: GlobalAcceleratorController, 2.17.1: 2.16.0}

tls-route-v1alpha2:
  - versions: aws-load-balancer-controller=3.1.0
    objects: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: tlsroutes.gateway.networking.k8s.io},
       spec: {versions: [{name: v1, served: true}]}}
      ---
      {apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: a}, spec: {controllerName: gateway.k8s.aws/nlb}}
    twins: {"name: v1,": "name: v1alpha2,", aws/nlb: aws/alb}

tls-route-v1:
  - versions: aws-load-balancer-controller=3.2.2
    objects: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: tlsroutes.gateway.networking.k8s.io},
       spec: {versions: [{name: v1alpha2, served: true}]}}
      ---
      {apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: a}, spec: {controllerName: gateway.k8s.aws/nlb}}
    twins: {"name: v1alpha2,": "name: v1,", aws/nlb: aws/alb}

tcp-route-v1alpha2:
  - versions: aws-load-balancer-controller=3.4.3
    objects: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: tcproutes.gateway.networking.k8s.io},
       spec: {versions: [{name: v1, served: true}]}}
      ---
      {apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: a}, spec: {controllerName: gateway.k8s.aws/nlb}}
    twins: {"name: v1,": "name: v1alpha2,", aws/nlb: aws/alb}

tcp-route-v1:
  - versions: aws-load-balancer-controller=3.5.0
    objects: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: tcproutes.gateway.networking.k8s.io},
       spec: {versions: [{name: v1alpha2, served: true}]}}
      ---
      {apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: a}, spec: {controllerName: gateway.k8s.aws/nlb}}
    twins: {"name: v1alpha2,": "name: v1,", aws/nlb: aws/alb}
