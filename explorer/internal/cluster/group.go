// Package cluster is the communication between the ranks that share a search: small values that all ranks gather,
// and successors that go to the rank that owns them.
package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/explorer/internal/level"
	"github.com/mc/mc/explorer/memory"
)

// A Group is one rank's view of all ranks. They must all make the same calls, in the same order. A nil Group is a
// process by itself.
type Group struct {
	rank, size int
	allToAll   func(out [][]byte) (in [][]byte, err error)

	own       context.Context
	endCommon context.CancelCauseFunc
}

// NewGroup returns a group whose allToAll sends out[r] to rank r, and returns what each rank sent to this one.
func NewGroup(rank, size int, allToAll func(out [][]byte) (in [][]byte, err error)) (*Group, error) {
	if size > level.ShardCount {
		return nil, fmt.Errorf("%d ranks are more than the limit of %d; "+
			"start one on each machine, with several workers", size, level.ShardCount)
	}
	g := &Group{rank: rank, size: size, allToAll: allToAll}
	g.Context(context.Background())
	return g, nil
}

// Rank is this process's number, from 0.
func (g *Group) Rank() int {
	if g == nil {
		return 0
	}
	return g.rank
}

// Size is the number of ranks.
func (g *Group) Size() int {
	if g == nil {
		return 1
	}
	return g.size
}

// Shards returns the range that a rank owns.
func (g *Group) Shards(rank int) (first, end int) {
	return rank * level.ShardCount / g.Size(), (rank + 1) * level.ShardCount / g.Size()
}

// A commonContext gives the cause of its end as its error, so that a timeout on another rank looks like one here.
type commonContext struct{ context.Context }

func (c commonContext) Err() error { return context.Cause(c.Context) }

// Context notes this rank's own context, and returns one that ends only by EndContext.
func (g *Group) Context(own context.Context) context.Context {
	if g == nil {
		return own
	}
	common, end := context.WithCancelCause(context.WithoutCancel(own))
	g.own = own
	g.endCommon = end
	return commonContext{common}
}

// EndContext ends the context that Context returned. All ranks call it at the same point of a search.
func (g *Group) EndContext(cause error) { g.endCommon(cause) }

// Interrupted returns the error of this rank's own context.
func (g *Group) Interrupted() error {
	if g == nil {
		return nil
	}
	if shortage := memory.Shortage(context.Cause(g.own)); shortage != nil {
		return shortage
	}
	return g.own.Err()
}

// A message is what one rank tells all others.
type message[T any] struct {
	Left  bool   `json:",omitempty"`
	Error string `json:",omitempty"`
	Value T      `json:",omitzero"`
}

func gatherMessages[T any](g *Group, mine message[T]) ([]message[T], error) {
	encoded, err := json.Marshal(mine)
	if err != nil {
		return nil, err
	}
	in, err := g.allToAll(slices.Repeat([][]byte{encoded}, g.size))
	if err != nil {
		return nil, err
	}
	all := make([]message[T], len(in))
	for rank := range in {
		if err := json.Unmarshal(in[rank], &all[rank]); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Gather returns the value of each rank, passed as JSON. If any rank has a failure, or has left, it fails on all,
// with the text of the lowest such rank's error.
func Gather[T any](g *Group, value T, failure error) ([]T, error) {
	mine := message[T]{Value: value}
	if failure != nil {
		mine.Error = failure.Error()
	}
	all, err := gatherMessages(g, mine)
	if err != nil {
		return nil, err
	}
	values := make([]T, len(all))
	for rank, m := range all {
		switch {
		case m.Error == "":
			values[rank] = m.Value
		case rank == 0:
			return nil, errors.New(m.Error)
		default:
			return nil, fmt.Errorf("rank %d: %s", rank, m.Error)
		}
	}
	return values, nil
}

// ShareError returns an error on every rank if any has one.
func (g *Group) ShareError(own error) error {
	if g == nil {
		return own
	}
	_, shared := Gather(g, struct{}{}, own)
	return cmp.Or(own, shared)
}

// Leave waits until all ranks have left. Meanwhile it makes every Gather of the others fail, with the reason.
func (g *Group) Leave(reason error) error {
	reason = cmp.Or(reason, errors.New("it ended before the others"))
	stays := func(m message[struct{}]) bool { return !m.Left }
	for {
		all, err := gatherMessages(g, message[struct{}]{Left: true, Error: reason.Error()})
		if err != nil || !slices.ContainsFunc(all, stays) {
			return err
		}
	}
}
