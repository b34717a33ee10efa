package systemtest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/model/bfs"
	"github.com/mc/mc/model/system"
)

// A sample is the states nearest the start, each expanded alone under the fullest view.
// The contracts compare other ways of asking with it.
type sample struct {
	system system.System
	info   *system.Info
	view   system.View
	starts []edge // the first MaxStates
	rows   []row
}

// A row is what a batch says of one source.
type row struct {
	State    system.State
	Status   system.Status
	Atoms    []uint64
	Edges    []edge
	Failures []int // the properties, sorted, each once
}

type edge struct {
	Target system.State
	Label  system.Label
}

// incomplete reports whether an edge or an atom is missing.
func (r *row) incomplete() bool { return len(r.Failures) > 0 && r.Failures[0] < 0 }

func sampleOf(ctx context.Context, sys system.System) (*sample, error) {
	s := &sample{system: sys, info: sys.Info(), view: system.View{Labels: true, Messages: true, Picks: true}}
	for property := range s.info.Properties {
		s.view.Properties = append(s.view.Properties, property)
	}
	r, err := open(sys, s.view)
	if err != nil {
		return nil, err
	}
	defer r.program.Close()
	s.starts, err = r.starts(ctx)
	if err != nil {
		return nil, err
	}
	queue := bfs.NewQueue(s.info.Words(), MaxStates)
	for _, e := range s.starts {
		queue.Add(e.Target)
	}
	for _, state := range queue.All() {
		rows, _, err := r.expand(ctx, state)
		if err != nil {
			return nil, err
		}
		s.rows = append(s.rows, rows[0])
		for _, e := range rows[0].Edges {
			queue.Add(e.Target)
		}
	}
	return s, nil
}

// states returns those of the rows, one after another.
func (s *sample) states() []uint64 {
	var states []uint64
	for _, r := range s.rows {
		states = append(states, r.State...)
	}
	return states
}

// A reader turns the batches of one worker into rows, and checks their form on the way.
type reader struct {
	info     *system.Info
	labelled bool
	program  system.Program
	worker   system.Worker
}

func open(sys system.System, view system.View) (*reader, error) {
	program, err := sys.Open(view)
	if err != nil {
		return nil, err
	}
	worker, err := program.Worker()
	if err != nil {
		program.Close()
		return nil, err
	}
	return &reader{sys.Info(), view.Labels || view.Messages || view.Picks, program, worker}, nil
}

// starts returns the first MaxStates edges into start states.
func (r *reader) starts(ctx context.Context) ([]edge, error) {
	var edges []edge
	var malformed error
	err := r.worker.Start(ctx, func(b *system.Batch) bool {
		var rows []row
		rows, malformed = r.rowsOf(b, 1)
		if malformed != nil {
			return false
		}
		edges = append(edges, rows[0].Edges...)
		return len(edges) < MaxStates
	})
	return edges[:min(len(edges), MaxStates)], errors.Join(err, malformed)
}

// expand expands some states in as few batches as the worker likes.
func (r *reader) expand(ctx context.Context, states []uint64) (all []row, transitions int, err error) {
	words := r.info.Words()
	for len(states) > 0 {
		given := slices.Clone(states)
		b, err := r.worker.Expand(ctx, given)
		if err != nil {
			return nil, 0, err
		}
		if !slices.Equal(given, states) {
			return nil, 0, errors.New("the worker changed the states that it was given")
		}
		rows, err := r.rowsOf(b, len(states)/words)
		if err != nil {
			return nil, 0, err
		}
		for _, row := range rows {
			row.State = slices.Clone(states[:words])
			states = states[words:]
			all = append(all, row)
		}
		transitions += b.Transitions
	}
	return all, transitions, nil
}

func (r *reader) rowsOf(b *system.Batch, mostSources int) ([]row, error) {
	labels := r.program.Labels()
	if err := r.checkColumns(b, mostSources, len(labels)); err != nil {
		return nil, err
	}
	words, atomWords := r.info.Words(), r.info.AtomWords()
	rows := make([]row, len(b.Ends))
	for i := range rows {
		rows[i].Status = b.Status[i]
		rows[i].Atoms = slices.Clone(b.Atoms[i*atomWords:][:atomWords])
		for at, end := b.Edges(i); at < end; at++ {
			e := edge{Target: slices.Clone(b.Targets[at*words:][:words])}
			if r.labelled {
				e.Label = labels[b.Labels[at]]
			}
			rows[i].Edges = append(rows[i].Edges, e)
		}
	}
	for _, failure := range b.Failures {
		row := &rows[failure.Source]
		row.Failures = sortedSet(append(row.Failures, failure.Property))
	}
	return rows, nil
}

func (r *reader) checkColumns(b *system.Batch, mostSources, knownLabels int) error {
	sources := len(b.Ends)
	if sources < 1 || sources > mostSources {
		return fmt.Errorf("a batch has %d sources, of %d", sources, mostSources)
	}
	edges, labels := int(b.Ends[sources-1]), 0
	if r.labelled {
		labels = edges
	}
	bySource := func(a, b system.Failure) int { return a.Source - b.Source }
	stray := func(f system.Failure) bool { return f.Source < 0 || f.Source >= sources }
	switch {
	case !slices.IsSorted(b.Ends), len(b.Targets) != edges*r.info.Words():
		return fmt.Errorf("a batch has the ends %v for %d words of targets", b.Ends, len(b.Targets))
	case len(b.Status) != sources, len(b.Atoms) != sources*r.info.AtomWords():
		return errors.New("a batch does not have one status and one row of atoms for each source")
	case len(b.Labels) != labels:
		return fmt.Errorf("a batch has %d labels, not %d", len(b.Labels), labels)
	case labels > 0 && int(slices.Max(b.Labels)) >= knownLabels:
		return errors.New("a batch has a label that its program lacks")
	case !slices.IsSortedFunc(b.Failures, bySource), slices.ContainsFunc(b.Failures, stray):
		return fmt.Errorf("a batch of %d sources has the failures %v", sources, b.Failures)
	}
	return nil
}

func sortedSet(numbers []int) []int {
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
