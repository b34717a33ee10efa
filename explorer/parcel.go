package explorer

import (
	"context"
	"errors"

	"github.com/mc/mc/model/system"
)

// A parcel is one task of a round: a stretch of cells, and what came of them.
type parcel struct {
	first, end int64
	outbox
	reader
	tally
	hits []*sighting // for each watch
	// err ended the parcel. If it came from a state, that is the culprit.
	err     error
	culprit *sighting

	edges edgeNotes // for a graph
	cuts  []int     // for a cluster: after each row, the number of each shard's pieces
}

// A tally is what adds up over expanded states.
type tally struct {
	Sources, Edges, Transitions int64
	Status                      system.Status
}

func (t *tally) add(other tally) {
	t.Sources += other.Sources
	t.Edges += other.Edges
	t.Transitions += other.Transitions
	t.Status |= other.Status
}

// errBurst says that a parcel had far more successors than it was planned for.
var errBurst = errors.New("the round is too large")

func (p *parcel) begin(first, end int64, how sorting) {
	p.first, p.end, p.tally, p.err, p.culprit, p.cuts = first, end, tally{}, nil, nil, p.cuts[:0]
	p.reset(how)
	p.edges.reset()
	clear(p.hits)
}

// worker returns a thread's own worker.
func (s *search) worker(thread int) (worker system.Worker, err error) {
	if s.workers[thread] == nil {
		if worker, err = s.program.Worker(); err != nil {
			return nil, err
		}
		s.workers[thread] = worker
	}
	return s.workers[thread], nil
}

// expandCells posts the successors of a stretch of the current level.
func (s *search) expandCells(thread int, p *parcel, first, end int64) error {
	worker, err := s.worker(thread)
	if err != nil {
		return err
	}
	for first < end {
		first = p.read(s.store, &s.level, first, end)
		if s.recording() {
			p.edges.noteCells(p.cells)
		} else if p.recent == nil && p.Edges > int64(s.recentSlots) && len(p.states) > 0 {
			p.remember(s.recentSlots, p.states[:s.words])
		}
		for done, rest := 0, p.states; len(rest) > 0; {
			batch, err := worker.Expand(s.ctx, rest)
			if err != nil {
				return s.blame(worker, p, done, err)
			}
			if err := s.take(p, batch, done); err != nil {
				return err
			}
			done, rest = done+len(batch.Ends), rest[len(batch.Ends)*s.words:]
			if p.words > s.burstWords {
				return errBurst
			}
		}
		if err := s.interruption(); err != nil {
			return err
		}
	}
	p.seal()
	return nil
}

// blame finds the first state that fails by itself, because the error of a whole
// batch may depend on where the batch began.
func (s *search) blame(worker system.Worker, p *parcel, from int, err error) error {
	for i := from; i < len(p.states)/s.words && s.ctx.Err() == nil; i++ {
		if own := failure(s.ctx, worker, p.states[i*s.words:][:s.words]); own != nil && s.ctx.Err() == nil {
			p.culprit = s.sight(p, i)
			return own
		}
	}
	if s.ctx.Err() != nil {
		return s.ctx.Err()
	}
	return err
}

func failure(ctx context.Context, worker system.Worker, state system.State) error {
	_, err := worker.Expand(ctx, state)
	return err
}

func (s *search) sight(p *parcel, i int) *sighting {
	if s.Depth < 0 {
		return &sighting{Depth: -1}
	}
	found := p.sighting(i, s.words)
	found.Depth = s.Depth
	return &found
}

// take handles a batch whose first source is the parcel's state number base.
func (s *search) take(p *parcel, batch *system.Batch, base int) (err error) {
	for _, status := range batch.Status {
		p.Status |= status
	}
	for i := range s.watches {
		if s.Hits[i] == nil && p.hits[i] == nil {
			if source := s.watches[i].firstIn(batch, s.atomWords, s.Depth >= 0); source >= 0 {
				p.hits[i] = s.sight(p, base+source)
			}
		}
	}
	if len(batch.Ends) == 0 {
		return nil
	}
	edges := int(batch.Ends[len(batch.Ends)-1])
	p.add(tally{Sources: int64(len(batch.Ends)), Edges: int64(edges), Transitions: int64(batch.Transitions)})
	if targets := batch.Targets[:edges*s.words]; s.recording() {
		p.edges.noteBatch(batch, s.atomWords, s.Depth >= 0)
		p.edges.tickets, err = p.postAll(&s.packing, targets, p.edges.tickets)
	} else {
		err = p.post(&s.packing, targets)
	}
	return err
}

// firstIn returns the first source that hits, or -1. The source of start states
// is no state, and can only fail.
func (w *Watch) firstIn(batch *system.Batch, atomWords int, states bool) int {
	switch {
	case w.Failure:
		for _, failure := range batch.Failures {
			if failure.Property == w.Property {
				return failure.Source
			}
		}
	case states:
		for i, status := range batch.Status[:len(batch.Ends)] {
			if status&w.Status == w.Status && (w.Atom == system.NoAtom || w.Atom.In(batch.Atoms[i*atomWords:]) == w.Want) {
				return i
			}
		}
	}
	return -1
}
