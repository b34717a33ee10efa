package syntax

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Binding levels, loosest first. "always", "eventually" and "initially" take a comparison.
const (
	levelLeadsTo = iota + 1
	levelImplies
	levelUntil
	levelOr
	levelAnd
	levelCompare
	levelRange
	levelSum
	levelProduct
)

var levels = map[string]int{
	"leadsto": levelLeadsTo, "->": levelImplies, "until": levelUntil, "||": levelOr, "&&": levelAnd,
	"==": levelCompare, "!=": levelCompare, "<": levelCompare, "<=": levelCompare,
	">": levelCompare, ">=": levelCompare, "in": levelCompare, "is": levelCompare,
	"..": levelRange, "+": levelSum, "-": levelSum,
	"*": levelProduct, "/": levelProduct, "%": levelProduct, "&": levelProduct,
}

// valueWords start an expression.
var valueWords = []string{"true", "false", "none", "forall", "exists", "if", "let"}

// A call of one of these may bind names. The second kind does so only before a condition or body,
// since specs have defs of those names.
var (
	foldWords     = []string{"count", "sum", "min", "max"}
	bodyFoldWords = []string{"the", "union"}
)

func (p *parser) expr() *Expr { return p.binary(levelLeadsTo) }

// exprBefore reads an expression in which the operator stop needs brackets.
func (p *parser) exprBefore(stop string) (e *Expr) {
	p.within(mode{p.bracketed, stop}, func() { e = p.expr() })
	return e
}

// exprAfter reads [word expr].
func (p *parser) exprAfter(word string) *Expr {
	if !p.accept(word) {
		return nil
	}
	return p.expr()
}

func (p *parser) finish(first int, e *Expr) *Expr {
	e.Span = p.since(first)
	return e
}

// operatorLevel is the level of the next token, or 0 if it ends the expression.
// Only a logical operator may start a line.
func (p *parser) operatorLevel() int {
	text := p.peek(0).text
	if text == Cursor && !p.peek(0).startsLine {
		p.offerOperators()
	}
	if text == p.stop || levels[text] > levelAnd && !p.continues(text) {
		return 0
	}
	return levels[text]
}

// binary = unary { operator binary }, with operators of the given level or tighter
func (p *parser) binary(loosest int) *Expr {
	defer p.restore(p.depth)
	first := p.next
	left := p.unary()
	for level := p.operatorLevel(); level >= loosest; level = p.operatorLevel() {
		p.deepen()
		operator, tighter := p.take(), level+1
		if level <= levelUntil {
			tighter = level // these group to the right
		}
		left = p.finish(first, &Expr{Kind: Binary, Word: operator, Args: []*Expr{left, p.binary(tighter)}})
		if level == levelCompare && p.operatorLevel() == levelCompare {
			p.refuse(p.take(), "comparisons do not chain; join them with && or add parentheses")
		}
	}
	return left
}

// unary = ("!" | "-") unary | ("always" | "eventually" | "initially") comparison | postfix
func (p *parser) unary() *Expr {
	defer p.restore(p.deepen())
	first := p.next
	switch {
	case p.at("-") && p.peek(1).kind == numberToken:
		p.take()
		return p.finish(first, p.number("-")) // with its sign: without it, the least integer would not fit
	case p.at("!", "-"):
		operator := p.take()
		return p.finish(first, &Expr{Kind: Unary, Word: operator, Args: []*Expr{p.unary()}})
	case p.atAlways(), p.atInitially():
		operator := p.take()
		return p.finish(first, &Expr{Kind: Unary, Word: operator, Args: []*Expr{p.binary(levelCompare)}})
	}
	return p.postfix()
}

// atAlways takes the operators anywhere, since the checker says where they belong. It offers them only there.
func (p *parser) atAlways() bool {
	return (p.temporal || p.peek(0).text != Cursor) && p.at("always", "eventually")
}

// atInitially tells the operator from a name, since the word is not reserved: only
// the operator has an operand after it.
func (p *parser) atInitially() bool {
	next := p.peek(1)
	if !p.temporal || !p.at("initially") || next.startsLine || next.text == "where" {
		return false
	}
	return next.kind == nameToken || next.kind == numberToken || slices.Contains(operandStarts, next.text)
}

var operandStarts = []string{
	"(", "{", "!", "true", "false", "none", "forall", "exists", "if", "let", "always", "eventually",
}

