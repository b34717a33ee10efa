package machine

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mc/mc/model/lang/internal/check"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/wasm"
	"github.com/mc/mc/model/system"
)

const (
	// smallMember is the most states and edges that a member may go through on shared code. That takes about
	// as long as compiling. Code of its own is quicker from there on, and has narrower states and partial order.
	smallMember = 1 << 16
	// mostSharedPrograms bounds the memory of a family whose members keep needing other programs.
	mostSharedPrograms = 64
)

// A Family holds the compiled code that the members of one family of topologies share. The zero
// Family is ready for use, also by several goroutines.
//
// The code is lowered from an instance that has no graph, so nothing of one member can get into it.
type Family struct {
	mutex    sync.Mutex
	programs map[string][]*familyProgram
}

// A familyProgram serves the members with one key, where they leave out the same.
type familyProgram struct {
	leftOut layout.Slice
	lowered lower.Lowered
	module  *wasm.Module
	err     error // why there is none
}

// A member is what a system knows of the family whose code it runs.
type member struct {
	family *Family
	// withoutGraph returns the member's instance, but with no graph.
	withoutGraph func(context.Context) (*instance.Instance, error)
	work         atomic.Int64
	giveUp       func()
}

// Member returns the system of an instance with a Late kind. It has roomy sizes, since fitted ones would
// differ from member to member. It calls giveUp once it has proved large.
func (f *Family) Member(
	ctx context.Context, checked *check.Checked, in *instance.Instance,
	withoutGraph func(context.Context) (*instance.Instance, error), giveUp func(),
) (system.System, error) {
	s, err := laidOut(ctx, checked, in, nil)
	if err != nil {
		return nil, err
	}
	s.member = &member{family: f, withoutGraph: withoutGraph, giveUp: giveUp}
	return s.Within(context.Background()), nil
}

// count adds a batch to the work of a member, which may be nil.
func (m *member) count(edges *wasm.Edges) {
	if m != nil && m.work.Add(int64(len(edges.Ends))+int64(edges.Ends[len(edges.Ends)-1])) > smallMember {
		m.giveUp()
	}
}

// code returns the family's program for a layout of the member, with the member's graph filled in.
func (m *member) code(ctx context.Context, y *layout.Layout, info *system.Info, detail lower.Detail) (code, error) {
	shared, err := m.find(ctx, y, programKey(y, info, detail), detail)
	if err != nil {
		return code{}, err
	}
	table := slices.Clone(shared.lowered.Program.Table)
	shared.lowered.Blanks.Fill(table, y.Chosen)
	return code{shared.module.WithTable(table), shared.lowered.Events, shared.lowered.Program.Sleeps}, nil
}

// programKey spells all that lowering reads, and that two members may differ in. An instance's
// constants may be read off its graph.
func programKey(y *layout.Layout, info *system.Info, detail lower.Detail) string {
	key := fmt.Appendln(nil, detail, y.Loops(), info.Sizes, info.Processes, info.Assumptions.Faults, info.Omitted)
	for _, atom := range y.Atoms {
		key = fmt.Appendf(key, "%p", atom.Body)
		for _, b := range atom.Bound {
			key = fmt.Appendln(key, b.Text)
		}
	}
	return string(key)
}

func (m *member) find(ctx context.Context, y *layout.Layout, key string, detail lower.Detail) (*familyProgram, error) {
	f := m.family
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, p := range f.programs[key] {
		if p.leftOut.Equal(y.LeftOut) {
			return p, p.err
		}
	}
	if f.programs == nil || len(f.programs) == mostSharedPrograms {
		// Those that are dropped are released when they are collected.
		f.programs = map[string][]*familyProgram{}
	}
	p := &familyProgram{leftOut: y.LeftOut}
	p.err = m.compile(ctx, p, y, detail)
	if p.err == nil || ctx.Err() == nil && !interrupted(p.err) {
		f.programs[key] = append(f.programs[key], p)
	}
	return p, p.err
}

func (m *member) compile(ctx context.Context, p *familyProgram, like *layout.Layout, detail lower.Detail) error {
	in, err := m.withoutGraph(ctx)
	if err != nil {
		return err
	}
	y, err := layout.New(in, like.Sizes.Values())
	if err != nil {
		return err
	}
	if !like.Loops() {
		y = y.Unrolled()
	}
	if !like.LeftOut.Equal(layout.Slice{}) {
		y = y.Sliced(like.LeftOut)
	}
	p.lowered, err = lower.SharedProgram(y, detail)
	if err != nil {
		return err
	}
	p.module, err = wasm.Compile(ctx, p.lowered.Program)
	return err
}
