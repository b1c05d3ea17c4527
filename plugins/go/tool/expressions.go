package main

// Instruments expressions. A probe or a mutant is a call around a value, which hands it on.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

const largestMutatedTable = 16

var relations = map[token.Token]string{token.LSS: "Less", token.LEQ: "LessOrEqual",
	token.GTR: "Greater", token.GEQ: "GreaterOrEqual", token.EQL: "Equal", token.NEQ: "NotEqual"}

var shifted = map[token.Token]token.Token{token.LSS: token.LEQ, token.LEQ: token.LSS,
	token.GTR: token.GEQ, token.GEQ: token.GTR}

// A wrapper is empty where this kind of copy leaves it out.
type wrapper struct{ start, end string }

func callOf(function string, ordinal int) wrapper {
	return wrapper{fmt.Sprintf("%s.%s(%s, ", probes, function, key(ordinal)), ")"}
}

// The first wrapper is the outermost.
func (f *function) around(node ast.Node, within func(), wrappers ...wrapper) {
	end := ""
	for _, own := range wrappers {
		f.replace(node.Pos(), 0, own.start)
		end = own.end + end
	}
	within()
	f.replace(f.end(node), 0, end)
}

func (f *function) wrap(node ast.Expr, wrappers ...wrapper) {
	f.around(node, func() { f.expression(node) }, wrappers...)
}

// What follows is evaluated together, and before all that stands after it.
func (f *function) startEvaluation(node ast.Node) {
	f.lastCall = token.NoPos
	ast.Inspect(node, func(inner ast.Node) bool {
		if inner != node && f.hasEffects(inner) && inner.Pos() > f.lastCall {
			f.lastCall = inner.Pos()
		}
		_, isLiteral := inner.(*ast.FuncLit)
		return !isLiteral
	})
}

// It starts one within another, and returns what goes back to that.
func (f *function) nestEvaluation(node ast.Node) (leave func()) {
	outer := f.lastCall
	f.startEvaluation(node)
	return func() { f.lastCall = outer }
}

// The compiler reads variables after it has made the calls beside them, and programs rely on that,
// as in `return value, decode(&value)`. A call around such a variable would read it too early.
func (f *function) mayWrap(node ast.Expr) bool {
	return f.lastCall < node.End() || f.isConstant(node) || f.hasEffects(node)
}

func (f *function) evaluate(node ast.Expr) {
	f.startEvaluation(node)
	f.expression(node)
}

func (f *function) valueProbe(place token.Pos, own types.Type, role string) wrapper {
	function, name := probeFor(own)
	if function == "" {
		return wrapper{}
	}
	ordinal := f.addProbe(probe{Part: "value", Lines: []int{lineOf(place)}, Role: role, Type: name})
	if f.hasMutants {
		return wrapper{}
	}
	return callOf(function, ordinal)
}

// For the value at the head of a loop or a switch, which may be nil. An array there is not even
// evaluated, and a constant decides which code is compiled.
func (f *function) noted(node ast.Expr, role string) {
	if node == nil || f.isConstant(node) {
		return
	}
	f.startEvaluation(node)
	var own wrapper
	if f.isTypedValue(node) {
		if _, isPointer := f.TypeOf(node).Underlying().(*types.Pointer); !isPointer {
			own = f.valueProbe(node.Pos(), f.TypeOf(node), role)
		}
	}
	f.wrap(node, own)
}

func (f *function) expressions(nodes ...ast.Expr) {
	for _, node := range nodes {
		f.expression(node)
	}
}

func isCondition(node ast.Expr) bool {
	switch own := node.(type) {
	case *ast.BinaryExpr:
		return own.Op == token.LAND || own.Op == token.LOR || relations[own.Op] != ""
	case *ast.UnaryExpr:
		return own.Op == token.NOT
	}
	return false
}

func (f *function) expression(node ast.Expr) {
	keeper, isKept := f.keepers[node]
	switch {
	case isKept:
		delete(f.keepers, node)
		f.wrap(node, keeper)
	case node == nil || f.Types[node].IsType():
	case f.isConstant(node):
		f.constant(node)
	case isCondition(node):
		f.condition(node)
	default:
		f.around(node, func() { f.parts(node) }, f.replacements(node)...)
	}
}

