package image

import "testing"

func FuzzImage(f *testing.F) {
	for _, seed := range []string{"redis", "a.example.test:5000/b/c:1@sha256:01", "registry-1.docker.io/bitnami/redis:7", "${IMAGE}", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		image := Normalize(text)
		if again := Normalize(image.Repository + ":1"); image.Repository != "" && len(text) < 200 && again.Repository == "" {
			t.Errorf("%q gives the repository %q, which is none", text, image.Repository)
		}
	})
}
