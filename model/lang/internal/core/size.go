package core

// Bytes estimates the memory of all that the builder has made. It keeps every distinct
// expression, and most statements either define a temporary or belong to a branch.
func (b *Builder) Bytes() int64 {
	const expression, statement = 256, 320
	return expression*int64(len(b.nodes)) + statement*(b.temps+int64(b.Branches))
}
