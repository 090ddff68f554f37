package model

import (
	"bytes"
	"runtime"
	"testing"
)

func TestCompileSharesEqualSchemasAndRetainsOnlyUsedOnes(t *testing.T) {
	const usesUntilRetained = 8
	content := bytes.Repeat([]byte("a"), usesUntilRetained*retainedBytesPerUse)
	first, second := &Schema{OpenAPI: content}, &Schema{OpenAPI: bytes.Clone(content)}
	buildCount := 0
	compile := func(schema *Schema, parameters any) int {
		runtime.GC()
		build, _ := Compile(schema, parameters, func() (int, error) {
			buildCount++
			return buildCount, nil
		})
		return build
	}
	for use := 1; use <= usesUntilRetained; use++ {
		if got := compile(first, nil); got != use {
			t.Fatalf("use %d returned build %d, so the form was retained too early", use, got)
		}
	}
	if got := compile(second, nil); got != usesUntilRetained {
		t.Errorf("an equal schema returned build %d, want %d", got, usesUntilRetained)
	}
	if got := compile(second, "other"); got != usesUntilRetained+1 {
		t.Errorf("other parameters returned build %d, want a new one", got)
	}
	runtime.KeepAlive(first)
}
