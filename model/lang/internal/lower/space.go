package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// codeLimit is the most values of a digit whose codes must be listed.
const codeLimit = 1 << 20

// Space returns the configurations, but for their bases. If they do not fit, it
// returns just the index of the size that they outgrow.
func (y *Layout) Space() (space *system.Space, size int, err error) {
	l, space := y.evaluator(y, nil), &system.Space{AllStart: !y.HasInit() && len(y.Spec.Bounds) == 0}
	if i := slices.IndexFunc(y.Properties, func(c system.Property) bool { return c.Kind == system.Stabilizes }); i >= 0 {
		l.at = y.Properties[i].At
	}
	err = y.run(func() {
		switch {
		case len(y.Spec.Messages) > 0:
			l.refuse(l.at, "stabilizes cannot range over the contents of links; let processes read each other's variables")
		case y.budgets[crashed]+y.budgets[recovering] > 0 || y.healthCode(faultKinds-1) > 1:
			l.refuse(l.at, "stabilizes covers crashes already, by starting anywhere; use only one of the faults dead and byzantine with it")
		}
		for _, v := range y.ordered {
			if !v.decl.Assigned && y.stepsWrite(v.decl) {
				l.refuse(v.decl.At, "stabilizes keeps %s fixed, since no action assigns it, but a byzantine process "+
					"could set it; make it a const, or let an action assign it", v.decl.Name)
			}
			if !v.decl.Assigned {
				inputs := names(space.Inputs)
				inputs.add(v.decl.Name)
				space.Inputs = inputs
				continue
			}
			if !v.shape.finite {
				l.refuse(v.decl.At, "stabilizes starts from every value of %s, so it needs a finite type; give it a range", v.decl.Name)
			}
			l.at, space.AllStart = v.decl.At, space.AllStart && v.decl.Start == nil
			space.Digits = l.digits(space.Digits, v.offset, v.shape)
		}
		// An input that starts from other variables does not start beside all of their values.
		space.AllStart = space.AllStart && !y.derivedInputs()
	})
	if l.outgrown != nil {
		return nil, l.outgrown.index, nil
	}
	return space, 0, err
}

// HasInit reports whether the spec has an init block.
func (in *Instance) HasInit() bool {
	return slices.ContainsFunc(in.allKinds(), func(k *kind) bool { return len(k.decl.Inits) > 0 })
}

// FreeInputs reports that the inputs start from the same values, whatever the
// assigned variables start from.
func (y *Layout) FreeInputs() bool { return !y.HasInit() && !y.derivedInputs() }

func (y *Layout) derivedInputs() (derived bool) {
	for _, v := range y.ordered {
		if !v.decl.Assigned {
			eachExpr(v.decl.Start, func(e *typed.Expr) { derived = derived || e.Op == typed.VarRef && e.Var.Assigned })
		}
	}
	return derived
}

func (l *lowering) digits(digits []system.Digit, offset int, s *shape) []system.Digit {
	switch {
	case s.form == recordForm:
		for i, part := range slices.Backward(s.parts) {
			bit, _ := s.offsetOf(i)
			digits = l.digits(digits, offset+bit, part)
		}
		return digits
	case s.form == listForm && s.kind == typed.Array:
		for i := range s.keys {
			digits = l.digits(digits, offset+i*s.elem.width, s.elem)
		}
		return digits
	}
	values := l.listed(l.universe(s))
	digit := system.Digit{Offset: offset, Width: s.width, Count: uint64(values.most)}
	if !s.narrow() || values.most != s.top+1 {
		if s.width > 64 || values.most > codeLimit {
			l.refuse(l.at, "%s has too many values for stabilizes to range over", s.what)
		}
		for _, v := range l.items(values) {
			l.admit(v, s, core.True)
			digit.Codes = append(digit.Codes, uint64(l.pack(v, s).Word(0).K))
		}
		slices.Sort(digit.Codes)
	}
	if digit.Width == 0 && digit.Count == 1 {
		return digits
	}
	return append(digits, digit)
}
