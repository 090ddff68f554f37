package inventory

import (
	"testing"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
)

func TestEveryAddOnIsFoundByEachOfItsImages(t *testing.T) {
	m := matrix.Default()
	for _, addOn := range m.AddOns() {
		for _, image := range addOn.Images {
			set := model.PodSet{Origin: model.Origin{Ref: model.Ref{Kind: "Deployment"}}, Images: []string{"mirror.example.test:5000/cache/" + image + ":v1.2.3"}}
			if found := FindAddOns(m, []model.PodSet{set}); len(found) != 1 || found[0].AddOn.Name != addOn.Name {
				t.Errorf("%s is not found by %s", addOn.Name, image)
			}
		}
	}
}

func TestAuxiliaryWorkloadIsNoInstallation(t *testing.T) {
	for _, c := range []struct {
		image, key, value string
		want              int
	}{
		{"envoyproxy/gateway:v1.4.0", "app.kubernetes.io/managed-by", "envoy-gateway", 0},
		{"envoyproxy/gateway:v1.4.0", "app.kubernetes.io/managed-by", "Helm", 1},
		{"ghcr.io/cloudnative-pg/cloudnative-pg:1.26.0", "cnpg.io/poolerName", "orders", 0},
		{"ghcr.io/cloudnative-pg/cloudnative-pg:1.26.0", "app.kubernetes.io/name", "cloudnative-pg", 1},
		{"rook/ceph:v1.17.0", "rook_cluster", "storage", 0},
		{"rook/ceph:v1.17.0", "app", "rook-ceph-operator", 1},
	} {
		workload := model.PodSet{Kind: "Deployment", Images: []string{c.image}, Labels: map[string]string{c.key: c.value}}
		if got := FindAddOns(matrix.Default(), []model.PodSet{workload}); len(got) != c.want {
			t.Errorf("%s with %s=%s: got %d installations, want %d", c.image, c.key, c.value, len(got), c.want)
		}
	}
}
