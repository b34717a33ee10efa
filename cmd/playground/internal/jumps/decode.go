package jumps

import (
	"cmp"
	"encoding/binary"
	"fmt"
)

// The instructions that matter here, from the WebAssembly core specification.
const (
	opUnreachable, opBlock, opLoop, opIf, opElse, opEnd = 0x00, 0x02, 0x03, 0x04, 0x05, 0x0b
	opBr, opBrIf, opBrTable, opCall, opCallIndirect     = 0x0c, 0x0d, 0x0e, 0x10, 0x11
	opGet, opSet, opGlobalSet                           = 0x20, 0x21, 0x24
	opFirstLoad, opLastStore, opMemorySize              = 0x28, 0x3e, 0x3f
	i32Const, i64Const, f32Const, f64Const              = 0x41, 0x42, 0x43, 0x44
	i32Eqz, i32Eq, i32Sub, opLastNumeric                = 0x45, 0x46, 0x6b, 0xc4
	opPrefix, lastTruncation, memoryCopy, memoryFill    = 0xfc, 7, 10, 11

	typeNone = 0x40
)

type instruction struct {
	op byte
	// operand is the first, such as a label or a local. It is wrong for a negative constant.
	operand int
	bytes   []byte
}

func (i instruction) is(op byte, operand int) bool { return i.op == op && i.operand == operand }

func (i instruction) opens() bool { return i.op == opBlock || i.op == opLoop || i.op == opIf }

// labels returns those of a br_table. The last is its default.
func (i instruction) labels() []int {
	r := &reader{rest: i.bytes[1:]}
	labels := make([]int, r.number()+1)
	for j := range labels {
		labels[j] = r.number()
	}
	return labels
}

// A reader keeps its first error, and then reads zeros.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) more() bool { return len(r.rest) > 0 }

func (r *reader) fail(err error) { r.rest, r.err = nil, cmp.Or(r.err, err) }

func (r *reader) take(n int) []byte {
	if n < 0 || n > len(r.rest) {
		r.fail(errMalformed)
		return []byte{0}
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) byte() byte    { return r.take(1)[0] }
func (r *reader) sized() []byte { return r.take(r.number()) }

// number reads LEB128, signed or not, as if it were unsigned.
func (r *reader) number() (n int) {
	for shift := 0; shift < 7*binary.MaxVarintLen64; shift += 7 {
		b := r.byte()
		n |= int(b&0x7f) << shift
		if b < 0x80 {
			return n
		}
	}
	r.fail(errMalformed)
	return 0
}

// decodeBody parts a function into the declaration of its locals, and its instructions.
func decodeBody(body []byte) (locals []byte, code []instruction, err error) {
	r := &reader{rest: body}
	for groups := r.number(); groups > 0 && r.more(); groups-- {
		r.number() // how many
		r.byte()   // their type
	}
	locals = body[:len(body)-len(r.rest)]
	for r.more() {
		start := r.rest
		op := r.byte()
		operand := r.operands(op)
		code = append(code, instruction{op, operand, start[:len(start)-len(r.rest)]})
	}
	return locals, code, r.err
}

// operands reads those of an instruction, and returns the first.
func (r *reader) operands(op byte) (first int) {
	const opNop, opReturn, opDrop, opSelect = 0x01, 0x0f, 0x1a, 0x1b
	switch {
	case op == opUnreachable, op == opNop, op == opElse, op == opEnd, op == opReturn, op == opDrop, op == opSelect,
		i32Eqz <= op && op <= opLastNumeric:
	case op == opBlock, op == opLoop, op == opIf, op == opBr, op == opBrIf, op == opCall,
		opGet <= op && op <= opGlobalSet, opMemorySize <= op && op <= i64Const:
		first = r.number()
	case op == opCallIndirect, opFirstLoad <= op && op <= opLastStore:
		first = r.number()
		r.number()
	case op == opBrTable:
		for labels := r.number(); labels >= 0 && r.err == nil; labels-- {
			r.number()
		}
	case op == f32Const:
		r.take(4)
	case op == f64Const:
		r.take(8)
	case op == opPrefix:
		first = r.number()
		if first == memoryCopy {
			r.take(2)
		} else if first == memoryFill {
			r.take(1)
		} else if first > lastTruncation {
			r.fail(fmt.Errorf("the program has the unknown instruction %#x %d", op, first))
		}
	default:
		r.fail(fmt.Errorf("the program has the unknown instruction %#x", op))
	}
	return first
}
