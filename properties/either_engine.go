package properties

import (
	"errors"
	"math"
	"math/big"
	"time"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/alternate"
)

// The work of going through a space, in the units of package alternate.
const (
	stateWork, moveWork, jointStepWork = 20, 10, 25
	diagramStepWork                    = 40
)

// A spaceTask is a question about all the states of a space, with a way to answer it for each engine.
// Unlike a search, it knows beforehand how long the explicit engine will take.
type spaceTask struct {
	phase string
	// states is the size of the space, or nil if that is too large for the explicit engine to begin.
	states *big.Int
	// bytes is the memory that the explicit engine takes for each state.
	bytes    int64
	explicit func() error
	symbolic func(*workspace) error
}

// A workspace is a manager of diagrams that keeps to the limits of a session, and reports progress.
type workspace struct {
	*bdd.Manager
	budget *memory.Budget
	// withheld is the part of the budget that is left to the explicit engine.
	withheld int64
	// pace, unless nil, may block until it is this engine's turn.
	pace alternate.SymbolicPace
	// found is what progress shows as the number of states.
	found *big.Int
	// mostWork is the work at which an attempt is given up.
	mostWork int64
}

// run answers the question with the engine that the options ask for. If that is the symbolic one, its
// diagrams are valid until then, which takes the engine, has returned.
func (t spaceTask) run(s *session, then func(Engine) error) error {
	var w *workspace
	defer func() { w.close() }()
	symbolic := func(pace alternate.SymbolicPace) error {
		w = newWorkspace(s, t.phase, pace)
		err := w.takeTurn()
		if err == nil {
			err = t.symbolic(w)
		}
		if err != nil {
			w.close()
		}
		return err
	}
	engine, err := s.options.Engine, error(nil)
	switch engine {
	case Explicit:
		err = t.explicit()
	case Symbolic:
		err = symbolic(nil)
		if unsupported, is := errors.AsType[*system.Unsupported](err); is {
			err = notSymbolic("handle " + unsupported.What)
		}
	default:
		engine, err = t.contest(s, symbolic)
	}
	if err != nil {
		return err
	}
	if engine == Symbolic {
		w.goOnAlone()
	}
	return then(engine)
}

// contest gives the symbolic engine a share of the explicit one's work, or all that it needs if the other is hopeless.
func (t spaceTask) contest(s *session, symbolic func(alternate.SymbolicPace) error) (Engine, error) {
	if t.states == nil {
		err := symbolic(nil)
		if _, unsupported := errors.AsType[*system.Unsupported](err); unsupported {
			return Explicit, t.explicit()
		}
		return Symbolic, err
	}
	states, _ := t.states.Float64()
	contest := alternate.Contest{Symbolic: symbolic, Memory: s.options.Memory, Known: states * expansionWork(s.info)}
	contest.Explicit = func(pace alternate.ExplicitPace) error {
		if err := pace(0, int64(min(states*float64(t.bytes), math.MaxInt64/4))); err != nil {
			return err
		}
		return t.explicit()
	}
	bySymbolic, err := contest.Run()
	if bySymbolic {
		return Symbolic, err
	}
	return Explicit, err
}

// expansionWork estimates what it takes to expand one arbitrary state, in which most processes are enabled.
func expansionWork(info *system.Info) alternate.Work {
	movers := float64(max(len(info.Processes), len(info.Actions)))
	work := stateWork + moveWork*movers
	if info.Assumptions.Daemon == "distributed" {
		work += jointStepWork * math.Pow(1.5, float64(len(info.Processes)))
	}
	return work
}

func newWorkspace(s *session, phase string, pace alternate.SymbolicPace) *workspace {
	w := &workspace{budget: memory.NewBudget(s.options.Memory), pace: pace, found: new(big.Int)}
	w.mostWork = math.MaxInt64
	var shown time.Time
	hook := func(work int64) error {
		if err := s.ctx.Err(); err != nil {
			return err
		}
		if work > w.mostWork {
			return errGivenUp
		}
		if isDue(&shown) {
			s.progress(Progress{Phase: phase, SymbolicStates: w.found, Nodes: int64(w.Nodes()), Memory: w.used()})
		}
		return w.takeTurn()
	}
	w.Manager = bdd.New(bdd.Options{Memory: memory.Words{Budget: w.budget}, Hook: hook})
	return w
}

var errGivenUp = errors.New("an attempt has taken too much work")

// attempt calls f, and reports whether it ended within some more work. If not, the manager is ready to go on.
func (w *workspace) attempt(work int64, f func()) bool {
	w.mostWork = w.Work() + work
	f()
	w.mostWork = math.MaxInt64
	if !errors.Is(w.Err(), errGivenUp) {
		return true
	}
	w.Resume()
	return false
}

func (w *workspace) used() int64 { return w.budget.Used() - w.withheld }

func (w *workspace) takeTurn() error {
	if w.pace == nil {
		return nil
	}
	limit, err := w.pace(alternate.Status{Work: diagramStepWork * float64(w.Work()), Bytes: w.used()})
	w.withhold(max(w.budget.Limit()-limit, 0))
	return err
}

func (w *workspace) withhold(bytes int64) {
	w.budget.Charge(bytes - w.withheld)
	w.withheld = bytes
}

// goOnAlone ends the turns, once the other engine has stopped.
func (w *workspace) goOnAlone() {
	w.pace = nil
	w.withhold(0)
}

// close may be called again, and on nil.
func (w *workspace) close() {
	if w != nil {
		w.Close()
	}
}
