package fair

import (
	"cmp"
	"context"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/bitset"
)

// A Component is a greatest set of states in which a fair run can stay for ever
// while it visits them all. It has at least one step.
type Component struct {
	States []explorer.ID
	banned []class // a fair run here takes no edge that owes one of these

	// aligner has the labels that the component was judged by.
	aligner *aligner
	// drifts says that a loop here is sure to be fair only if it shifts the epochs.
	// aligned says that no loop does, and that the labels have their dated classes.
	drifts, aligned bool
}

// Drifts reports whether a run in the component is sure to be fair only if its epochs move away for good.
func (c Component) Drifts() bool { return c.drifts }

// Visits reports whether the component has a state in the set.
func (c Component) Visits(set bitset.Set) bool { return slices.ContainsFunc(c.States, set.Has) }

// Components yields the fair components among the states of within, until yield
// returns false. Every fair cycle in within lies in exactly one of them. They are
// valid only during the call of yield. Edges that leave within still count as enabled.
func (g *Graph) Components(ctx context.Context, within bitset.Set, yield func(Component) bool) error {
	within, err := g.Trim(ctx, within)
	size := within.Len()
	if err != nil || size == 0 {
		return err
	}
	own := *g
	split, err := own.newSplitter(ctx, size)
	if err != nil {
		return err
	}
	defer split.close()
	r := refiner{splitter: split, aligner: &aligner{Graph: &own, poller: &split.poller, lease: g.Lease()}}
	defer r.close()
	members, part := within.All(), Component{aligner: r.aligner}
	for {
		var failed error
		more := true
		err := split.split(members, part.banned, func(states []explorer.ID) bool {
			c := part
			c.States = states
			var fair bool
			fair, failed = r.judge(&c)
			if fair {
				more = yield(c)
			}
			return more && failed == nil
		})
		err = cmp.Or(err, failed)
		if err != nil || !more || len(r.todo) == 0 {
			return err
		}
		memory.Free(g.Budget(), r.current)
		part = r.todo[len(r.todo)-1]
		r.todo = r.todo[:len(r.todo)-1]
		r.current = part.States
		members = slices.Values(part.States)
	}
}

// A refiner judges strongly connected components by Streett's condition.
type refiner struct {
	*splitter
	aligner *aligner
	// todo has parts of unfair components, to be split again, and current the states
	// of the part that is being split. All are taken from the budget.
	todo    []Component
	current []explorer.ID

	// A mark counts only if it equals stamp, so that none need be cleared.
	stamp                int
	labelSeen, classSeen []marks
	due                  []class
}

type marks struct{ enabled, taken, owed int }

func (r *refiner) close() {
	for _, part := range r.todo {
		memory.Free(r.Budget(), part.States)
	}
	memory.Free(r.Budget(), r.current)
	r.aligner.close()
}

// judge reports whether some run through all of a strongly connected component is
// fair. If none is, what may still hold a fair cycle is left in todo.
func (r *refiner) judge(c *Component) (bool, error) {
	if len(c.States) == 1 && !r.loopsAt(c.States[0], c.banned) {
		return false, nil
	}
	if r.renamed && r.asksAnything(c.States) {
		return false, ErrRenamed
	}
	fair, err := r.refine(*c)
	if !fair || r.described == nil || c.aligned {
		return fair, err
	}
	edge, err := r.aligner.measure(c.States, c.States[0], func(edge int) bool { return r.inside(edge, c.banned) })
	if err != nil {
		return false, err
	}
	if edge != noEdge {
		c.drifts = true
		return true, nil
	}
	if err := r.aligner.align(c.States); err != nil {
		return false, err
	}
	c.aligned = true
	return r.refine(*c)
}

