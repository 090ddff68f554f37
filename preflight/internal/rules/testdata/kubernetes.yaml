kubelet-1.31-with-older-api-server:
  - versions: kubernetes=1.30..1.31
    objects: |
      {apiVersion: v1, kind: ConfigMap, metadata: {name: kubeadm-config}}
      ---
      {apiVersion: v1, kind: Node, metadata: {name: a, labels: {node-role.kubernetes.io/control-plane: ""}}}
      ---
      {apiVersion: v1, kind: Node, metadata: {name: b, labels: {node-role.kubernetes.io/control-plane: ""}}}
    twins: {"b, labels": "b, annotations", kubeadm-config: other, 1.30..1.31: 1.31..1.32}

k3s-traefik-legacy-api-group:
  - versions: kubernetes=1.31..1.32
    objects: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: traefik, namespace: kube-system}
      spec: {template: {spec: {containers: [{image: "rancher/mirrored-library-traefik:2.11.24"}]}}}
      ---
      {apiVersion: traefik.containo.us/v1alpha1, kind: IngressRoute}
    twins: {traefik.containo.us: traefik.io, 2.11.24: 3.3.2, kube-system: ingress, 1.31..1.32: 1.30..1.31}
