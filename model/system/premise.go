package system

// A Premise is the left side of an implication inside one condition of a property,
// joined with those of the implications around it. It is met if it is true in some
// state or step, for some instance of the quantifiers around it.
//
// The premises of a Formula's own operators are not listed: its atoms show them.
type Premise struct {
	Text string
	// In is the text of the atom that has the implication. A StepInvariant has none.
	In string
	// Partial says that the condition also demands something without any premise.
	Partial bool
}

// A PremiseWorker is a Worker that notices which premises are met.
type PremiseWorker interface {
	Worker
	// Met has a flag for each premise of each of Info.Properties, in order, or is nil if
	// none are watched. A premise of the view's properties whose flag no worker of a
	// complete search has set is never met, whatever the reductions.
	Met() []bool
}
