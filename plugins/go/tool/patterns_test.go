package main

import (
	"strings"
	"testing"
)

func FuzzSplitPatternLosesNothing(f *testing.F) {
	for _, seed := range []string{"", "a/b|c", `[/|]\/(a|b)/c`, `)/[`, `a\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		var parts []string
		for _, levels := range splitPattern(pattern) {
			parts = append(parts, strings.Join(levels, "/"))
		}
		if joined := strings.Join(parts, "|"); joined != pattern {
			t.Errorf("%q became %q", pattern, joined)
		}
	})
}
