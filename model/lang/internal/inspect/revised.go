package inspect

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/reduce"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/system"
)

// revised lists the rules under which an instance has other states, steps or failures
// than in the first release. Checkpoints store the list, so its wording must stay.
func revised(y *layout.Layout) (rules []string) {
	in := y.Instance
	widensNetwork := in.Assumptions.Network.Widened && len(in.Spec.Messages) > 0
	for _, rule := range []struct {
		applies bool
		words   string
	}{
		{messagesOutliveRestarts(y), "a message may arrive after its receiver restarts"},
		{crashesInInit(in), "a process may crash during its init"},
		{tampers(in), "a byzantine process may set the variables that others read"},
		{widensNetwork, "a network line that names no order adds to the spec's"},
		{assertsBeforeDrops(in), "an assert counts even if its move is then ruled out"},
		{in.JudgesStarts(), "the conjuncts without old are judged in start states"},
		{regainsDeadlock(in), "a property that when leaves out does not switch deadlock off"},
		{sendsToOverlappingSets(in), "symmetry does not apply to a loop that sends to sets of processes"},
		{widensFaults(in), "an of that does not close the faults line covers only its own budget"},
		{averagesOverCrashes(in), "a mean tells apart the ways in which a crash cuts a move's sends short"},
		{averagesOverSequences(in), "a mean counts an action's parameter once for each place in a constant sequence"},
	} {
		if rule.applies {
			rules = append(rules, rule.words)
		}
	}
	return rules
}

func messagesOutliveRestarts(y *layout.Layout) bool {
	return slices.ContainsFunc(y.Links, func(k *layout.Link) bool {
		return y.CanSuffer(k.To.Decl, instance.Recovering)
	})
}

func crashesInInit(in *instance.Instance) bool {
	return slices.ContainsFunc(in.Spec.Processes, func(decl *typed.Process) bool {
		return in.CrashesDuring(decl, walk.InitCode(decl))
	})
}

// averagesOverCrashes reports whether a mean ranges over crashes during a move, on links
// that lose nothing. On lossy ones their ways were always told apart.
func averagesOverCrashes(in *instance.Instance) bool {
	crashes := func(decl *typed.Process) bool { return in.CrashesDuring(decl, walk.Code(decl)) }
	return !in.Assumptions.Network.Lossy && slices.ContainsFunc(in.Properties, isMean) &&
		slices.ContainsFunc(in.Spec.Processes, crashes)
}

// averagesOverSequences reports whether a mean ranges over the instances of an action, some of which may be equal.
func averagesOverSequences(in *instance.Instance) bool {
	mayRepeat := func(b typed.Binder) bool {
		return b.In != nil && b.In.Type.Kind != typed.Set && !walk.ReadsState(b.In)
	}
	hasSuch := func(a instance.Action) bool { return a.Decl != nil && slices.ContainsFunc(a.Decl.Params, mayRepeat) }
	return slices.ContainsFunc(in.Properties, isMean) && slices.ContainsFunc(in.Actions, hasSuch)
}

func isMean(p instance.Property) bool { return p.Cost != nil && p.Cost.Aggregate == system.Mean }

func tampers(in *instance.Instance) bool {
	return slices.ContainsFunc(in.Spec.Processes, func(decl *typed.Process) bool {
		return slices.ContainsFunc(in.Exposed[decl], func(x instance.Exposure) bool { return x.ToMoves || x.ToStart })
	})
}

func assertsBeforeDrops(in *instance.Instance) bool {
	var start []*typed.Stmt
	for _, k := range in.AllKinds() {
		if slices.ContainsFunc(walk.MoveBodies(k.Decl), walk.DropsAfterAssert) {
			return true
		}
		start = append(start, walk.InitCode(k.Decl)...)
	}
	return walk.DropsAfterAssert(slices.Concat(start, start))
}

func regainsDeadlock(in *instance.Instance) bool {
	isDeadlock := func(p instance.Property) bool { return p.Kind == system.NoDeadlock }
	return slices.ContainsFunc(in.Properties, isDeadlock) &&
		slices.ContainsFunc(in.Spec.Properties, instance.ExpectsAnEnd)
}

func sendsToOverlappingSets(in *instance.Instance) bool {
	sendsToSets := func(loop *typed.Stmt) bool {
		return loop.Binder.Local.Type.Kind == typed.Set && walk.HasStmt(loop.Body, typed.Send)
	}
	return !in.Assumptions.Network.Unordered && slices.ContainsFunc(reduce.ReorderedLoops(in), sendsToSets)
}
