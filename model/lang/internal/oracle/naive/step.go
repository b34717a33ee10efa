package naive

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// moves returns the processes that are up, their actions and receives, and the
// moves that are each a step of their own.
func (in *Instance) moves(from *state) (live []process, ordinary, alone []move) {
	inFlight := false // to a process that waits to restart
	for _, p := range in.everyone() {
		switch from.health[p] {
		case up:
			live = append(live, p)
			if !in.network.Synchronous {
				ordinary = slices.Concat(ordinary, in.actions(from, p, false), in.receives(from, p))
			}
			for _, way := range in.crashes(from, p) {
				alone = append(alone, move{by: p, fault: true, becomes: way})
			}
		case recovering:
			alone = append(alone, in.restarts(from, p)...)
			for _, msg := range in.arriving(from, p) {
				if !in.network.Synchronous {
					alone = append(alone, move{by: p, fault: true, keepsHealth: true, taken: []message{msg}})
				}
				inFlight = true
			}
		case byzantine:
			alone = append(alone, in.tamperings(from, p)...)
		}
	}
	alone = append(alone, in.networkMoves(from)...)
	if in.network.Synchronous {
		return live, in.round(from, live, inFlight), alone
	}
	due := !slices.ContainsFunc(ordinary, move.forced) && !inFlight
	if due || in.early {
		for _, p := range live {
			for _, timeout := range in.actions(from, p, true) {
				timeout.optional = timeout.optional || !due
				ordinary = append(ordinary, timeout)
			}
		}
	}
	return live, ordinary, alone
}

// enabled reports whether an action or a receive that e names can move.
func (s scope) enabled(e *typed.Expr) bool {
	var by process
	if e.Process != nil {
		by = s.member(e.Process, s.eval(e.Args[0]))
	}
	_, ordinary, _ := s.moves(s.now.clone())
	return slices.ContainsFunc(ordinary, func(m move) bool {
		return m.name == e.String && (e.Process == nil || m.by == by)
	})
}

// steps returns the sets of moves that the daemon may take together, and what
// the moves say about the state.
func (in *Instance) steps(from *state) ([][]move, system.Status) {
	live, ordinary, alone := in.moves(from)
	var status system.Status
	all := slices.Concat(ordinary, alone)
	if !slices.ContainsFunc(all, move.forced) {
		status |= system.Final
	}
	if !slices.ContainsFunc(all, func(m move) bool { return !m.fault }) {
		status |= system.Stuck
		if len(from.network) > 0 {
			status |= system.Unread
		}
	}

	var steps [][]move
	if in.daemon == "central" {
		alone = all
	} else {
		steps = in.combine(live, ordinary)
	}
	if in.network.Synchronous {
		steps = withMisses(from, steps, slices.ContainsFunc(ordinary, move.forced))
	}
	for _, m := range alone {
		steps = append(steps, []move{m})
	}
	return steps, status
}

// combine returns the non-empty ways to take at most one move from each process.
func (in *Instance) combine(live []process, moves []move) [][]move {
	steps := [][]move{nil}
	for _, p := range live {
		own := slices.DeleteFunc(slices.Clone(moves), func(m move) bool { return m.by != p })
		var longer [][]move
		for _, step := range steps {
			if in.daemon != "synchronous" || !slices.ContainsFunc(own, move.forced) {
				longer = append(longer, step)
			}
			besideP := func(m move) bool { return in.maySend(m.by, p) || in.maySend(p, m.by) }
			if in.daemon == "locally_central" && slices.ContainsFunc(step, besideP) {
				continue
			}
			for _, m := range own {
				longer = append(longer, append(slices.Clone(step), m))
			}
		}
		steps = longer
		if len(steps) > maxEdges {
			panic(ErrTooLarge)
		}
	}
	return slices.DeleteFunc(steps, func(step []move) bool { return len(step) == 0 })
}

// take returns the state after a step, with its epochs not yet shifted.
func (in *Instance) take(from *state, step []move) *state {
	to := from.clone()
	for _, m := range step {
		if m.changesNetwork != nil {
			m.changesNetwork(to)
		}
		if m.keepsHealth {
			continue
		}
		if m.becomes != up {
			require(slices.Contains(in.crashes(to, m.by), m.becomes))
		}
		to.health[m.by] = m.becomes
		if m.becomes == recovering {
			in.charge(to, "recover", m.by.kind)
		}
	}
	var sent []message
	var written []write
	for _, m := range step {
		m.mustFinish()
		for _, w := range m.writes {
			must(!slices.ContainsFunc(written, func(other write) bool { return w.overlaps(other.location) }))
			to.vars[w.cell] = replaced(to.vars[w.cell], w.path, w.value)
		}
		for _, msg := range m.taken {
			to.remove(msg)
		}
		written = append(written, m.writes...)
		sent = append(sent, m.sent...)
	}
	in.enqueue(to, sent)
	return to
}
