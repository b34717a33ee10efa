package properties

import (
	"math"
	"math/big"
	"time"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/symbolic"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/alternate"
)

// An autoSearch lets the two engines take turns at some safety properties.
type autoSearch struct {
	safetySearch
	list    []*property
	opened  openProgram
	weights workWeights
	levels  alternate.Levels

	// What each engine has found, once it has ended.
	explicit *exploration
	symbolic symbolicFinding

	// How far each has come, for one line of progress.
	explicitProgress Progress
	symbolicProgress symbolic.Progress
	shown            time.Time
}

func (s *autoSearch) check() (err error) {
	s.opened, err = s.open(s.list, s.matches(s.list), s.options.reductions(), s.searchOptions("exploring"))
	if err != nil {
		return err
	}
	defer s.opened.Close()
	s.weights = weigh(s.info, s.opened.Program)
	contest := alternate.Contest{
		Explicit: s.runExplicit, Symbolic: s.runSymbolic, Memory: s.options.Memory, Forecast: s.levels.Forecast,
	}
	bySymbolic, err := contest.Run()
	switch {
	case bySymbolic:
		return symbolicSearch{s.safetySearch}.record(s.list, s.symbolic)
	case s.explicit == nil:
		return err
	}
	if s.symbolic.Result != nil {
		symbolicSearch{s.safetySearch}.noteViolations(s.list, s.symbolic.Hits)
	}
	if err := s.conclude(s.list, s.explicit); err != nil {
		return err
	}
	// The explicit engine may have run out of room, and the symbolic one then out of time.
	if s.ctx.Err() != nil && s.lacksRoom(s.explicit) != nil {
		return s.ctx.Err()
	}
	return nil
}

// takeOver lets the symbolic engine decide the safety properties, after the search for a graph gave up on a state.
// The limit then leaves open only the properties that need the graph.
func (s *autoSearch) takeOver(graphed []*property) error {
	if len(s.list) == 0 || !s.mayUseBothEngines(s.list) || s.ledger.report.Stopped == AtViolation {
		return nil
	}
	program, err := s.system.Open(system.View{Properties: idsOf(s.list)})
	if err != nil {
		return err
	}
	s.weights, s.explicitProgress = weigh(s.info, program), Progress{Phase: "exploring"}
	program.Close()
	gaveUp := func(alternate.ExplicitPace) error { return alternate.ErrGaveUp }
	search := symbolicSearch{s.safetySearch}
	contest := alternate.Contest{Explicit: gaveUp, Symbolic: s.runSymbolic, Memory: s.options.Memory}
	if bySymbolic, _ := contest.Run(); !bySymbolic {
		if s.symbolic.Result != nil {
			search.noteViolations(s.list, s.symbolic.Hits)
		}
		return s.ctx.Err()
	}
	s.ledger.confineLimit(graphed, "a state has too many steps for the state graph")
	return search.record(s.list, s.symbolic)
}

func (s *autoSearch) runExplicit(pace alternate.ExplicitPace) (err error) {
	withOwnProgress := *s.session
	withOwnProgress.startedAgain = false
	withOwnProgress.options.Progress = func(p Progress) {
		s.explicitProgress = p
		s.showProgress()
	}
	defer func() { s.explicitProgress = Progress{Phase: "exploring"} }()
	options := withOwnProgress.searchOptions("exploring")
	options.Pace = func(effort explorer.Effort) error {
		work := float64(effort.Work) * s.weights.step
		s.levels.Add(effort.Depth, effort.LevelStates, work)
		return pace(work, effort.Memory)
	}
	s.explicit, err = s.search(s.list, s.opened, options)
	if err != nil {
		return err
	}
	return s.lacksRoom(s.explicit)
}

// lacksRoom returns why an explicit search could not go on, if the symbolic engine may yet add to its answer.
func (s *autoSearch) lacksRoom(found *exploration) error {
	givenUp := found.gaveUp()
	for i, watch := range watchesOf(s.list) {
		// A state that was given up has no conditions, and so may hit a watch that no run confirms.
		_, confirmed := found.examples[watch.ID]
		if s.opened.matches[i].Stop && confirmed && (!givenUp || watch.ID != system.LimitReached) {
			return nil
		}
	}
	if givenUp {
		return alternate.ErrGaveUp
	}
	switch found.End {
	case explorer.OutOfMemory:
		return found.Shortage
	case explorer.OutOfDisk:
		return alternate.ErrNoRoom
	}
	return nil
}

func (s *autoSearch) runSymbolic(pace alternate.SymbolicPace) error {
	s.symbolic = symbolicSearch{s.safetySearch}.explore(s.list, func(p symbolic.Progress) (int64, error) {
		s.symbolicProgress = p
		s.showProgress()
		return pace(alternate.Status{Work: symbolicWork(p), Bytes: p.Memory, Expected: s.weights.expected(p.States)})
	})
	s.symbolicProgress = symbolic.Progress{}
	return s.symbolic.err
}

func (s *autoSearch) showProgress() {
	if s.explicitProgress.Phase != "" && isDue(&s.shown) {
		s.progress(withDiagrams(s.explicitProgress, s.symbolicProgress))
	}
}

// The weights of one unit of a bdd.Manager's work: in encoding a system, in searching it, and where both are mixed.
const encodingStep, searchStep, diagramStep alternate.Work = 110, 45, 80

func symbolicWork(p symbolic.Progress) alternate.Work {
	return encodingStep*float64(p.Encoding) + searchStep*float64(p.Work-p.Encoding)
}

// workWeights say what an explicit search costs. They are rough fits to the models in bench.
type workWeights struct {
	// step is the weight of one unit of the explorer's work.
	step       alternate.Work
	reductions system.Reductions
	renamings  float64
}

func weigh(info *system.Info, program system.Program) workWeights {
	w := workWeights{reductions: program.Reductions(), renamings: system.RenamingsOf(program)}
	// The code of very many processes does not fit the caches.
	w.step = 14 + 1.1*float64(info.StateBytes) + 4*float64(max(len(info.Processes)-32, 0))
	if w.reductions.Order {
		w.step *= 1.8
	}
	if w.reductions.Symmetry {
		w.step *= 3 + math.Log(min(w.renamings, 1e50))/10
	}
	return w
}

// expected returns the work of an explicit search of a system that has at least some states.
func (w workWeights) expected(states *big.Int) alternate.Work {
	const stepsPerState = 5
	found, _ := states.Float64()
	found = min(found, 1e300)
	// Where processes are many, most states have far fewer renamings than the most that there can be.
	stored := max(found/w.renamings, math.Pow(found, 0.2))
	if w.reductions.Order || w.reductions.Slicing {
		// Nothing bounds what these save. They tend to save more of a larger system.
		stored = math.Pow(stored, 0.75)
	}
	// Past a million states, more and more lookups miss the caches.
	slowdown := 1 + 0.3*math.Log10(max(stored/1e6, 1))
	return stored * stepsPerState * w.step * slowdown
}
