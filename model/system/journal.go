package system

import "context"

// A Journal saves the tables that the states of a program refer to, so that another process can go on from
// those states. The tables only grow, and are saved in chunks. One goroutine uses it, while no worker runs.
type Journal interface {
	// Save gives write what this journal has neither saved nor loaded yet. A chunk counts as saved once
	// write returns nil.
	Save(write func(chunk []byte) error) error
	// Load adds a chunk that was saved for the same layout.
	Load(ctx context.Context, chunk []byte) error
}

// JournalOf returns a new journal for a program, or nil if its states refer to nothing else.
func JournalOf(program Program) Journal {
	if p, ok := program.(interface{ Journal() Journal }); ok {
		return p.Journal()
	}
	return nil
}
