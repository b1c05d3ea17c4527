package main

// What -run and -skip mean. A pattern is split at `|` into alternatives, and each of those at `/`
// into levels. The first alternative that fits a test, even in part, decides.

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

type choice struct {
	Name  string `json:"name"`
	Run   string `json:"run"`    // the user's -run, narrowed to this function
	IsCut bool   `json:"is_cut"` // some of its subtests may be left out
}

type alternative struct {
	function *regexp.Regexp
	below    []string
}

func splitPattern(pattern string) (alternatives [][]string) {
	var levels []string
	start, brackets, groups := 0, 0, 0
	for index := 0; index < len(pattern); index++ {
		switch sign := pattern[index]; {
		case sign == '\\':
			index++
		case sign == '[':
			brackets++
		case brackets > 0:
			if sign == ']' {
				brackets--
			}
		case sign == '(':
			groups++
		case sign == ')':
			groups--
		case groups == 0 && (sign == '/' || sign == '|'):
			levels, start = append(levels, pattern[start:index]), index+1
			if sign == '|' {
				alternatives, levels = append(alternatives, levels), nil
			}
		}
	}
	return append(alternatives, append(levels, pattern[start:]))
}

// Go spells a pattern as it does the name of a test.
func spell(text string) string {
	var spelt strings.Builder
	for _, own := range text {
		if unicode.IsSpace(own) {
			spelt.WriteByte('_')
		} else if unicode.IsPrint(own) {
			spelt.WriteRune(own)
		} else {
			spelt.WriteString(strings.Trim(strconv.QuoteRune(own), "'"))
		}
	}
	return spelt.String()
}

func parsePattern(pattern string) (alternatives []alternative, err error) {
	for _, levels := range splitPattern(pattern) {
		function, err := regexp.Compile(spell(levels[0]))
		if err != nil {
			return nil, fmt.Errorf("-run or -skip: %w", err)
		}
		alternatives = append(alternatives, alternative{function, levels[1:]})
	}
	return alternatives, nil
}

func fitting(alternatives []alternative, name string) (fits []alternative) {
	for _, own := range alternatives {
		if own.function.MatchString(name) {
			fits = append(fits, own)
		}
	}
	return fits
}

func choose(run, skip string, names []string) error {
	runs, err := parsePattern(run)
	if err != nil {
		return err
	}
	skips, err := parsePattern(skip)
	if err != nil {
		return err
	}
	choices := []choice{}
	for _, name := range names {
		skipped := fitting(skips, name)
		if skip == "" {
			skipped = nil
		}
		var parts []string
		isCut := true
		for _, own := range fitting(runs, name) {
			parts = append(parts, strings.Join(append([]string{"^" + name + "$"}, own.below...), "/"))
			isCut = isCut && len(own.below) > 0
		}
		if len(parts) > 0 && (len(skipped) == 0 || len(skipped[0].below) > 0) {
			choices = append(choices, choice{name, strings.Join(parts, "|"), isCut || len(skipped) > 0})
		}
	}
	return json.NewEncoder(os.Stdout).Encode(choices)
}
