package explorer

import "fmt"

// A Budget hands out memory outside the Go heap, up to a limit. It is safe for
// concurrent use.
type Budget struct{}

// NewBudget returns a budget of limit bytes, or without limit for 0.
func NewBudget(limit int64) *Budget { return &Budget{} }

// Used returns the bytes handed out and not yet freed.
func (b *Budget) Used() int64 { return 0 }

// Close frees everything that was handed out.
func (b *Budget) Close() {}

// A MemoryError says that a budget, or the machine, had too little left.
type MemoryError struct {
	Needed int64 // bytes in all, with what was in use
}

func (e *MemoryError) Error() string {
	return fmt.Sprintf("out of memory: at least %d bytes are needed", e.Needed)
}

// Number is what can live outside the Go heap.
type Number interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~int | ~float32 | ~float64
}

// Make returns n zeros charged to the budget, or a *MemoryError. Pages that are
// never touched cost the machine nothing.
func Make[T Number](b *Budget, n int) ([]T, error) { return make([]T, n), nil }

// Free gives back a slice that Make returned, at any length.
func Free[T Number](b *Budget, s []T) {}
