package wasm

import (
	"encoding/binary"
	"slices"
)

// code is the functions of a module with one memory. Each takes four i32s and returns
// one, except pollFunction, which takes nothing and is not listed.
type code struct {
	functions []*assembler
	exports   [][]byte
	hasDriver [driverCount]bool

	bytes           int // of all functions
	longestFunction int
	longestLoop     int
}

const functionParams = 4

// The functions that others call by number.
const (
	pollFunction = iota
	copyFunction
)

// add returns the number of the new function.
func (c *code) add(a *assembler) int {
	c.functions = append(c.functions, a)
	c.bytes += len(a.code)
	c.longestFunction = max(c.longestFunction, len(a.code))
	c.longestLoop = max(c.longestLoop, a.longestLoop)
	return len(c.functions)
}

func (c *code) export(driver driverID, function int) {
	c.exports = append(c.exports, exportEntry(driver.name(), kindFunc, function))
	c.hasDriver[driver] = true
}

// The sections of a module, and the kinds of import and export.
const (
	typeSection, importSection, functionSection = 1, 2, 3
	memorySection, exportSection, codeSection   = 5, 7, 10

	globalSection = 6

	kindFunc, kindMemory, kindGlobal = 0, 2, 3
)

// globalEntry is what the global section says of a mutable i32 that starts at 0.
var globalEntry = []byte{typeI32, 1, i32Const, 0, opEnd}

// encode returns the module with fuelCheck wherever fuel is spent. The
// polling form imports pollFunction. The plain form has a stub, which it never calls.
func (c *code) encode(fuelCheck []byte, polling bool) []byte {
	const ordinaryType, pollType = 0, 1
	var imports, signatures, bodies [][]byte
	if polling {
		imports = append(imports, importEntry(pollName, kindFunc, pollType))
	} else {
		stub := &assembler{}
		stub.i32(0)
		signatures = append(signatures, []byte{pollType})
		bodies = append(bodies, sized(stub.body(nil)))
	}
	for _, f := range c.functions {
		signatures = append(signatures, []byte{ordinaryType})
		bodies = append(bodies, sized(f.body(fuelCheck)))
	}

	limits := []byte{0, 1} // one page or more
	var memories, globals, exports [][]byte
	if sharesMemory {
		imports = append(imports, append(importEntry(memoryName, kindMemory), limits...))
		globals = append(globals, globalEntry) // the base
	} else {
		memories = append(memories, limits)
		globals, exports = controlEntries()
	}

	out := []byte("\x00asm\x01\x00\x00\x00")
	section := func(id byte, items ...[]byte) {
		count := binary.AppendUvarint(nil, uint64(len(items)))
		size := len(count)
		for _, item := range items {
			size += len(item)
		}
		out = binary.AppendUvarint(append(out, id), uint64(size))
		out = append(slices.Grow(out, size), count...)
		for _, item := range items {
			out = append(out, item...)
		}
	}
	section(typeSection,
		[]byte{typeFunc, functionParams, typeI32, typeI32, typeI32, typeI32, 1, typeI32},
		[]byte{typeFunc, 0, 1, typeI32})
	section(importSection, imports...)
	section(functionSection, signatures...)
	section(memorySection, memories...)
	section(globalSection, globals...)
	section(exportSection, append(exports, c.exports...)...)
	section(codeSection, bodies...)
	return out
}

func (a *assembler) body(fuelCheck []byte) []byte {
	body := binary.AppendUvarint(nil, uint64(len(a.locals)))
	for _, typ := range a.locals {
		body = append(body, 1, typ)
	}
	done := 0
	for _, at := range a.fuelChecks {
		body = append(append(body, a.code[done:at]...), fuelCheck...)
		done = at
	}
	return append(append(body, a.code[done:]...), opEnd)
}

// importEntry returns what the import section says of something that the host provides.
func importEntry(name string, description ...byte) []byte {
	return slices.Concat(sized([]byte(hostName)), sized([]byte(name)), description)
}

// exportEntry returns what the export section says of a function or a global.
func exportEntry(name string, kind byte, index int) []byte {
	return binary.AppendUvarint(append(sized([]byte(name)), kind), uint64(index))
}

func sized(content []byte) []byte {
	return append(binary.AppendUvarint(nil, uint64(len(content))), content...)
}
