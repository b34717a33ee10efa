package lower

import (
	"cmp"
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/system"
)

// start emits the run that makes the start states.
func start(p *pass) {
	s := starter{newStatements(newRun(p))}
	s.chooseFaults()
	if !p.detail.OnlyGarbage {
		s.links.addGarbage()
	}
	network{s.run}.beforeStartValues()
	s.startVariables()
	s.runInits()
	if p.detail.OnlyGarbage {
		s.links.clear(p.layout.Links)
		s.links.addGarbage()
	}
	p.readSource()
}

// A starter gives variables their start values, at the start of a run or after a restart.
type starter struct{ *statements }

// chooseFaults forks the run for each way in which processes may be faulty from the start.
func (s starter) chooseFaults() {
	for _, p := range s.layout.Processes {
		if s.layout.CanFail(p.Decl) {
			kinds, code := s.health.affordable(p, instance.Dead, instance.Byzantine)
			which := s.Pick(s.Plus(kinds, 1))
			s.setHealth(p, s.Select(which, code(s.Plus(which, -1)), core.False))
		}
	}
}

// eachVariable visits the declared variables, each after those that its start value reads.
func (s starter) eachVariable(visit func(*typed.Var)) {
	seen := map[*typed.Var]bool{}
	var reach func(decl *typed.Var)
	reach = func(decl *typed.Var) {
		if seen[decl] {
			return
		}
		seen[decl] = true
		walk.Exprs(decl.Start, func(e *typed.Expr) {
			if e.Op == typed.VarRef {
				reach(e.Var)
			}
		})
		defer s.Enter(decl.At)()
		visit(decl)
	}
	for _, v := range s.layout.Variables {
		reach(v.Decl)
	}
}

func (s starter) startVariables() {
	s.eachVariable(func(decl *typed.Var) {
		for _, v := range s.layout.Copies(decl) {
			s.eval.As(v.Owner, func() {
				value, _ := s.startValue(v)
				s.locations.set(variableLocation(v), value)
			})
		}
		tamperAtStart(s.locations, decl)
	})
}

// resetVariables starts again the variables that the running process lost in its crash.
func (s starter) resetVariables(p *instance.Process) {
	defer s.eval.ReadAs(nil)() // as at the start
	s.eachVariable(func(decl *typed.Var) {
		if decl.Owner != p.Decl || decl.Durable {
			return
		}
		refuseEpochReset(decl)
		v := s.layout.Copies(decl)[p.ID]
		value, picked := s.startValue(v)
		if picked {
			s.notes.chose(decl.Name, datum{value, decl.Type})
		}
		s.locations.set(variableLocation(v), value)
	})
}

// refuseEpochReset refuses to set an epoch to a number, whose meaning shifting has lost.
func refuseEpochReset(decl *typed.Var) {
	isEpochLiteral := func(e *typed.Expr) bool { return e.Op == typed.Literal && e.Type.Kind == typed.Epoch }
	if walk.Any(decl.Start, isEpochLiteral) {
		emit.Refuse(decl.At, "a restart cannot reset the epoch in %s, since only differences of epochs are kept; "+
			"make it durable", decl.Name)
	}
}

// startValue returns what a variable starts from, and whether the run forked to pick that.
func (s starter) startValue(v *layout.Variable) (value encode.Value, picked bool) {
	switch {
	case v.Decl.Start != nil:
		return s.eval.Value(v.Decl.Start), false
	case s.detail.Inputs && v.Decl.Assigned:
		return encode.AsList(s.Emitter, v.Encoding.Universe(s.Emitter)).At(core.False), false
	}
	return s.pickAny(v.Encoding), true
}

// An initBlock is an init with the processes that run it.
type initBlock struct {
	*typed.Init
	processes []*instance.Process
}

// initBlocks returns the blocks in the order in which they run, and all their statements.
func initBlocks(in *instance.Instance) (blocks []initBlock, code []*typed.Stmt) {
	for _, k := range in.AllKinds() {
		for _, init := range k.Decl.Inits {
			blocks = append(blocks, initBlock{init, k.Members})
		}
	}
	slices.SortFunc(blocks, func(a, b initBlock) int { return cmp.Compare(a.Order, b.Order) })
	for _, b := range blocks {
		code = append(code, b.Body...)
	}
	return blocks, code
}

func (s starter) runInits() {
	blocks, code := initBlocks(s.layout.Instance)
	// A block runs once for each process, so it may follow itself.
	if s.mayLoseFailures(slices.Concat(code, code)) {
		s.keepFailures()
	}
	switch {
	case s.detail.Picks && walk.HasStmt(code, typed.Random):
		// The scheduler picks the faults and start values before it sees any draw.
		state := s.target.Load(layout.Field{Width: 64 * s.layout.Words})
		s.notes.noteWords(&Event{Kind: Began}, state.Words)
	case s.detail.Picks && !s.detail.Narration:
		// Without draws only the start state counts, and a label for each way to it would be costly.
		s.notes.detail.Picks = false
		defer func() { s.notes.detail.Picks = true }()
	}
	for _, b := range blocks {
		for _, p := range b.processes {
			s.eval.As(p, func() { s.runInit(b, p) })
		}
	}
}

func (s starter) runInit(b initBlock, p *instance.Process) {
	s.If(s.health.up(p), func() {
		network{s.run}.beforeInit(b.Body)
		mover := system.Mover{Process: p.Index, Action: "init", Kind: system.Starts}
		s.notes.forFairness(&Event{Mover: mover, At: b.At})
		s.body(b.Body)
	})
}
