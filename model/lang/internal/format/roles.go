package format

import (
	"math"
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/system"
)

// A document is a parsed source, with what the tree says about each token.
type document struct {
	file   *syntax.File
	tokens syntax.Tokens
	roles  []role // one for each token
	// shape lists the nodes of the tree. Two documents with the same tokens, but for semicolons,
	// have the same tree if they have the same shape.
	shape []shapeNode
}

type shapeNode struct {
	kind     syntax.ExprKind
	keyword  string
	children int
}

// A role is what the text of a token does not tell.
type role struct {
	// startsOperand tells a sign from a subtraction, a set from a block, and a parenthesis from a call.
	startsOperand bool
	// startsItem marks the start of a declaration, statement, member, arm or line of a test.
	startsItem bool
	// continuesIf marks the else of a statement.
	continuesIf bool
	// These overrule the usual spacing.
	tightBefore, tightAfter, spaceBefore bool
	// indentsUntil is the last token of a form that starts here, and whose further lines are indented. It is 0 if
	// there is none.
	indentsUntil int
}

// endOfItem is an indentsUntil that lasts until the next item or the end of the block.
const endOfItem = math.MaxInt

func read(source system.Source) (*document, error) {
	file, err := syntax.Parse(source)
	if err != nil {
		return nil, err
	}
	d := &document{file: file, tokens: syntax.Tokenize(source)}
	d.roles = make([]role, len(d.tokens))
	d.markDecls(file.Decls)
	for _, decl := range file.Decls {
		d.visit(decl)
	}
	return d, nil
}

func (d *document) visit(n syntax.Node) {
	children := syntax.Children(n)
	shape := shapeNode{children: len(children)}
	switch n := n.(type) {
	case *syntax.Expr:
		shape.kind = n.Kind
		d.markExpr(n)
	case *syntax.Stmt:
		shape.keyword = n.Keyword
		d.markStmt(n)
	case syntax.Pattern:
		d.first(n).startsOperand = true
	default:
		d.markDecl(n)
	}
	d.shape = append(d.shape, shape)
	for _, child := range children {
		d.visit(child)
	}
}

func (d *document) first(n syntax.Node) *role  { return &d.roles[d.tokens.First(n)] }
func (d *document) before(n syntax.Node) *role { return &d.roles[d.tokens.First(n)-1] }
func (d *document) after(n syntax.Node) *role  { return &d.roles[d.tokens.Last(n)+1] }

func (r *role) tighten() { r.tightBefore, r.tightAfter = true, true }

// indentThrough makes a token start a form that ends with a node.
func (d *document) indentThrough(start *role, end syntax.Node) {
	start.indentsUntil = max(start.indentsUntil, d.tokens.Last(end))
}

func (d *document) markDecls(decls []syntax.Decl) {
	for _, decl := range decls {
		d.first(d.file.Extents[decl]).startsItem = true
	}
}

func (d *document) markDecl(decl syntax.Node) {
	switch decl := decl.(type) {
	case *syntax.Definition:
		d.markBlock(decl.Body)
	case *syntax.Import:
		if decl.Body != nil {
			d.markDecls(decl.Body.Decls)
		}
	case *syntax.Process:
		d.markDecls(decl.Decls)
	case *syntax.Object:
		d.markDecls(decl.Decls)
	case *syntax.Init:
		d.markBlock(decl.Body)
	case *syntax.Action:
		d.markMove(decl.When, decl.Body)
	case *syntax.Handler:
		d.markMove(decl.When, decl.Body)
	case *syntax.Test:
		d.markTest(decl)
	case *syntax.Assumption:
		d.markAssumption(decl)
	}
}

func (d *document) markMove(guard *syntax.Expr, body []*syntax.Stmt) {
	if guard != nil {
		d.indentThrough(d.before(guard), guard)
	}
	d.markBlock(body)
}

func (d *document) markBlock(body []*syntax.Stmt) {
	for _, s := range body {
		d.first(s).startsItem = true
	}
}

func (d *document) markTest(test *syntax.Test) {
	for _, override := range test.Overrides {
		d.first(override.Name).startsItem = true
	}
	for _, assumption := range test.Assumptions {
		d.before(assumption).startsItem = true
	}
	for _, name := range slices.Concat(test.Fails, test.Holds) {
		if d.tokens.Text(d.tokens.First(name)-1) != "," {
			d.before(name).startsItem = true
		}
	}
}

