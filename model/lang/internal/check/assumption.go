package check

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
)

// The values of the assumptions.
var (
	networks   = []string{"fifo", "unordered", "synchronous", "lossy", "duplicating"}
	faultKinds = append([]string{"none"}, typed.FaultWords...)
	daemons    = typed.Daemons
	fairnesses = []string{"weak", "none", "strong"}
	timeouts   = []string{"accurate", "early"}
	readRules  = []string{"any", "neighbors", "own"}
)

// assume checks one line, and puts it in the place of any earlier one.
func (c *checker) assume(into *typed.Assumptions, a *syntax.Assumption) {
	switch a.Keyword {
	case "network":
		into.Network = c.network(a).Over(into.Network)
	case "faults":
		into.Faults = c.faults(a)
	case "daemon":
		into.Daemon = c.single(a, daemons)
	case "fairness":
		into.Fairness = c.single(a, fairnesses)
	case "reads":
		into.Reads = c.single(a, readRules)
	case "timeouts":
		into.Timeouts = c.single(a, timeouts)
	default:
		into.Topology = c.topology(a)
	}
}

func (c *checker) single(a *syntax.Assumption, choices []string) string {
	if len(a.Options) > 1 {
		c.errorf(a.Options[1].Name.At, "%s takes one value", a.Keyword)
	}
	name := a.Options[0].Name
	c.choice(a.Keyword, name, choices)
	if !slices.Contains(choices, name.Text) {
		return ""
	}
	return name.Text
}

// several checks a list of options, and returns the set of their names.
func (c *checker) several(a *syntax.Assumption, what string, choices []string) map[string]bool {
	seen, given := map[string]syntax.Span{}, map[string]bool{}
	for _, option := range a.Options {
		c.choice(what, option.Name, choices)
		c.unique(seen, what, option.Name)
		given[option.Name.Text] = true
	}
	return given
}

func (c *checker) network(a *syntax.Assumption) *typed.Network {
	given := c.several(a, "network", networks)
	if given["fifo"] && given["unordered"] {
		c.errorf(a.At, "a network is fifo or unordered, not both")
	}
	if given["synchronous"] && (given["fifo"] || given["unordered"]) {
		c.errorf(a.At, `a synchronous network has an order of its own; leave out "fifo" and "unordered"`)
	}
	return &typed.Network{
		Unordered: given["unordered"], Lossy: given["lossy"], Duplicating: given["duplicating"],
		Synchronous: given["synchronous"], Adds: !given["fifo"] && !given["unordered"] && !given["synchronous"],
	}
}

func (c *checker) faults(a *syntax.Assumption) *typed.Faults {
	options, widened := c.spreadOf(a.Options)
	faults := &typed.Faults{Widened: widened}
	for i, option := range options {
		word := option.Name.Text
		c.choice("fault", option.Name, faultKinds)
		switch {
		case word == "none" && a.Text != "none":
			c.errorf(a.At, "faults none stands alone")
		case !slices.Contains(typed.FaultWords, word):
		case option.Budget == nil:
			c.errorf(option.Name.At, "say how many, as in %s=1", word)
		default:
			c.refuseOverlap(options[:i], option)
			faults.Budgets = append(faults.Budgets, c.budget(option))
		}
	}
	return faults
}

// spreadOf gives a closing "of" to every budget, if it is the only one. Widened reports a lone "of"
// elsewhere. In a spec with one kind of process, its place makes no difference.
func (c *checker) spreadOf(written []syntax.Option) (options []syntax.Option, widened bool) {
	options = slices.Clone(written)
	namesKind := func(option syntax.Option) bool { return option.Of.Text != "" }
	first := slices.IndexFunc(options, namesKind)
	if first < 0 || slices.ContainsFunc(options[first+1:], namesKind) {
		return options, false
	}
	if first < len(options)-1 && len(c.spec.Processes) > 1 {
		return options, true
	}
	for i := range options {
		options[i].Of = written[first].Of
	}
	return options, false
}

// refuseOverlap refuses a second budget for one fault of the same processes. It would be unclear which one pays.
func (c *checker) refuseOverlap(earlier []syntax.Option, option syntax.Option) {
	word := option.Name.Text
	for _, other := range earlier {
		switch {
		case other.Name.Text != word:
			continue
		case other.Of.Text == option.Of.Text:
			c.errorf(option.Name.At, "fault %s is given twice; the first is at %s. "+
				`To give it for several kinds, end each with its own "of"`, word, other.Name.At)
		case other.Of.Text == "" || option.Of.Text == "":
			c.errorf(option.Name.At, "fault %s is given both for %s and for any kind; "+
				`end each with its own "of"`, word, other.Of.Text+option.Of.Text)
		default:
			continue
		}
		return
	}
}

func (c *checker) budget(option syntax.Option) typed.Budget {
	budget := typed.Budget{Fault: option.Name.Text, Count: c.constant(option.Budget, intType, "a number of faults")}
	if option.Of.Text == "" {
		return budget
	}
	if e := c.lookup("process", option.Of); e != nil {
		budget.Of = e.process.Process
	}
	return budget
}
