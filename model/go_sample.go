package model

import (
	"context"
	"math/rand/v2"
	"slices"
	"unsafe"
)

// The sample is small beside any search whose memory matters.
const sampleEdges = 1 << 14

// sample dives through some states, and returns the bits seen in each byte. It
// takes every step twice, which catches most code that is not deterministic
// before it can spoil a verdict.
func (m *goModel[S]) sample() ([]byte, error) {
	system := m.laidOut(m.shape.fullWidths())
	w := system.worker(&goProgram[S]{goSystem: system})
	w.careful, w.central = true, true // a joint step writes nothing that its moves do not

	bits := slices.Clone(m.domainBits)
	var open []State
	var scratch cell[S]
	known := map[string]bool{}
	edges := 0
	meet := func() {
		edges += len(w.branches) + 1
		for _, b := range w.branches {
			if b.problem != nil {
				continue
			}
			target := w.target(&b)
			system.packing.unpack(target, scratch.bytes())
			for i, value := range scratch.bytes() {
				bits[i] |= value
			}
			key := string(unsafe.Slice((*byte)(unsafe.Pointer(&target[0])), 8*len(target)))
			if inside, _ := w.within(target); inside && !known[key] {
				known[key] = true
				open = append(open, slices.Clone(target))
			}
		}
	}
	ctx := context.Background()
	if err := w.start(ctx, func() bool { meet(); return false }); err != nil {
		return nil, err
	}

	random := rand.New(rand.NewPCG(1, 1))
	for fresh := len(open); len(open) > 0 && edges < sampleEdges; {
		// Go on from a new successor if there is one, and else from anywhere.
		if fresh == 0 {
			fresh = len(open)
		}
		last := len(open) - 1
		pick := last - random.IntN(fresh)
		state := open[pick]
		open[pick], open = open[last], open[:last]
		if err := w.expandAgreeing(ctx, state, 2); err != nil {
			return nil, err
		}
		meet()
		fresh = len(open) - last
	}
	return bits, nil
}
