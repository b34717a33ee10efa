package symbolic

import (
	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
)

// An oracle tells when a loop is over. The variables have no order yet, so it numbers them as it meets them,
// which suits one condition at a time.
type oracle struct {
	diagrams *diagrams
	vars     map[int]bdd.Var // by gate
	scope    *bdd.Scope
}

func newOracle(c *circuit.Circuit, m *bdd.Manager) *oracle {
	o := &oracle{vars: map[int]bdd.Var{}}
	o.diagrams = newDiagrams(c, m, func(input circuit.Bit, _ circuit.Gate) bdd.Var {
		if _, met := o.vars[input.Index()]; !met {
			o.vars[input.Index()] = bdd.Var(len(o.vars))
		}
		return o.vars[input.Index()]
	})
	return o
}

// Possible is that of bitblast.Oracle.
func (o *oracle) Possible(b circuit.Bit) bool {
	m := o.diagrams.m
	if o.scope == nil {
		o.scope = m.Scope()
	}
	f := o.diagrams.of(b)
	stop(m.Err())
	return f != bdd.False
}

// Forget is that of bitblast.Oracle.
func (o *oracle) Forget() {
	if o.scope != nil {
		o.scope.Close()
		o.scope = nil
		o.diagrams.forget()
		clear(o.vars)
	}
}
