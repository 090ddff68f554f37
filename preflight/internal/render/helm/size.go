package helm

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
)

// safeRecordSize is the size below which a record fits in a Secret after base64 encoding.
const safeRecordSize = 700 << 10

// estimateStoredSize returns the size of record as Helm encodes it. If less compression than Helm's reduces record to less than
// safeRecordSize, it returns that estimate, which is within the Secret's limit.
func estimateStoredSize(record any) int {
	encoded, _ := json.Marshal(record) // It contains only decoded YAML and text.
	size := byteCounter(len(encoded))
	for _, level := range []int{gzip.BestSpeed, gzip.BestCompression} {
		if size < safeRecordSize {
			break
		}
		size = 0
		writer, _ := gzip.NewWriterLevel(&size, level) // The level is valid, and counting cannot fail.
		_, _ = writer.Write(encoded)
		_ = writer.Close()
	}
	return base64.StdEncoding.EncodedLen(int(size))
}

type byteCounter int

func (c *byteCounter) Write(data []byte) (int, error) {
	*c += byteCounter(len(data))
	return len(data), nil
}
