// Package memory keeps the large arrays of searches and analyses outside the Go heap, and holds their sum to a limit.
package memory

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
	// outOfAddresses says that the address space, and not the limit asked for, bounds the budget.
	outOfAddresses bool
}

var mapped atomic.Int64

// Mapped returns the bytes that all budgets of the process hold outside the Go heap.
func Mapped() int64 { return mapped.Load() }

func mappedBytes(region []byte) int64 {
	if len(region) < LeastMapping {
		return 0
	}
	return int64(len(region))
}

const (
	// LeastMapping is the size of the smallest array that is mapped. Smaller ones come from the heap, which is
	// quicker for them.
	LeastMapping = 64 << 10
	// HugePage is the size of a huge page. Larger arrays are rounded up to whole ones.
	HugePage = 2 << 20
	// Huge pages are asked for only once more than smallUse bytes are in use. Below that small pages are quick
	// enough, and huge ones can be slow to get, above all in a virtual machine.
	smallUse = 16 << 20
)

// NewBudget returns a budget of limit bytes, or without limit for 0. If the AddressSpace is smaller, that is the limit.
func NewBudget(limit int64) *Budget {
	if limit <= 0 {
		limit = math.MaxInt64
	}
	space := AddressSpace()
	return &Budget{limit: min(limit, space), outOfAddresses: space < limit, regions: map[unsafe.Pointer][]byte{}}
}

// Used returns the bytes handed out and not yet freed.
func (b *Budget) Used() int64 {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.used
}

// Peak returns the most bytes that were in use at once.
func (b *Budget) Peak() int64 {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.peak
}

// Limit returns the most bytes that may be in use at once.
func (b *Budget) Limit() int64 { return b.limit }

// Left returns the bytes that may still be handed out.
func (b *Budget) Left() int64 { return b.limit - b.Used() }

// Exhausted returns the error to give when the budget is spent.
func (b *Budget) Exhausted() *Error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return &Error{Needed: b.used, AddressSpace: b.outOfAddresses}
}

// Charge accounts for bytes that were taken elsewhere, or given back if negative. It may pass the limit.
func (b *Budget) Charge(bytes int64) {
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
	if len(region) >= LeastMapping {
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
		return nil, &Error{Needed: needed, AddressSpace: b.outOfAddresses}
	}
	var region []byte
	var err error
	switch {
	case size < LeastMapping:
		region = make([]byte, size)
		copy(region, old)
	case len(old) < LeastMapping:
		region, err = mapPages(size)
		copy(region, old)
	default:
		region, err = remapPages(old, size)
	}
	if err != nil {
		b.outOfAddresses = true
		return nil, &Error{Needed: needed, AddressSpace: true}
	}
	mapped.Add(mappedBytes(region) - mappedBytes(old))
	if size >= HugePage && needed > smallUse {
		preferHugePages(region)
	}
	delete(b.regions, start)
	start = unsafe.Pointer(&region[0])
	b.regions[start] = region
	b.used = needed
	b.peak = max(b.peak, needed)
	return start, nil
}

// Number is what can live outside the Go heap.
type Number interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~int | ~float32 | ~float64
}

// Make returns n zeros charged to the budget, or an *Error. Pages that are
// never touched cost the machine nothing.
func Make[T Number](b *Budget, n int) ([]T, error) { return reserve[T](b, nil, n, n) }

// Extend lengthens by n a slice that is nil or came from Make, Extend or Resize, in
// amortised constant time. Like append, it may move the slice. After a
// *Error it returns the slice as it was.
func Extend[T Number](b *Budget, s []T, n int) ([]T, error) {
	n += len(s)
	if roomy, err := reserve(b, s, n, n+n/4); err == nil {
		return roomy, nil
	}
	return reserve(b, s, n, n)
}

// Resize is Extend to an exact length, with no room to grow.
func Resize[T Number](b *Budget, s []T, length int) ([]T, error) {
	return reserve(b, s, length, length)
}

// reserve returns s with a new length. If s has no room for that, it gets the given capacity.
func reserve[T Number](b *Budget, s []T, length, capacity int) ([]T, error) {
	if length <= cap(s) {
		return s[:length], nil
	}
	each := int(unsafe.Sizeof(T(0)))
	if capacity > math.MaxInt/2/each {
		return s, &Error{Needed: math.MaxInt64}
	}
	size := (capacity*each + 7) &^ 7
	// The system aligns a mapping to huge pages only if it is made of whole ones.
	if whole := (size + HugePage - 1) &^ (HugePage - 1); size > HugePage && int64(whole) <= b.Left() {
		size = whole
	}
	start, err := b.resize(unsafe.Pointer(unsafe.SliceData(s)), size)
	if err != nil {
		return s, err
	}
	return unsafe.Slice((*T)(start), capacity)[:length], nil
}

// Free gives back a slice that Make, Extend or Resize returned, at any length.
func Free[T Number](b *Budget, s []T) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.release(unsafe.Pointer(unsafe.SliceData(s)))
}
