package main

// Test code has no probes. It tells where a test begins and ends and which tests have subtests, and
// testkin learns where each is written.

import (
	"go/ast"
	"go/types"
	"path/filepath"
	"regexp"
	"strings"
)

type definition struct {
	File     string `json:"file"`
	Lines    [2]int `json:"lines"`
	Text     uint64 `json:"text"` // a hash of its code, without its name
	Comments string `json:"comments"`
}

var testName = regexp.MustCompile(`^(Test|Fuzz|Example)($|\P{Ll})`)

func (s *source) isTestFunction(own *ast.FuncDecl) bool {
	if own.Recv != nil || own.Body == nil || !strings.HasSuffix(s.Name, "_test.go") {
		return false
	}
	fields := own.Type.Params.List
	return testName.MatchString(own.Name.Name) &&
		(len(fields) == 0 || len(fields) == 1 && isTesting(s.TypeOf(fields[0].Type)))
}

func isTesting(own types.Type) bool {
	if own == nil {
		return false
	}
	name := own.Underlying().String()
	return name == "*testing.T" || name == "*testing.F"
}

func (s *source) define(own *ast.FuncDecl) *definition {
	first := own.Pos()
	if own.Doc != nil {
		first = own.Doc.Pos()
	}
	var comments, output strings.Builder
	for _, group := range s.tree.Comments {
		if first <= group.Pos() && group.End() <= own.End() {
			comments.WriteString(group.Text())
			if strings.HasPrefix(own.Name.Name, "Example") && group.Pos() > own.Pos() {
				output.WriteString(group.Text())
			}
		}
	}
	return &definition{s.Path, [2]int{lineOf(own.Pos()), lineOf(own.End())},
		idOf(s.wordsOf(own.Body), output.String()), comments.String()}
}

// A clean-up waits for parallel subtests, which a deferred call would not.
func (s *source) markBeginning(own *ast.FuncDecl) {
	if fields := own.Type.Params.List; len(fields) > 0 && len(fields[0].Names) > 0 &&
		fields[0].Names[0].Name != "_" {
		s.insert(own.Body.Lbrace+1, "%s.Cleanup(%s.Begin()); ", fields[0].Names[0].Name, probes)
	} else {
		s.insert(own.Body.Lbrace+1, "defer %s.Begin()(); ", probes)
	}
}

// The `t` of `t.Run(name, function)` or `t.Fuzz(function)`; or nil.
func (s *source) parentOf(node ast.Node) *ast.Ident {
	call, isCall := node.(*ast.CallExpr)
	if !isCall {
		return nil
	}
	method, isMethod := call.Fun.(*ast.SelectorExpr)
	if !isMethod || !isTesting(s.TypeOf(method.X)) {
		return nil
	}
	isRun := method.Sel.Name == "Run" && len(call.Args) == 2
	isFuzz := method.Sel.Name == "Fuzz" && len(call.Args) == 1
	if !isRun && !isFuzz {
		return nil
	}
	parent, _ := method.X.(*ast.Ident)
	return parent
}

func (s *source) markSubtests(declaration ast.Decl) {
	var calls []*ast.CallExpr
	ast.Inspect(declaration, func(node ast.Node) bool {
		if loop, isLoop := node.(*ast.RangeStmt); isLoop && s.TypeOf(loop.X) != nil {
			if _, isMap := s.TypeOf(loop.X).Underlying().(*types.Map); isMap {
				s.insert(loop.Body.Lbrace+1, "%s.Unordered(); ", probes)
			}
		}
		if s.parentOf(node) != nil {
			calls = append(calls, node.(*ast.CallExpr))
		}
		return true
	})
	shares := "0 > 0" // A package may give `true` and `false` another meaning.
	if len(calls) > 0 && s.subtestsShareState(declaration, calls) {
		shares = "1 > 0"
	}
	for _, call := range calls {
		if function := call.Args[len(call.Args)-1]; !s.Types[function].IsNil() {
			s.insert(function.Pos(), "%s.Subtest(%s, %s, ", probes, s.parentOf(call).Name, shares)
			s.insert(function.End(), ")")
		}
	}
}

// It returns the code that any test may depend on, which is all but the tests that nothing calls.
func instrumentTests(file *source, definitions map[string]*definition) (frame []string) {
	for _, declaration := range file.tree.Decls {
		own, isFunction := declaration.(*ast.FuncDecl)
		isTest := isFunction && file.isTestFunction(own)
		if isTest {
			definitions[filepath.Dir(file.Path)+":"+own.Name.Name] = file.define(own)
			file.markBeginning(own)
		}
		if !isTest || file.isUsed[file.Defs[own.Name]] {
			frame = append(frame, file.wordsOf(declaration))
		}
		file.markSubtests(declaration)
	}
	return frame
}
