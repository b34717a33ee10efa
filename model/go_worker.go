package model

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/model/system"
)

// A goWorker runs a Go model. The moves of a state go straight into the batch
// unless something has to look them over first; then they are kept as branches,
// and joined into edges afterwards.
type goWorker[S comparable] struct {
	*goProgram[S]
	words int
	batch system.Batch
	fired []bool
	err   error // ends the call

	runner runner // for Expand; the program closes it

	// direct: no labels, daemon, bounds or step invariants. careful: each call of
	// the model's code is watched. A state is expanded that way once it has panicked.
	direct, careful, central bool

	// Guards read source, which pristine shows to be unharmed. Effects write next.
	source, pristine, next cell[S]
	packed                 system.State // the source
	results                []cell[S]
	turn                   Turn
	status                 system.Status
	only                   []byte // pins the values that StartAnywhere gives

	branches []branch
	targets  []uint64
	forks    []fork
	sends    []send
	joiner[S]

	key         []byte
	knownLabels map[string]system.LabelID
	plainLabels []system.LabelID // for each rule, one more than its label without picks or mail

	// tell, if set, hears of each edge and each failed step.
	tell func(movers []int, target system.State, cut bool, problems []system.Problem)
}

// A branch is one outcome of one rule.
type branch struct {
	index   int // into rules; start i is ^i
	target  int // into targets
	forks   []fork
	sends   []send
	problem *system.Problem
}

// batchWords is the size of targets at which a batch ends.
const batchWords = 1 << 16

// startsPerBatch is how many runs of a start function make one batch.
const startsPerBatch = 256

// statesPerPoll is how often a batch looks at its context, since actions may be slow.
const statesPerPoll = 8

func (s *goSystem[S]) worker(p *goProgram[S]) *goWorker[S] {
	w := &goWorker[S]{
		goProgram:   p,
		words:       s.info.Words(),
		fired:       make([]bool, len(s.info.Actions)),
		central:     Daemon(s.info.Assumptions.Daemon) == Central,
		turn:        Turn{processes: len(s.info.Processes), messages: s.messages},
		knownLabels: map[string]system.LabelID{},
		results:     make([]cell[S], 16),
		plainLabels: make([]system.LabelID, len(s.rules)),
	}
	w.rerun = Turn{processes: len(s.info.Processes), lenient: true}
	w.direct = w.central && !p.view.Labels && len(s.bounds) == 0 && len(p.stepClaims) == 0
	return w
}

func (w *goWorker[S]) Represent(system.State) error { return nil }
func (w *goWorker[S]) Fired() []bool                { return w.fired }

func (w *goWorker[S]) ruleOf(b *branch) *Rule[S] {
	if b.index < 0 {
		return &w.starts[^b.index]
	}
	return &w.rules[b.index]
}

func (w *goWorker[S]) target(b *branch) system.State { return w.targets[b.target:][:w.words] }

func (w *goWorker[S]) clearBatch() {
	w.batch.Reset()
	w.err = nil
}

func (w *goWorker[S]) clearBranches() {
	w.branches, w.targets, w.forks, w.sends = w.branches[:0], w.targets[:0], w.forks[:0], w.sends[:0]
}

// endSource closes the current source's row, and returns its atoms.
func (w *goWorker[S]) endSource() []uint64 {
	b := &w.batch
	b.Ends, b.Status = append(b.Ends, uint32(len(b.Targets)/w.words)), append(b.Status, w.status)
	first := len(b.Atoms)
	for range w.info.AtomWords() {
		b.Atoms = append(b.Atoms, 0)
	}
	return b.Atoms[first:]
}

func (w *goWorker[S]) Start(ctx context.Context, yield func(*system.Batch) bool) error {
	return w.start(ctx, func() bool {
		w.joinSingly()
		w.endSource()
		return w.err == nil && yield(&w.batch)
	})
}

// start calls flush with the start branches, a few at a time.
func (w *goWorker[S]) start(ctx context.Context, flush func() bool) error {
	defer func(careful bool) { w.careful = careful }(w.careful)
	w.careful = true
	w.turn.forks = w.turn.forks[:0]
	for i := range w.starts {
		for more := true; more; {
			w.clearBatch()
			w.clearBranches()
			w.status = 0
			w.err = isolate(func() error {
				for runs := 0; !w.interrupted(ctx) && more && runs < startsPerBatch; runs++ {
					w.startOnce(i)
					more = w.turn.advance()
				}
				return w.err
			})
			stopped := w.err == nil && len(w.branches) > 0 && !flush()
			if stopped || w.err != nil {
				return w.err
			}
		}
	}
	return nil
}

func (w *goWorker[S]) startOnce(i int) {
	w.next = cell[S]{}
	w.turn.rewind()
	problem := w.turn.attempt(func() {
		if w.starts[i].effect(&w.next.state, &w.turn); w.anywhere {
			w.scatter(w.next.bytes(), &w.turn, w.only)
		}
	})
	if w.turn.dropped {
		return
	}
	first := len(w.targets)
	if problem == nil {
		w.targets = slices.Grow(w.targets, w.words)[:first+w.words]
		problem = w.packClosely(nil, w.targets[first:], w.starts[i].at)
	}
	w.keep(^i, first, problem)
}

func (w *goWorker[S]) Expand(ctx context.Context, states []uint64) (*system.Batch, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := w.runner.run(func() error { return w.fillBatch(ctx, states) }); err != nil {
		return nil, err
	}
	return &w.batch, nil
}

