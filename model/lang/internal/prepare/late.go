package prepare

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/topology"
)

// constantWork is the most that the constants which are read off the graph may cost, since each state repeats it.
const constantWork = 20_000

// A Sharing prepares the members of a family to run the same code, which learns its graph at run time.
type Sharing struct {
	// constants are those that the spec uses, and that are read off the graph.
	constants []*typed.Const
}

// NewSharing returns nil unless the members of an instance's family may be able to share their code.
func NewSharing(in *instance.Instance) *Sharing {
	// Any other fault may put messages on links, or go by which links there are.
	concernsLinks := func(b typed.Budget) bool {
		return b.Fault != "dead" && b.Fault != "crash" && b.Fault != "recover"
	}
	isInclusion := func(p *typed.Property) bool { return p.Kind.IsInclusion() }
	if slices.ContainsFunc(in.Assumptions.Faults.Budgets, concernsLinks) ||
		slices.ContainsFunc(in.Spec.Properties, isInclusion) {
		return nil
	}
	s, possible := &Sharing{}, true
	walk.Everything(in.Spec, func(e *typed.Expr) {
		switch {
		case e.Op == typed.ArrayOf:
			possible = possible && !walk.ReadsGraph(e.Binders[0].In)
		case e.Op == typed.Permutations || e.Op == typed.Taken:
			possible = possible && !walk.ReadsGraph(e)
		case e.Op == typed.ConstRef && !slices.Contains(s.constants, e.Const) && walk.ReadsGraph(e):
			s.constants = append(s.constants, e.Const)
		}
	}, func(*typed.Stmt) {})
	if !possible {
		return nil // those operands must be known while compiling
	}
	return s
}

// Complete is the function [Complete], for an instance whose family's kind is Late.
func (s *Sharing) Complete(chosen *instance.Instance) (*instance.Instance, error) {
	in, err := Complete(chosen)
	if err != nil {
		return nil, err
	}
	familyKind(in).Late = true
	// Shared code computes these where it uses them, so it would not notice that one has no value.
	return in, in.Try(func() {
		ev := eval.New(in)
		ev.WorkLimit = constantWork
		for _, decl := range s.constants {
			owners := in.Top.Members
			if decl.Owner != nil {
				owners = in.Kinds[decl.Owner].Members
			}
			for _, p := range owners {
				ev.As(p, func() { ev.Named(decl) })
			}
		}
	})
}

// WithoutGraph is Complete, but then takes the graph away. Whatever asks for it is refused from then on.
func (s *Sharing) WithoutGraph(chosen *instance.Instance) (*instance.Instance, error) {
	in, err := s.Complete(chosen)
	if err == nil {
		familyKind(in).Graph, in.Chosen = nil, nil
	}
	return in, err
}

func familyKind(in *instance.Instance) *instance.Kind {
	ranges := func(decl *typed.Process) bool { return topology.IsFamily(in.TopologyOf(decl).Name) }
	return in.Kinds[in.Spec.Processes[slices.IndexFunc(in.Spec.Processes, ranges)]]
}
