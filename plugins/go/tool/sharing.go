package main

// Finds state that one subtest may leave for the next. Such subtests only mean something together,
// even if each of them passes alone.

import (
	"go/ast"
	"go/token"
	"go/types"
)

// These hold references, but nothing that their users change.
var steadyTypes = map[string]bool{"error": true, "*regexp.Regexp": true, "time.Time": true,
	"*time.Location": true, "context.Context": true, "reflect.Type": true, "testing.TB": true,
	"*sync.Pool": true, "*strings.Replacer": true, "*encoding/base64.Encoding": true}

func canHoldState(own types.Type) bool {
	if isTesting(own) || steadyTypes[own.String()] {
		return false
	}
	switch own := own.Underlying().(type) {
	case *types.Basic:
		return false
	case *types.Array:
		return canHoldState(own.Elem())
	case *types.Struct:
		for index := 0; index < own.NumFields(); index++ {
			if canHoldState(own.Field(index).Type()) {
				return true
			}
		}
		return false
	}
	return true
}

// What it assigns to, takes the address of, or may change through a method.
func (s *source) targetsOf(node ast.Node) []ast.Expr {
	switch own := node.(type) {
	case *ast.AssignStmt:
		return own.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{own.X}
	case *ast.UnaryExpr:
		if own.Op == token.AND {
			return []ast.Expr{own.X}
		}
	case *ast.CallExpr:
		if name := s.builtinOf(own); name == "delete" || name == "clear" {
			return own.Args[:1]
		}
		method, _ := own.Fun.(*ast.SelectorExpr)
		if chosen := s.Selections[method]; chosen != nil && chosen.Kind() == types.MethodVal {
			receiver := chosen.Obj().Type().(*types.Signature).Recv()
			_, isPointer := receiver.Type().(*types.Pointer)
			if isPointer && !isTesting(s.TypeOf(method.X)) && !steadyTypes[receiver.Type().String()] {
				return []ast.Expr{method.X}
			}
		}
	}
	return nil
}

func isOfPackage(variable *types.Var) bool {
	return variable != nil && variable.Pkg() != nil && variable.Parent() == variable.Pkg().Scope()
}

// For a statement of the code under test, without the blocks within it. A pointer may also be
// changed by the function that it is given to.
func (s *source) changesPackage(statement ast.Stmt) (changes bool) {
	ast.Inspect(statement, func(node ast.Node) bool {
		targets := s.targetsOf(node)
		if call, isCall := node.(*ast.CallExpr); isCall {
			for _, argument := range call.Args {
				if own, isPointer := s.TypeOf(argument).(*types.Pointer); isPointer && canHoldState(own) {
					targets = append(targets[:len(targets):len(targets)], argument)
				}
			}
		}
		for _, target := range targets {
			changes = changes || isOfPackage(s.rootOf(target))
		}
		_, isBlock := node.(*ast.BlockStmt)
		return !isBlock
	})
	return changes
}

func contains(node ast.Node, place token.Pos) bool {
	return node.Pos() <= place && place < node.End()
}

// The loops and function literals that run once for each subtest, and the uses of variables that
// are harmless: as the table of such a loop, or as the name of a helper that is written here.
func (s *source) surveyRounds(declaration ast.Decl, calls []*ast.CallExpr) (rounds []ast.Node,
	harmless map[ast.Expr]bool, helpers map[types.Object]bool) {
	harmless, helpers = map[ast.Expr]bool{}, map[types.Object]bool{}
	ast.Inspect(declaration, func(node ast.Node) bool {
		switch own := node.(type) {
		case *ast.FuncLit:
			rounds = append(rounds, own)
		case *ast.AssignStmt:
			name, isName := own.Lhs[0].(*ast.Ident)
			if _, isLiteral := own.Rhs[0].(*ast.FuncLit); isName && isLiteral {
				helpers[s.ObjectOf(name)] = true
			}
		case *ast.RangeStmt:
			harmless[own.X] = true
		}
		switch node.(type) {
		case *ast.RangeStmt, *ast.ForStmt:
			for _, call := range calls {
				if contains(node, call.Pos()) {
					rounds = append(rounds, node)
					break
				}
			}
		}
		return true
	})
	return rounds, harmless, helpers
}

// A variable is shared unless it is made anew for each subtest that can see it: within a function
// literal that starts none, or within the innermost loop around one.
func isShared(variable *types.Var, rounds []ast.Node, calls []*ast.CallExpr) bool {
	var home ast.Node
	for _, own := range rounds {
		if contains(own, variable.Pos()) && !isOfPackage(variable) {
			home = own
		}
	}
	if home == nil {
		return true
	}
	count := 0
	for _, call := range calls {
		for _, own := range rounds {
			if own != home && contains(home, own.Pos()) && contains(own, call.Pos()) {
				return true
			}
		}
		if contains(home, call.Pos()) {
			count++
		}
	}
	return count > 1
}

func (s *source) subtestsShareState(declaration ast.Decl, calls []*ast.CallExpr) (shares bool) {
	rounds, harmless, helpers := s.surveyRounds(declaration, calls)
	ast.Inspect(declaration, func(node ast.Node) bool {
		for _, target := range s.targetsOf(node) {
			root := s.rootOf(target)
			shares = shares || root != nil && !helpers[root] && isShared(root, rounds, calls)
		}
		name, _ := node.(*ast.Ident)
		if variable, isVariable := s.Uses[name].(*types.Var); isVariable && !variable.IsField() {
			shares = shares || !harmless[name] && !helpers[variable] &&
				canHoldState(variable.Type()) && isShared(variable, rounds, calls)
		}
		return !shares
	})
	return shares
}
