package walk

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
)

// Invokes reports whether the code of a kind of process may open a call of an object.
func Invokes(decl *typed.Process, object *typed.Object) (found bool) {
	ofObject := func(op *typed.Operation) bool { return op.Object == object }
	Stmts(Code(decl), func(s *typed.Stmt) {
		found = found || s.Op == typed.Invoke && slices.ContainsFunc(s.Operations, ofObject)
	})
	return found
}
