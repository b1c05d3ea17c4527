package main

// Instruments statements. A block starts at a function's entry, at each side of a condition, at each
// case, at each label, and after each statement that holds others.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// `place` is where its probe goes, and `shown` what it stands for.
func (f *function) startBlock(place, shown token.Pos, origin int) {
	f.block = f.addBlock(shown, origin)
	f.insert(place, " %s.Count(%s); ", probes, key(f.block))
}

func (f *function) functionBody(node ast.Node, body *ast.BlockStmt, inputs ...*ast.FieldList) {
	outer := f.cursor
	f.startBlock(body.Lbrace+1, node.Pos(), noBlock)
	f.variables, f.top = len(f.edits), body.Lbrace+1
	f.insert(f.top, "")
	for _, fields := range inputs {
		for index := 0; fields != nil && index < len(fields.List); index++ {
			for _, name := range fields.List[index].Names {
				f.parameter(name, body.Lbrace+1)
			}
		}
	}
	f.statements(body.List)
	f.cursor = outer
}

func (f *function) parameter(name *ast.Ident, place token.Pos) {
	if name.Name == "_" || f.Defs[name] == nil {
		return
	}
	if own := f.valueProbe(name.Pos(), f.Defs[name].Type(), "`"+name.Name+"`"); own.start != "" {
		f.insert(place, "%s%s%s; ", own.start, name.Name, own.end)
	}
}

func holdsStatements(node ast.Stmt) bool {
	switch own := node.(type) {
	case *ast.LabeledStmt:
		return holdsStatements(own.Stmt)
	case *ast.BlockStmt, *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt,
		*ast.TypeSwitchStmt, *ast.SelectStmt:
		return true
	}
	return false
}

func (f *function) statements(list []ast.Stmt) {
	for index, node := range list {
		if _, isEmpty := node.(*ast.EmptyStmt); isEmpty {
			continue
		}
		if index > 0 && holdsStatements(list[index-1]) {
			f.startBlock(node.Pos(), node.Pos(), f.block)
		}
		if !f.hasMutants && f.changesPackage(node) {
			f.insert(node.Pos(), "%s.Share(); ", probes)
		}
		f.statement(node)
	}
}

func (f *function) noteLines(node ast.Stmt) {
	last := lineOf(node.End())
	if holdsStatements(node) {
		last = lineOf(node.Pos())
	}
	own := &f.Probes[f.block]
	for line := lineOf(node.Pos()); line <= last; line++ {
		if line > own.Lines[len(own.Lines)-1] {
			own.Lines = append(own.Lines, line)
		}
	}
}

// Afterwards the current block is one that every run of the statement has begun in.
func (f *function) statement(node ast.Stmt) {
	if own, isLabeled := node.(*ast.LabeledStmt); isLabeled {
		if !holdsStatements(own) { // A loop must keep its label.
			f.startBlock(own.Colon+1, own.Pos(), noBlock)
		}
		f.statement(own.Stmt)
		return
	}
	origin := f.block
	defer func() { f.block = origin }()
	f.noteLines(node)
	switch own := node.(type) {
	case *ast.BlockStmt:
		f.statements(own.List)
	case *ast.IfStmt:
		f.choice(own)
	case *ast.ForStmt:
		f.simple(own.Init)
		arms := f.wholeCondition(own.Cond)
		f.simple(own.Post)
		f.arm(own.Body, arms[0], origin)
	case *ast.RangeStmt:
		f.noted(own.X, "the sequence of a loop")
		f.arm(own.Body, noBlock, origin)
	case *ast.SwitchStmt:
		f.simple(own.Init)
		f.noted(own.Tag, "the subject of a switch")
		f.caseValues(own)
		f.cases(own.Body, true)
	case *ast.TypeSwitchStmt:
		f.simple(own.Init)
		f.simple(own.Assign)
		f.cases(own.Body, true)
	case *ast.SelectStmt:
		f.cases(own.Body, false)
	case *ast.ReturnStmt:
		f.results(own)
	default:
		f.removable(node)
	}
}

// `block` is one that the condition counts, if it has any.
func (f *function) arm(body *ast.BlockStmt, block, origin int) {
	if f.block = block; block == noBlock {
		f.startBlock(body.Lbrace+1, body.Pos(), origin)
	}
	f.statements(body.List)
}

func (f *function) choice(node *ast.IfStmt) {
	origin := f.block
	f.simple(node.Init)
	arms := f.wholeCondition(node.Cond)
	f.arm(node.Body, arms[0], origin)
	switch other := node.Else.(type) {
	case *ast.BlockStmt:
		f.arm(other, arms[1], origin)
	case *ast.IfStmt:
		if f.block = arms[1]; f.block == noBlock {
			f.block = origin
		}
		f.statement(other)
	}
}

