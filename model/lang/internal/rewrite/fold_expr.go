package rewrite

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/model/lang/internal/syntax"
)

// A truth is what the switch alone says of a condition.
type truth int

const (
	isFalse truth = iota - 1
	isOpen
	isTrue
)

func truthOf(b bool) truth {
	if b {
		return isTrue
	}
	return isFalse
}

// truth leaves a written true or false open, so that nothing is folded but the switch.
func (f folder) truth(e *syntax.Expr) truth {
	switch {
	case e == nil:
		return isOpen
	case e.Kind == syntax.Paren:
		return f.truth(e.Args[0])
	case e.Kind == syntax.Unary && e.Word.Text == "!":
		return -f.truth(e.Args[0])
	case e.Kind == syntax.If:
		if both := f.truth(e.Args[1]); both == f.truth(e.Args[2]) {
			return both
		}
		return isOpen
	case e.Kind != syntax.Binary:
		return isOpen
	}
	left, right := e.Args[0], e.Args[1]
	switch e.Word.Text {
	case "&&":
		return min(f.truth(left), f.truth(right))
	case "||":
		return max(f.truth(left), f.truth(right))
	case "->":
		return max(-f.truth(left), f.truth(right))
	case "==":
		return f.isMember(left, right)
	case "!=":
		return -f.isMember(left, right)
	}
	return isOpen
}

func (f folder) isMember(subject, member *syntax.Expr) truth {
	if subject.Text != f.Param || !slices.Contains(f.members, member.Text) {
		return isOpen
	}
	return truthOf(member.Text == f.Member)
}

// armTaken returns nil unless the switch is what is matched.
func (f folder) armTaken(subject *syntax.Expr, arms []syntax.Arm) *syntax.Arm {
	i := slices.IndexFunc(arms, func(a syntax.Arm) bool {
		return a.Pattern.Text == f.Member || a.Pattern.Text == "else"
	})
	if subject.Text != f.Param || i < 0 {
		return nil
	}
	return &arms[i]
}

func (f folder) foldExpr(e *syntax.Expr, parent syntax.Node) {
	if known := f.truth(e); known != isOpen {
		f.replace(f.whole(e), strconv.FormatBool(known == isTrue))
		return
	}
	inner := withoutParens(e)
	if part := f.partLeft(inner); part != nil {
		for next := part; next != nil && f.truth(part) == isOpen; next = f.partLeft(part) {
			part = withoutParens(next)
		}
		f.replace(f.whole(e), inPlace(part, parent))
		if inner.Kind != syntax.Binary && part.At.Line == part.At.EndLine {
			f.joinToEquals(f.tokens.First(e))
		}
	} else if inner.Kind == syntax.If && f.truth(inner.Args[1])*f.truth(inner.Args[2]) == isFalse {
		// One branch is true, and the other false.
		negation := &syntax.Expr{Kind: syntax.Unary}
		text := inPlace(inner.Args[0], negation)
		if f.truth(inner.Args[1]) == isFalse {
			text = "!" + text
		}
		f.replace(f.whole(e), text)
	}
}

// joinToEquals moves a token up to the "=" that ends the line before it, if one does.
func (f folder) joinToEquals(token int) {
	before, start := f.tokens[token-1], f.tokens[token].Offset
	if before.Text == "=" && strings.TrimSpace(f.Text[before.End():start]) == "" {
		f.edits = append(f.edits, edit{before.End(), start, " "})
	}
}

// partLeft returns the operand that has the value of the whole expression, or nil.
func (f folder) partLeft(e *syntax.Expr) *syntax.Expr {
	switch e.Kind {
	case syntax.If:
		return map[truth]*syntax.Expr{isTrue: e.Args[1], isFalse: e.Args[2]}[f.truth(e.Args[0])]
	case syntax.Match:
		if arm := f.armTaken(e.Args[0], e.Arms); arm != nil {
			return arm.Value
		}
	case syntax.Binary:
		neutral, has := neutralOperands[e.Word.Text]
		if has && f.truth(e.Args[0]) == neutral {
			return e.Args[1]
		} else if has && f.truth(e.Args[1]) == neutral && e.Word.Text != "->" {
			return e.Args[0]
		}
	}
	return nil
}

// neutralOperands has, for an operator, the operand that leaves the other as it is.
var neutralOperands = map[string]truth{"&&": isTrue, "||": isFalse, "->": isTrue, "==": isTrue, "!=": isFalse}

func withoutParens(e *syntax.Expr) *syntax.Expr {
	for e.Kind == syntax.Paren {
		e = e.Args[0]
	}
	return e
}

// inPlace returns the text of an expression as a child of parent, in parentheses if it needs them there.
func inPlace(e *syntax.Expr, parent syntax.Node) string {
	outer, _ := parent.(*syntax.Expr)
	tight := []syntax.ExprKind{
		syntax.Unary, syntax.Binary, syntax.Let, syntax.Select, syntax.Index, syntax.Slice, syntax.With,
	}
	switch {
	case outer == nil || !slices.Contains(tight, outer.Kind):
	case isOpenEnded(e), e.Kind == syntax.Unary && outer.Kind != syntax.Binary:
		return "(" + e.Text + ")"
	case e.Kind == syntax.Binary && (outer.Kind != syntax.Binary || !readsAsOperand(e.Word.Text, outer.Word.Text)):
		return "(" + e.Text + ")"
	}
	return e.Text
}

// readsAsOperand reports whether an operation is clear without parentheses under another operator.
func readsAsOperand(inner, outer string) bool {
	if inner == "&&" || inner == "||" {
		return inner == outer || outer == "->"
	}
	return syntax.Binding(inner) > syntax.Binding(outer)
}

// isOpenEnded reports whether an expression would take in an operator that follows it.
func isOpenEnded(e *syntax.Expr) bool {
	switch e.Kind {
	case syntax.Binary, syntax.Unary:
		return e.Kind == syntax.Unary && e.Word.Text != "!" && e.Word.Text != "-" || isOpenEnded(e.Args[len(e.Args)-1])
	case syntax.Fold:
		return e.Word.Text == "forall" || e.Word.Text == "exists"
	}
	return e.Kind == syntax.If || e.Kind == syntax.Let
}
