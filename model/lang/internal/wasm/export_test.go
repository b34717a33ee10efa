package wasm

import (
	"testing"

	"github.com/mc/mc/model/lang/internal/core"
)

// Instructions returns the first byte of each instruction in a program's translation.
func Instructions(t *testing.T, program *core.Program) (ops []byte) {
	t.Helper()
	m := Module{compiled: &compiled{}}
	if err := m.translate(t.Context(), program); err != nil {
		t.Fatal(err)
	}
	// Each operand is a number in LEB128, whose last byte is below 0x80.
	operands := map[byte]int{
		opBlock: 1, opLoop: 1, opIf: 1, opBr: 1, opBrIf: 1, opCall: 1, opGet: 1, opSet: 1, opTee: 1,
		i32Const: 1, i64Const: 1, i32Load: 2, i64Load: 2, i32Store: 2, i64Store: 2, opVector: 3,
	}
	for _, f := range m.code.functions {
		pending := 0
		for _, b := range f.code {
			if pending == 0 {
				ops = append(ops, b)
				pending = operands[b]
			} else if b < 0x80 {
				pending--
			}
		}
	}
	return ops
}

// Slice returns the fuel that an engine spends before it comes back to Go.
func Slice(e *Engine) uint64 { return uint64(e.module.slice()) }
