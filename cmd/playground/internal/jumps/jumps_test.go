package jumps

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tetratelabs/wazero"
)

const i32Add, i32Mul, i32And, i32ShrU, opReturn, typeI32 = 0x6a, 0x6c, 0x71, 0x76, 0x0f, 0x7f

// The locals of a random function, after the counter.
const path, fuel = 1, 2

// randomFunction returns a body in Go's shape, and the counters at which it may be resumed. Each segment mixes its
// number into the result, which so tells the path that was taken. Two counters lead to each segment.
func randomFunction(random *rand.Rand) (body []byte, entries []int) {
	count := 2 + random.IntN(12)
	body = []byte{1, 1, typeI32, opBlock, typeNone, opLoop, typeNone}
	body = append(body, bytes.Repeat([]byte{opBlock, typeNone}, count)...)
	body = append(body, opGet, counter, opBrTable, byte(2*count-1))
	for c := range 2 * count {
		body = append(body, byte(c/2))
	}
	entries = []int{0, 1}
	for s := range count {
		loop := byte(count - 1 - s)
		jump := func(nesting byte) []byte {
			return []byte{i32Const, byte(random.IntN(2 * count)), opSet, counter, opBr, loop + nesting}
		}
		body = append(body, opEnd,
			opGet, path, i32Const, 37, i32Mul, i32Const, byte(s), i32Add, opSet, path,
			opGet, fuel, i32Const, 1, i32Add, opSet, fuel,
			opGet, fuel, i32Const, 60, i32Eq, opIf, typeNone, opGet, path, opReturn, opEnd)
		bit := []byte{opGet, path, i32Const, byte(2 + random.IntN(8)), i32ShrU, i32Const, 1, i32And}
		switch random.IntN(5) {
		case 0:
			body = append(body, jump(0)...)
		case 1, 2:
			body = slices.Concat(body, bit, []byte{opIf, typeNone}, jump(1), []byte{opEnd})
		case 3: // a call, which now and then unwinds
			body = append(body, opGet, path, i32Const, 15, i32And, i32Eqz, opBrIf, loop+1)
			entries = append(entries, 2*s, 2*s+2, 2*s+3)
		}
	}
	return append(body, opGet, path, opReturn, opEnd, opUnreachable, opEnd, opGet, fuel, opEnd), entries
}

// moduleOf exports a function of the counter and a seed as "f".
func moduleOf(body []byte) []byte {
	head := magic + "\x01\x07\x01\x60\x02\x7f\x7f\x01\x7f" + "\x03\x02\x01\x00" + "\x07\x05\x01\x01f\x00\x00"
	return appendSized(append([]byte(head), codeSection), appendSized([]byte{1}, body))
}

func TestRandomFunctionsTakeTheSamePaths(t *testing.T) {
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	results := func(module []byte, entries []int) (all []uint32) {
		instance, err := runtime.InstantiateWithConfig(t.Context(), module, wazero.NewModuleConfig().WithName(""))
		if err != nil {
			t.Fatalf("%v in %x", err, module)
		}
		for _, entry := range entries {
			for seed := range uint64(8) {
				result, err := instance.ExportedFunction("f").Call(t.Context(), uint64(entry), seed*977)
				if err != nil {
					t.Fatalf("%v from %d in %x", err, entry, module)
				}
				all = append(all, uint32(result[0]))
			}
		}
		return all
	}
	for seed := range uint64(1000) {
		body, entries := randomFunction(rand.New(rand.NewPCG(seed, 0)))
		before := moduleOf(body)
		after, err := Straighten(before)
		if err != nil || bytes.Equal(before, after) {
			t.Fatalf("seed %d: the function was not changed: %v", seed, err)
		}
		if got, want := results(after, entries), results(before, entries); !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

func TestOtherShapesStayAndDamageIsRefused(t *testing.T) {
	plain := moduleOf([]byte{0, opGet, path, opEnd})
	if after, err := Straighten(plain); err != nil || !bytes.Equal(after, plain) {
		t.Errorf("got %x and %v", after, err)
	}
	for _, damaged := range [][]byte{nil, plain[:len(plain)-1], moduleOf([]byte{0, 0xfd, opEnd})} {
		if _, err := Straighten(damaged); err == nil {
			t.Errorf("%x was accepted", damaged)
		}
	}
}
