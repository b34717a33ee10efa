package gosystem

import (
	"context"
	"fmt"

	"github.com/mc/mc/model/internal/packing"
	"github.com/mc/mc/model/internal/step"
	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// A worker runs the rules of a model. It keeps the moves of a state as branches, and joins
// them into edges afterwards. If nothing has to look them over, a block does the same faster.
type worker[S comparable] struct {
	*program[S]
	eval     evaluator[S]
	turn     usercode.Turn
	branches branchList
	joiner   *joiner[S] // nil under the central daemon
	out      edgeWriter[S]
	limiter  limiter
	runner   usercode.Runner // for Expand; the program closes it

	block *block[S] // nil if there are labels, several movers, bounds, step invariants or calls
	fired []bool
	// onlyFailures leaves the branches that do not fail for a sampler to make steps of.
	onlyFailures bool
	pinned       []byte // if it is set, the one state whose values StartAnywhere gives
}

// batchWords is the size of targets at which a batch ends.
const batchWords = 1 << 16

func newWorker[S comparable](p *program[S]) *worker[S] {
	w := &worker[S]{
		program:  p,
		eval:     evaluator[S]{packing: p.packing},
		turn:     usercode.NewTurn(len(p.info.Processes), p.messages),
		branches: branchList{words: p.words},
		fired:    make([]bool, len(p.info.Actions)),
	}
	w.out = edgeWriter[S]{program: p, eval: &w.eval, branches: &w.branches, labeller: newLabeller(p, &w.branches)}
	w.limiter = limiter{batch: &w.out.batch, branches: &w.branches}
	if step.Daemon(p.info.Assumptions.Daemon) != step.Central {
		w.joiner = newJoiner(&w.out, &w.limiter)
	}
	if w.joiner == nil && !p.view.Labels && len(p.bounds) == 0 && len(p.stepProperties) == 0 && !p.observesCalls {
		w.block = newBlock(w)
	}
	return w
}

func (w *worker[S]) Represent(system.State) error { return nil }
func (w *worker[S]) Fired() []bool                { return w.fired }

func (w *worker[S]) clearBatch() {
	w.out.batch.Reset()
	w.out.calls = w.out.calls[:0]
	w.limiter.err = nil
}

func (w *worker[S]) Expand(ctx context.Context, states []uint64) (*system.Batch, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := w.runner.Run(func() error { return w.fillBatch(ctx, states) }); err != nil {
		return nil, err
	}
	return &w.out.batch, nil
}

// fillBatch expands a prefix of the states, in blocks if it can.
func (w *worker[S]) fillBatch(ctx context.Context, states []uint64) error {
	b := &w.out.batch
	w.clearBatch()
	if w.block == nil {
		w.expandSingly(ctx, states)
		return w.limiter.err
	}
	for len(b.Ends)*w.words < len(states) && len(b.Targets) < batchWords && w.limiter.err == nil {
		first := len(b.Ends) * w.words
		end := min(len(states), first+w.block.size*w.words)
		done, cause := w.block.expand(ctx, states[first:end])
		if cause != nil {
			before := sizeOf(b)
			w.expandCarefully(ctx, states[first+w.block.current*w.words:][:w.words], cause)
			before.truncate(b, &w.info)
		}
		if !done {
			w.expandSingly(ctx, states[:end])
		}
	}
	return w.limiter.err
}

// expandSingly expands the states that are not in the batch yet, until that is full.
func (w *worker[S]) expandSingly(ctx context.Context, states []uint64) {
	for w.limiter.err == nil {
		cause := w.expandQuickly(ctx, states)
		if cause == nil {
			return
		}
		w.expandCarefully(ctx, states[len(w.out.batch.Ends)*w.words:][:w.words], cause)
	}
}

// expandCarefully expands a state in which something has just gone wrong, and turns that into a failure.
func (w *worker[S]) expandCarefully(ctx context.Context, state system.State, cause error) {
	// A panic in a branch that was already dropped is no failure.
	excused, failures := w.turn.Dropped(), len(w.out.batch.Failures)
	w.eval.careful = true
	w.expand(ctx, state)
	w.eval.careful = false
	if w.limiter.err == nil && !excused && len(w.out.batch.Failures) == failures {
		w.limiter.err = fmt.Errorf("the model is not deterministic: run again in the same state, "+
			"it did not repeat this: %w", cause)
	}
}

// expandQuickly fills the batch. If a state panics, it takes back that state's
// part of the batch and returns the cause.
func (w *worker[S]) expandQuickly(ctx context.Context, states []uint64) (cause error) {
	b, words := &w.out.batch, w.words
	var before batchSize
	defer func() {
		if value := recover(); value != nil {
			cause = fmt.Errorf("panic: %v", value)
		}
		if cause != nil {
			before.truncate(b, &w.info)
		}
	}()
	states = states[len(b.Ends)*words:]
	for ; len(states) > 0 && len(b.Targets) < batchWords && w.limiter.err == nil; states = states[words:] {
		before = sizeOf(b)
		w.expand(ctx, states[:words])
		if !w.eval.packing.Same(w.eval.source.Bytes(), w.eval.pristine.Bytes()) {
			return errChangedSource
		}
		if len(b.Ends)%statesPerPoll == 0 {
			w.limiter.proceeds(ctx)
		}
	}
	return nil
}

// A batchSize is how far a batch was filled.
type batchSize struct{ sources, targetWords, failures, calls, transitions int }

func sizeOf(b *system.Batch) batchSize {
	return batchSize{len(b.Ends), len(b.Targets), len(b.Failures), len(b.Calls), b.Transitions}
}

func (s batchSize) truncate(b *system.Batch, info *system.Info) {
	b.Ends = b.Ends[:s.sources]
	b.Status = b.Status[:s.sources]
	b.Atoms = b.Atoms[:s.sources*info.AtomWords()]
	b.Targets = b.Targets[:s.targetWords]
	b.Labels = b.Labels[:min(len(b.Labels), s.targetWords/info.Words())]
	b.Failures = b.Failures[:s.failures]
	b.Calls = b.Calls[:s.calls]
	b.Transitions = s.transitions
}

// expand adds one source to the batch.
func (w *worker[S]) expand(ctx context.Context, state system.State) {
	w.eval.load(state)
	w.out.status = system.Final | system.Stuck
	w.turn.Reset()
	w.moveIntoBranches(ctx)
	switch {
	case w.onlyFailures:
		w.out.addFailedBranches()
	case w.joiner == nil:
		w.addEachBranch(ctx)
	default:
		w.joiner.join(ctx)
	}
	source := len(w.out.batch.Ends)
	atoms := w.out.endSource()
	w.evaluate(w.everywhere, source, atoms)
	if w.out.status&system.Final != 0 {
		w.evaluate(w.atEnd, source, atoms)
	}
}

// expandRepeatedly expands a state several times, and fails if an action does not do
// the same each time. A listener hears only of the last time.
func (w *worker[S]) expandRepeatedly(ctx context.Context, state system.State, times int) error {
	listen := w.out.listen
	defer func() { w.out.listen = listen }()
	w.out.listen = nil
	var first branchList
	for run := range times {
		if run == times-1 {
			w.out.listen = listen
		}
		w.clearBatch()
		w.expand(ctx, state)
		if w.limiter.err != nil {
			return w.limiter.err
		}
		if run == 0 {
			first = w.branches
			w.branches = branchList{words: w.words}
		} else if rule := first.firstDifference(&w.branches); rule != nil {
			return usercode.ErrorAt(rule.At,
				"%s is not deterministic: run again in the same state, it did something else; "+
					"it must not depend on map order, clocks, random numbers or variables that change", rule.name)
		}
	}
	return nil
}

func (w *worker[S]) evaluate(which []system.AtomID, source int, atoms []uint64) {
	for _, atom := range which {
		holds, problem := w.eval.test(w.atoms[atom], &w.eval.source.State)
		if holds {
			atoms[atom>>6] |= 1 << (atom & 63)
		} else if problem != nil {
			failure := system.Failure{Source: source, Property: problem.Property, InAtom: true, Atom: atom}
			w.out.batch.Failures = append(w.out.batch.Failures, failure)
		}
	}
}

// addEachBranch makes the steps of the central daemon.
func (w *worker[S]) addEachBranch(ctx context.Context) {
	for i, more := 0, true; more && i < len(w.branches.list); i++ {
		w.out.addAlone(i)
		more = w.limiter.tick(ctx)
	}
}

// moveIntoBranches replaces the branches by those of the source.
func (w *worker[S]) moveIntoBranches(ctx context.Context) {
	e, branches, rules := &w.eval, &w.branches, w.rules
	before, after := e.pristine.Bytes(), e.next.Bytes()
	branches.clear()
	for i := range rules {
		rule := &rules[i]
		enabled, problem := e.test(rule.Guard, &e.source.State)
		if problem != nil {
			w.turn.Rewind()
			w.noteEnabled(&rule.RuleInfo)
			branches.add(&rule.RuleInfo, i, 0, &w.turn, problem)
		}
		for more := enabled; more; more = w.turn.Forked() && w.nextChoices(ctx) {
			e.next = e.pristine
			w.turn.Rewind()
			if e.careful {
				problem = w.turn.Attempt(func() { rule.Effect(&e.next.State, &w.turn) })
			} else {
				rule.Effect(&e.next.State, &w.turn)
			}
			if w.turn.Dropped() {
				continue
			}
			first := len(branches.targets)
			branches.targets = append(branches.targets, e.packed...)
			if problem == nil {
				target := branches.targets[first:]
				outcome := e.packing.Patch(before, after, target)
				if outcome == packing.NeedsCheck {
					problem = w.checkAndPack(before, target, rule.At)
				}
			}
			w.noteEnabled(&rule.RuleInfo)
			branches.add(&rule.RuleInfo, i, first, &w.turn, problem)
			if len(w.turn.Calls()) > 0 {
				w.addCalls()
			}
		}
	}
}

// addCalls gives the last branch the calls that its effect has made.
func (w *worker[S]) addCalls() {
	l := &w.branches
	b, first := &l.list[len(l.list)-1], len(l.calls)
	l.calls = w.appendCalls(l.calls, b.rule.Mover.Process, &w.turn)
	b.calls = l.calls[first:]
}

// nextChoices moves on to an effect's next choices. It returns false if there are no
// more, or if the call must end.
func (w *worker[S]) nextChoices(ctx context.Context) bool {
	return w.turn.Advance() && w.limiter.poll(ctx)
}

func (w *worker[S]) noteEnabled(rule *RuleInfo) {
	w.fired[rule.action] = true
	w.out.status &^= system.Stuck
	if !rule.Mover.Optional {
		w.out.status &^= system.Final
	}
}

// checkAndPack packs the evaluator's next state, after checking it against the domains.
// If it does not fit, the call ends with system.Outgrown.
func (w *worker[S]) checkAndPack(before []byte, target system.State, at system.Position) *system.Problem {
	after := w.eval.next.Bytes()
	if err := w.domains.Check(before, after); err != nil {
		return &system.Problem{Property: system.RunTimeError, Message: err.Error(), At: at}
	}
	fits := w.packing.Pack(after, target)
	if !fits && w.limiter.err == nil {
		w.limiter.err = w.outgrownBy(after)
	}
	return nil
}
