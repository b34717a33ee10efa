package gosystem

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/mc/mc/model/internal/packing"
	"github.com/mc/mc/model/system"
)

// A block is the inner loop of a safety search. It expands several states together, and runs
// one rule on all of them before the next rule. The processor then predicts which function is
// called and which bytes that changes, as it cannot when the rules take turns.
//
// A block reports no failures. It gives up, and leaves its states to be expanded one by one.
type block[S comparable] struct {
	worker *worker[S]
	size   int // the most states that it takes

	packed  []uint64
	current int // the source that the model's code was last called for
	// Guards and conditions get sources. The model's code never sees pristine.
	sources, pristine []packing.Cell[S]
	moving, forced    sourceSet // those with any move, and with one that is not optional

	changes []packing.Change[S] // of the current rule, yet to be packed
	edges   blockEdges
	// scattered says of each action whether PatchAll has given up on its changes.
	scattered []bool
}

// A sourceSet has a bit for each state of a block.
type sourceSet = uint64

const (
	maxBlockStates = 64
	blockBytes     = 32 << 10 // of unpacked states, so that they stay in the processor's cache
)

var errChangedSource = errors.New("a guard or condition changed the state")

// blockSize is how many states are unpacked together.
func blockSize[S comparable]() int {
	return min(maxBlockStates, 1+blockBytes/int(unsafe.Sizeof(packing.Cell[S]{})))
}

func newBlock[S comparable](w *worker[S]) *block[S] {
	size := blockSize[S]()
	return &block[S]{
		worker:    w,
		size:      size,
		sources:   make([]packing.Cell[S], size),
		pristine:  make([]packing.Cell[S], size),
		changes:   make([]packing.Change[S], size),
		edges:     blockEdges{words: w.words},
		scattered: make([]bool, len(w.fired)),
	}
}

// expand adds up to size states to the batch, or none of them. If it gives up because
// the model went wrong, it returns the cause, and current is the state at fault.
func (b *block[S]) expand(ctx context.Context, states []uint64) (done bool, cause error) {
	w := b.worker
	before := sizeOf(&w.out.batch)
	defer func() {
		if value := recover(); value != nil {
			cause = fmt.Errorf("panic: %v", value)
		}
		if !done {
			before.truncate(&w.out.batch, &w.info)
		}
	}()
	b.load(states)
	if !b.move(ctx) {
		return false, nil
	}
	b.edges.appendTo(&w.out.batch, states, w.view.Loops)
	b.judge(ctx)
	for i := range b.sources {
		if !w.packing.Same(b.sources[i].Bytes(), b.pristine[i].Bytes()) {
			b.current = i
			return false, errChangedSource
		}
	}
	return true, nil
}

func (b *block[S]) load(states []uint64) {
	count := len(states) / b.worker.words
	b.packed = states
	b.sources, b.pristine = b.sources[:count], b.pristine[:count]
	packing.UnpackAll(b.worker.packing, states, b.pristine)
	copy(b.sources, b.pristine)
	b.moving, b.forced = 0, 0
	b.edges.clear()
	b.worker.turn.Reset()
	b.worker.turn.Rewind()
}

// move runs every rule, and reports whether it got to the end.
func (b *block[S]) move(ctx context.Context) bool {
	w := b.worker
	var enabled sourceSet
	for i := range w.rules {
		rule := &w.rules[i]
		if i == 0 || !sameFunction(rule.Guard, w.rules[i-1].Guard) {
			enabled = b.satisfying(ctx, rule.Guard)
		}
		if enabled != 0 && !b.apply(ctx, rule, enabled) {
			return false
		}
	}
	return w.limiter.err == nil
}

// sameFunction reports whether two functions are one closure, with the same variables.
func sameFunction[S comparable](f, g func(*S) bool) bool {
	return *(*unsafe.Pointer)(unsafe.Pointer(&f)) == *(*unsafe.Pointer)(unsafe.Pointer(&g))
}

// satisfying returns the sources in which a guard or condition is true, unless the context ends.
func (b *block[S]) satisfying(ctx context.Context, holds func(*S) bool) (set sourceSet) {
	for end := len(b.sources); end > 0 && b.worker.limiter.proceeds(ctx); {
		first := max(0, end-blockCallsPerPoll)
		for i := end - 1; i >= first; i-- {
			b.current = i
			var bit sourceSet
			if holds(&b.sources[i].State) {
				bit = 1
			}
			set = set<<1 | bit
		}
		end = first
	}
	return set
}

