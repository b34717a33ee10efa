package reduce

import (
	"slices"

	"github.com/mc/mc/model/internal/step"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/system"
)

// A state and its representative have the same steps but for their names, with the same chances, the same
// actions and the same types of message. So a figure that only adds up what steps cost is the same on
// representatives. One that follows a process or a message from state to state is not, since each step renames them.
//
// Whether a loop is fair is of the second sort. That is found out only where a loop matters, by the search.

// HasFigures reports whether some of the properties are costs, probabilities or stabilization.
func HasFigures(in *instance.Instance, properties []int) bool {
	return slices.ContainsFunc(properties, func(i int) bool { return isFigure(in.Properties[i]) })
}

// isFigure is false of a formula, whose atoms may each be about one process.
func isFigure(p instance.Property) bool {
	return p.Cost != nil || p.Kind == system.AlmostSurely && p.Formula == nil || p.Kind == system.Stabilizes
}

// followsNames reports whether the counter of a property remembers processes or messages from one state to the next.
// Where all processes move together a round is one step. The search confirms that, since a restart may come between.
func followsNames(in *instance.Instance, property int) bool {
	cost := in.Properties[property].Cost
	together := in.LockStep() || step.Daemon(in.Assumptions.Daemon) == step.Synchronous
	return cost != nil && (cost.Counter == system.Time || cost.Counter == system.Rounds && !together)
}

// FiguresAsymmetry returns what keeps a symmetry of the steps from a search for some properties, of which
// some have figures, or nil if nothing does.
func FiguresAsymmetry(in *instance.Instance, properties []int) *system.Asymmetry {
	apart := ""
	if slices.ContainsFunc(properties, func(i int) bool { return isFigure(in.Properties[i]) && !followsNames(in, i) }) {
		apart = "; check the others apart from it, with --only"
	}
	a := newAudit(in)
	for _, i := range properties {
		p := in.Properties[i]
		switch {
		case p.Kind.IsInclusion() || !p.Kind.IsSafety() && !isFigure(p):
			a.note(p.At, p.Name+" needs the whole state graph"+apart)
		case !followsNames(in, i):
		case p.Cost.Counter == system.Rounds:
			a.note(p.At, p.Name+" counts rounds, which wait for each process by name"+apart)
		default:
			a.note(p.At, p.Name+" counts time, which follows each message on its link"+apart)
		}
		for _, atom := range p.Atoms {
			a.exprs(in.Atoms[atom].Body)
		}
	}
	return a.first
}
