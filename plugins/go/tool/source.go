package main

// A source file, and the text that is put into it. No edit adds a line, so messages and stack
// traces keep their places.

import (
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/scanner"
	"go/token"
	"go/types"
	"sort"
	"strings"
)

const (
	probes       = "_testkin" // as the file imports them
	longestQuote = 40
)

type edit struct {
	start, end int
	text       string
}

type source struct {
	plannedFile
	*types.Info
	pkg        *types.Package
	isUsed     map[types.Object]bool // anywhere in the package
	text       string
	tree       *ast.File
	hasMutants bool
	edits      []edit
}

func offsetOf(place token.Pos) int {
	return positions.File(place).Offset(place)
}

// A line directive does not count, since it is this file that people edit.
func lineOf(place token.Pos) int {
	return positions.PositionFor(place, false).Line
}

// Texts for one place stand in the order in which they were inserted.
func (s *source) insert(place token.Pos, format string, values ...any) {
	s.replace(place, 0, fmt.Sprintf(format, values...))
}

func (s *source) replace(place token.Pos, length int, text string) {
	s.edits = append(s.edits, edit{offsetOf(place), offsetOf(place) + length, text})
}

// The parser leaves carriage returns out of a raw string, and so thinks it shorter than it is.
func (s *source) end(node ast.Node) token.Pos {
	end := node.End()
	ast.Inspect(node, func(inner ast.Node) bool {
		if own, isLiteral := inner.(*ast.BasicLit); isLiteral && own.End() == node.End() &&
			own.Value[0] == '`' {
			end = own.Pos() + token.Pos(strings.IndexByte(s.text[offsetOf(own.Pos())+1:], '`')+2)
		}
		return inner != nil && inner.End() == node.End()
	})
	return end
}

func (s *source) textOf(node ast.Node) string {
	return s.text[offsetOf(node.Pos()):offsetOf(s.end(node))]
}

func (s *source) quote(node ast.Node) string {
	text := []rune(strings.Join(strings.Fields(s.textOf(node)), " "))
	if len(text) > longestQuote {
		text = append(text[:longestQuote-3], '.', '.', '.')
	}
	return "`" + string(text) + "`"
}

// What the code says, without its layout and its comments.
func (s *source) wordsOf(node ast.Node) string {
	text := s.textOf(node)
	var reader scanner.Scanner
	reader.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, 0)
	var words strings.Builder
	for _, kind, word := reader.Scan(); kind != token.EOF; _, kind, word = reader.Scan() {
		if word == "" {
			word = kind.String()
		}
		if kind != token.SEMICOLON && kind != token.COMMA {
			words.WriteString(word + " ")
		}
	}
	return words.String()
}

// A constraint on the version lets one file of an old module use type parameters.
func (s *source) allowTypeParameters() (heading string) {
	for _, group := range s.tree.Comments {
		for _, own := range group.List {
			if own.Pos() < s.tree.Package && constraint.IsGoBuild(own.Text) {
				s.insert(own.Pos()+token.Pos(len("//go:build")), " go1.18 && (")
				s.insert(own.End(), ")")
				return ""
			}
		}
	}
	return "//go:build go1.18\n\n//line " + s.Known + ":1:1\n"
}

func (s *source) edited(probesPath string, isOld bool) []byte {
	var text []byte
	if len(s.edits) > 0 {
		s.insert(s.tree.Name.End(), "; import %s %q", probes, probesPath)
		if isOld {
			text = []byte(s.allowTypeParameters())
		}
	}
	sort.SliceStable(s.edits, func(i, j int) bool { return s.edits[i].start < s.edits[j].start })
	done := 0
	for _, own := range s.edits {
		text = append(append(text, s.text[done:own.start]...), own.text...)
		done = own.end
	}
	return append(text, s.text[done:]...)
}
