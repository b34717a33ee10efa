package system

import (
	"slices"
	"strings"
)

// Termination is true of a run with finitely many steps, optional ones included.
func Termination() *Formula { return &Formula{Op: Terminates, Atom: NoAtom, Text: "terminates"} }

// Not is true where f is false.
func (f *Formula) Not() *Formula { return prefixed(Not, "!", f) }

// Always is true where f is true from now on.
func (f *Formula) Always() *Formula { return prefixed(Always, "always ", f) }

// Eventually is true where f is true now or later.
func (f *Formula) Eventually() *Formula { return prefixed(Eventually, "eventually ", f) }

// And is true where f and all the others are.
func (f *Formula) And(others ...*Formula) *Formula { return joined(And, " && ", f, others...) }

// Or is true where f or one of the others is.
func (f *Formula) Or(others ...*Formula) *Formula { return joined(Or, " || ", f, others...) }

// Until is true where goal comes true, and f is true until then.
func (f *Formula) Until(goal *Formula) *Formula { return joined(Until, " until ", f, goal) }

// LeadsTo is true where, whenever f is true, goal is true then or later.
func (f *Formula) LeadsTo(goal *Formula) *Formula { return joined(LeadsTo, " leadsto ", f, goal) }

func prefixed(op FormulaOp, word string, f *Formula) *Formula {
	return &Formula{Op: op, Atom: NoAtom, Args: []*Formula{f}, Text: word + f.AsOperand()}
}

func joined(op FormulaOp, word string, first *Formula, others ...*Formula) *Formula {
	args := append([]*Formula{first}, others...)
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = arg.AsOperand()
	}
	return &Formula{Op: op, Atom: NoAtom, Args: args, Text: strings.Join(texts, word)}
}

// AsOperand returns the text of f, in parentheses if it needs them after an operator.
func (f *Formula) AsOperand() string {
	switch {
	case f == nil:
		return "nil"
	case len(f.Args) > 1 || f.Op == Holds && strings.Contains(f.Text, " "):
		return "(" + f.Text + ")"
	}
	return f.Text
}

// Contains reports whether f or a part of it matches.
func (f *Formula) Contains(matches func(*Formula) bool) bool {
	inside := func(arg *Formula) bool { return arg.Contains(matches) }
	return matches(f) || f != nil && slices.ContainsFunc(f.Args, inside)
}
