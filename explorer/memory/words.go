package memory

// Words lends a budget to code that cannot import this package. It is the Memory of a bdd.Manager.
type Words struct{ Budget *Budget }

// Grow is [Resize].
func (w Words) Grow(words []uint64, length int) ([]uint64, error) {
	return Resize(w.Budget, words, length)
}

// Free is [Free].
func (w Words) Free(words []uint64) { Free(w.Budget, words) }
