package main

// Rewrites the packages of a plan, which src/backends/go/overlay.c makes.

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"strings"
)

type plan struct {
	HasMutants bool              `json:"has_mutants"` // in place of the probes for values
	Probes     string            // their import path
	Exports    map[string]string // the file of each package's types
	Outside    string            // a hash of what else the programs are made of
	Packages   []plannedPackage
	folder     string
	frame      []string // all the code that is in no rewritten function
	tests      map[string]*definition
}

type plannedPackage struct {
	Path    string
	IsOld   bool              `json:"is_old"` // its language has no type parameters
	Imports map[string]string // where an import stands for another path
	Files   []plannedFile
}

type plannedFile struct {
	Path   string
	Known  string // its path as Go spells it
	Name   string // within the project
	Source string // where its text is
	Copy   string // empty unless it is to be rewritten
	IsTest bool   `json:"is_test"`
}

// The types of cgo stay unknown. The compiler has already reported every real error.
func (p *plan) check(own plannedPackage, files []*source) {
	info := &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
	open := func(path string) (io.ReadCloser, error) {
		if other, isMapped := own.Imports[path]; isMapped {
			path = other
		}
		return os.Open(p.Exports[path])
	}
	config := types.Config{Importer: importer.ForCompiler(positions, "gc", open),
		FakeImportC: true, Error: func(error) {}}
	var trees []*ast.File
	for _, file := range files {
		trees = append(trees, file.tree)
	}
	path, _, _ := strings.Cut(own.Path, " ")
	checked, _ := config.Check(path, positions, trees, info)
	isUsed := map[types.Object]bool{}
	for _, object := range info.Uses {
		isUsed[object] = true
	}
	for _, file := range files {
		file.Info, file.pkg, file.isUsed = info, checked, isUsed
	}
}

func (p *plan) parse(own plannedPackage) (files []*source, err error) {
	for _, file := range own.Files {
		bytes, err := os.ReadFile(file.Source)
		if err != nil {
			return nil, err
		}
		text := strings.TrimPrefix(string(bytes), "\uFEFF")
		tree, err := parser.ParseFile(positions, file.Path, text,
			parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, &source{plannedFile: file, text: text, tree: tree,
			hasMutants: p.HasMutants})
	}
	return files, nil
}

func (p *plan) write(name string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(p.folder, name), text, 0o600)
}

func (p *plan) rewriteCode(file *source) error {
	var functions []*function
	for _, declaration := range file.tree.Decls {
		if own, isFunction := declaration.(*ast.FuncDecl); !isFunction || own.Body == nil {
			p.frame = append(p.frame, file.wordsOf(declaration))
		}
		functions = append(functions, instrumentDeclaration(file, declaration)...)
	}
	return p.write("code-"+filepath.Base(file.Copy),
		map[string]any{"file": file.Path, "functions": functions})
}

func (p *plan) rewritePackage(own plannedPackage) error {
	files, err := p.parse(own)
	if err != nil {
		return err
	}
	p.check(own, files)
	for _, file := range files {
		if file.Copy == "" {
			continue
		}
		if file.IsTest {
			p.frame = append(p.frame, instrumentTests(file, p.tests)...)
		} else if err = p.rewriteCode(file); err != nil {
			return err
		}
		if err = os.WriteFile(file.Copy, file.edited(p.Probes, own.IsOld), 0o600); err != nil {
			return err
		}
	}
	return nil
}

var positions = token.NewFileSet()

func rewrite(path string) error {
	p := plan{folder: filepath.Dir(path), tests: map[string]*definition{}}
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &p)
	}
	if err != nil {
		return err
	}
	for _, own := range p.Packages {
		if err := p.rewritePackage(own); err != nil {
			return fmt.Errorf("%s: %w", own.Path, err)
		}
	}
	frame := idOf(p.Outside)
	for _, words := range p.frame {
		frame += idOf(words)
	}
	return p.write("tests.json", map[string]any{"frame": fmt.Sprint(frame), "tests": p.tests})
}