// refine is judge for the classes that the labels have at present.
func (r *refiner) refine(c Component) (bool, error) {
	if err := r.markClasses(c); err != nil {
		return false, err
	}
	missed := func(k class) bool { return r.classSeen[k].taken != r.stamp }
	if starved, err := r.starves(c.States, missed); starved || err != nil {
		return false, err
	}
	if !slices.ContainsFunc(r.due, missed) {
		return true, nil
	}
	c.banned = slices.Clip(c.banned)
	for _, k := range r.due {
		if missed(k) && r.classSeen[k].owed == r.stamp {
			c.banned = append(c.banned, k)
		}
	}
	return false, r.requeue(c, func(k class) bool { return r.strong[k] && missed(k) })
}

// requeue adds to todo the states of a component that enable no class to be avoided.
func (r *refiner) requeue(c Component, avoided func(class) bool) error {
	rest, err := memory.Make[explorer.ID](r.Budget(), len(c.States))
	if err != nil {
		return err
	}
	rest = rest[:0]
	for _, state := range c.States {
		err = r.poller.poll()
		if err != nil {
			break
		}
		if !r.enables(state, avoided) {
			rest = append(rest, state)
		}
	}
	if err != nil || len(rest) == 0 {
		memory.Free(r.Budget(), rest)
		return err
	}
	c.States = rest
	r.todo = append(r.todo, c)
	return nil
}

func (r *refiner) loopsAt(state explorer.ID, banned []class) bool {
	first, end := r.Edges(state)
	for edge := first; edge < end; edge++ {
		if r.Target(edge) == state && r.inside(edge, banned) {
			return true
		}
	}
	return false
}

// markClasses marks the classes that a component takes and owes, and lists as due
// those that it owes or that are strong and enabled in it.
func (r *refiner) markClasses(c Component) error {
	r.stamp++
	r.due = r.due[:0]
	r.labelSeen = append(r.labelSeen, make([]marks, len(r.labels)-len(r.labelSeen))...)
	r.classSeen = append(r.classSeen, make([]marks, len(r.strong)-len(r.classSeen))...)
	for _, state := range c.States {
		if err := r.poller.poll(); err != nil {
			return err
		}
		first, end := r.Edges(state)
		for edge := first; edge < end; edge++ {
			seen := &r.labelSeen[r.labelID(edge)]
			if seen.enabled != r.stamp {
				seen.enabled = r.stamp
				for _, k := range r.label(edge).enables {
					if r.strong[k] {
						r.markDue(k, &r.classSeen[k].enabled)
					}
				}
			}
			if seen.taken != r.stamp && r.inside(edge, c.banned) {
				seen.taken = r.stamp
				for _, k := range r.label(edge).takes {
					r.classSeen[k].taken = r.stamp
				}
				for _, k := range r.label(edge).owes {
					r.markDue(k, &r.classSeen[k].owed)
				}
			}
		}
	}
	return nil
}

func (r *refiner) markDue(k class, mark *int) {
	if *mark != r.stamp {
		*mark = r.stamp
		r.due = append(r.due, k)
	}
}

// starves reports whether some missed class is enabled in all of the states.
func (r *refiner) starves(states []explorer.ID, missed func(class) bool) (starved bool, err error) {
	disabledIn := func(k class) func(explorer.ID) bool {
		return func(state explorer.ID) bool {
			err = r.poller.poll()
			return err != nil || !r.enablesClass(state, k)
		}
	}
	starved = r.enables(states[0], func(k class) bool {
		everywhere := missed(k) && !slices.ContainsFunc(states[1:], disabledIn(k))
		return everywhere || err != nil // an error ends the search too
	})
	return starved, err
}

// enables reports whether a state enables a class that passes the test.
func (g *Graph) enables(state explorer.ID, test func(class) bool) bool {
	first, end := g.Edges(state)
	for edge := first; edge < end; edge++ {
		if slices.ContainsFunc(g.label(edge).enables, test) {
			return true
		}
	}
	return false
}

func (g *Graph) enablesClass(state explorer.ID, k class) bool {
	return g.enables(state, func(other class) bool { return other == k })
}
