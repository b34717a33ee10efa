package machine

// Renamings is what system.RenamingsOf calls.
func (p *program) Renamings() float64 {
	count := 1.0
	if p.renamings.Group == nil {
		return count
	}
	for _, domain := range p.renamings.Group.Domains {
		for n := 2; n <= domain.Count; n++ {
			count *= float64(n)
		}
	}
	return count
}
