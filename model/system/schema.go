package system

// A Schema has the declared names and types of an instance, by which a log is read.
type Schema struct {
	// Variables are in the order of a Snapshot.
	Variables []VariableType
	// Moves has what each process can do, faults included. A name may occur several times.
	Moves []MoveType
	// Links are those that can hold a message.
	Links []LinkType
	// Messages has a Record for each type of message.
	Messages []*Type
	// Unordered says that messages may overtake each other on a link.
	Unordered bool
	// LossesOnlyHinder says that whatever can be done after a message is lost can also be done if it is not.
	LossesOnlyHinder bool
}

// A Type is the declared type of some values.
type Type struct {
	Kind ValueKind
	// Optional says that a value may also be None.
	Optional bool
	// Name is that of a Record, if it has one.
	Name string
	// Names has those of an enum's members. For an Int it names some numbers from 0, such as the ids of processes.
	Names []string
	// Fields are those of a Record or Tuple. Of a Member, they are the Record of each member.
	Fields []Field
	// Key is the type of an Array's indices or a Map's keys, and Item that of what a collection holds.
	Key, Item *Type
}

// A Field is a name with a type.
type Field struct {
	Name string
	Type *Type
}

// A VariableType declares one variable of one process, or a global.
type VariableType struct {
	Process int // as in Variable
	Field
}

// A MoveType declares an action, the receipt of a type of message, or a fault.
type MoveType struct {
	Mover
	// Params are an action's parameters, or a message's fields and its SenderParam.
	Params []Field
	// NamesSender says that the last of them is the SenderParam.
	NamesSender bool
	// Private says that only the messages which the move takes and sends tie it to other processes. Once it
	// is enabled they cannot disable it, and taking it before their moves instead of after leads to the same state.
	Private bool
}

// SenderParam is the name under which a receive has its sender, as a Symbol, unless the message has such a field.
const SenderParam = "from"

// A LinkType says what a link can carry.
type LinkType struct {
	From, To int
	Messages []string
}
