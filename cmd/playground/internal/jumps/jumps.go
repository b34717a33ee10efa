// Package jumps makes a program that Go has compiled to WebAssembly faster, by giving it real branches and loops.
//
// WebAssembly has no goto. So Go cuts a function into segments, and puts them in one loop that begins with a branch
// table. To jump, it stores a number in local 0, the program counter, and goes round the loop. Every if and for then
// costs an indirect branch, and hides the flow of control from the browser's optimiser.
//
// Here a jump forwards becomes a branch out of a block, and a jump backwards a branch to a loop of its own. The table
// remains for resuming a goroutine after a call, and for entering a loop in its middle.
package jumps

import (
	"bytes"
	"encoding/binary"
	"errors"
)

const (
	magic       = "\x00asm\x01\x00\x00\x00"
	codeSection = 10
)

var errMalformed = errors.New("the program is not WebAssembly as Go writes it")

// Straighten returns a module that does the same as one that Go has linked. A function that
// lacks the shape that Go's compiler gives it, such as one written in assembly, stays as it is.
func Straighten(module []byte) ([]byte, error) {
	sections, found := bytes.CutPrefix(module, []byte(magic))
	if !found {
		return nil, errMalformed
	}
	out, r := []byte(magic), &reader{rest: sections}
	for r.more() {
		id, content := r.byte(), r.sized()
		if id == codeSection {
			var err error
			content, err = straightenCode(content)
			if err != nil {
				return nil, err
			}
		}
		out = appendSized(append(out, id), content)
	}
	return out, r.err
}

func straightenCode(section []byte) ([]byte, error) {
	r := &reader{rest: section}
	out := binary.AppendUvarint(nil, uint64(r.number()))
	for r.more() {
		body := r.sized()
		locals, code, err := decodeBody(body)
		if err != nil {
			return nil, err
		}
		if f, fits := parse(code); fits {
			body = write(locals, f)
		}
		out = appendSized(out, body)
	}
	return out, r.err
}

func appendSized(to, content []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(content))), content...)
}
