package lower

import (
	"maps"
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
)

// noteChanges makes each move that writes a small part of a wide target note those words instead.
// Copying a whole target for each move would take time in the square of the number of processes.
func noteChanges(p *pass, expand []*core.Stmt) {
	event := p.notes.add(&Event{Kind: Changed, Words: 2})
	core.Walk(expand, func(s *core.Stmt) {
		if s.Op != core.Attempt || s.AlwaysDropped() {
			return
		}
		words, known := writtenWords(s.Body)
		if !known || 2*len(words) >= p.layout.TargetWords {
			return
		}
		s.WithoutTarget = true
		s.Body = append(slices.Clip(s.Body), p.Block(func() {
			for _, i := range words {
				word := p.Load(core.Target, 64*i, 64).Word(0)
				p.Emit(&core.Stmt{Op: core.Note, N: event, Args: []*core.Expr{p.Int(i), word}})
			}
		})...)
	})
}

// writtenWords lists the words of the target that a block may write, and at least one. They are not known
// if it reaches the target at a computed place.
func writtenWords(block []*core.Stmt) (words []int, known bool) {
	written, known := map[int]bool{}, true
	core.Walk(block, func(s *core.Stmt) {
		switch {
		case s.Region != core.Target:
		case s.Op == core.LoadAt, s.Op == core.StoreAt:
			known = false
		case s.Op == core.Store:
			written[s.Offset/64], written[(s.Offset+s.Width-1)/64] = true, true
		}
	})
	if len(written) == 0 {
		return []int{0}, known
	}
	return slices.Sorted(maps.Keys(written)), known
}
