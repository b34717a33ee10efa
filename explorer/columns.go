package explorer

import (
	"path/filepath"
	"unsafe"

	"github.com/mc/mc/explorer/memory"
)

// A column is one of a graph's arrays, as bytes. Like a log it only grows, so a
// save appends what is new as an extent.
type column struct {
	bytes func() []byte
	// lengthen reports whether the budget allowed it.
	lengthen func(bytes int64) bool
	free     func()
}

func bytesOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(address(s)), len(s)*int(unsafe.Sizeof(*new(T))))
}

func columnOf[T memory.Number](b *memory.Budget, s *[]T) column {
	return column{
		bytes:    func() []byte { return bytesOf(*s) },
		lengthen: func(bytes int64) bool { return lengthenTo(b, s, int(bytes)/int(unsafe.Sizeof(T(0)))) },
		free:     func() { memory.Free(b, *s); *s = nil },
	}
}

// columns are in the order of the checkpoint format.
func (g *Graph) columns() []column {
	b := g.budget
	return []column{
		columnOf(b, &g.firsts), columnOf(b, &g.places), columnOf(b, &g.status), columnOf(b, &g.atoms),
		columnOf(b, &g.targets), columnOf(b, &g.labels), columnOf(b, &g.highLabels), columnOf(b, &g.starts),
	}
}

func extentsEnd(extents []extent) int64 {
	if len(extents) == 0 {
		return 0
	}
	last := extents[len(extents)-1]
	return last.First + last.Count
}

// flush appends what the columns have gained.
func (g *Graph) flush(d *disk) error {
	for i, c := range g.columns() {
		saved := extentsEnd(g.extents[i])
		fresh := c.bytes()[saved:]
		if len(fresh) == 0 {
			continue
		}
		if err := d.prepare(int64(len(fresh))); err != nil {
			return err
		}
		if _, err := d.output.WriteAt(fresh, d.length); err != nil {
			return err
		}
		e := extent{File: filepath.Base(d.output.Name()), Offset: d.length, First: saved, Count: int64(len(fresh)), Sum: checksum(0, fresh)}
		g.extents[i], d.length = append(g.extents[i], e), d.length+e.Count
	}
	return nil
}

// loadGraph reads the columns back, after the states.
func (s *search) loadGraph(m *manifest) error {
	g, d := s.graph, s.store.disk
	if s.store.spilled {
		return s.budget.Exhausted()
	}
	for i, c := range g.columns() {
		if g.extents[i] = m.Columns[i]; !c.lengthen(extentsEnd(g.extents[i])) {
			s.abandonEdges()
			return nil
		}
		for _, e := range g.extents[i] {
			if err := s.interruption(); err != nil {
				return err
			}
			data := c.bytes()[e.First:][:e.Count]
			if err := d.open(e.File); err != nil {
				return err
			}
			if err := d.readAt(data, e, 0); err != nil {
				return err
			}
			if err := d.verify(e, checksum(0, data)); err != nil {
				return err
			}
		}
	}
	g.earlierLabels = m.Labels
	return nil
}
