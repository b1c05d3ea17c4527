// Package slugs turns titles into parts of a URL.
package slugs

import (
	"strings"
	"unicode"
)

// Make returns the title's words in lower case, joined by hyphens, in at most limit bytes.
func Make(title string, limit int) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	for len(words) > 0 && len(strings.Join(words, "-")) > limit {
		words = words[:len(words)-1]
	}
	return strings.Join(words, "-")
}
