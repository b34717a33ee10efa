package properties

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"time"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/explorer/symbolic"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/alternate"
)

// A spaceTask is a question about all the states of a space, with a way for each engine to answer it.
// Unlike a search, it knows beforehand how long the explicit engine will take.
type spaceTask struct {
	*session
	phase string
	// states is the size of the space, or nil if that is too large for the explicit engine to begin.
	states *big.Int
	// bytes is the memory that the explicit engine takes for each state.
	bytes    float64
	explicit func() error
	symbolic func(*symbolic.Workspace) error
	// paced, if set, is explicit for a contest. It skips states, so its work is not known beforehand.
	paced func(alternate.ExplicitPace) error
	// solver, unless nil, is a second way for the symbolic engine. Its work cannot be counted, so it takes no turns.
	solver func(*symbolic.Workspace) error

	// workspace is open once the symbolic engine has the answer. Pace is set while it must take turns.
	workspace *symbolic.Workspace
	pace      alternate.SymbolicPace
}

// quickWork is all that the diagrams get in a session that wants only quick answers. It takes about a second.
const quickWork alternate.Work = 1e9

var errNotQuick = errors.New("the diagrams have no quick answer")

// run answers the question with the engine that the options ask for, and calls use while its diagrams last.
func (t *spaceTask) run(use func(Engine) error) error {
	if t.onlyQuick {
		t.explicit = func() error { return errNotQuick }
	}
	engine, err := t.answer()
	if report := t.ledger.report; report.States == 0 {
		report.Engine = engine // until a search has counts
	}
	if err == nil {
		err = use(engine)
	}
	if t.workspace != nil {
		t.workspace.Close()
	}
	unsupported, is := errors.AsType[*system.Unsupported](err)
	switch {
	case !is:
		return err
	case t.options.Engine == Symbolic:
		return notSymbolic("handle " + unsupported.What)
	}
	if err := t.explicit(); err != nil {
		return err
	}
	return use(Explicit)
}

func (t *spaceTask) answer() (Engine, error) {
	_, hasDiagrams := t.system.(system.Encoder)
	switch {
	case t.options.Engine == Explicit, t.options.Engine != Symbolic && !hasDiagrams:
		return Explicit, t.explicit()
	case t.options.Engine == Symbolic || t.states == nil && t.paced == nil:
		return Symbolic, t.runAlone()
	}
	return t.contest()
}

// workBeforeSolver is how much work the diagrams get before a solver takes over. It takes a few seconds.
const workBeforeSolver = (1 << 24) * diagramStep

var errSolversTurn = errors.New("the diagrams have had their share of the work")

// runAlone runs the symbolic engine without turns. The diagrams go first, since they also count the states.
func (t *spaceTask) runAlone() error {
	if t.solver == nil {
		return t.runSymbolic(nil)
	}
	err := t.runSymbolic(func(status alternate.Status) (int64, error) {
		if status.Work > workBeforeSolver {
			return 0, errSolversTurn
		}
		return t.options.Memory, nil
	})
	if !errors.Is(err, errSolversTurn) && memory.Shortage(err) == nil {
		return err
	}
	err = t.inWorkspace(t.solver)
	if _, unsupported := errors.AsType[*system.Unsupported](err); unsupported {
		return t.runSymbolic(nil)
	}
	return err
}

// contest gives the symbolic engine a share of the explicit one's work first, and more only if that one has no room.
func (t *spaceTask) contest() (Engine, error) {
	if t.paced != nil {
		contest := alternate.Contest{Explicit: t.paced, Symbolic: t.runSymbolic, Memory: t.options.Memory}
		bySymbolic, err := contest.Run()
		if bySymbolic {
			return Symbolic, err
		}
		return Explicit, err
	}
	states, _ := t.states.Float64()
	engine := Symbolic
	explicit := func(pace alternate.ExplicitPace) error {
		if err := cmp.Or(t.ctx.Err(), pace(0, int64(min(states*t.bytes, math.MaxInt64/4)))); err != nil {
			return err
		}
		engine = Explicit
		return t.explicit()
	}
	known := states * expansionWork(t.info)
	contest := alternate.Contest{Explicit: explicit, Symbolic: t.runSymbolic, Memory: t.options.Memory, Known: known}
	bySymbolic, err := contest.Run()
	if bySymbolic {
		engine = Symbolic
	}
	return engine, err
}

func (t *spaceTask) runSymbolic(pace alternate.SymbolicPace) error {
	t.pace = pace
	defer func() { t.pace = nil }()
	return t.inWorkspace(t.symbolic)
}

// inWorkspace calls work with a new workspace, which stays open unless it fails.
func (t *spaceTask) inWorkspace(work func(*symbolic.Workspace) error) error {
	var shown time.Time
	w, err := symbolic.NewWorkspace(t.ctx, symbolic.Options{Pace: func(p symbolic.Progress) (int64, error) {
		if isDue(&shown) {
			t.progress(withDiagrams(Progress{Phase: t.phase}, p))
		}
		work := float64(p.Work) * diagramStep
		if t.onlyQuick && work > quickWork {
			return 0, errNotQuick
		}
		if t.pace == nil {
			return t.options.Memory, nil
		}
		return t.pace(alternate.Status{Work: work, Bytes: p.Memory})
	}})
	if err != nil {
		return err
	}
	if err := work(w); err != nil {
		w.Close()
		return err
	}
	t.workspace = w
	return nil
}

// expansionWork estimates what it takes to expand one arbitrary state, in which most processes are enabled.
func expansionWork(info *system.Info) alternate.Work {
	const stateWork, moveWork, jointStepWork = 20, 10, 25
	work := stateWork + moveWork*float64(max(len(info.Processes), len(info.Actions)))
	// The sets of movers grow by about this factor with each process.
	growth := map[string]float64{"distributed": 1.5, "locally_central": 1.3}
	if factor, several := growth[info.Assumptions.Daemon]; several {
		work += jointStepWork * math.Pow(factor, float64(len(info.Processes)))
	}
	return work
}