func (p *parser) number(sign string) *Expr {
	digits := p.take()
	value, err := strconv.ParseInt(sign+digits.Text, 10, 64)
	if errors.Is(err, strconv.ErrRange) {
		p.refuse(digits, "this number does not fit in 64 bits")
	} else if err != nil {
		p.refuse(digits, "a number has only the digits 0 to 9; a product needs *")
	}
	return &Expr{Kind: Number, Int: value}
}

// postfix = primary { "." (name | number) | "[" expr "]" | "[" [expr] ":" [expr] "]" | "(" arguments ")"
// | "with" changes }
func (p *parser) postfix() *Expr {
	defer p.restore(p.depth)
	first := p.next
	e := p.finish(first, p.primary())
	for p.continues(".", "[", "(", "with") {
		p.deepen()
		e = &Expr{Args: []*Expr{e}}
		switch {
		case p.accept("."):
			e.Kind = Select
			e.Word = p.fieldName()
		case p.accept("with"):
			e.Kind = With
			e.Args = append(e.Args, p.changes())
		case p.at("["):
			p.brackets("[", func() { p.subscript(e) })
		default:
			p.brackets("(", func() { p.call(e) })
		}
		p.finish(first, e)
	}
	return e
}

func (p *parser) fieldName() Span {
	if p.peek(0).kind == numberToken {
		return p.take()
	}
	return p.name("a name")
}

// changes = "(" list of name ":" expr ")" | "[" list of expr ":" expr "]"
func (p *parser) changes() *Expr {
	const forms = "(field: value) or [index: value] after with"
	if !p.at("(", "[") {
		p.expected(forms)
	}
	first := p.next
	e := p.finish(first, p.primary())
	if e.Kind != Record && (e.Kind != Table || len(e.Args) == 0) {
		p.failAt(e.Span, "expected %s", forms)
		return &Expr{Span: e.Span, Kind: Bad}
	}
	return e
}

func (p *parser) subscript(e *Expr) {
	var low, high *Expr
	if !p.at(":") {
		low = p.expr()
	}
	if !p.accept(":") {
		e.Kind = Index
		e.Args = append(e.Args, low)
		return
	}
	if !p.at("]") {
		high = p.expr()
	}
	e.Kind = Slice
	e.Args = append(e.Args, low, high)
}

// call = binders ["where" expr] [":" expr] | expr "for" generators | arguments
func (p *parser) call(e *Expr) {
	callee := e.Args[0]
	folds := callee.Kind == Name && slices.Contains(foldWords, callee.Text)
	foldsBody := callee.Kind == Name && slices.Contains(bodyFoldWords, callee.Text)
	if folds && p.atBinders() || foldsBody && p.atFilter() {
		e.Word, e.Args = callee.Word, nil
		p.fold(e)
		return
	}
	e.Kind = Call
	p.arguments(e)
	if (folds || foldsBody) && len(e.Args) == 2 && e.Labels == nil && p.at("for") {
		e.Kind = Fold
		e.Word = callee.Word
		e.Args = e.Args[1:]
		p.generators(e)
	}
}

// arguments = list of [name ":"] (expr | lambda)
func (p *parser) arguments(e *Expr) {
	labelled := p.atLabel()
	p.list(func() {
		if p.atLabel() != labelled {
			p.refuse(p.spanOf(p.peek(0)), "name every field or none")
			return
		}
		if labelled {
			e.Labels = append(e.Labels, p.take())
			p.take()
		}
		if p.at("(") && p.peek(p.after(0)).text == "=>" {
			e.Args = append(e.Args, p.lambda())
		} else {
			e.Args = append(e.Args, p.expr())
		}
	})
}

func (p *parser) atLabel() bool { return p.peek(0).kind == nameToken && p.peek(1).text == ":" }

// lambda = "(" name "," name ["in" expr] ")" "=>" expr
func (p *parser) lambda() *Expr {
	first := p.next
	var binder Binder
	p.brackets("(", func() {
		p.commas(func() { binder.Patterns = append(binder.Patterns, p.pattern("a name")) })
		binder.In = p.exprAfter("in")
	})
	p.expect("=>")
	return p.finish(first, &Expr{Kind: Lambda, Binders: []Binder{binder}, Args: []*Expr{p.expr()}})
}

