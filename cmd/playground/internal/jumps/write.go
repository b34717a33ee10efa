package jumps

import (
	"encoding/binary"
	"slices"
)

type writer struct {
	*function
	out []byte
	// labels are those that are open around a segment, from the outside in.
	labels []label
}

// A label is a block, at whose end a span begins, or else the loop of a span.
type label struct {
	span
	isLoop bool
}

// write returns the body of a function.
func write(locals []byte, f *function) []byte {
	w := &writer{function: f, out: slices.Clone(locals)}
	w.copy(f.prologue)
	all := span{0, len(f.segments) - 1}
	w.sequence(all, w.parts(all))
	w.copy(f.epilogue)
	return w.out
}

func (w *writer) copy(code []instruction) {
	for _, i := range code {
		w.op(i.bytes...)
	}
}

func (w *writer) op(bytes ...byte) { w.out = append(w.out, bytes...) }

func (w *writer) number(n int) { w.out = binary.AppendUvarint(w.out, uint64(n)) }

// constant writes an i32 that is not negative, in signed LEB128.
func (w *writer) constant(n int) {
	w.op(i32Const)
	for ; n > 63; n >>= 7 {
		w.op(byte(n) | 0x80)
	}
	w.op(byte(n))
}

func (w *writer) open(op byte, s span) {
	w.op(op, typeNone)
	w.labels = append(w.labels, label{s, op == opLoop})
}

func (w *writer) close() {
	w.op(opEnd)
	w.labels = w.labels[:len(w.labels)-1]
}

// parts divides a span into its outermost loops, and the segments between them.
func (w *writer) parts(s span) (parts []label) {
	for first := s.first; first <= s.last; {
		end := w.segments[first].loopEnd
		parts = append(parts, label{span{first, max(first, end)}, end != noLoop})
		first = max(first, end) + 1
	}
	return parts
}

// sequence writes the parts of a span, with a block that ends before each that something jumps to.
func (w *writer) sequence(whole span, parts []label) {
	hasBlock := func(part label) bool { return part.first > whole.first && w.enters(part.first, part.span) }
	for _, part := range slices.Backward(parts) {
		if hasBlock(part) {
			w.open(opBlock, part.span)
		}
	}
	if w.needsTable(whole) {
		w.dispatch(whole, parts[0].span)
	}
	for _, part := range parts {
		if hasBlock(part) {
			w.prepareEntry(part.span, part.first) // for falling through
			w.close()
		}
		if !part.isLoop {
			w.segment(part.first)
			continue
		}
		w.open(opLoop, part.span)
		head := label{span: span{part.first, part.first}}
		w.sequence(part.span, append([]label{head}, w.parts(span{part.first + 1, part.last})...))
		w.close()
	}
}

// dispatch branches to the part of a span that the counter names. Mostly that is the first, which needs no table.
// A counter that was thought impossible traps.
func (w *writer) dispatch(whole, firstPart span) {
	least := w.segments[whole.first].counter
	w.open(opBlock, firstPart)
	w.op(opBlock, typeNone, opGet, counter)
	if least == 0 {
		w.op(i32Eqz, opBrIf, 1, opGet, counter)
	} else {
		w.constant(least)
		w.op(i32Eq, opBrIf, 1, opGet, counter)
		w.constant(least)
		w.op(i32Sub)
	}
	const trap = 0
	var labels []int
	for _, target := range w.table[least:] {
		label := trap
		if whole.has(target) && w.segments[target].earliest < whole.first {
			label, _ = w.find(target, false)
			label++
		}
		labels = append(labels, label)
		if target > whole.last {
			break
		}
	}
	w.op(opBrTable)
	w.number(len(labels) - 1)
	for _, label := range labels {
		w.number(label)
	}
	w.op(opEnd, opUnreachable)
	w.close()
}

// find returns the depth and the span of the loop that begins with a segment, or of the block that leads to it.
func (w *writer) find(target int, isLoop bool) (depth int, s span) {
	i := slices.IndexFunc(w.labels, func(l label) bool {
		return l.isLoop == isLoop && (l.first == target || !isLoop && l.has(target))
	})
	return len(w.labels) - 1 - i, w.labels[i].span
}

// prepareEntry sets the counter on the way to a segment in a span, if the span will look at it.
func (w *writer) prepareEntry(s span, target int) {
	if w.needsTable(s) {
		w.constant(w.segments[target].counter)
		w.op(opSet, counter)
	}
}

func (w *writer) segment(s int) {
	steps, nesting := w.segments[s].steps, 0
	for i := 0; i < len(steps); i++ {
		step := steps[i]
		switch {
		case step.is(opIf, typeNone) && steps[i+1].op == opJump && steps[i+2].op == opEnd:
			w.jump(opBrIf, s, steps[i+1].operand, nesting)
			i += 2
		case step.op == opJump:
			w.jump(opBr, s, step.operand, nesting)
		case step.op == opLeaveIf:
			w.op(opBrIf)
			w.number(nesting + len(w.labels) + step.operand)
		default:
			w.op(step.bytes...)
			if step.opens() {
				nesting++
			} else if step.op == opEnd {
				nesting--
			}
		}
	}
}

// jump writes a br or br_if. If that is not taken the counter may have been set in vain, which does no harm.
func (w *writer) jump(op byte, from, to, nesting int) {
	depth, entered := w.find(to, to <= from)
	w.prepareEntry(entered, to)
	w.op(op)
	w.number(nesting + depth)
}
