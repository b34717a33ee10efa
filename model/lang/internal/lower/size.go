package lower

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
)

// CollectionLimit is the most elements that a collection or link may hold.
const CollectionLimit = 1024

// A size is one number that the layout depends on, and that a run may outgrow.
type size struct {
	index int
	kind  sizeKind
	what  string
	// value is the most that fits. A magnitude too large for an int, as on 32-bit
	// machines, has minus its number of bits instead.
	value int
	// family is shared by the links between two kinds of process.
	family string
}

// most returns the greatest amount that fits.
func (s *size) most() int64 {
	if s.value < 0 {
		return core.Mask(-s.value)
	}
	return int64(s.value)
}

// width returns the number of bits in a magnitude.
func (s *size) width() int { return bits.Len64(uint64(s.most())) }

// magnitudeOf returns the value of a magnitude with some number of bits.
func magnitudeOf(width int) int {
	if width >= bits.UintSize {
		return -min(width, 63)
	}
	return int(core.Mask(width))
}

type sizeKind uint8

const (
	magnitude sizeKind = iota // how far an integer goes above 0, or below it
	capacity
	scratchCapacity // of collections that are not part of the state
)

// The sizes that a first layout has: roomy, so that a probe seldom outgrows them.
const (
	roomyMagnitude = 1<<12 - 1
	roomyCapacity  = 4
)

// counterBits is the width from which an integer is taken for a counter.
const counterBits = 5

// size returns the size with a key, making it on first use.
func (y *Layout) size(key, what string, kind sizeKind, roomy int) *size {
	s := y.sizeByKey[key]
	if s == nil {
		s = &size{index: len(y.sizes), kind: kind, what: what, value: roomy}
		if s.index < len(y.given) {
			s.value = max(y.given[s.index], -63)
		}
		if kind != magnitude {
			s.value = min(max(s.value, 0), CollectionLimit)
		}
		y.sizes, y.sizeByKey[key] = append(y.sizes, s), s
	}
	return s
}

// Sizes returns the numbers from which Instance.Layout makes this layout again.
func (y *Layout) Sizes() []int {
	values := make([]int, len(y.sizes))
	for i, s := range y.sizes {
		values[i] = s.value
	}
	return values
}

// Fixed reports that nothing in the state depends on a size.
func (y *Layout) Fixed() bool { return len(y.sizes) == 1 }

// Fitted returns the sizes that just hold what a probe saw. An integer that was
// still rising, from its earlier mark, gets room to go on.
func (y *Layout) Fitted(earlier, marks []int64) []int {
	values := y.Sizes()
	for i, s := range y.sizes {
		switch s.kind {
		case magnitude:
			width := bits.Len64(uint64(marks[i]))
			if marks[i] > earlier[i] && width >= counterBits {
				width = y.counterWidth(width)
			}
			values[i] = magnitudeOf(width)
		case capacity:
			values[i] = int(marks[i])
		}
	}
	return values
}

// counterWidth guesses how wide a counter gets that has outgrown some bits. Most
// count up to a parameter.
func (y *Layout) counterWidth(width int) int {
	guess := 64
	for _, param := range y.Params {
		if limit := bits.Len64(uint64(param.Value.Int)); limit > width {
			guess = min(guess, limit)
		}
	}
	if guess == 64 {
		return min(2*width, 63)
	}
	return guess
}

// Wider returns the sizes to try after one was outgrown, and what grew. While
// probing, room costs little and a new start much, so the step is greater.
func (y *Layout) Wider(index int, probing bool) (values []int, what string) {
	values, grown := y.Sizes(), y.sizes[index]
	if grown.kind == magnitude {
		width := grown.width()
		values[index] = magnitudeOf(width + max(width/2, 1))
		// Counters tend to rise far, and together.
		for i, s := range y.sizes {
			if s.kind == magnitude && width >= counterBits && (s == grown || !probing && s.width() == width) {
				values[i] = magnitudeOf(y.counterWidth(width))
			}
		}
		return values, grown.what
	}
	step := max(grown.value/2, 1)
	if probing || grown.value >= 16 {
		step = max(grown.value, roomyCapacity)
	}
	if probing && grown.value > 0 {
		// What holds more than a few often holds one for each process.
		step = max(step, min(len(y.processes), largeCapacity-1)-grown.value)
	}
	// Links that were alike so far are likely to grow alike, and long ones as long as any.
	room := min(grown.value+step, CollectionLimit)
	var growing []*size
	for _, s := range y.sizes {
		if s == grown || s.family != "" && s.family == grown.family && (s.value == grown.value || min(s.value, grown.value) >= roomyCapacity) {
			growing, room = append(growing, s), max(room, s.value)
		}
	}
	for _, s := range growing {
		values[s.index] = room
	}
	return values, grown.what
}

const largeCapacity = 64

// Large reports that a size has grown so far that probing further would not pay.
func (y *Layout) Large() bool {
	return slices.ContainsFunc(y.sizes, func(s *size) bool { return s.kind != magnitude && s.value >= largeCapacity })
}

// need ends a run, where when is true, if amount is more than a size allows.
func (l *lowering) need(s *size, amount, when *core.Expr) {
	l.outgrow(s, l.And(when, l.Lt(l.Const(s.most()), amount)))
	l.mark(s, amount, when)
}

func (l *lowering) outgrow(s *size, cond *core.Expr) {
	switch {
	case cond == core.False:
	case s.kind != magnitude && s.value == CollectionLimit:
		l.stop(cond, Overflowed, fmt.Sprintf("%s grew past %d elements", s.what, CollectionLimit), nil)
	case l.folding:
		l.outgrown = s
		l.refuse(l.at, "%s is too large", s.what)
	default:
		l.When(cond, core.Check, l.event(&Event{Kind: Outgrew, Size: s.index}))
	}
}

func (l *lowering) mark(s *size, amount, when *core.Expr) {
	if x := l.Select(when, amount, core.False); l.detail.Probe && x.Hi > 0 {
		l.Emit(&core.Stmt{Op: core.Mark, N: s.index, X: x})
	}
}

// below is how far under 0 an integer lies. The least integer counts as one more.
func (l *lowering) below(x *core.Expr) *core.Expr {
	return l.Sub(core.False, l.Max(x, l.Const(-math.MaxInt64)))
}
