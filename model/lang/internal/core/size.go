package core

// Nodes counts the distinct expressions made so far, all of which the builder keeps.
func (b *Builder) Nodes() int { return len(b.nodes) }
