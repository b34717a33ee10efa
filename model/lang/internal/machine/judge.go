package machine

import (
	"errors"

	"github.com/mc/mc/model/lang/internal/inspect"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/wasm"
	"github.com/mc/mc/model/system"
)

// A largeAtom is a condition that is too much work to fold, compiled on its own.
type largeAtom struct {
	program *program
	engine  *wasm.Engine
}

func (a *largeAtom) close() {
	a.engine.Close()
	a.program.Close()
}

// Judge keeps the verdict apart from the reasons, which may be cut short.
func (n *narrator) Judge(state system.State, atom system.AtomID) (bool, []system.Reason, *system.Problem) {
	var enabled inspect.Enabled
	if len(n.layout.Atoms[atom].Asks) > 0 {
		var err error
		enabled, err = n.enabledIn(state)
		if err != nil {
			return false, nil, n.limitAt(atom, err)
		}
	}
	holds, problem := n.truth(state, enabled, atom)
	if holds || problem != nil {
		return holds, nil, problem
	}
	why, explained := inspect.Explain(n.layout, state, enabled, atom, n.unexplained[atom])
	n.unexplained[atom] = !explained
	return false, why, nil
}

func (n *narrator) truth(state system.State, enabled inspect.Enabled, atom system.AtomID) (bool, *system.Problem) {
	if n.large[atom] == nil {
		holds, problem := inspect.Judge(n.layout, state, enabled, atom)
		if problem == nil || problem.Property != system.LimitReached {
			return holds, problem
		}
	}
	holds, problem, err := n.compiledTruth(withEnabled(state, n.layout.Atoms[atom].Asks, enabled), atom)
	if err != nil {
		return false, n.limitAt(atom, err)
	}
	return holds, problem
}

// limitAt words what kept compiled code from judging an atom.
func (n *narrator) limitAt(atom system.AtomID, err error) *system.Problem {
	if errors.Is(err, wasm.ErrTooMuch) {
		return &tooMuch.Problems[0]
	}
	return &system.Problem{Property: system.LimitReached, At: n.info.Atoms[atom].At, Message: err.Error()}
}

func (n *narrator) compiledTruth(source []uint64, atom system.AtomID) (bool, *system.Problem, error) {
	if n.large[atom] == nil {
		compiled, err := n.compileAtom(atom)
		if err != nil {
			return false, nil, err
		}
		n.large[atom] = compiled
	}
	large := n.large[atom]
	var edges wasm.Edges
	if err := large.engine.Expand(n.ctx, source, &edges); err != nil {
		return false, nil, err
	}
	if edges.Ends[0] == 0 {
		return edges.Facts[0]&1 != 0, nil, nil
	}
	log := reader{edges.Log, large.program.summaries}
	notes, _ := log.take(0)
	problem, err := large.program.problemIn(notes)
	return false, problem, err
}

// problemIn tells why an expression that was compiled on its own has failed.
func (p *program) problemIn(notes []uint64) (*system.Problem, error) {
	for event := range p.each(notes) {
		if event.Kind == lower.Outgrew {
			return nil, p.outgrown(event.Size)
		}
	}
	return &p.decode(notes).Problems[0], nil
}

func (n *narrator) compileAtom(atom system.AtomID) (*largeAtom, error) {
	code, events, err := lower.AtomProgram(n.layout.Within(n.ctx), atom)
	if err != nil {
		return nil, err
	}
	p := &program{specSystem: n.specSystem, events: events, summaries: summarize(events)}
	p.module, err = wasm.Compile(n.ctx, code)
	if err != nil {
		return nil, err
	}
	engine, err := p.module.Engine()
	if err != nil {
		p.Close()
		return nil, err
	}
	return &largeAtom{p, engine}, nil
}
