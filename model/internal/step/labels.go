package step

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/mc/mc/model/system"
)

// A LabelTable numbers the labels of one program. A label is known by a key: words
// that are equal only for edges with equal labels. The zero LabelTable is empty, and
// it is safe for concurrent use.
type LabelTable struct {
	mutex  sync.Mutex
	labels []system.Label
	ids    map[string]system.LabelID // by the bytes of the key
}

// Labels returns every label so far, indexed by its id.
func (t *LabelTable) Labels() []system.Label {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return slices.Clip(t.labels)
}

// Cache returns the access to the table for one worker. Describe makes the label of
// a key that is new to the table.
func (t *LabelTable) Cache(describe func(key []uint64) system.Label) LabelCache {
	return LabelCache{table: t, describe: describe}
}

// A LabelCache spares one worker the table's lock for the keys that it met last.
type LabelCache struct {
	table    *LabelTable
	describe func(key []uint64) system.Label
	entries  *[cacheEntries]cacheEntry // by hash; made on first use
	keyBytes []byte
}

const cacheEntries = 1 << 12

type cacheEntry struct {
	key []uint64 // nil while the entry is unused
	id  system.LabelID
}

// ID returns the id of the label with that key.
func (c *LabelCache) ID(key []uint64) system.LabelID {
	if c.entries == nil {
		c.entries = new([cacheEntries]cacheEntry)
	}
	entry := &c.entries[entryOf(key)]
	if entry.key == nil || !slices.Equal(entry.key, key) {
		entry.id = c.intern(key)
		// Grow keeps even an empty key from being nil.
		entry.key = append(slices.Grow(entry.key[:0], 1), key...)
	}
	return entry.id
}

func (c *LabelCache) intern(key []uint64) system.LabelID {
	c.keyBytes = c.keyBytes[:0]
	for _, word := range key {
		c.keyBytes = binary.LittleEndian.AppendUint64(c.keyBytes, word)
	}
	t := c.table
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if id, known := t.ids[string(c.keyBytes)]; known {
		return id
	}
	if t.ids == nil {
		t.ids = map[string]system.LabelID{}
	}
	id := system.LabelID(len(t.labels))
	t.labels = append(t.labels, c.describe(key))
	t.ids[string(c.keyBytes)] = id
	return id
}

// RecentLabels has the labels that one sampler met lately. It forgets them, since its runs may go on
// meeting new ones. It is ready for use once Describe is set.
type RecentLabels struct {
	// Describe makes the label of a key.
	Describe func(key []uint64) system.Label
	entries  *[cacheEntries]recentLabel // by hash; made on first use
}

type recentLabel struct {
	key   []uint64
	label *system.Label
}

// Of returns the label with that key.
func (r *RecentLabels) Of(key []uint64) *system.Label {
	if r.entries == nil {
		r.entries = new([cacheEntries]recentLabel)
	}
	entry := &r.entries[entryOf(key)]
	if entry.label == nil || !slices.Equal(entry.key, key) {
		*entry = recentLabel{append(entry.key[:0], key...), new(r.Describe(key))}
	}
	return entry.label
}

func entryOf(key []uint64) uint64 {
	var hash uint64
	for _, word := range key {
		hash = (hash + word + 1) * 0x9e3779b97f4a7c15
		hash ^= hash >> 32
	}
	return hash % cacheEntries
}
