package main

// What the types say about an expression.

import (
	"go/ast"
	"go/token"
	"go/types"
)

func withoutParentheses(node ast.Expr) ast.Expr {
	for {
		own, isEnclosed := node.(*ast.ParenExpr)
		if !isEnclosed {
			return node
		}
		node = own.X
	}
}

// A uintptr has none, since one that holds an address must not pass through a call.
func traitsOf(own types.Type) types.BasicInfo {
	if own == nil {
		return 0
	}
	basic, isBasic := own.Underlying().(*types.Basic)
	if !isBasic || basic.Kind() == types.Uintptr {
		return 0
	}
	return basic.Info()
}

func (s *source) has(node ast.Expr, traits types.BasicInfo) bool {
	return traitsOf(s.TypeOf(node))&traits != 0
}

const isNumber = types.IsInteger | types.IsFloat

func (s *source) isConstant(node ast.Expr) bool {
	return s.Types[node].Value != nil
}

// Whether it may take its type from its surroundings, which a call around it would hide.
func (s *source) isUntyped(node ast.Expr) bool {
	if s.isConstant(node) {
		return true
	}
	switch own := withoutParentheses(node).(type) {
	case *ast.UnaryExpr:
		return own.Op != token.AND && own.Op != token.ARROW && s.isUntyped(own.X)
	case *ast.BinaryExpr:
		isShift := own.Op == token.SHL || own.Op == token.SHR
		return relations[own.Op] != "" || s.isUntyped(own.X) && (isShift || s.isUntyped(own.Y))
	case *ast.CallExpr:
		name := s.builtinOf(own)
		return name == "min" || name == "max"
	}
	return false
}

// Whether it is one value, of a type that a generic function can take and give back.
func (s *source) isTypedValue(node ast.Expr) bool {
	if !s.Types[node].IsValue() || s.isUntyped(node) {
		return false
	}
	switch own := s.TypeOf(node).Underlying().(type) {
	case *types.Basic:
		return traitsOf(own) != 0 && own.Info()&types.IsUntyped == 0
	case *types.Tuple, *types.Signature:
		return false
	}
	return true
}

// The last name in `name` or `package.name`; or nil.
func nameOf(node ast.Expr) *ast.Ident {
	if selector, isSelector := withoutParentheses(node).(*ast.SelectorExpr); isSelector {
		return selector.Sel
	}
	name, _ := withoutParentheses(node).(*ast.Ident)
	return name
}

// An expression of a constant's value that has its type wherever it stands is `prefix(constant)`.
func (s *source) typingOf(constant ast.Expr) (prefix string, exists bool) {
	own := s.TypeOf(constant)
	if traitsOf(own) == 0 || traitsOf(own)&types.IsUntyped != 0 {
		return "", false
	}
	if basic := own.Underlying().(*types.Basic); types.Identical(own, basic) {
		_, meant := s.pkg.Scope().Innermost(constant.Pos()).LookupParent(basic.Name(), constant.Pos())
		return basic.Name(), meant == types.Universe.Lookup(basic.Name())
	}
	name := nameOf(constant)
	return "", s.Uses[name] != nil && types.Identical(s.Uses[name].Type(), own)
}

func (s *source) builtinOf(call *ast.CallExpr) string {
	name := nameOf(call.Fun)
	if _, isBuiltin := s.Uses[name].(*types.Builtin); isBuiltin {
		return name.Name
	}
	return ""
}

// Whether it may change a variable, which a conversion or `len` cannot.
func (s *source) hasEffects(node ast.Node) bool {
	switch own := node.(type) {
	case *ast.CallExpr:
		name := s.builtinOf(own)
		return !s.Types[own.Fun].IsType() && name != "len" && name != "cap"
	case *ast.UnaryExpr:
		return own.Op == token.ARROW
	}
	return false
}

// The variable that it is, or is a part of; or nil.
func (s *source) rootOf(node ast.Expr) *types.Var {
	switch own := withoutParentheses(node).(type) {
	case *ast.Ident:
		variable, _ := s.Uses[own].(*types.Var)
		return variable
	case *ast.SelectorExpr:
		if s.Selections[own] == nil {
			return s.rootOf(own.Sel)
		}
		return s.rootOf(own.X)
	case *ast.IndexExpr:
		return s.rootOf(own.X)
	case *ast.StarExpr:
		return s.rootOf(own.X)
	}
	return nil
}

// The function of the probes that notes the kinds of a type, and the type's name in those.
func probeFor(own types.Type) (function, name string) {
	switch own := own.Underlying().(type) {
	case *types.Basic:
		for traits, function := range map[types.BasicInfo]string{types.IsBoolean: "Truth",
			types.IsInteger: "Integer", types.IsFloat: "Float", types.IsString: "Text"} {
			if traitsOf(own)&traits != 0 {
				return function, types.Typ[own.Kind()].Name()
			}
		}
	case *types.Slice:
		if types.Identical(own.Elem(), types.Typ[types.Byte]) {
			return "Bytes", "[]byte"
		}
		return "Slice", "slice"
	case *types.Map:
		return "Map", "map"
	case *types.Pointer:
		return "Reference", "pointer"
	case *types.Signature:
		return "Reference", "function"
	case *types.Chan:
		return "Reference", "channel"
	case *types.Interface:
		return "Dynamic", "interface"
	}
	return "", ""
}
