package checkpoint

import (
	"os"

	"github.com/mc/mc/explorer/internal/disk"
	"github.com/mc/mc/explorer/internal/level"
	"github.com/mc/mc/model/system"
)

// A Manifest is the record of a saved search. The names of its fields, at any depth, are part of the format.
type Manifest struct {
	// Key tells the searches in one folder apart, and begins the names of their files.
	Key string
	// End is an explorer.End. It is 0 if there is more to do.
	End    uint8
	States int64
	Progress
	// Extents has the states of each shard, unless nothing needs them any more.
	Extents map[int][]disk.Extent
	// Tables has the chunks of the program's system.Journal, if it has one and the states are needed.
	Tables []disk.Extent `json:",omitempty"`
	// Only a graph has these.
	Columns map[int][]disk.Extent `json:",omitempty"`
	Labels  []system.Label        `json:",omitempty"`
}

// Progress is how far a search has come. Together with the states, it is all that the search needs to go on.
type Progress struct {
	// Depth is that of the frontier, or -1 while the start states are made. The cells before Cursor are done.
	Depth  int
	Cursor int64
	Marks  []level.Mark // of all levels up to Depth
	Starts int64
	Tally  Tally
	Hits   []*level.Entry // for each watch, its first hit or nil
	Fired  []bool         // for each action
	// Culprit is the state at which a worker failed.
	Culprit *level.Entry
	// Layouts has the sizes of each wider layout that the search has moved to. Its states are in the last.
	Layouts [][]int `json:",omitempty"`
}

// A Tally is what adds up over expanded states.
type Tally struct {
	Sources, Edges, Transitions int64
	Status                      system.Status
}

// Add adds another tally.
func (t *Tally) Add(other Tally) {
	t.Sources += other.Sources
	t.Edges += other.Edges
	t.Transitions += other.Transitions
	t.Status |= other.Status
}

// Load returns the manifest of a search, or nil if it was never saved. It fails if the system that info describes
// meant something else when the folder was written.
func (f *Folder) Load(key string, info *system.Info) (*Manifest, error) {
	if err := f.admit(info); err != nil {
		return nil, err
	}
	var m *Manifest
	if _, err := f.read(key+searchSuffix, &m); err != nil {
		return nil, err
	}
	if m != nil && m.Key != key {
		return nil, &disk.DamageError{File: f.path(key + searchSuffix), How: "it belongs to another search"}
	}
	return m, nil
}

// Save replaces the manifest of a search. The extents that it names must already be safe on disk.
func (f *Folder) Save(m *Manifest) error { return f.write(m.Key+searchSuffix, m) }

// RemoveUnused removes the files that killed or finished runs of a search left, and its manifest does not need.
func (f *Folder) RemoveUnused(m *Manifest) {
	needed := map[string]bool{}
	for _, lists := range []map[int][]disk.Extent{m.Extents, m.Columns, {0: m.Tables}} {
		for _, extents := range lists {
			for _, e := range extents {
				needed[e.File] = true
			}
		}
	}
	halfWritten := f.files(".tmp-"+m.Key, "") // as atomicwriter names them
	for _, name := range append(f.files(m.Key, disk.Suffix), halfWritten...) {
		if !needed[name] {
			_ = os.Remove(f.path(name))
		}
	}
}
