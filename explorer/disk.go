package explorer

type extent struct{}

type disk struct{}

func (s *store) evict() error { return &MemoryError{Needed: s.budget.limit} }
