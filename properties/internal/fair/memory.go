package fair

import "github.com/mc/mc/explorer/memory"

// A Lease charges a budget for memory on the Go heap, until it is closed.
type Lease struct {
	budget *memory.Budget
	held   []uint8 // never touched, so that it costs the machine nothing
}

// Lease returns an empty lease on the graph's budget.
func (g *Graph) Lease() *Lease { return &Lease{budget: g.Budget()} }

// Add charges more bytes, or returns a *memory.Error.
func (l *Lease) Add(bytes int) (err error) {
	l.held, err = memory.Extend(l.budget, l.held, bytes)
	return err
}

// Close gives back all that was charged.
func (l *Lease) Close() {
	memory.Free(l.budget, l.held)
	l.held = nil
}

// SetBytes is the size of a set of the graph's states.
func (g *Graph) SetBytes() int { return (g.Len() + 63) / 64 * 8 }

// A list grows within a budget.
type list[T memory.Number] struct {
	budget *memory.Budget
	items  []T
}

func (l *list[T]) push(items ...T) error {
	if length := len(l.items); length+len(items) > cap(l.items) {
		const leastGrowth = 256
		grown, err := memory.Extend(l.budget, l.items, max(len(items), leastGrowth))
		if err != nil {
			return err
		}
		l.items = grown[:length]
	}
	l.items = append(l.items, items...)
	return nil
}

func (l *list[T]) pop() T {
	last := l.items[len(l.items)-1]
	l.items = l.items[:len(l.items)-1]
	return last
}

func (l *list[T]) free() { memory.Free(l.budget, l.items) }
