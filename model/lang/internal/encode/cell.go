package encode

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
)

// A Cell is scratch memory for a value that changes during a run.
type Cell struct {
	Offset   int // in the region core.Cells
	Encoding *Encoding
}

// NewCell reserves a cell. What it holds is undefined until it is written.
func NewCell(e *emit.Emitter, c *Encoding) Cell { return Cell{Offset: e.Cell(c.Width), Encoding: c} }

// Read returns what the cell holds now.
func (c Cell) Read(e *emit.Emitter) Value {
	return c.Encoding.Unpack(e, e.Load(core.Cells, c.Offset, c.Encoding.Width))
}

// Write checks that a value fits, and stores it.
func (c Cell) Write(e *emit.Emitter, v Value) {
	c.Encoding.Check(e, v)
	e.Store(core.Cells, c.Offset, c.Encoding.Pack(e, v))
}
