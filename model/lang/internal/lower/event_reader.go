package lower

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/system"
)

// Value is one of Values, decoded quickly.
func (e *Event) Value(r *encode.Reader, args []uint64, which int) system.Value {
	for _, c := range e.encodings[:which] {
		args = args[core.WordsFor(c.Width):]
	}
	return r.Read(e.encodings[which], encode.Code{Words: args}, e.types[which])
}
