package induction

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"github.com/mc/mc/model/system"
)

// blockStates is how many states are handed to a worker at once.
const blockStates = 1 << 10

// An enumeration judges the states of a space one by one, and stores none.
type enumeration struct {
	Answer
	property         system.Property
	words, atomWords int
	// A batch lasts until its worker's next call, so the targets have a worker of their own.
	ofSources, ofTargets system.Worker
	states, transitions  int64
}

// Enumerate answers a question state by state. It calls progress with how many it has gone through.
func Enumerate(ctx context.Context, q Question, progress func(states int64)) (*Answer, error) {
	program, err := q.System.Open(q.view())
	if err != nil {
		return nil, err
	}
	defer program.Close()
	info := q.System.Info()
	e := &enumeration{property: q.property(), words: info.Words(), atomWords: info.AtomWords()}
	for _, worker := range []*system.Worker{&e.ofSources, &e.ofTargets} {
		*worker, err = program.Worker()
		if err != nil {
			return nil, err
		}
	}
	if err := e.judgeStarts(ctx); err != nil || e.Refuted() {
		return &e.Answer, err
	}
	if err := e.judgeSpace(ctx, q.Space, progress); err != nil || e.Refuted() {
		return &e.Answer, err
	}
	e.States, e.Transitions = big.NewInt(e.states), big.NewInt(e.transitions)
	return &e.Answer, nil
}

func (e *enumeration) judgeStarts(ctx context.Context) error {
	var failed error
	err := e.ofSources.Start(ctx, func(b *system.Batch) bool {
		e.Cut = e.Cut || b.Status[0]&system.Cut != 0
		e.AtLimit = e.AtLimit || fails(b, 0, system.LimitReached)
		e.StartFails = fails(b, 0, system.RunTimeError)
		if !e.StartFails {
			e.Start, failed = e.firstOutside(ctx, e.targetsOf(b, 0))
		}
		return failed == nil && !e.Refuted()
	})
	return cmp.Or(err, failed)
}

func (e *enumeration) judgeSpace(ctx context.Context, space *system.Space, progress func(int64)) error {
	var block []uint64
	var done int64
	for state := range space.States() {
		block = append(block, state...)
		if len(block) < blockStates*e.words {
			continue
		}
		if err := e.judgeSources(ctx, block); err != nil || e.Refuted() {
			return err
		}
		block = block[:0]
		done += blockStates
		if done%(256*blockStates) == 0 {
			progress(done)
		}
	}
	return e.judgeSources(ctx, block)
}

func (e *enumeration) judgeSources(ctx context.Context, states []uint64) error {
	for len(states) > 0 {
		b, err := e.ofSources.Expand(ctx, states)
		if err != nil {
			return err
		}
		for i := range b.Ends {
			breaks, err := e.breaks(ctx, b, i)
			if breaks {
				e.Source = slices.Clone(states[i*e.words:][:e.words])
			}
			if breaks || err != nil {
				return err
			}
		}
		states = states[len(b.Ends)*e.words:]
	}
	return nil
}

// breaks reports whether a source of a batch satisfies the condition, and has a step that does not keep it.
func (e *enumeration) breaks(ctx context.Context, b *system.Batch, source int) (bool, error) {
	atoms := b.Atoms[source*e.atomWords:]
	e.AtLimit = e.AtLimit || fails(b, source, system.LimitReached)
	if !e.property.Atom.In(atoms) {
		return false, nil
	}
	if slices.ContainsFunc(e.property.Within, func(bound system.AtomID) bool { return !bound.In(atoms) }) {
		e.Cut = true
		return false, nil
	}
	if fails(b, source, system.RunTimeError) {
		return true, nil
	}
	targets := e.targetsOf(b, source)
	e.Cut = e.Cut || b.Status[source]&system.Cut != 0
	e.states++
	e.transitions += int64(len(targets) / e.words)
	outside, err := e.firstOutside(ctx, targets)
	return outside != nil, err
}

// firstOutside returns the first of some states that is known not to satisfy the condition, or nil.
func (e *enumeration) firstOutside(ctx context.Context, states []uint64) (system.State, error) {
	for len(states) > 0 {
		b, err := e.ofTargets.Expand(ctx, states)
		if err != nil {
			return nil, err
		}
		for i := range b.Ends {
			switch {
			case e.property.Atom.In(b.Atoms[i*e.atomWords:]):
			case fails(b, i, system.LimitReached):
				e.AtLimit = true
			default:
				return slices.Clone(states[i*e.words:][:e.words]), nil
			}
		}
		states = states[len(b.Ends)*e.words:]
	}
	return nil, nil
}

func (e *enumeration) targetsOf(b *system.Batch, source int) []uint64 {
	first, end := b.Edges(source)
	return b.Targets[first*e.words : end*e.words]
}

// fails reports whether a source of a batch has some failure.
func fails(b *system.Batch, source, property int) bool {
	return slices.ContainsFunc(b.FailuresOf(source), func(f system.Failure) bool { return f.Property == property })
}