// A case with one constant is told from the others by its block.
func (f *function) caseValues(node *ast.SwitchStmt) {
	for _, clause := range node.Body.List {
		values := clause.(*ast.CaseClause).List
		for _, value := range values {
			if node.Tag == nil {
				f.wholeCondition(value)
			} else if len(values) > 1 || !f.isConstant(value) {
				f.evaluate(value)
			}
		}
	}
}

func (f *function) cases(body *ast.BlockStmt, mayMatchNone bool) {
	origin := f.block
	for _, clause := range body.List {
		switch own := clause.(type) {
		case *ast.CaseClause:
			mayMatchNone = mayMatchNone && own.List != nil
			f.startBlock(own.Colon+1, own.Pos(), origin)
			f.statements(own.Body)
		case *ast.CommClause:
			f.startBlock(own.Colon+1, own.Pos(), origin)
			f.statements(own.Body)
		}
	}
	if mayMatchNone {
		f.insert(body.Lbrace+1, "default:")
		f.startBlock(body.Lbrace+1, body.Pos(), origin)
	}
}

func (f *function) results(node *ast.ReturnStmt) {
	f.startEvaluation(node)
	if len(node.Results) == 1 {
		if several, isTuple := f.TypeOf(node.Results[0]).(*types.Tuple); isTuple {
			f.resultsOfCall(node, several)
			return
		}
	}
	for _, result := range node.Results {
		var wrappers []wrapper
		if f.isTypedValue(result) && f.mayWrap(result) {
			wrappers = append(wrappers, f.valueProbe(result.Pos(), f.TypeOf(result), "the result"))
		}
		f.wrap(result, append(wrappers, f.zero(result))...)
	}
}

// `return call()` becomes `{ a, b := call(); return probe(a), probe(b) }`.
func (f *function) resultsOfCall(node *ast.ReturnStmt, several *types.Tuple) {
	var names, results []string
	for index := 0; index < several.Len(); index++ {
		name := fmt.Sprintf("%s%d", probes, index)
		value := f.valueProbe(node.Pos(), several.At(index).Type(), "the result")
		zero := f.mutant(node.Pos(), "Zero",
			fmt.Sprintf("result %d of %s becomes zero", index+1, f.quote(node.Results[0])))
		names = append(names, name)
		results = append(results, value.start+zero.start+name+zero.end+value.end)
	}
	f.replace(node.Pos(), len("return"), "{ "+strings.Join(names, ", ")+" :=")
	f.expression(node.Results[0])
	f.insert(node.End(), "; return %s }", strings.Join(results, ", "))
}

// Without a `panic` or a declaration the function might not compile.
func (f *function) canBeLeftOut(node ast.Stmt) bool {
	switch own := node.(type) {
	case *ast.ExprStmt:
		call, isCall := withoutParentheses(own.X).(*ast.CallExpr)
		return !isCall || f.builtinOf(call) != "panic"
	case *ast.AssignStmt:
		return own.Tok != token.DEFINE
	case *ast.BranchStmt:
		return own.Tok == token.BREAK || own.Tok == token.CONTINUE
	case *ast.IncDecStmt, *ast.SendStmt, *ast.DeferStmt, *ast.GoStmt:
		return true
	}
	return false
}

func (f *function) removable(node ast.Stmt) {
	var guard wrapper
	if f.canBeLeftOut(node) {
		ordinal := f.addMutant(node.Pos(), f.quote(node)+" is left out")
		if f.hasMutants {
			guard = wrapper{fmt.Sprintf("if !%s.On(%s) { ", probes, key(ordinal)), " }"}
		}
	}
	f.around(node, func() { f.simple(node) }, guard)
}

func (f *function) simple(node ast.Stmt) {
	if node == nil {
		return
	}
	f.startEvaluation(node)
	switch own := node.(type) {
	case *ast.ExprStmt:
		f.parts(withoutParentheses(own.X))
	case *ast.DeferStmt:
		f.parts(own.Call)
	case *ast.GoStmt:
		f.parts(own.Call)
	case *ast.IncDecStmt:
		f.expression(own.X)
	case *ast.SendStmt:
		f.expressions(own.Chan, own.Value)
	case *ast.AssignStmt:
		f.expressions(own.Lhs...)
		if operator, isUpdate := updates[own.Tok]; isUpdate {
			f.rightOperand(operator, own.Rhs[0])
		} else {
			f.expressions(own.Rhs...)
		}
	case *ast.DeclStmt:
		declaration := own.Decl.(*ast.GenDecl)
		for index := 0; declaration.Tok == token.VAR && index < len(declaration.Specs); index++ {
			f.expressions(declaration.Specs[index].(*ast.ValueSpec).Values...)
		}
	}
}
