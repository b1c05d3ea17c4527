package main

// The mutants of values. One that changes an operation does so through its right operand, which
// leaves the operation itself to the compiler. Raise the back end's version with any change here.

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
)

var updates = map[token.Token]token.Token{token.ADD_ASSIGN: token.ADD, token.SUB_ASSIGN: token.SUB,
	token.MUL_ASSIGN: token.MUL, token.QUO_ASSIGN: token.QUO, token.REM_ASSIGN: token.REM,
	token.AND_ASSIGN: token.AND, token.OR_ASSIGN: token.OR, token.XOR_ASSIGN: token.XOR,
	token.SHL_ASSIGN: token.SHL, token.SHR_ASSIGN: token.SHR, token.AND_NOT_ASSIGN: token.AND_NOT}

func (f *function) mutant(place token.Pos, function, change string) wrapper {
	ordinal := f.addMutant(place, change)
	if !f.hasMutants {
		return wrapper{}
	}
	return callOf(function, ordinal)
}

func (f *function) canChange(node ast.Expr) bool {
	if f.isConstant(node) {
		_, isTyped := f.typingOf(node)
		return isTyped && f.has(node, isNumber|types.IsString|types.IsBoolean)
	}
	return f.isTypedValue(node) && f.mayWrap(node)
}

// `node` may be nil.
func (f *function) change(node ast.Expr, traits types.BasicInfo, function, change string) wrapper {
	if node == nil || !f.has(node, traits) || !f.canChange(node) {
		return wrapper{}
	}
	return f.mutant(node.Pos(), function, f.quote(node)+" "+change)
}

// The parts of a literal or a condition have mutants of their own.
func (f *function) zero(node ast.Expr) wrapper {
	switch own := node.(type) {
	case *ast.CompositeLit:
		return wrapper{}
	case *ast.UnaryExpr:
		if own.Op == token.AND {
			return wrapper{}
		}
	}
	if f.isConstant(node) || isCondition(node) || !f.canChange(node) {
		return wrapper{}
	}
	zero := "`nil`"
	switch f.TypeOf(node).Underlying().(type) {
	case *types.Basic, *types.Struct, *types.Array:
		zero = "zero"
	}
	if f.has(node, types.IsString) {
		zero = "empty"
	} else if f.has(node, types.IsBoolean) {
		zero = "`false`"
	}
	return f.mutant(node.Pos(), "Zero", f.quote(node)+" becomes "+zero)
}

func (f *function) constant(node ast.Expr) {
	if !f.canChange(node) {
		return
	}
	shortening := "loses its first character"
	if value := f.Types[node].Value; value.Kind() == constant.String && constant.StringVal(value) == "" {
		shortening = "is no longer empty"
	}
	var typing wrapper
	if prefix, _ := f.typingOf(node); f.hasMutants {
		typing = wrapper{prefix + "(", ")"}
	}
	f.around(node, func() {}, f.change(node, isNumber, "Next", "is one more"),
		f.change(node, types.IsString, "Shortened", shortening),
		f.change(node, types.IsBoolean, "Flipped", "is negated"), typing)
}

func (f *function) rightOperand(operator token.Token, node ast.Expr) {
	var own wrapper
	switch operator {
	case token.ADD:
		own = f.change(node, isNumber, "Negated", "is subtracted, not added")
	case token.SUB:
		own = f.change(node, isNumber, "Negated", "is added, not subtracted")
	case token.AND:
		own = f.change(node, types.IsInteger, "AllOnes", "masks nothing")
	case token.OR, token.XOR, token.AND_NOT:
		own = f.change(node, types.IsInteger, "Zero", "becomes zero")
	default:
		if !f.isConstant(node) {
			own = f.change(node, isNumber, "Next", "is one more")
		}
	}
	if operator == token.ADD || operator == token.SUB {
		f.wrap(node, own, f.zero(node))
	} else {
		f.wrap(node, own)
	}
}

func (f *function) binary(node *ast.BinaryExpr) {
	if isCondition(node) {
		f.expressions(node.X, node.Y)
		return
	}
	f.wrap(node.X, f.zero(node.X))
	f.rightOperand(node.Op, node.Y)
}

func (f *function) unary(node *ast.UnaryExpr) {
	if node.Op == token.SUB {
		f.wrap(node.X, f.change(node.X, isNumber, "Negated", "keeps its sign"))
	} else {
		f.expression(node.X)
	}
}

func (f *function) slice(node *ast.SliceExpr) {
	f.expression(node.X)
	if node.Low != nil {
		f.wrap(node.Low, f.change(node.Low, types.IsInteger, "Zero", "becomes zero"))
	}
	if node.High != nil {
		f.wrap(node.High, f.change(node.High, types.IsInteger, "Previous", "is one less"))
	}
}

// A call is replaced by its receiver or its first argument. That is evaluated once more, so it must
// be a plain variable.
func (f *function) replacements(node ast.Expr) (wrappers []wrapper) {
	call, isCall := node.(*ast.CallExpr)
	if !isCall || !f.hasEffects(call) || !f.isTypedValue(call) {
		return nil
	}
	var others []ast.Expr
	if method, isSelector := call.Fun.(*ast.SelectorExpr); isSelector {
		others = append(others, method.X)
	}
	if len(call.Args) > 0 {
		others = append(others, call.Args[0])
	}
	for _, other := range others {
		name, isName := other.(*ast.Ident)
		if !isName || f.rootOf(name) == nil || !types.Identical(f.TypeOf(name), f.TypeOf(call)) {
			continue
		}
		own := f.mutant(call.Pos(), "Instead", fmt.Sprintf("%s becomes `%s`", f.quote(call), name))
		if own.start != "" {
			wrappers = append(wrappers, wrapper{own.start, ", " + name.Name + ")"})
		}
	}
	return wrappers
}
