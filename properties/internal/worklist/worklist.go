// Package worklist serves fixed points in which a node need be looked at again only when one of
// its successors has changed.
package worklist

import (
	"context"

	"github.com/mc/mc/explorer/memory"
)

// Sweeps is how often to go through all the nodes before a List is worth its memory. Most fixed
// points are reached by then, but along a chain each sweep may gain just one node.
const Sweeps = 8

// A List is a queue that holds each node of a graph at most once, and knows their predecessors.
type List struct {
	budget *memory.Budget
	// The predecessors of node i are sources[first[i]:first[i+1]].
	first   []int
	sources []uint32

	ring         []uint32
	queued       []uint8
	head, length int
}

// New returns an empty list for the nodes below n. It returns nil if the context has ended or the
// budget is too small, so that the caller goes on with sweeps.
func New(ctx context.Context, budget *memory.Budget, n int, successors func(node uint32) []uint32) *List {
	l := &List{budget: budget}
	if !allocate(budget, &l.ring, n) || !allocate(budget, &l.queued, n) || !l.index(ctx, n, successors) {
		l.Close()
		return nil
	}
	return l
}

func allocate[T memory.Number](budget *memory.Budget, array *[]T, n int) bool {
	var err error
	*array, err = memory.Make[T](budget, n)
	return err == nil
}

// index sorts the edges by their targets, and reports whether the limits allowed that.
func (l *List) index(ctx context.Context, n int, successors func(uint32) []uint32) bool {
	eachEdge := func(visit func(source, target uint32)) bool {
		for source := range uint32(n) {
			if source%1024 == 0 && ctx.Err() != nil {
				return false
			}
			for _, target := range successors(source) {
				visit(source, target)
			}
		}
		return true
	}
	if !allocate(l.budget, &l.first, n+1) || !eachEdge(func(_, target uint32) { l.first[target]++ }) {
		return false
	}
	for node := range n {
		l.first[node+1] += l.first[node]
	}
	return allocate(l.budget, &l.sources, l.first[n]) && eachEdge(func(source, target uint32) {
		l.first[target]--
		l.sources[l.first[target]] = source
	})
}

// Close gives the memory back.
func (l *List) Close() {
	memory.Free(l.budget, l.first)
	memory.Free(l.budget, l.sources)
	memory.Free(l.budget, l.ring)
	memory.Free(l.budget, l.queued)
}

// Add queues a node, unless it is waiting already.
func (l *List) Add(node uint32) {
	if l.queued[node] == 0 {
		l.queued[node] = 1
		l.ring[(l.head+l.length)%len(l.ring)] = node
		l.length++
	}
}

// AddPredecessors queues the nodes that have an edge to a node.
func (l *List) AddPredecessors(node uint32) {
	for _, source := range l.sources[l.first[node]:l.first[node+1]] {
		l.Add(source)
	}
}

// Drain visits the nodes in the order of their arrival, until none is left or the context ends.
// A visit may add more.
func (l *List) Drain(ctx context.Context, visit func(node uint32)) error {
	for turn := 0; l.length > 0; turn++ {
		if turn%256 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		node := l.ring[l.head]
		l.head = (l.head + 1) % len(l.ring)
		l.length--
		l.queued[node] = 0
		visit(node)
	}
	return nil
}
