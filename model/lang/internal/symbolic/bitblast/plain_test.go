package bitblast_test

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
)

// A plain run gives an attempt the meaning that package core states, on numbers. It uses no bounds.
type plain struct {
	table   []int64
	regions map[core.Region][]uint64
	temps   map[int64]int64
	// picks has the ways to take, and counts how many there were at each Pick so far.
	picks, counts []int64
	notes         string
}

// An ending is how a block is left.
type ending int

const (
	fellThrough ending = iota
	broke
	dropped
	checked
)

// plainEdges returns the notes and the target of each edge of an attempt, sorted.
func plainEdges(program *core.Program, source []uint64) (edges []string) {
	for picks := []int64{}; ; {
		p := &plain{table: program.Table, temps: map[int64]int64{}, picks: picks, regions: map[core.Region][]uint64{
			core.Source: source, core.Target: slices.Clone(source), core.Cells: make([]uint64, 256),
		}}
		switch p.block(program.Expand[0].Body) {
		case fellThrough:
			edges = append(edges, fmt.Sprint(p.notes, p.regions[core.Target]))
		case checked:
			edges = append(edges, p.notes)
		}
		picks = p.picks
		for len(picks) > 0 && picks[len(picks)-1] == p.counts[len(picks)-1]-1 {
			picks = picks[:len(picks)-1]
		}
		if len(picks) == 0 {
			slices.Sort(edges)
			return edges
		}
		picks[len(picks)-1]++
	}
}

func (p *plain) block(block []*core.Stmt) ending {
	for _, s := range block {
		if end := p.stmt(s); end != fellThrough {
			return end
		}
	}
	return fellThrough
}

func (p *plain) stmt(s *core.Stmt) ending {
	x, region := p.value(s.X), p.regions[s.Region]
	switch s.Op {
	case core.Load:
		p.temps[s.Temp] = read(region, s.Offset, s.Width)
	case core.Store:
		write(region, s.Offset, s.Width, x)
	case core.LoadAt:
		p.temps[s.Temp] = read(region, int(p.value(s.Args[0])), bits.Len64(uint64(p.value(s.Args[1]))))
	case core.StoreAt:
		write(region, int(p.value(s.Args[0])), bits.Len64(uint64(p.value(s.Args[1]))), x)
	case core.Lookup:
		p.temps[s.Temp] = p.table[s.N+int(x)]
	case core.Let:
		p.temps[s.Temp] = x
	case core.If:
		return p.block(either(x != 0, s.Body, s.Else))
	case core.Loop:
		for {
			if end := p.block(s.Body); end != fellThrough {
				return either(end == broke, fellThrough, end)
			}
		}
	case core.Break:
		return either(x != 0, broke, fellThrough)
	case core.Drop:
		return either(x != 0, dropped, fellThrough)
	case core.Pick:
		if len(p.counts) == len(p.picks) {
			p.picks = append(p.picks, 0)
		}
		p.temps[s.Temp] = p.picks[len(p.counts)]
		p.counts = append(p.counts, x)
	case core.Note:
		p.notes += fmt.Sprint(int64(s.N)+p.value(s.Plus), []int64{p.value(s.Args[0])})
	case core.Check:
		if x != 0 {
			p.notes += fmt.Sprint(s.N, []int64{})
			return checked
		}
	}
	return fellThrough
}

func (p *plain) value(e *core.Expr) int64 {
	if e == nil {
		return 0
	}
	a, b, c := p.value(e.A), p.value(e.B), p.value(e.C)
	truth := func(holds bool) int64 { return either[int64](holds, 1, 0) }
	switch e.Op {
	case core.Const:
		return e.K
	case core.Field:
		return read(p.regions[core.Source], int(e.K), e.Width)
	case core.Temp:
		return p.temps[e.K]
	case core.Add:
		return a + b
	case core.Sub:
		return a - b
	case core.Mul:
		return a * b
	case core.Quo:
		return int64(uint64(a) / uint64(b))
	case core.And:
		return a & b
	case core.Or:
		return a | b
	case core.Xor:
		return a ^ b
	case core.Shl:
		return a << (b & 63)
	case core.Shr:
		return int64(uint64(a) >> (b & 63))
	case core.Eq:
		return truth(a == b)
	case core.Ne:
		return truth(a != b)
	case core.Lt:
		return truth(a < b)
	case core.Le:
		return truth(a <= b)
	case core.Below:
		return truth(uint64(a) < uint64(b))
	case core.Select:
		return either(a != 0, b, c)
	case core.Ones:
		return int64(bits.OnesCount64(uint64(a)))
	case core.LeadingZeros:
		return int64(bits.LeadingZeros64(uint64(a)))
	}
	return int64(bits.TrailingZeros64(uint64(a)))
}

func read(words []uint64, offset, width int) (x int64) {
	for i := range width {
		x |= int64(words[(offset+i)/64]>>((offset+i)%64)&1) << i
	}
	return x
}

func write(words []uint64, offset, width int, x int64) {
	for i := range width {
		at := offset + i
		words[at/64] = words[at/64]&^(1<<(at%64)) | uint64(x>>i&1)<<(at%64)
	}
}

func either[T any](cond bool, then, otherwise T) T {
	if cond {
		return then
	}
	return otherwise
}
