package explorer

import (
	"math"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A Budget hands out memory outside the Go heap, up to a limit. It is safe for
// concurrent use.
type Budget struct {
	mutex             sync.Mutex
	limit, used, peak int64
	regions           map[unsafe.Pointer][]byte
	// cramped says that the address space, and not the limit asked for, bounds the budget.
	cramped bool
}

var mapped atomic.Int64

// Mapped returns the bytes that all budgets of the process hold outside the Go heap.
func Mapped() int64 { return mapped.Load() }

func mappedBytes(region []byte) int64 {
	if len(region) < leastMapping {
		return 0
	}
	return int64(len(region))
}

const (
	// Regions below leastMapping come from the heap, which is quicker for them.
	leastMapping = 64 << 10
	hugePage     = 2 << 20
	// Up to smallUse the processor maps small pages well, and huge ones can be
	// slow to get, in a virtual machine above all.
	smallUse = 16 << 20
)

// NewBudget returns a budget of limit bytes, or without limit for 0. It is less
// if the AddressSpace is.
func NewBudget(limit int64) *Budget {
	if limit <= 0 {
		limit = math.MaxInt64
	}
	space := AddressSpace()
	return &Budget{limit: min(limit, space), cramped: space < limit, regions: map[unsafe.Pointer][]byte{}}
}

// Used returns the bytes handed out and not yet freed.
func (b *Budget) Used() int64 {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.used
}

// Left returns the bytes that may still be handed out.
func (b *Budget) Left() int64 { return b.limit - b.Used() }

// shortage is the error for a budget that is spent.
func (b *Budget) shortage() *MemoryError {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return &MemoryError{Needed: b.used, AddressSpace: b.cramped}
}

// charge accounts for memory that was taken, or given back, elsewhere.
func (b *Budget) charge(bytes int64) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.used += bytes
	b.peak = max(b.peak, b.used)
}

// Close frees everything that was handed out.
func (b *Budget) Close() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for start := range b.regions {
		b.release(start)
	}
}

func (b *Budget) release(start unsafe.Pointer) {
	region := b.regions[start]
	delete(b.regions, start)
	b.used -= int64(len(region))
	mapped.Add(-mappedBytes(region))
	if len(region) >= leastMapping {
		unmapPages(region)
	}
}

// resize replaces the region at start, if any, by a longer one that begins with
// the same bytes.
func (b *Budget) resize(start unsafe.Pointer, size int) (unsafe.Pointer, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	old := b.regions[start]
	needed := b.used + int64(size-len(old))
	if needed > b.limit {
		return nil, &MemoryError{Needed: needed, AddressSpace: b.cramped}
	}
	var region []byte
	var err error
	switch {
	case size < leastMapping:
		region = make([]byte, size)
		copy(region, old)
	case len(old) < leastMapping:
		region, err = mapPages(size)
		copy(region, old)
	default:
		region, err = remapPages(old, size)
	}
	if err != nil {
		b.cramped = true
		return nil, &MemoryError{Needed: needed, AddressSpace: true}
	}
	mapped.Add(mappedBytes(region) - mappedBytes(old))
	if size >= hugePage && needed > smallUse {
		preferHugePages(region)
	}
	delete(b.regions, start)
	start = unsafe.Pointer(&region[0])
	b.regions[start] = region
	b.used, b.peak = needed, max(b.peak, needed)
	return start, nil
}

// Number is what can live outside the Go heap.
type Number interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~int | ~float32 | ~float64
}

// Make returns n zeros charged to the budget, or a *MemoryError. Pages that are
// never touched cost the machine nothing.
func Make[T Number](b *Budget, n int) ([]T, error) { return reserve[T](b, nil, n, n) }

// Extend lengthens by n a slice that is nil or came from Make or Extend, in
// amortised constant time. Like append, it may move the slice. After a
// *MemoryError it returns the slice as it was.
func Extend[T Number](b *Budget, s []T, n int) ([]T, error) {
	n += len(s)
	if roomy, err := reserve(b, s, n, n+n/4); err == nil {
		return roomy, nil
	}
	return reserve(b, s, n, n)
}

// reserve returns s at a length. If that takes more room, it takes capacity.
func reserve[T Number](b *Budget, s []T, length, capacity int) ([]T, error) {
	if length <= cap(s) {
		return s[:length], nil
	}
	each := int(unsafe.Sizeof(T(0)))
	if capacity > math.MaxInt/2/each {
		return s, &MemoryError{Needed: math.MaxInt64}
	}
	size := (capacity*each + 7) &^ 7
	// The system aligns a mapping to huge pages only if it is made of whole ones.
	if whole := (size + hugePage - 1) &^ (hugePage - 1); size > hugePage && int64(whole) <= b.Left() {
		size = whole
	}
	start, err := b.resize(unsafe.Pointer(unsafe.SliceData(s)), size)
	if err != nil {
		return s, err
	}
	return unsafe.Slice((*T)(start), capacity)[:length], nil
}

// Free gives back a slice that Make or Extend returned, at any length.
func Free[T Number](b *Budget, s []T) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.release(unsafe.Pointer(unsafe.SliceData(s)))
}
