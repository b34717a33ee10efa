package explorer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mc/mc/explorer/memory"
)

// A Transport connects the processes, or ranks, that share a search.
type Transport interface {
	Rank() int
	Size() int
	// Exchange is called by all ranks together. It sends out[r] to rank r, and
	// returns what each rank sent to this one, valid until the next call.
	Exchange(out [][]byte) (in [][]byte, err error)
}

// A Cluster lets ranks search together, each storing a part of the states. All
// must make the same calls of Search and Path, from one goroutine, and all get
// the same results. A nil Cluster is a process by itself.
type Cluster struct {
	transport Transport
	own       context.Context
	common    commonContext
}

// A commonContext ends on all ranks in the same vote.
type commonContext struct {
	context.Context
	end context.CancelCauseFunc
}

func (c commonContext) Err() error { return context.Cause(c.Context) }

// NewCluster makes a cluster of the transport's ranks.
func NewCluster(transport Transport) (*Cluster, error) {
	if transport.Size() > shardCount {
		return nil, fmt.Errorf("%d ranks are more than the limit of %d; start one on each machine, with several workers", transport.Size(), shardCount)
	}
	c := &Cluster{transport: transport}
	c.Context(context.Background())
	return c, nil
}

// Context returns the context for all work on the cluster. The ranks' own end at
// different moments, and ranks that acted on that would part ways. This one ends
// for all at once, in the first search that finds own ended on any rank.
func (c *Cluster) Context(own context.Context) context.Context {
	if c == nil {
		return own
	}
	c.own = own
	c.common.Context, c.common.end = context.WithCancelCause(context.WithoutCancel(own))
	return c.common
}

// Rank is this process's number, from 0.
func (c *Cluster) Rank() int {
	if c == nil {
		return 0
	}
	return c.transport.Rank()
}

// Size is the number of ranks.
func (c *Cluster) Size() int {
	if c == nil {
		return 1
	}
	return c.transport.Size()
}

// shards returns the range that a rank owns.
func (c *Cluster) shards(rank int) (first, end int) {
	return rank * shardCount / c.Size(), (rank + 1) * shardCount / c.Size()
}

// interruption returns the error of this rank's own context.
func (c *Cluster) interruption() error {
	if c == nil {
		return nil
	}
	if shortage := memory.Shortage(context.Cause(c.own)); shortage != nil {
		return shortage
	}
	return c.own.Err()
}

// Leave waits until all ranks have left. Any that still search fail, with the
// reason if there is one, rather than wait for this one for ever.
func (c *Cluster) Leave(reason error) error {
	farewell := ballot{Left: true, Error: cmp.Or(reason, errors.New("it ended before the others")).Error()}
	for {
		all, err := c.gather(&farewell)
		if err != nil || !slices.ContainsFunc(all, func(b ballot) bool { return !b.Left }) {
			return err
		}
	}
}

// A ballot is what one rank tells all others, or all of those merged.
type ballot struct {
	// Troubles, the gravest first.
	Error   string    `json:",omitempty"`
	End     End       `json:",omitempty"`
	Burst   bool      `json:",omitempty"`
	Culprit *sighting `json:",omitempty"`
	// Shortage goes with the End OutOfMemory.
	Shortage *memory.Error `json:",omitempty"`

	Left      bool             `json:",omitempty"`
	Key       string           `json:",omitempty"`
	RankWords int              `json:",omitempty"` // the least of all ranks
	Save      bool             `json:",omitempty"`
	Tally     tally            `json:",omitzero"`
	Words     int              `json:",omitempty"`
	States    int64            `json:",omitempty"`
	Hits      []*sighting      `json:",omitempty"`
	Fired     []bool           `json:",omitempty"`
	Spans     []span           `json:",omitempty"`
	Extents   map[int][]extent `json:",omitempty"`
	Manifest  *manifest        `json:",omitempty"`
}

func (c *Cluster) gather(mine *ballot) ([]ballot, error) {
	message, err := json.Marshal(mine)
	if err != nil {
		return nil, err
	}
	in, err := c.transport.Exchange(slices.Repeat([][]byte{message}, c.Size()))
	all := make([]ballot, len(in))
	for rank := 0; rank < len(in) && err == nil; rank++ {
		err = json.Unmarshal(in[rank], &all[rank])
	}
	return all, err
}

// merge replaces a ballot by that of all ranks. It fails if any has an Error.
func (c *Cluster) merge(b *ballot) error {
	all, err := c.gather(b)
	if err != nil {
		return err
	}
	for rank, other := range all {
		if other.Error != "" && rank == 0 {
			return errors.New(other.Error)
		} else if other.Error != "" {
			return fmt.Errorf("rank %d: %s", rank, other.Error)
		}
	}
	*b = all[0]
	for rank, other := range all[1:] {
		if other.Key != b.Key {
			return fmt.Errorf("rank %d checks something else than rank 0: give all ranks the same spec and flags", rank+1)
		}
		b.End, b.Burst, b.Culprit = max(b.End, other.End), b.Burst || other.Burst, earlier(b.Culprit, other.Culprit)
		b.Shortage = cmp.Or(b.Shortage, other.Shortage)
		b.RankWords, b.Save = min(b.RankWords, other.RankWords), b.Save || other.Save
		b.Words, b.States = b.Words+other.Words, b.States+other.States
		b.Tally.add(other.Tally)
		b.Spans = append(b.Spans, other.Spans...)
		b.addHits(other.Hits)
		for i := range min(len(b.Fired), len(other.Fired)) {
			b.Fired[i] = b.Fired[i] || other.Fired[i]
		}
		if b.Extents == nil {
			b.Extents = other.Extents
		} else {
			maps.Copy(b.Extents, other.Extents)
		}
	}
	return nil
}

func (b *ballot) addHits(hits []*sighting) {
	for i, hit := range hits {
		if hit != nil {
			if b.Hits == nil {
				b.Hits = make([]*sighting, len(hits))
			}
			b.Hits[i] = earlier(b.Hits[i], hit)
		}
	}
}

// concur returns an error on every rank if any has one.
func (c *Cluster) concur(err error) error {
	if c == nil {
		return err
	}
	var b ballot
	if err != nil {
		b.Error = err.Error()
	}
	return cmp.Or(err, c.merge(&b))
}

// vote merges the ranks' ballots, and returns the same kind of error on all, so
// that they stay in step. Every step that can fail on one rank is followed by one.
func (s *search) vote(b *ballot, err error) error {
	if s.cluster == nil {
		return err
	}
	return s.voteInCluster(b, err)
}

func (s *search) voteInCluster(b *ballot, own error) error {
	// A copy, so that only a cluster's ballots live on the heap.
	merged := *b
	merged.States, merged.Shortage = s.store.settledStates(), memory.Shortage(own)
	if merged.End = endFor(own); own == errBurst {
		merged.Burst = true
	} else if own != nil && merged.End == Unfinished && merged.Culprit == nil {
		merged.Error = own.Error()
	}
	if err := s.cluster.merge(&merged); err != nil {
		return err
	}
	*b, s.clusterStates = merged, merged.States
	switch {
	case b.End == OutOfMemory:
		return b.Shortage
	case b.End == TimedOut || b.End == Interrupted:
		s.cluster.common.end(b.End.asError())
		fallthrough
	case b.End != Unfinished:
		return b.End.asError()
	case b.Burst:
		return errBurst
	case b.Culprit != nil && b.Culprit.State != nil:
		return s.failAgain(b.Culprit)
	}
	return own
}
