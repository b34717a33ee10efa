package rewrite

import (
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/syntax"
)

// A folder makes one pass over a draft whose switch is set.
type folder struct {
	*draft
	Switch
	// These count each word in the spec as it was given, and as it is now.
	mentionsBefore, mentionsNow map[string]int
}

func (f folder) visitAll(decls []syntax.Decl) {
	for _, decl := range decls {
		f.visit(decl, nil)
	}
}

func (f folder) visit(n, parent syntax.Node) {
	edits := len(f.edits)
	switch n := n.(type) {
	case *syntax.Expr:
		f.foldExpr(n, parent)
	case *syntax.Stmt:
		f.foldStmt(n, parent)
	case *syntax.Import:
		// A module has names of its own.
		for _, override := range n.Overrides {
			f.visit(override.Values[0], n)
		}
		return
	default:
		f.foldDecl(n)
	}
	if len(f.edits) == edits {
		for _, child := range syntax.Children(n) {
			f.visit(child, n)
		}
	}
}

func (f folder) foldDecl(decl syntax.Node) {
	switch decl := decl.(type) {
	case *syntax.Definition:
		f.removeIfUnused(decl)
	case *syntax.Action:
		f.foldCondition(decl, decl.When)
	case *syntax.Property:
		f.foldCondition(decl, decl.When)
	case *syntax.Handler:
		// Any other handler takes a message away, even if it does nothing.
		if decl.Pattern.Text == "recover" && len(decl.Body) == 0 {
			f.removeItem(f.whole(decl))
		} else {
			f.foldCondition(decl, decl.When)
		}
	case *syntax.Init:
		if len(decl.Body) == 0 {
			f.removeItem(f.whole(decl))
		}
	}
}

// removeIfUnused removes a definition whose last use has been folded away.
func (f folder) removeIfUnused(def *syntax.Definition) {
	unused := f.mentionsNow[def.Text] == 1 && (f.mentionsBefore[def.Text] > 1 || def.Text == f.Param)
	multipliesStates := def.Keyword == "var" && def.Value == nil
	if !unused || multipliesStates || def.Keyword == "op" {
		return
	}
	whole := f.whole(def)
	start, end, alone := f.linesOf(whole)
	headsGroup := whole.last+1 < len(f.tokens) && f.lineStart(f.tokens[whole.last+1].Offset) == end
	if alone && (headsGroup || def.Keyword == "param") {
		f.edits = append(f.edits, edit{start: start, end: end}) // a comment above is about more than this
	} else {
		f.removeItem(whole)
	}
}

// foldCondition removes a when or a filter that is true, and the item that has one that is false.
func (f folder) foldCondition(item syntax.Node, condition *syntax.Expr) {
	switch f.truth(condition) {
	case isTrue:
		f.removeClause(stretch{f.tokens.First(condition) - 1, f.tokens.Last(condition)})
	case isFalse:
		f.keepOnly(item, nil)
	}
}

func (f folder) foldStmt(s *syntax.Stmt, parent syntax.Node) {
	switch s.Keyword {
	case "if":
		f.foldIf(s)
	case "match":
		if arm := f.armTaken(s.Value, s.Arms); arm != nil {
			if start := f.tokens.Last(arm.Pattern) + 2; f.tokens.Text(start) == "{" {
				f.keepOnly(s, new(f.block(start)))
			} else {
				f.keepOnly(s, new(f.whole(arm.Body[0])))
			}
		}
	case "for":
		f.foldCondition(s, s.Value)
	case "choose", "random":
		if f.truth(s.Value) == isTrue { // a false one rules the move out
			f.foldCondition(s, s.Value)
		}
	case "while":
		if f.truth(s.Value) == isFalse {
			f.keepOnly(s, nil)
		}
	case "require":
		if f.truth(s.Value) == isTrue {
			f.keepOnly(s, nil)
		}
	case "let":
		rest := f.tokens[f.tokens.Last(s)+1 : f.whole(parent).last]
		name := s.Pattern.Text
		used := slices.ContainsFunc(rest, func(t syntax.Token) bool { return t.Text == name })
		if s.Pattern.Bare() && !used && f.mentionsNow[name] < f.mentionsBefore[name] {
			f.keepOnly(s, nil)
		}
	}
}

func (f folder) foldIf(s *syntax.Stmt) {
	otherwise, hasElse := f.elsePart(s)
	switch known := f.truth(s.Value); {
	case known == isTrue:
		f.keepOnly(s, new(f.body(s)))
	case known == isFalse && hasElse:
		f.keepOnly(s, &otherwise)
	case known == isFalse, len(s.Body) == 0 && !hasElse:
		f.keepOnly(s, nil)
	case hasElse && len(s.Else) == 0:
		f.removeClause(stretch{otherwise.first - 1, otherwise.last})
	}
}

// keepOnly replaces an item by a block or a statement in it, or by nothing if part is nil.
func (f folder) keepOnly(item syntax.Node, part *stretch) {
	whole := f.whole(item)
	before := f.tokens.Text(whole.first - 1)
	needsBraces := before == "else" || before == "=>"
	switch {
	case part == nil && needsBraces:
		f.replace(whole, "{}")
	case part == nil:
		f.removeItem(whole)
	case needsBraces || f.tokens.Text(part.first) != "{":
		f.replace(whole, f.textOf(*part))
	case part.last == part.first+1:
		f.removeItem(whole)
	default:
		block := f.textOf(*part)
		f.replace(whole, strings.TrimSpace(block[1:len(block)-1]))
	}
}
