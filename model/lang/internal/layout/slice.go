package layout

import (
	"maps"

	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/lang/internal/typed"
)

// A Slice says what a program leaves out, since it cannot matter. The zero Slice leaves out nothing.
type Slice struct {
	// Variables are never stored, so their fields stay 0.
	Variables map[*typed.Var]bool
	// Statements are assignments and assertions that are not run.
	Statements map[*typed.Stmt]bool
}

// Equal reports whether two slices leave out the same.
func (s Slice) Equal(other Slice) bool {
	return maps.Equal(s.Variables, other.Variables) && maps.Equal(s.Statements, other.Statements)
}

// Sliced returns the same layout, for programs that leave something out.
func (y *Layout) Sliced(leftOut Slice) *Layout {
	sliced := *y
	sliced.LeftOut = leftOut
	sliced.leftOutBits = bitset.New(64 * y.Words)
	for _, v := range y.Variables {
		if leftOut.Variables[v.Decl] {
			v.AddTo(sliced.leftOutBits)
		}
	}
	return &sliced
}

// ClearLeftOut turns a state with all its variables into the one that a program for the layout has for it.
func (y *Layout) ClearLeftOut(state []uint64) {
	for i, bits := range y.leftOutBits {
		state[i] &^= bits
	}
}
