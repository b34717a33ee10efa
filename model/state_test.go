package model_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/system"
)

type colour int

// String gives 2 and 3 one name, and panics past them.
func (c colour) String() string { return []string{"Red", "Green", "Other", "Other"}[c] }

func TestStatesAreShownAsASpecWouldShowThem(t *testing.T) {
	type vote struct {
		from int
		yes  bool
	}
	type state struct {
		paints [4]colour
		Server struct{ log model.Queue[vote, [3]vote] }
		Node   [2]struct{ seen model.BitSet[colour] }
	}
	m := model.New[state]("shown")
	m.Process("Server")
	m.Processes("Node", 2)
	m.Start(func(s *state, _ *model.Turn) {
		s.paints = [4]colour{1, 2, 9, -1}
		s.Server.log.Push(vote{2, true})
		s.Node[1].seen.Add(1)
		s.Node[1].seen.Add(0)
	})
	c := walk(t, must(m.System(t.Context())), false)
	narrator := must(c.system.Narrator())
	snapshot := narrator.Show(c.states[0])
	var got []string
	for _, v := range snapshot.Variables {
		got = append(got, v.Path(c.system.Info())+" = "+v.Value.String())
	}
	want := "paints = [Green, 2, 9, -1]; Server.log = [(from: 2, yes: true)]; " +
		"Node[0].seen = {}; Node[1].seen = {Red, Green}"
	if strings.Join(got, "; ") != want {
		t.Errorf("got %q", got)
	}
	if !slices.Equal(must(narrator.Restore(snapshot)), c.states[0]) {
		t.Error("the state is not restored")
	}
	snapshot.Variables[0].Value = system.IntValue(1)
	_, err := narrator.Restore(snapshot)
	wantText(t, fmt.Sprint(err), "does not fit the field paints")
}

func TestCollectionsWithEqualContentsAreEqual(t *testing.T) {
	var worn, fresh model.Queue[int, [4]int]
	for _, item := range []int{9, 1, 8, 2} {
		worn.Push(item)
	}
	fresh.Push(1)
	fresh.Push(2)
	if worn.Pop() != 9 || worn.Remove(1) != 8 || worn != fresh {
		t.Errorf("%v is not %v", worn, fresh)
	}

	var set model.BitSet[int]
	for _, member := range []int{63, 5, 0} {
		set.Add(member)
	}
	for _, member := range []int{5, -1, 64} {
		set.Remove(member)
	}
	got := slices.Collect(set.All())
	if !slices.Equal(got, []int{0, 63}) || set.Len() != 2 || set.Has(64) || set.Has(-1) || !set.Has(63) {
		t.Errorf("got %v", got)
	}
}

func TestExpandingDoesNotAllocateForEachState(t *testing.T) {
	for _, daemon := range []model.Daemon{model.Central, model.Distributed} {
		for _, labels := range []bool{false, true} {
			m := model.New[pair]("lean")
			m.Daemon(daemon)
			m.Process("X").Action("pick", nil, func(s *pair, turn *model.Turn) {
				s.x = turn.Choose("x", 3)
				turn.Send("Note", 0)
			})
			m.Action("flip", nil, func(s *pair, _ *model.Turn) { s.y = 1 - s.y })
			m.StepInvariant("any", func(_, _ *pair) bool { return true })
			m.Invariant("small", func(s *pair) bool { return s.x < 3 })
			for _, selected := range [][]int{{1}, {0, 1}} {
				c := walk(t, must(m.System(t.Context())), false)
				view := system.View{Properties: selected, Labels: labels, Messages: labels, Picks: labels}
				worker := must(must(c.system.Open(view)).Worker())
				states := slices.Repeat(slices.Concat(c.states...), 100)
				const perBatch = 1 // the work that is handed to the runner
				if n := testing.AllocsPerRun(5, func() { must(worker.Expand(t.Context(), states)) }); n > perBatch {
					t.Errorf("%s, labels %v, selected %v: %v allocations", daemon, labels, selected, n)
				}
			}
		}
	}
}