// apply adds the edges of a rule, and reports whether the block may go on.
func (b *block[S]) apply(ctx context.Context, rule *Rule[S], enabled sourceSet) bool {
	w := b.worker
	for enabled != 0 {
		var made int
		var moved sourceSet
		made, moved, enabled = b.runEffects(ctx, rule, enabled)
		if made > 0 {
			w.fired[rule.action] = true
			b.moving |= moved
			if !rule.Mover.Optional {
				b.forced |= moved
			}
			b.pack(rule, b.changes[:made])
		}
		if len(b.edges.targets) > batchWords {
			b.size = max(1, len(b.sources)/2)
			return false
		}
		if w.limiter.err != nil {
			return false
		}
	}
	return true
}

// runEffects runs an effect until it has done all the choices of the pending sources, or has
// run once for each of changes. It returns the number of changes made, their sources, and the
// sources that are still pending.
func (b *block[S]) runEffects(
	ctx context.Context, rule *Rule[S], pending sourceSet,
) (made int, moved, rest sourceSet) {
	turn := &b.worker.turn
	for runs := 0; runs < len(b.changes) && pending != 0; runs++ {
		if runs%blockCallsPerPoll == 0 && !b.worker.limiter.proceeds(ctx) {
			break
		}
		source := bits.TrailingZeros64(pending)
		b.current = source
		change := &b.changes[made]
		change.Before = &b.pristine[source]
		change.After.State = change.Before.State
		b.edges.next[made] = uint8(source)
		turn.Rewind()
		rule.Effect(&change.After.State, turn)
		if !turn.Dropped() {
			moved |= pending & -pending
			made++
		}
		if !turn.Forked() || !turn.Advance() {
			pending &= pending - 1
		}
	}
	// A panic from here on is not in a branch that was dropped.
	turn.Rewind()
	return made, moved, pending
}

// pack adds an edge for each change. If one leaves its domain it panics, so that the
// sources are expanded again.
func (b *block[S]) pack(rule *Rule[S], changes []packing.Change[S]) {
	w := b.worker
	targets := b.edges.add(len(changes), b.packed)
	if !b.scattered[rule.action] && packing.PatchAll(w.eval.packing, changes, targets) {
		return
	}
	b.scattered[rule.action] = true
	for i := range changes {
		source := int(b.edges.next[i])
		before, target := changes[i].Before.Bytes(), targets[i*w.words:][:w.words]
		copy(target, b.packed[source*w.words:])
		if w.eval.packing.Patch(before, changes[i].After.Bytes(), target) != packing.NeedsCheck {
			continue
		}
		w.eval.next = changes[i].After
		problem := w.checkAndPack(before, target, system.Position{})
		if problem != nil {
			b.current = source
			panic("a field left its Domain")
		}
	}
}

// judge adds the status and the atoms of each source to the batch.
func (b *block[S]) judge(ctx context.Context) {
	w := b.worker
	batch, atomWords := &w.out.batch, w.info.AtomWords()
	for i := range b.sources {
		final, stuck := system.Status(^b.forced>>i&1), system.Status(^b.moving>>i&1)
		batch.Status = append(batch.Status, final*system.Final|stuck*system.Stuck)
	}
	first, added := len(batch.Atoms), len(b.sources)*atomWords
	batch.Atoms = slices.Grow(batch.Atoms, added)[:first+added]
	atoms := batch.Atoms[first:]
	clear(atoms)
	for _, atom := range w.everywhere {
		holding := b.satisfying(ctx, w.atoms[atom])
		for i := range b.sources {
			atoms[i*atomWords+int(atom>>6)] |= holding >> i & 1 << (atom & 63)
		}
	}
	for _, atom := range w.atEnd {
		for i := range b.sources {
			b.current = i
			if b.forced>>i&1 == 0 && w.limiter.proceeds(ctx) && w.atoms[atom](&b.sources[i].State) {
				atoms[i*atomWords+int(atom>>6)] |= 1 << (atom & 63)
			}
		}
	}
}
