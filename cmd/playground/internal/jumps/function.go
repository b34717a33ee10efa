package jumps

import "slices"

// counter is the local that holds the program counter.
const counter = 0

// The steps of a segment are instructions, and these two.
const (
	// opJump goes to the segment that is its operand.
	opJump = 0xf0 + iota
	// opLeaveIf is a br_if to a label outside all segments, from which its operand counts. It follows a
	// call, and unwinds the stack so that another goroutine can run.
	opLeaveIf
)

// A function is one of this shape. The loop is missing if nothing jumps.
//
//	prologue
//	loop
//	  block ... block  local.get 0  br_table  end
//	  segment 0  end
//	  ...
//	  last segment
//	end
//	epilogue
type function struct {
	prologue, epilogue []instruction
	segments           []segment
	// table gives the segment for each value of the counter. Its last entry stands for all greater values too.
	table []int
}

type segment struct {
	steps []instruction
	// counter is the least value of the counter that leads here.
	counter int
	// earliest is the first segment that jumps here from before. It is resumed if the runtime may
	// start here, and otherwise this segment's own number.
	earliest int
	// loopEnd is the last segment of the loop that begins here, or noLoop.
	loopEnd int
}

const resumed, noLoop = -1, -1

// parse reports whether some code has the shape of a function.
func parse(code []instruction) (f *function, fits bool) {
	at := slices.IndexFunc(code, func(i instruction) bool { return i.op == opBrTable })
	if at < 1 || at+1 == len(code) || !code[at-1].is(opGet, counter) || code[at+1].op != opEnd {
		return nil, false
	}
	f = &function{table: code[at].labels()}
	count := f.table[len(f.table)-1] + 1
	first := at - 1 - count
	isNoBlock := func(i instruction) bool { return !i.is(opBlock, typeNone) }
	if count < 1 || first < 0 || slices.ContainsFunc(code[first:at-1], isNoBlock) || !slices.IsSorted(f.table) {
		return nil, false
	}
	loops := first > 0 && code[first-1].is(opLoop, typeNone)
	if loops {
		first--
	}
	f.prologue = code[:first]
	for s := range count {
		counter, found := slices.BinarySearch(f.table, s)
		if !found {
			return nil, false
		}
		f.segments = append(f.segments, segment{counter: counter, earliest: s, loopEnd: noLoop})
	}
	f.segments[0].earliest = resumed

	rest := code[at+2:]
	for s := range count {
		rest, fits = f.readSegment(s, rest, loops)
		if !fits {
			return nil, false
		}
		if s < count-1 || loops {
			rest = rest[1:]
		}
	}
	f.epilogue = rest
	f.nestLoops()
	return f, true
}

// readSegment reads up to the end instruction that follows segment s, and returns the code from there on.
func (f *function) readSegment(s int, code []instruction, loops bool) (rest []instruction, fits bool) {
	// The labels around the segment are the blocks of later ones, then the loop, and then those outside.
	loop := len(f.segments) - 1 - s
	outside := loop
	if loops {
		outside++
	}
	var steps []instruction
	depth := 0
	for i, step := range code {
		label := step.operand - depth
		switch {
		case step.opens():
			depth++
		case step.op == opEnd && depth == 0:
			f.segments[s].steps = steps
			return code[i:], true
		case step.op == opEnd:
			depth--
		case step.op == opBrTable, step.is(opGet, counter) && !usesCounterAsScratch(steps):
			return nil, false
		case step.op != opBr && step.op != opBrIf || label < 0:
		case step.op == opBrIf && label >= outside:
			step = instruction{op: opLeaveIf, operand: label - outside}
			if depth == 0 {
				f.noteCall(s)
			}
		case step.op == opBr && loops && label == loop && setsCounter(steps):
			target := f.table[min(steps[len(steps)-2].operand, len(f.table)-1)]
			steps, step = steps[:len(steps)-2], instruction{op: opJump, operand: target}
			f.noteJump(s, target)
		default:
			return nil, false
		}
		steps = append(steps, step)
	}
	return nil, false
}

func setsCounter(steps []instruction) bool {
	n := len(steps)
	return n >= 2 && steps[n-2].op == i32Const && steps[n-2].operand >= 0 && steps[n-1].is(opSet, counter)
}

// usesCounterAsScratch reports whether the counter has just been given the index of an indirect call.
func usesCounterAsScratch(steps []instruction) bool {
	n := len(steps)
	return n >= 2 && steps[n-2].is(opSet, counter) && steps[n-1].op == i32Const
}

// noteCall marks where a goroutine may resume: after the call that ends segment s or, if that runs the deferred calls
// after a panic, before it. A call inside an if never returns, or grows the stack and starts the function again.
func (f *function) noteCall(s int) {
	f.segments[s].earliest = resumed
	f.segments[min(s+1, len(f.segments)-1)].earliest = resumed
}

func (f *function) noteJump(from, to int) {
	target := &f.segments[to]
	if from < to {
		target.earliest = min(target.earliest, from)
	} else {
		target.loopEnd = max(target.loopEnd, from)
	}
}

// nestLoops lengthens each loop to hold all of any loop that begins in it.
func (f *function) nestLoops() {
	for s := range slices.Backward(f.segments) {
		outer := &f.segments[s]
		for inner := s + 1; inner <= outer.loopEnd; inner++ {
			outer.loopEnd = max(outer.loopEnd, f.segments[inner].loopEnd)
		}
	}
}

// A span is one segment, or those of a loop, or all.
type span struct{ first, last int }

func (s span) has(segment int) bool { return s.first <= segment && segment <= s.last }

// enters reports whether something before the segment start jumps to, or resumes at, one of a span.
func (f *function) enters(start int, s span) bool {
	return slices.ContainsFunc(f.segments[s.first:s.last+1], func(g segment) bool { return g.earliest < start })
}

// needsTable reports whether a span may be entered in its middle. Then the counter must be set on every way in.
func (f *function) needsTable(s span) bool { return f.enters(s.first, span{s.first + 1, s.last}) }
