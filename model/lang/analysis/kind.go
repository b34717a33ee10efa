package analysis

import "slices"

// A Kind says what a name stands for.
type Kind uint8

// The kinds. A Property may also be a bound or a named assert, a Member is that of an enum, and
// a Local may be a parameter of a def, a proc or an action.
const (
	Keyword Kind = iota
	Builtin
	Module
	Param
	Const
	Var
	Type
	Def
	Proc
	Message
	Process
	Object
	Op
	Action
	Handler
	Property
	Test
	Member
	Field
	Local
)

var kindNames = []string{
	"keyword", "builtin", "module", "param", "const", "var", "type", "def", "proc", "message", "process", "object",
	"op", "action", "handler", "property", "test", "member", "field", "local",
}

func (k Kind) String() string {
	if int(k) >= len(kindNames) {
		return "unknown"
	}
	return kindNames[k]
}

// kindOf returns the kind that a keyword declares. Only properties have keywords other than their kind's name.
func kindOf(keyword string) Kind {
	if i := slices.Index(kindNames, keyword); i >= 0 {
		return Kind(i)
	}
	return Property
}
