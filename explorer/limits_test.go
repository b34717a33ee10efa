package explorer

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
)

func TestAShortageHasItsTrueCause(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	large, greedy := tangle(13, 40000, 2), tangle(5, 100, 1)
	greedy.breaks = func(uint64) error { return &system.MemoryError{What: "stepping"} }
	for name, c := range map[string]struct {
		toy     *toy
		scratch string
		caused  func(*memory.Error) bool
	}{
		"no folder":    {large, "", func(e *memory.Error) bool { return e.NoScratch }},
		"a bad folder": {large, file, func(e *memory.Error) bool { return strings.Contains(e.SpillFailure, file) }},
		"the model": {greedy, t.TempDir(), func(e *memory.Error) bool {
			return !e.NoScratch && e.Work == "stepping"
		}},
	} {
		r, err := Search(t.Context(), c.toy.info(), c.toy, nil, Options{Memory: 300 << 10, Scratch: c.scratch})
		if err != nil {
			t.Fatal(err)
		}
		r.Close()
		if r.End != OutOfMemory || r.Shortage.AddressSpace || !c.caused(r.Shortage) {
			t.Errorf("%s: ended as %v, with %#v", name, r.End, r.Shortage)
		}
	}
}

func TestTheCapHoldsAmongTheStartStates(t *testing.T) {
	toy := tangle(5, 100, 1)
	for x := range uint64(1 << 19) {
		toy.starts = append(toy.starts, x)
	}
	r, err := Search(t.Context(), toy.info(), toy, nil, Options{MaxStates: 1000})
	if err != nil {
		t.Fatal(err)
	}
	r.Close()
	if r.End != Capped || r.States > 1<<18 {
		t.Errorf("ended as %v, with %d states", r.End, r.States)
	}
}

// A countdown is a context that is cancelled once Err has been called so many times.
type countdown struct {
	context.Context
	looks atomic.Int64
}

func (f *countdown) Err() error {
	if left := f.looks.Add(-1); left < 0 {
		return context.Canceled
	}
	return nil
}

// The looks fall in the growth of the index and in the loading of states too.
func TestAStopAtAnyLookAtTheContextLosesNothing(t *testing.T) {
	toy := tangle(5, 20000, 2)
	want := explore(t, toy, toyWatches, Options{})
	for looks, stopped := int64(3), true; stopped; looks += 1 + looks/2 {
		options := Options{Workers: 1, Checkpoint: open(t, t.TempDir())}
		for range 2 {
			ctx := &countdown{Context: t.Context()}
			ctx.looks.Store(looks)
			r, err := Search(ctx, toy.info(), toy, toyWatches, options)
			if err != nil {
				t.Fatal(err)
			}
			r.Close()
			stopped = stopped && r.End == Interrupted
		}
		wantSame(t, "resumed", explore(t, toy, toyWatches, options), want)
	}
}

func TestACheckpointOfAnotherMeaningIsRecountdownd(t *testing.T) {
	toy := tangle(11, 600, 4)
	search := func(dir string, revised ...string) (resumed int64, err error) {
		checkpoint, info := open(t, dir), toy.info()
		defer checkpoint.Close()
		info.Revised = revised
		r, err := Search(t.Context(), info, toy, toyWatches, Options{Checkpoint: checkpoint})
		if err != nil {
			return 0, err
		}
		r.Close()
		return r.Resumed, nil
	}
	released, fresh := copyOf(t, "testdata/checkpoint-1"), t.TempDir()
	open(t, released).Close()
	for run := range 2 {
		if resumed, err := search(fresh, "mail is slow"); err != nil || (resumed > 0) != (run > 0) {
			t.Fatalf("run %d resumed %d states, with error %v", run, resumed, err)
		}
	}
	for _, c := range []struct {
		dir, cause string
		revised    []string
	}{
		{released, "(mail is slow)", []string{"mail is slow"}},
		{fresh, "(clocks drift)", []string{"mail is slow", "clocks drift"}},
		{fresh, "lacks the rule that mail is slow", nil},
	} {
		before := contents(t, c.dir)
		if _, err := search(c.dir, c.revised...); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("got %v, want a refusal with %q", err, c.cause)
		}
		if !reflect.DeepEqual(contents(t, c.dir), before) {
			t.Errorf("the refusal with %q changed the folder", c.cause)
		}
	}
}