func (p *parser) primary() *Expr {
	e := &Expr{}
	switch {
	case p.atMatch():
		e.Kind = Match
		e.Word = p.take()
		e.Args = []*Expr{p.exprBefore("")}
		e.Arms = p.arms(func(arm *Arm) { arm.Value = p.expr() })
	case p.peek(0).kind == stringToken:
		e.Kind = String
		e.Word = p.take()
		if strings.ContainsRune(e.Word.Text, utf8.RuneError) { // different bytes would all come to this one character
			p.refuse(e.Word, "this is not UTF-8 text; save the file as UTF-8")
		}
	case p.peek(0).kind == nameToken && !p.atNewItem():
		p.offerOnly(valueWords)
		e.Kind = Name
		e.Word = p.take()
	case p.peek(0).kind == numberToken:
		return p.number("")
	case p.at("true", "false", "none", "self"):
		e.Kind = Constant
		e.Word = p.take()
	case p.at("("):
		p.brackets("(", func() { p.parenthesized(e) })
	case p.at("{"):
		p.brackets("{", func() { p.set(e) })
	case p.at("["):
		p.brackets("[", func() { p.bracketedItems(e) })
	case p.at("forall", "exists"):
		e.Word = p.take()
		p.fold(e)
	case p.accept("if"):
		condition := p.exprBefore("")
		p.expect("then")
		then := p.exprBefore("")
		p.expect("else")
		e.Kind = If
		e.Args = []*Expr{condition, then, p.expr()}
	case p.accept("let"):
		e.Kind = Let
		e.Pattern = new(p.pattern("a name"))
		e.Type = p.annotation()
		p.expect("=")
		value := p.exprBefore("in")
		p.expect("in")
		e.Args = []*Expr{value, p.expr()}
	default:
		p.expected("an expression")
		e.Kind = Bad
	}
	return e
}

func (p *parser) parenthesized(e *Expr) {
	if p.atLabel() {
		e.Kind = Record
		p.arguments(e)
		return
	}
	e.Kind = Paren
	e.Args = []*Expr{p.expr()}
	if p.accept(",") {
		e.Kind = Tuple
		e.Args = append(e.Args, p.expr())
	}
	if p.accept(",") {
		p.list(func() { e.Args = append(e.Args, p.expr()) })
	}
}

// set = binders (":" | "where") expr | items
func (p *parser) set(e *Expr) {
	// {x in S} would hold one truth value, and is far likelier to be a filter that lacks its condition.
	simple := p.peek(0).kind == nameToken && p.peek(1).text == "in"
	if !simple && !p.atFilter() {
		p.items(e, Set, SetOf)
		return
	}
	e.Kind = Filter
	e.Binders = p.binders()
	e.Where = p.filter()
	if e.Where == nil {
		p.expected(`":" and a condition`)
	}
}

// bracketedItems = ":" | items
func (p *parser) bracketedItems(e *Expr) {
	if p.accept(":") {
		e.Kind = Table
		return
	}
	p.items(e, List, ListOf)
}

// items = list of expr | list of expr ":" expr | expr [":" expr] "for" generators
func (p *parser) items(e *Expr, literal, comprehension ExprKind) {
	e.Kind = literal
	p.list(func() {
		e.Args = append(e.Args, p.expr())
		if literal == List && len(e.Args) == 1 && p.at(":") {
			e.Kind = Table
		}
		if e.Kind == Table {
			p.expect(":")
			e.Args = append(e.Args, p.expr())
		}
	})
	if len(e.Args) == 1 && p.at("for") {
		e.Kind = comprehension
		p.generators(e)
	} else if e.Kind == Table && len(e.Args) == 2 && p.at("for") {
		e.Kind = MapOf
		p.generators(e)
	}
}

// generators = "for" binders { "for" binders } filter
func (p *parser) generators(e *Expr) {
	for p.accept("for") {
		for _, binder := range p.binders() {
			binder.AfterFor = true
			e.Binders = append(e.Binders, binder)
		}
	}
	e.Where = p.filter()
}

// filter = [ (":" | "where") expr ]
func (p *parser) filter() *Expr {
	if p.accept(":") {
		return p.expr()
	}
	return p.exprAfter("where")
}

// fold = binders ["where" expr] [":" expr]
func (p *parser) fold(e *Expr) {
	e.Kind = Fold
	e.Binders = p.binders()
	e.Where = p.exprAfter("where")
	if p.accept(":") {
		e.Args = []*Expr{p.expr()}
	}
}
