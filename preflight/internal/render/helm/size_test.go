package helm

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestEstimatedSizeExceedsTheSecretLimitOnlyIfHelmsDoes(t *testing.T) {
	const secretLimit = 1 << 20
	random := make([]byte, secretLimit)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random)
	for name, record := range map[string]any{
		"small":            "text",
		"compressible":     strings.Repeat("text ", secretLimit/4),
		"below the limit":  random[:740<<10],
		"above the limit":  random[:790<<10],
		"below the cutoff": random[:500<<10],
	} {
		encoded, _ := json.Marshal(record)
		var compressed bytes.Buffer
		writer, _ := gzip.NewWriterLevel(&compressed, gzip.BestCompression)
		_, _ = writer.Write(encoded)
		_ = writer.Close()
		got, want := estimateStoredSize(record), base64.StdEncoding.EncodedLen(compressed.Len())
		if got != want && max(got, want) > secretLimit {
			t.Errorf("%s: got %d bytes, want %d", name, got, want)
		}
	}
}
