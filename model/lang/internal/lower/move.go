package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/reduce"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// A rule is one way for a process to move. Only event and body are required.
type rule struct {
	event *Event
	// facts are set in each source where the move is enabled.
	facts []int
	// from is the link that the move receives from.
	from layout.LinkRef
	// changes says that the move is never a loop.
	changes bool
	// unnamed says that the rule makes no move of its own: its body notes the moves that it consists of.
	unnamed bool

	// around, if it is set, emits what comes before and after all the rest.
	around func(m *move, rest func())
	// choose forks the run for what tells the move from others of its rule.
	choose func(*move)
	// describe notes what tells it from them, where that is fixed before the run.
	describe func()
	guard    func() *core.Expr
	body     func(*move)
	// code is the statements that body runs.
	code []*typed.Stmt
}

// A move is the run of one rule.
type move struct {
	*statements
	view *moverView
}

func newMove(p *pass) *move {
	y := p.layout
	r := &run{pass: p, target: newTarget(p), effects: immediate{}}
	if y.Simultaneous() {
		r.effects = deferred{}
	}
	m := &move{statements: newStatements(r), view: &moverView{target: r.target}}
	faultsFork := y.Assumptions.Network.Lossy || y.Assumptions.Network.Duplicating || y.Budgets.Crashes()
	m.countDraws = p.detail.Picks && !p.detail.Narration && !faultsFork
	p.read(m.view)
	if y.LockStep() {
		p.read(r.target) // its links differ from the source's only by what the mover has received
	}
	return m
}

// receive takes a message from a link.
func (m *move) receive(k layout.LinkRef, index *core.Expr) {
	m.view.left = m.links.take(k, index)
	m.view.receivedFrom = k
}

// follow emits the code of a rule, and returns its guard.
func (m *move) follow(r rule) (enabled *core.Expr) {
	if around := r.around; around != nil {
		r.around = nil
		around(m, func() { enabled = m.follow(r) })
		return enabled
	}
	// Most runs end at the guard, so notes wait for it, unless it may fail and
	// the narrator, or a synchronous step, must know whose it was.
	early := m.detail.Narration || r.choose != nil || m.layout.Assumptions.Daemon == "synchronous"
	if early {
		m.announce(r)
	}
	if r.choose != nil {
		r.choose(m)
	}
	enabled = core.True
	if r.guard != nil {
		enabled = r.guard()
		m.When(m.Not(enabled), core.Drop, 0)
	}
	if enabled == core.False {
		return enabled
	}
	if !early {
		m.announce(r)
	}
	r.body(m)
	r.event.Writes = m.locations.written
	if r.event.Mover.Kind != system.TimesOut { // a timeout depends on all other moves
		r.event.Reads = m.eval.Reads.Complete()
	}
	return enabled
}

// announce notes which move this is. A step with several movers always needs to know.
func (m *move) announce(r rule) {
	if !r.unnamed && (m.detail.Moves || m.layout.Simultaneous()) {
		m.notes.note(r.event)
	}
	if m.detail.Moves && r.describe != nil {
		r.describe()
	}
}

// moves emits the moves of all processes.
type moves struct {
	*pass
	// emitted lists them for partial-order reduction.
	emitted []reduce.Move
}

// emitAll emits every way to move. The order is that of the edges, so stored searches depend on it.
func (ms *moves) emitAll() {
	y := ms.layout
	crashes, byzantine := crashRules{ms}, byzantineRules{ms}
	for _, p := range y.Processes {
		ms.as(p, func() {
			actions{ms}.ordinary(p)
			if y.LockStep() {
				rounds{ms}.onlyReceive(p)
			} else {
				handlers{ms}.receive(p)
				byzantine.forge(p)
			}
			crashes.crash(p)
			crashes.restart(p)
			if y.LockStep() {
				rounds{ms}.missMessages(p)
			} else {
				crashes.missMessages(p)
			}
			byzantine.tamper(p)
		})
	}
	ms.eval.As(y.Top, func() {
		actions{ms}.ordinary(y.Top)
		networkRules{ms}.emitAll()
	})
	// Timeouts come last, since they wait on the rest.
	for _, p := range append(slices.Clone(y.Processes), y.Top) {
		ms.as(p, func() { actions{ms}.timeouts(p) })
	}
}

// as emits moves of a process. Those of the top level may read anything.
func (ms *moves) as(p *instance.Process, emit func()) {
	if p != ms.layout.Top {
		defer ms.eval.ReadAs(p)()
	}
	ms.eval.As(p, emit)
}

// emit emits the move of a rule, for the running process.
func (ms *moves) emit(r rule) {
	r.event.Mover.Process = ms.eval.Self.Index
	ms.emitOnce(r)
	if ms.mayLoseFailures(r.code) {
		ms.emitOnce(abandoning(r))
	}
}

func (ms *moves) emitOnce(r rule) {
	s := &core.Stmt{Sets: facts{ms.pass}.setBy(r)}
	var enabled *core.Expr
	ms.attempt(s, func() {
		m := newMove(ms.pass)
		enabled = m.follow(r)
		ms.emitted = append(ms.emitted, reduce.Move{
			Stmt: s, Mover: r.event.Mover, From: r.from.Known(), FromMany: len(r.from.Group) > 1,
			Sends: m.links.sends, ReadsLinks: ms.eval.Reads.More, ReadsMessages: ms.eval.Reads.Messages,
		})
	})
	s.SkipLoop = ms.detail.SkipsLoops(ms.layout) && !r.changes && !core.AlwaysChanges(enabled, s.Body)
}

// abandoning returns a second copy of a rule, which makes only the edges of runs
// that are ruled out after an assertion has failed. The rule itself cannot make
// them, since each of its edges counts as a way in which it is enabled.
func abandoning(original rule) rule {
	r := original
	r.event = new(*original.event)
	// It is optional, so that fairness does not take it for a move that is enabled.
	r.event.Solo = true
	r.event.Mover.Optional = true
	r.facts = nil
	r.body = func(m *move) {
		m.keepFailures()
		original.body(m)
		m.When(core.True, core.Drop, 0)
	}
	return r
}
