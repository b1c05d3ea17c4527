package main

// The mutants of values. One that changes an operation does so through its right operand, which
// leaves the operation itself to the compiler. Raise the back end's version with any change here.

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"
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
	var unwrapping, typing wrapper
	shortening := "loses its first character"
	if value := f.Types[node].Value; value.Kind() == constant.String {
		if text := constant.StringVal(value); text == "" {
			shortening = "is no longer empty"
		} else if strings.Contains(text, "%w") {
			unwrapping = f.mutant(node.Pos(), "Unwrapped", "`%w` becomes `%v`")
		}
	}
	if prefix, _ := f.typingOf(node); f.hasMutants {
		typing = wrapper{prefix + "(", ")"}
	}
	f.around(node, func() {}, f.change(node, isNumber, "Next", "is one more"),
		f.change(node, types.IsString, "Shortened", shortening),
		f.change(node, types.IsBoolean, "Flipped", "is negated"), unwrapping, typing)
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

// It returns "" if the type cannot be named at the top of the function.
func (f *function) spell(own types.Type) string {
	text := types.TypeString(own, func(home *types.Package) string {
		if home == f.pkg {
			return ""
		}
		return home.Name()
	})
	meant, err := types.Eval(positions, f.pkg, f.top, text)
	if err != nil || !meant.IsType() || !types.Identical(meant.Type, own) {
		return ""
	}
	return text
}

// Its receiver and its arguments. A receiver whose address is taken cannot pass through a call.
func (f *function) inputsOf(call *ast.CallExpr) (inputs []ast.Expr) {
	method, _ := call.Fun.(*ast.SelectorExpr)
	if chosen := f.Selections[method]; chosen != nil &&
		types.NewMethodSet(chosen.Recv()).Lookup(chosen.Obj().Pkg(), chosen.Obj().Name()) != nil {
		inputs = append(inputs, method.X)
	}
	return append(inputs, call.Args...)
}

// A call is replaced by one of its inputs: `Instead(key, call(Keep(&kept, input)), &kept)`.
func (f *function) replacements(node ast.Expr) (wrappers []wrapper) {
	call, isCall := node.(*ast.CallExpr)
	if !isCall || !f.hasEffects(call) || !f.isTypedValue(call) || f.isOpaque(call) {
		return nil
	}
	defer f.nestEvaluation(call)()
	for _, input := range f.inputsOf(call) {
		if !f.isTypedValue(input) || !f.mayWrap(input) ||
			!types.Identical(f.TypeOf(input), f.TypeOf(call)) {
			continue
		}
		kept := fmt.Sprintf("%sKept%d", probes, len(f.Probes))
		ownType := f.spell(f.TypeOf(call))
		if ownType == "" {
			continue
		}
		own := f.mutant(call.Pos(), "Instead", f.quote(call)+" becomes "+f.quote(input))
		if f.hasMutants {
			f.edits[f.variables].text += fmt.Sprintf("var %s %s; ", kept, ownType)
			f.keepers[input] = wrapper{fmt.Sprintf("%s.Keep(&%s, ", probes, kept), ")"}
			wrappers = append(wrappers, wrapper{own.start, ", &" + kept + ")"})
		}
	}
	return wrappers
}
