package edges

import (
	"unsafe"

	"github.com/mc/mc/explorer/internal/disk"
	"github.com/mc/mc/explorer/internal/store"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
)

// A column is one of a table's arrays, seen as bytes. It only grows, so a save appends what is new as an extent.
type column struct {
	bytes    func() []byte
	lengthen func(bytes int64) error
	free     func()
}

func columnOf[T memory.Number](b *memory.Budget, s *[]T) column {
	return column{
		bytes:    func() []byte { return store.BytesOf(*s) },
		lengthen: func(bytes int64) error { return lengthenTo(b, s, int(bytes)/int(unsafe.Sizeof(T(0)))) },
		free: func() {
			memory.Free(b, *s)
			*s = nil
		},
	}
}

// columns are in the order of the checkpoint format.
func (t *Table) columns() []column {
	b := t.budget
	return []column{
		columnOf(b, &t.Firsts), columnOf(b, &t.Refs), columnOf(b, &t.Status), columnOf(b, &t.Atoms),
		columnOf(b, &t.Targets), columnOf(b, &t.Labels), columnOf(b, &t.HighLabels), columnOf(b, &t.starts),
	}
}

func savedBytes(extents []disk.Extent) int64 {
	if len(extents) == 0 {
		return 0
	}
	return extents[len(extents)-1].End()
}

// Save appends what the columns have gained, and returns the extents of each.
func (t *Table) Save(d *disk.Disk) (map[int][]disk.Extent, error) {
	for i, c := range t.columns() {
		saved := savedBytes(t.extents[i])
		fresh := c.bytes()[saved:]
		if len(fresh) == 0 {
			continue
		}
		out, err := d.Append(int64(len(fresh)), 0)
		if err != nil {
			return nil, err
		}
		e := out.Begin(saved, int64(len(fresh)))
		out.Write(&e, fresh)
		if err := out.Flush(); err != nil {
			return nil, err
		}
		t.extents[i] = append(t.extents[i], e)
	}
	return t.extents, nil
}

// Load reads back the columns that Save wrote, with the labels that they refer to. If they do not fit, the table is
// abandoned. An error from interrupted ends it.
func (t *Table) Load(
	d *disk.Disk, extents map[int][]disk.Extent, labels []system.Label, interrupted func() error,
) error {
	for i, c := range t.columns() {
		t.extents[i] = extents[i]
		if err := c.lengthen(savedBytes(extents[i])); err != nil {
			t.Abandon()
			return nil
		}
		for _, e := range extents[i] {
			if err := interrupted(); err != nil {
				return err
			}
			if err := read(d, e, c.bytes()[e.First:e.End()]); err != nil {
				return err
			}
		}
	}
	t.earlierLabels = labels
	return nil
}

func read(d *disk.Disk, e disk.Extent, data []byte) error {
	if err := d.Open(e); err != nil {
		return err
	}
	if err := d.ReadAt(data, e, 0); err != nil {
		return err
	}
	return d.Verify(e, disk.Checksum(0, data))
}