// markAssumption spells budgets and edges as flags do: crash=1, and 0-1.
func (d *document) markAssumption(a *syntax.Assumption) {
	for _, option := range a.Options {
		if option.Budget != nil {
			d.before(option.Budget).tighten()
			d.tightenArithmetic(option.Budget)
		}
	}
	for _, edge := range a.Edges {
		d.after(edge.From).tighten()
		d.tightenArithmetic(edge.From)
		d.tightenArithmetic(edge.To)
	}
}

func (d *document) markStmt(s *syntax.Stmt) {
	d.markBlock(s.Body)
	d.markArms(s.Arms)
	switch s.Keyword {
	case "if":
		d.markElse(s)
	case "call":
		// Only the type checker can tell "respond (a, b)" from a call, so the author's space stays.
		if callee := s.Value.Args[0]; callee.Text == "respond" {
			d.after(callee).spaceBefore = d.tokens[d.tokens.Last(callee)+1].At.Column > callee.At.EndColumn
		}
	}
}

func (d *document) markElse(s *syntax.Stmt) {
	word := d.tokens[d.tokens.Last(s)+1].Closer + 1
	if d.tokens.Text(word) != "else" || d.tokens.Text(word+1) == "=>" {
		return
	}
	d.roles[word].continuesIf = true
	if d.tokens.Text(word+1) == "{" {
		d.markBlock(s.Else)
	}
}

func (d *document) markArms(arms []syntax.Arm) {
	for _, arm := range arms {
		d.first(arm.Pattern).startsItem = true
		if body := d.tokens.Last(arm.Pattern) + 2; arm.Value == nil && d.tokens.Text(body) != "{" {
			d.roles[body].indentsUntil = endOfItem
		} else {
			d.markBlock(arm.Body)
		}
	}
}

func (d *document) markExpr(e *syntax.Expr) {
	start := d.first(e)
	start.startsOperand = true
	switch e.Kind {
	case syntax.Binary:
		if e.Word.Text == ".." {
			d.tightenArithmetic(e.Args[0])
			d.tightenArithmetic(e.Args[1])
		}
	case syntax.Select:
		// Without the space, 1 .0 would be a fraction.
		d.before(e.Word).spaceBefore = e.Args[0].Kind == syntax.Number
	case syntax.Slice:
		d.markSlice(e.Args[0], e.Args[1], e.Args[2])
	case syntax.ArrayType, syntax.MapType:
		d.first(e.Args[1]).tightBefore = true
	case syntax.EnumType, syntax.StructType:
		if e.Word.Text != "" { // the fields of a member are a struct without the word
			d.indentThrough(start, e)
			for _, label := range e.Labels {
				d.first(label).startsItem = true
			}
		}
	case syntax.Match:
		d.indentThrough(start, e)
		d.markArms(e.Arms)
	case syntax.Fold:
		d.indentThrough(start, e)
	case syntax.Let:
		d.indentThrough(start, e.Args[0])
	case syntax.If:
		d.indentThrough(d.before(e.Args[1]), e.Args[1])
		if e.Args[2].Kind != syntax.If { // the branches of a chain line up
			d.indentThrough(d.before(e.Args[2]), e.Args[2])
		}
	}
}

// markSlice puts spaces round the colon only where s[i + 1:j] would look like i + (1:j).
func (d *document) markSlice(sequence, low, high *syntax.Expr) {
	colon := &d.roles[d.tokens.Last(sequence)+2]
	if low != nil {
		colon = d.after(low)
	}
	colon.spaceBefore = low != nil && high != nil && (low.Kind == syntax.Binary || high.Kind == syntax.Binary)
	colon.tightAfter = !colon.spaceBefore
}

// tightenArithmetic leaves out the spaces in an operand of an operator that has none, since
// 0..N - 1 would look like (0..N) - 1.
func (d *document) tightenArithmetic(e *syntax.Expr) {
	switch {
	case e.Kind == syntax.Binary && slices.Contains([]string{"+", "-", "*", "/", "%", "&"}, e.Word.Text):
		d.first(e.Word).tighten()
		d.tightenArithmetic(e.Args[0])
		d.tightenArithmetic(e.Args[1])
	case e.Kind == syntax.Paren, e.Kind == syntax.Unary:
		d.tightenArithmetic(e.Args[0])
	}
}
