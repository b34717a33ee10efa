package fair

import (
	"context"
	"slices"

	"github.com/mc/mc/explorer"
)

// A Component is a greatest set of states in which a fair run can stay for ever
// while it visits them all. It has at least one step.
type Component struct {
	States []explorer.ID
	banned []class // a fair run here takes no edge that owes one of these
}

// Visits reports whether the component has a state in the set.
func (c Component) Visits(set Set) bool { return slices.ContainsFunc(c.States, set.Has) }

// Components yields the fair components among the states of within, until yield
// returns false. Every fair cycle in within lies in exactly one of them. Their
// States are borrowed. Edges that leave within still count as enabled.
func (g *Graph) Components(ctx context.Context, within Set, yield func(Component) bool) error {
	within, err := g.Peel(ctx, within)
	size := within.Len()
	if err != nil || size == 0 {
		return err
	}
	split, err := g.newSplitter(ctx, size)
	if err != nil {
		return err
	}
	defer split.close()
	r := refiner{splitter: split, labelSeen: make([]marks, len(g.labels)), classSeen: make([]marks, len(g.strong))}
	members, banned, more := within.All(), []class(nil), true
	for {
		err := split.split(members, banned, func(states []explorer.ID) bool {
			if c := (Component{states, banned}); r.refine(c) {
				more = yield(c)
			}
			return more
		})
		if err != nil || !more || len(r.todo) == 0 {
			return err
		}
		next := r.todo[len(r.todo)-1]
		r.todo = r.todo[:len(r.todo)-1]
		members, banned = slices.Values(next.States), next.banned
	}
}

// A refiner judges strongly connected components by Streett's condition.
type refiner struct {
	*splitter
	todo []Component // parts of unfair components, to be split again

	// A mark counts only if it equals stamp, so that none need be cleared.
	stamp                int
	labelSeen, classSeen []marks
	due                  []class
}

type marks struct{ enabled, taken, owed int }

// refine reports whether a run through all of a strongly connected component is
// fair. If it is not, what may still hold a fair cycle is left in todo.
func (r *refiner) refine(c Component) bool {
	if len(c.States) == 1 && !r.loopsAt(c.States[0], c.banned) {
		return false
	}
	r.survey(c)
	missed := func(k class) bool { return r.classSeen[k].taken != r.stamp }
	if r.starves(c.States, missed) {
		return false
	}
	banned, avoid := slices.Clip(c.banned), false
	for _, k := range r.due {
		if missed(k) {
			if r.classSeen[k].owed == r.stamp {
				banned = append(banned, k)
			}
			avoid = true
		}
	}
	if !avoid {
		return true
	}
	rest := slices.DeleteFunc(slices.Clone(c.States), func(state explorer.ID) bool {
		return r.enables(state, func(k class) bool { return r.strong[k] && missed(k) })
	})
	r.todo = append(r.todo, Component{rest, banned})
	return false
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

// survey marks the classes that a component takes and owes, and lists as due
// those that it owes or that are strong and enabled in it.
func (r *refiner) survey(c Component) {
	r.stamp++
	r.due = r.due[:0]
	for _, state := range c.States {
		first, end := r.Edges(state)
		for edge := first; edge < end; edge++ {
			seen := &r.labelSeen[r.Label(edge)]
			if seen.enabled != r.stamp {
				seen.enabled = r.stamp
				for _, k := range r.label(edge).enables {
					if r.strong[k] {
						r.fallDue(k, &r.classSeen[k].enabled)
					}
				}
			}
			if seen.taken != r.stamp && r.inside(edge, c.banned) {
				seen.taken = r.stamp
				for _, k := range r.label(edge).takes {
					r.classSeen[k].taken = r.stamp
				}
				for _, k := range r.label(edge).owes {
					r.fallDue(k, &r.classSeen[k].owed)
				}
			}
		}
	}
}

func (r *refiner) fallDue(k class, mark *int) {
	if *mark != r.stamp {
		*mark = r.stamp
		r.due = append(r.due, k)
	}
}

// starves reports whether some missed class is enabled in all of the states.
func (g *Graph) starves(states []explorer.ID, missed func(class) bool) bool {
	return g.enables(states[0], func(k class) bool {
		return missed(k) && !slices.ContainsFunc(states[1:], func(state explorer.ID) bool { return !g.enablesClass(state, k) })
	})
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
