package core

// Raise raises a high-water mark to x.
func (b *Builder) Raise(mark int, x *Expr) {
	if x != False {
		b.Emit(&Stmt{Op: Mark, N: mark, X: x})
	}
}

// Raised reports whether a mark that only takes truth values has been raised.
func (b *Builder) Raised(mark int) *Expr {
	return b.define(&Stmt{Op: Mark, N: mark, X: False}, unsigned(Expr{}, 1))
}
