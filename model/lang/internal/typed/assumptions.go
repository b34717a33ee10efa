package typed

// Assumptions are the lines that a spec, a test or flags give. Nil and empty
// mean not given.
type Assumptions struct {
	Network  *Network
	Faults   *Faults
	Daemon   string
	Fairness string
	Topology *Topology
	Timeouts string
	Reads    string
}

// ConfinesReads reports whether a move may be forbidden to read another process's variable.
func (a Assumptions) ConfinesReads() bool { return a.Reads != "" && a.Reads != "any" }

// Daemons lists the daemons. Each name is also a constant that says whether it is assumed.
var Daemons = []string{"central", "distributed", "synchronous", "locally_central"}

// A Network says how links behave.
type Network struct {
	Unordered, Lossy, Duplicating bool
	// Synchronous says that the processes run in lock step. It takes the place of an order.
	Synchronous bool
	// Adds says that the line names no order, and so adds to the line that it overrides.
	Adds bool
	// Widened says that the overridden line added something that this one does not name.
	Widened bool
}

// Over returns what holds when n overrides base. Either may be nil.
func (n *Network) Over(base *Network) *Network {
	switch {
	case n == nil:
		return base
	case base == nil || !n.Adds:
		return n
	}
	sum := *base
	sum.Lossy = n.Lossy || base.Lossy
	sum.Duplicating = n.Duplicating || base.Duplicating
	sum.Widened = n.Widened || sum.Unordered || sum.Lossy != n.Lossy || sum.Duplicating != n.Duplicating
	return &sum
}

// Faults is a faults line. No two of its budgets cover one process for the same fault.
type Faults struct {
	Budgets []Budget
	// Widened says that the only "of" does not stand last, and so leaves other budgets free to strike any kind.
	Widened bool
}

// A Budget says how often one fault may happen in a run.
type Budget struct {
	Fault string // one of FaultWords
	Count *Expr  // constant
	// Of is the only kind that it strikes, or nil for all.
	Of *Process
}

// FaultWords lists the faults, as a faults line names them.
var FaultWords = []string{"dead", "crash", "recover", "byzantine", "partition", "link", "corrupt", "garbage"}