func (w *goWorker[S]) fillBatch(ctx context.Context, states []uint64) error {
	w.clearBatch()
	for w.err == nil {
		cause := w.expandUnwatched(ctx, states)
		if cause == nil {
			break
		}
		excused, failures := w.turn.dropped, len(w.batch.Failures)
		w.careful = true
		w.expand(ctx, states[len(w.batch.Ends)*w.words:][:w.words])
		w.careful = false
		if w.err == nil && !excused && len(w.batch.Failures) == failures {
			w.err = fmt.Errorf("the model is not deterministic: run again in the same state, it did not repeat this: %w", cause)
		}
	}
	return w.err
}

// expandUnwatched fills the batch. If a state panics, it takes back that state's
// part of the batch and returns the cause.
func (w *goWorker[S]) expandUnwatched(ctx context.Context, states []uint64) (cause error) {
	b := &w.batch
	var sources, targets, failures, transitions int
	defer func() {
		if value := recover(); value != nil {
			cause = fmt.Errorf("panic: %v", value)
		}
		if cause != nil {
			b.Ends, b.Status, b.Atoms = b.Ends[:sources], b.Status[:sources], b.Atoms[:sources*w.info.AtomWords()]
			b.Targets, b.Labels = b.Targets[:targets], b.Labels[:min(len(b.Labels), targets/w.words)]
			b.Failures, b.Transitions = b.Failures[:failures], transitions
		}
	}()
	for states = states[len(b.Ends)*w.words:]; len(states) > 0 && len(b.Targets) < batchWords && w.err == nil; states = states[w.words:] {
		sources, targets, failures, transitions = len(b.Ends), len(b.Targets), len(b.Failures), b.Transitions
		if w.expand(ctx, states[:w.words]); !w.packing.same(w.source.bytes(), w.pristine.bytes()) {
			return errors.New("a guard or condition changed the state")
		}
		if len(b.Ends)%statesPerPoll == 0 && w.err == nil {
			w.err = ctx.Err()
		}
	}
	return nil
}

func (w *goWorker[S]) load(state system.State) {
	w.packed = state
	w.packing.unpack(state, w.pristine.bytes())
	w.source = w.pristine
}

func (w *goWorker[S]) expand(ctx context.Context, state system.State) {
	w.load(state)
	w.status = system.Final | system.Stuck
	w.turn.forks = w.turn.forks[:0]
	if w.direct && !w.careful {
		w.moveDirectly(ctx)
	} else {
		w.clearBranches()
		w.moveIntoBranches(ctx)
		if w.central {
			w.joinCentrally(ctx)
		} else {
			w.joinUnderDaemon(ctx)
		}
	}
	source := len(w.batch.Ends)
	atoms := w.endSource()
	w.evaluate(w.everywhere, source, atoms)
	if w.status&system.Final != 0 {
		w.evaluate(w.atEnd, source, atoms)
	}
}

func (w *goWorker[S]) evaluate(which []system.AtomID, source int, atoms []uint64) {
	for _, atom := range which {
		holds, problem := w.test(w.atoms[atom], &w.source.state)
		if holds {
			atoms[atom>>6] |= 1 << (atom & 63)
		} else if problem != nil {
			w.batch.Failures = append(w.batch.Failures, system.Failure{Source: source, Property: problem.Property})
		}
	}
}

func (w *goWorker[S]) moveIntoBranches(ctx context.Context) {
	before, after := w.pristine.bytes(), w.next.bytes()
	for i := range w.rules {
		rule := &w.rules[i]
		enabled, problem := w.test(rule.guard, &w.source.state)
		if problem != nil {
			w.turn.rewind()
			w.enabled(rule)
			w.keep(i, 0, problem)
		}
		for ; enabled; enabled = len(w.turn.forks) > 0 && w.more(ctx) {
			w.next = w.pristine
			w.turn.rewind()
			if w.careful {
				problem = w.turn.attempt(func() { rule.effect(&w.next.state, &w.turn) })
			} else {
				rule.effect(&w.next.state, &w.turn)
			}
			if w.turn.dropped {
				continue
			}
			first := len(w.targets)
			w.targets = append(w.targets, w.packed...)
			if target := w.targets[first:]; problem == nil && w.packing.patch(before, after, target) == doubtful {
				problem = w.packClosely(before, target, rule.at)
			}
			w.enabled(rule)
			w.keep(i, first, problem)
		}
	}
}

// more moves on to an effect's next choices, unless the call must end.
func (w *goWorker[S]) more(ctx context.Context) bool {
	return w.turn.advance() && !w.interrupted(ctx)
}

func (w *goWorker[S]) enabled(rule *Rule[S]) {
	w.fired[rule.action] = true
	w.status &^= system.Stuck
	if !rule.mover.Optional {
		w.status &^= system.Final
	}
}

// packClosely packs next, after checking it against the domains.
func (w *goWorker[S]) packClosely(before []byte, target system.State, at system.Position) *system.Problem {
	after := w.next.bytes()
	if err := w.vet(before, after); err != nil {
		return &system.Problem{Property: system.RunTimeError, Message: err.Error(), At: at}
	}
	if !w.packing.pack(after, target) && w.err == nil {
		w.err = w.outgrownBy(after)
	}
	return nil
}

// keep records the run of an effect that has just ended.
func (w *goWorker[S]) keep(index, target int, problem *system.Problem) {
	b := branch{index: index, target: target, problem: problem}
	if w.turn.reached > 0 {
		w.forks = append(w.forks, w.turn.forks[:w.turn.reached]...)
		b.forks = w.forks[len(w.forks)-w.turn.reached:]
	}
	if len(w.turn.sends) > 0 {
		w.sends = append(w.sends, w.turn.sends...)
		b.sends = w.sends[len(w.sends)-len(w.turn.sends):]
	}
	w.branches = append(w.branches, b)
}
