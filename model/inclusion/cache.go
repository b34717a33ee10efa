package inclusion

import (
	"context"
	"math/bits"
	"unsafe"

	"github.com/mc/mc/model/system"
)

// A cache has the transitions that one worker has met, so that it takes them again without a lock or an allocation.
type cache struct {
	// entries is a hash table with linear probing, at most half full.
	entries []entry
	count   int
	// keys numbers the events that are longer than one word.
	keys     map[string]uint64
	keyBytes int
	// calls has the events that are calls, unpacked.
	calls map[uint64][]system.Call
}

// An entry is a transition, by the key of its source and that of its event.
type entry struct {
	from, event, to uint64
	// failure is as in system.Failure, if the transition fails.
	failure     int32
	fails, used bool
}

const (
	firstEntries = 1 << 8
	// A cache takes at most this part of the memory, and at most mostCacheBytes.
	cacheShare, leastCacheBytes, mostCacheBytes = 256, 1 << 20, 256 << 20
)

func cacheBytes(ctx context.Context) int64 {
	return max(leastCacheBytes, min(system.Memory(ctx)/cacheShare, mostCacheBytes))
}

// trim empties a cache that has grown too large. Keys from before are then void.
func (c *cache) trim(ctx context.Context) {
	bytes := int64(len(c.entries)*int(unsafe.Sizeof(entry{})) + c.keyBytes)
	if c.entries == nil || bytes > cacheBytes(ctx) {
		*c = cache{entries: make([]entry, firstEntries), keys: map[string]uint64{}, calls: map[uint64][]system.Call{}}
	}
}

// key returns a word that stands for some words, whose length must always be the same.
func (c *cache) key(words []uint64) uint64 {
	if len(words) == 1 {
		return words[0]
	}
	return c.longKey(words)
}

// longKey is key for any number of words.
func (c *cache) longKey(words []uint64) uint64 {
	// A few small words are their own key, after a leading 1.
	const smallBits, mostSmall = 20, 3
	packed, all := uint64(1), uint64(0)
	for _, word := range words {
		packed, all = packed<<smallBits|word, all|word
	}
	if len(words) <= mostSmall && all>>smallBits == 0 {
		return packed
	}
	bytes := bytesOf(words)
	key, known := c.keys[string(bytes)]
	if !known {
		key = 1<<63 | uint64(len(c.keys))
		c.keys[string(bytes)] = key
		c.keyBytes += len(bytes) + 64
	}
	return key
}

// bytesOf is for looking words up in a map, without a copy.
func bytesOf(words []uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
}

func home(from, event uint64) uint64 {
	high, low := bits.Mul64(from^0x9e3779b97f4a7c15, event*0xbf58476d1ce4e5b9^0x94d049bb133111eb)
	return high ^ low
}

// A lookup is a transition that is wanted, with a copy of the first entry that it may have.
type lookup struct {
	from, event uint64
	first       entry
}

// fetch copies the first entries. A loop without branches lets the processor wait for many at once.
func (c *cache) fetch(lookups []lookup) {
	for i := range lookups {
		l := &lookups[i]
		l.first = c.entries[home(l.from, l.event)&uint64(len(c.entries)-1)]
	}
}

// fetched is find for a lookup.
func (c *cache) fetched(l *lookup) *entry {
	if e := &l.first; e.from == l.from && e.event == l.event && e.used {
		return e
	}
	return c.find(l.from, l.event)
}

// find returns the entry of a transition, or the unused one where it belongs.
func (c *cache) find(from, event uint64) *entry {
	for at := home(from, event); ; at++ {
		e := &c.entries[at&uint64(len(c.entries)-1)]
		if e.from == from && e.event == event || !e.used {
			return e
		}
	}
}

func (c *cache) add(from, event uint64, t transition) *entry {
	if 2*c.count >= len(c.entries) {
		old := c.entries
		c.entries = make([]entry, 2*len(old))
		for _, e := range old {
			if e.used {
				*c.find(e.from, e.event) = e
			}
		}
	}
	c.count++
	e := c.find(from, event)
	*e = entry{from: from, event: event, to: t.to, used: true}
	if t.problem != nil {
		e.fails, e.failure = true, int32(t.problem.Property)
	}
	return e
}