// Only its parts are wrapped.
func (f *function) parts(node ast.Expr) {
	switch own := node.(type) {
	case *ast.ParenExpr:
		f.expression(own.X)
	case *ast.SelectorExpr:
		f.expression(own.X)
	case *ast.StarExpr:
		f.expression(own.X)
	case *ast.TypeAssertExpr:
		f.expression(own.X)
	case *ast.IndexExpr:
		f.expressions(own.X, own.Index)
	case *ast.SliceExpr:
		f.slice(own)
	case *ast.UnaryExpr:
		f.unary(own)
	case *ast.BinaryExpr:
		f.binary(own)
	case *ast.CallExpr:
		f.call(own)
	case *ast.CompositeLit:
		f.composite(own)
	case *ast.FuncLit:
		f.functionBody(own, own.Body, own.Type.Params)
	}
}

// cgo and the package unsafe read the text of a call's arguments, and the size that `make` is given
// decides where its result lies. A type parameter may take a constant, and not a variable of its type.
func (f *function) isOpaque(node *ast.CallExpr) bool {
	builtin := f.builtinOf(node)
	_, isToParameter := f.TypeOf(node.Fun).(*types.TypeParam)
	return f.TypeOf(node.Fun) == nil || builtin == "make" || token.IsExported(builtin) || isToParameter
}

func (f *function) call(node *ast.CallExpr) {
	if f.isOpaque(node) {
		return
	}
	builtin := f.builtinOf(node)
	if f.hasEffects(node) {
		defer f.nestEvaluation(node)()
	}
	f.expression(node.Fun)
	for _, argument := range node.Args {
		if f.hasEffects(node) && (builtin == "" || builtin == "append") {
			f.wrap(argument, f.zero(argument))
		} else {
			f.expression(argument)
		}
	}
}

func (f *function) composite(node *ast.CompositeLit) {
	for _, element := range node.Elts {
		pair, hasKey := element.(*ast.KeyValueExpr)
		if hasKey {
			element = pair.Value
		}
		if len(node.Elts) <= largestMutatedTable {
			f.wrap(element, f.zero(element))
		} else if _, isLiteral := element.(*ast.FuncLit); isLiteral || f.hasEffects(element) {
			f.expression(element)
		}
	}
}

// It returns the blocks for true and for false, or noBlock unless there is just one clause.
func (f *function) wholeCondition(node ast.Expr) [2]int {
	if node == nil {
		return [2]int{noBlock, noBlock}
	}
	defer f.nestEvaluation(node)()
	return f.condition(node)
}

func (f *function) condition(node ast.Expr) [2]int {
	none := [2]int{noBlock, noBlock}
	node = withoutParentheses(node)
	negation, isUnary := node.(*ast.UnaryExpr)
	pair, isBinary := node.(*ast.BinaryExpr)
	switch {
	case f.isConstant(node):
		return none
	case isUnary && negation.Op == token.NOT:
		arms := f.condition(negation.X)
		return [2]int{arms[1], arms[0]}
	case isBinary && relations[pair.Op] == "":
		f.wholeCondition(pair.X)
		f.wholeCondition(pair.Y)
		return none
	case !f.has(node, types.IsBoolean) || !f.mayWrap(node) ||
		isBinary && !types.Identical(types.Default(f.TypeOf(node)), types.Typ[types.Bool]):
		f.parts(node)
		return none
	}
	arms := [2]int{f.addBlock(node.Pos(), f.block), f.addBlock(node.Pos(), f.block)}
	f.addMutant(node.Pos(), f.quote(node)+" is never true")
	f.addMutant(node.Pos(), f.quote(node)+" is always true")
	f.addMutant(node.Pos(), f.quote(node)+" is negated")
	f.around(node, func() { f.clause(node) }, callOf("Branch", arms[0]))
	return arms
}

// `a < b` becomes `Integers(key, a, Less, b)`.
func (f *function) clause(node ast.Expr) {
	pair, _ := node.(*ast.BinaryExpr)
	if pair == nil || !f.has(pair.X, types.IsOrdered) || !f.has(pair.Y, types.IsOrdered) ||
		!f.isTypedValue(pair.X) && !f.isTypedValue(pair.Y) {
		f.parts(node)
		return
	}
	function, name := probeFor(f.TypeOf(pair.X))
	ordinal := f.addProbe(probe{Part: "comparison", Lines: []int{lineOf(pair.OpPos)}, Type: name})
	if other, isOrder := shifted[pair.Op]; isOrder {
		f.addMutant(pair.OpPos, fmt.Sprintf("`%s` becomes `%s`", pair.Op, other))
	}
	f.around(node, func() {
		f.expression(pair.X)
		f.replace(pair.OpPos, len(pair.Op.String()), ", "+probes+"."+relations[pair.Op]+",")
		f.expression(pair.Y)
	}, callOf(function+"s", ordinal))
}
