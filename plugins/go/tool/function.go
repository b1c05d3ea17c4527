package main

// The description of one function for testkin: its identity, its probes and its mutants. Both kinds
// of copy take the same walk, and so number them alike.

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

const (
	ordinalBits = 18
	idBits      = 44
	firstKey    = "_testkinKey" // a constant within each function
	noBlock     = -1
)

type probe struct {
	Part   string `json:"part,omitempty"` // empty for the ordinal of a mutant
	Lines  []int  `json:"lines,omitempty"`
	Origin *int   `json:"origin,omitempty"`
	Role   string `json:"role,omitempty"`
	Type   string `json:"type,omitempty"`
}

type function struct {
	ID      uint64   `json:"id"`
	Symbol  string   `json:"symbol"`
	Probes  []probe  `json:"probes"`
	Mutants [][4]any `json:"mutants"`

	*source `json:"-"`
	cursor
	keepers map[ast.Expr]wrapper // see replacements
}

// A cursor is where the walk stands, within a function or a function literal.
type cursor struct {
	block     int
	lastCall  token.Pos // see mayWrap
	top       token.Pos // of the body
	variables int       // the edit there that declares them
}

func idOf(texts ...string) uint64 {
	digest := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return binary.LittleEndian.Uint64(digest[:])>>(64-idBits) | 1
}

func key(ordinal int) string {
	return fmt.Sprintf("%s+%d", firstKey, ordinal)
}

func (f *function) addProbe(own probe) int {
	f.Probes = append(f.Probes, own)
	return len(f.Probes) - 1
}

func (f *function) addBlock(place token.Pos, origin int) int {
	own := probe{Part: "block", Lines: []int{lineOf(place)}}
	if origin != noBlock {
		own.Origin = &origin
	}
	return f.addProbe(own)
}

func (f *function) addMutant(place token.Pos, change string) int {
	ordinal := f.addProbe(probe{})
	f.Mutants = append(f.Mutants, [4]any{ordinal, f.block, lineOf(place), change})
	return ordinal
}

// Its probes depend on types as well as on its text, so they are a part of its identity.
func (f *function) identify(node ast.Node) {
	words := []string{f.Name, f.Symbol, f.wordsOf(node)}
	for _, own := range f.Probes {
		words = append(words, own.Part+own.Type)
	}
	f.ID = idOf(words...)
}

func instrument(file *source, symbol string, node ast.Node, body *ast.BlockStmt,
	inputs ...*ast.FieldList) *function {
	f := &function{Symbol: symbol, source: file, Mutants: [][4]any{}, keepers: map[ast.Expr]wrapper{}}
	first := len(file.edits)
	file.insert(body.Lbrace+1, "")
	f.functionBody(node, body, inputs...)
	if len(f.Probes) >= 1<<ordinalBits { // Only its entry is counted.
		file.edits, f.Probes, f.Mutants = file.edits[:first+2], f.Probes[:1], f.Mutants[:0]
	}
	f.identify(node)
	file.edits[first].text = fmt.Sprintf("const %s = %#x; ", firstKey, f.ID<<ordinalBits)
	return f
}

func symbolOf(own *ast.FuncDecl) string {
	if own.Recv == nil || len(own.Recv.List) == 0 {
		return own.Name.Name
	}
	receiver, _, _ := strings.Cut(types.ExprString(own.Recv.List[0].Type), "[")
	return strings.Trim(receiver, "(*)") + "." + own.Name.Name
}

// A function literal is a part of the function that holds it. Outside of any, it is one itself.
func instrumentDeclaration(file *source, declaration ast.Decl) (functions []*function) {
	var variable string
	ast.Inspect(declaration, func(node ast.Node) bool {
		switch own := node.(type) {
		case *ast.FuncDecl:
			if own.Body != nil {
				functions = append(functions,
					instrument(file, symbolOf(own), own, own.Body, own.Recv, own.Type.Params))
			}
			return false
		case *ast.ValueSpec:
			variable = own.Names[0].Name
		case *ast.FuncLit:
			symbol := fmt.Sprintf("%s.func%d", variable, len(functions)+1)
			functions = append(functions, instrument(file, symbol, own, own.Body, own.Type.Params))
			return false
		}
		return true
	})
	return functions
}
