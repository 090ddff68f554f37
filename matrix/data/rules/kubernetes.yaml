rules:
  - id: kubelet-1.31-with-older-api-server
    component: kubernetes
    crosses: 1.31.0
    match: {kinds: [ConfigMap], names: [kubeadm-config]}
    requires:
      - kinds: [Node]
        condition: "'node-role.kubernetes.io/control-plane' in object.metadata.?labels.orValue({})"
        minCount: 2
    status: warn
    message: with several control-plane nodes, a kubelet of 1.31 can reach an API server of 1.30, and then starts no pods
    fix: run kubeadm upgrade on every control-plane node before you upgrade any kubelet
    source: kubernetes/kubernetes pkg/kubelet/kubelet.go and pkg/apis/core/v1/conversion.go (spec.clusterIP) at v1.30.0 and v1.31.0

  - id: k3s-traefik-legacy-api-group
    component: kubernetes
    crosses: 1.32.0
    match:
      kinds:
        - traefik.containo.us/IngressRoute
        - traefik.containo.us/IngressRouteTCP
        - traefik.containo.us/IngressRouteUDP
        - traefik.containo.us/Middleware
        - traefik.containo.us/MiddlewareTCP
        - traefik.containo.us/ServersTransport
        - traefik.containo.us/TLSOption
        - traefik.containo.us/TLSStore
        - traefik.containo.us/TraefikService
    requires:
      - images: [rancher/mirrored-library-traefik]
        names: [traefik]
        condition: object.metadata.?namespace.orValue('') == 'kube-system' && container.image.contains(':2.')
    status: fail
    message: k3s 1.32.2 and later replace the packaged Traefik 2 with Traefik 3, which ignores the API group traefik.containo.us
    fix: create the object as traefik.io/v1alpha1, and delete this one; --addon traefik=3.3 checks the other changes of Traefik 3
    source: k3s-io/k3s manifests/traefik.yaml at v1.32.1+k3s1 and v1.32.2+k3s1
