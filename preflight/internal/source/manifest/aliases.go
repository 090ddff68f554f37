package manifest

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"sync/atomic"
	"unicode/utf8"
)

// MaxAliasGrowth is the most bytes that YAML aliases may add to all the files of one run.
const MaxAliasGrowth = 16 << 20

// Budget counts what aliases have added to the files that were read through it.
type Budget struct{ growth atomic.Int64 }

type budgetKey struct{}

// WithBudget gives all that is read with the context one budget.
func WithBudget(ctx context.Context) context.Context {
	return context.WithValue(ctx, budgetKey{}, new(Budget))
}

// BudgetOf returns the run's budget, or else a new one.
func BudgetOf(ctx context.Context) *Budget {
	if shared, ok := ctx.Value(budgetKey{}).(*Budget); ok {
		return shared
	}
	return new(Budget)
}

var errAliases = fmt.Errorf("aliases expand past the limit of %d MiB for all files together", MaxAliasGrowth>>20)

// Spent is the growth so far.
func (b *Budget) Spent() int { return int(b.growth.Load()) }

// Spend counts the growth that another process met.
func (b *Budget) Spend(growth int) error {
	if growth > 0 && b.growth.Add(int64(growth)) > MaxAliasGrowth {
		return errAliases
	}
	return nil
}

// The NUL is that of UTF-16, which the library reads too.
var anchor = regexp.MustCompile(`(?:^|[\s\x00\[{,:?\x{80}-\x{10FFFF}])&\x00?[\w-]`)

// hasAnchor matches anchor only around each "&", because the expression scans a few megabytes per second.
func hasAnchor(text []byte) bool {
	for offset := 0; ; offset++ {
		index := bytes.IndexByte(text[offset:], '&')
		if index < 0 {
			return false
		}
		offset += index
		if anchor.Match(text[max(0, offset-utf8.UTFMax):min(len(text), offset+len("&\x00a"))]) {
			return true
		}
	}
}

// Admit counts the aliases of a file that another library will parse, and returns an error only for a limit.
func (b *Budget) Admit(text []byte, file string) error {
	if !bytes.Contains(text, []byte("*")) || !hasAnchor(text) {
		return nil
	}
	documents, parseErr := splitYAML(withLineFeeds(text))
	if parseErr != nil {
		documents = []document{{text: text, line: 1}}
	}
	for _, d := range documents {
		if _, parseErr := d.toJSON(b); parseErr != nil && !parseErr.Syntax {
			parseErr.File = file
			return parseErr
		}
	}
	return nil
}
