package parallel

import (
	"hash/maphash"
	"runtime"
)

// ContentMemo is a Memo for a function of some content, such as the JSON of a CRD that many clusters deploy, and of a key.
// An entry is deleted when the content that created it is garbage collected, so a value must not refer to the content.
type ContentMemo[K comparable, V any] struct{ memo Memo[contentKey[K], V] }

type contentKey[K comparable] struct {
	hash   uint64
	length int
	key    K
}

var contentSeed = maphash.MakeSeed()

// Do returns the result of the first work that was given for equal content and key.
func (m *ContentMemo[K, V]) Do(content []byte, key K, work func() (V, error)) (V, error) {
	if len(content) == 0 {
		return work()
	}
	entry := contentKey[K]{maphash.Bytes(contentSeed, content), len(content), key}
	return m.memo.Do(entry, func() (V, error) {
		runtime.AddCleanup(&content[0], m.memo.Forget, entry)
		return work()
	})
}

// MinLargeContent is more than the size of most objects other than CRDs.
const MinLargeContent = 16 << 10

// DoIfLarge is Do for work that is linear in the size of content. It stores no result for small content.
func (m *ContentMemo[K, V]) DoIfLarge(content []byte, key K, work func() (V, error)) (V, error) {
	if len(content) < MinLargeContent {
		return work()
	}
	return m.Do(content, key, work)
}
