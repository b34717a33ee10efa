package analysis

import (
	"github.com/mc/mc/model/lang/internal/syntax"
)

// A Symbol is an entry in the outline of a file.
type Symbol struct {
	Name string
	// Detail is the type, or else the keyword of a property or the path of a module. It may be empty.
	Detail string
	Kind   Kind
	// Range is that of the whole declaration, and holds NameRange.
	Range
	NameRange Range
	Children  []Symbol
}

// Outline returns the file's declarations, in order. Those of a process, an object or a module are its
// children, and so are the members and fields of a type or a message.
func (d *Document) Outline() []Symbol { return d.outline(d.analysis.Files[d.name].Decls) }

func (d *Document) outline(decls []syntax.Decl) (symbols []Symbol) {
	for _, decl := range decls {
		s := d.entry(nameOf(decl))
		s.Range = d.own().rangeOf(d.analysis.Files[d.name].Extents[decl].At)
		switch decl := decl.(type) {
		case *syntax.Definition:
			s.Kind, s.Children = kindOf(decl.Keyword), d.parts(decl)
		case *syntax.Process:
			s.Kind, s.Children = Process, d.outline(decl.Decls)
		case *syntax.Object:
			s.Kind, s.Children = Object, d.outline(decl.Decls)
		case *syntax.Import:
			s.Kind, s.Detail = Module, decl.Path
			if decl.Body != nil {
				s.Children = d.outline(decl.Body.Decls)
			} else if decl.As.Text == "" {
				continue
			}
		case *syntax.Action, *syntax.Init:
			s.Kind = Action
		case *syntax.Handler:
			s.Kind = Handler
		case *syntax.Property:
			s.Kind, s.Detail = Property, decl.Keyword
		case *syntax.Test:
			s.Kind = Test
		default:
			continue
		}
		if s.Name != "" {
			symbols = append(symbols, s)
		}
	}
	return symbols
}

func (d *Document) entry(name syntax.Span) Symbol {
	at, symbol := d.own().rangeOf(name.At), d.analysis.Symbols[name.At]
	return Symbol{Name: oneLine(name.Text), Detail: oneLine(symbol.Type()), Range: at, NameRange: at}
}

// parts returns the members or fields that a type or a message declares.
func (d *Document) parts(definition *syntax.Definition) (symbols []Symbol) {
	kind, names := Field, []syntax.Span(nil)
	switch definition.Keyword {
	case "message":
		for _, field := range definition.Params {
			names = append(names, field.Name)
		}
	case "type":
		if definition.Type.Kind == syntax.EnumType {
			kind = Member
		}
		names = definition.Type.Labels
	}
	for _, name := range names {
		s := d.entry(name)
		s.Kind = kind
		if kind == Member {
			s.Detail = d.analysis.Symbols[name.At].Fields()
		}
		if s.Name != "" {
			symbols = append(symbols, s)
		}
	}
	return symbols
}
