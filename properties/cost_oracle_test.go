package properties_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/mc/mc/model/system"
)

// The oracle for costs, chance and stabilization. It knows a system only through
// its Narrator, and shares no method with the product: paths are relaxed until
// nothing changes, cycles come from transitive closures, and means from playing
// ever longer games.

// A told graph is a small system, or a product of one, spelled out.
type told struct {
	nodes  []*toldNode
	starts []toldEdge
}

type toldNode struct {
	state system.State
	final bool
	edges []toldEdge
	// Of a product: counting has stopped, or has yet to begin.
	goal, waiting bool
}

type toldEdge struct {
	system.Step
	to    int
	price float64
}

type oracle struct {
	told
	info     *system.Info
	narrator system.Narrator
}

// tell explores a system from its start, or from the given states.
func tell(t *testing.T, sys system.System, from ...system.State) *oracle {
	narrator, err := sys.Narrator()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(narrator.Close)
	o, ids := &oracle{info: sys.Info(), narrator: narrator}, map[string]int{}
	edge := func(step system.Step) toldEdge {
		key := fmt.Sprint(step.Target)
		if _, known := ids[key]; !known {
			ids[key], o.nodes = len(o.nodes), append(o.nodes, &toldNode{state: step.Target})
		}
		return toldEdge{Step: step, to: ids[key]}
	}
	for _, state := range from {
		o.starts = append(o.starts, edge(system.Step{Target: state}))
	}
	if from == nil {
		err = narrator.Starts(t.Context(), nil, func(step system.Step) bool {
			o.starts = append(o.starts, edge(step))
			return true
		})
	}
	for i := 0; i < len(o.nodes) && err == nil; i++ {
		var steps []system.Step
		var status system.Status
		steps, status, err = narrator.Steps(t.Context(), o.nodes[i].state)
		o.nodes[i].final = status&system.Final != 0
		for _, step := range steps {
			o.nodes[i].edges = append(o.nodes[i].edges, edge(step))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func (o *oracle) holds(node int, atom system.AtomID) bool {
	if atom == system.NoAtom {
		return false
	}
	holds, _, _ := o.narrator.Judge(o.nodes[node].state, atom)
	return holds
}

// priceOf counts what a step sends or moves.
func priceOf(moves []system.Move, cost *system.Cost) (price float64) {
	for _, move := range moves {
		for _, sent := range move.Sent {
			if cost.Counter == system.Sent && sent.Delivery != system.Unsent &&
				(cost.Only == "" || cost.Only == sent.Message.Name) {
				price++
			}
		}
		if cost.Counter != system.Sent && runsCode(move) && (cost.Only == "" || cost.Only == move.Action) {
			price++
		}
	}
	if cost.Counter == system.Steps && cost.Only == "" {
		return min(price, 1)
	}
	return price
}

// A memo is a node, with what a counter remembers there.
type memo struct {
	node    int
	waiting bool
	pending []int             // processes
	old     []system.Envelope // messages
}

func (o *oracle) enabled(node int) (processes []int) {
	for _, edge := range o.nodes[node].edges {
		for _, move := range edge.Moves {
			if !move.Optional {
				processes = append(processes, move.Process)
			}
		}
	}
	slices.Sort(processes)
	return slices.Compact(processes)
}

func runsCode(move system.Move) bool {
	return slices.Contains([]system.MoveKind{system.Acts, system.TimesOut, system.Receives, system.Restarts}, move.Kind)
}

func sameAs(e system.Envelope) func(system.Envelope) bool {
	return func(other system.Envelope) bool { return other.Key() == e.Key() }
}

// tick returns the memo after a tick, if the clock may tick.
func (o *oracle) tick(m memo) (memo, bool) {
	for _, edge := range o.nodes[m.node].edges {
		for _, move := range edge.Moves {
			if !move.Optional && (move.Received == nil || slices.ContainsFunc(m.old, sameAs(*move.Received))) {
				return m, false
			}
		}
	}
	mail := o.narrator.Show(o.nodes[m.node].state).Messages
	return memo{node: m.node, old: mail}, len(mail) > len(m.old)
}

func (o *oracle) follow(m memo, edge toldEdge, cost *system.Cost) (next memo, price float64) {
	next.node = edge.to
	switch cost.Counter {
	case system.Rounds:
		pending := slices.Clone(m.pending)
		if len(pending) == 0 && priceOf(edge.Moves, &system.Cost{Counter: system.Steps}) > 0 {
			pending, price = o.enabled(m.node), 1
		}
		next.pending = slices.DeleteFunc(pending, func(p int) bool {
			return !slices.Contains(o.enabled(edge.to), p) ||
				slices.ContainsFunc(edge.Moves, func(move system.Move) bool {
					return move.Process == p && runsCode(move)
				})
		})
	case system.Time:
		old := slices.Clone(m.old)
		for _, move := range edge.Moves {
			if move.Received != nil && move.Received.Delivery == system.Normal {
				if i := slices.IndexFunc(old, sameAs(*move.Received)); i >= 0 {
					old = slices.Delete(old, i, i+1)
				}
			}
		}
		for i := range old {
			old[i].Message = old[i].Message.Shifted(-edge.Shift)
		}
		for _, e := range o.narrator.Show(edge.Target).Messages {
			if i := slices.IndexFunc(old, sameAs(e)); i >= 0 {
				old, next.old = slices.Delete(old, i, i+1), append(next.old, e)
			}
		}
	default:
		price = priceOf(edge.Moves, cost)
	}
	return next, price
}

// product spells out the runs that a cost ranges over. For the most time, the
// clock is free to tick later than it could.
func (o *oracle) product(cost *system.Cost) *told {
	p, ids, memos := &told{}, map[string]int{}, []memo{}
	mean := cost.Aggregate.IsMean()
	into := func(m memo, edge toldEdge, price float64) (edges []toldEdge) {
		m.waiting = m.waiting && !o.holds(m.node, cost.From)
		goal := !m.waiting && o.holds(m.node, cost.Until)
		add := func(m memo, price float64) {
			key := fmt.Sprint(m)
			if _, known := ids[key]; !known {
				ids[key], memos = len(memos), append(memos, m)
				p.nodes = append(p.nodes, &toldNode{final: o.nodes[m.node].final, goal: goal, waiting: m.waiting})
			}
			edges = append(edges, toldEdge{edge.Step, ids[key], price})
		}
		if cost.Counter == system.Time && !goal && !m.waiting {
			if ticked, may := o.tick(m); may {
				add(ticked, price+1)
				if cost.Aggregate != system.Max {
					return edges
				}
			}
		}
		add(m, price)
		return edges
	}
	for _, start := range o.starts {
		if cost.From == system.NoAtom && cost.Counter == system.Sent {
			p.starts = append(p.starts, into(memo{node: start.to}, start, priceOf(start.Moves, cost))...)
		} else if cost.From == system.NoAtom || mean {
			p.starts = append(p.starts, into(memo{node: start.to, waiting: cost.From != system.NoAtom}, start, 0)...)
		}
	}
	for node := range o.nodes {
		if !mean && o.holds(node, cost.From) {
			p.starts = append(p.starts, into(memo{node: node}, toldEdge{}, 0)...)
		}
	}
	for i := 0; i < len(memos); i++ {
		for _, edge := range o.nodes[memos[i].node].edges {
			next, price := o.follow(memos[i], edge, cost)
			if memos[i].waiting {
				next, price = memo{node: edge.to, waiting: true}, 0
			}
			if node := p.nodes[i]; !node.goal {
				node.edges = append(node.edges, into(next, edge, price)...)
			}
		}
	}
	return p
}

// play returns what a node's edges are worth, given what each is worth alone.
func play(
	edges []toldEdge, depth int, uniform bool, best func(a, b float64) float64,
) func(worth func(*toldEdge) float64) float64 {
	if len(edges) == 1 {
		return func(worth func(*toldEdge) float64) float64 { return worth(&edges[0]) }
	}
	groups, random := map[string][]toldEdge{}, uniform
	for i, edge := range edges {
		name := fmt.Sprint("edge ", i)
		if picks := edge.Label.Picks; depth < len(picks) {
			name, random = picks[depth].Branch, uniform || picks[depth].Random
		}
		groups[name] = append(groups[name], edge)
	}
	var branches []func(func(*toldEdge) float64) float64
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		branches = append(branches, play(groups[name], depth+1, uniform, best))
	}
	return func(worth func(*toldEdge) float64) (value float64) {
		for _, branch := range branches {
			if random {
				value += branch(worth) / float64(len(branches))
			} else {
				value = best(value, branch(worth))
			}
		}
		return value
	}
}

// relax returns the best price of a path into each node, or nil if there is no best.
func (g *told) relax(best func(a, b float64) float64, none float64) []float64 {
	paid := slices.Repeat([]float64{none}, len(g.nodes))
	for _, start := range g.starts {
		paid[start.to] = best(paid[start.to], start.price)
	}
	for range len(g.nodes) + 1 {
		before := slices.Clone(paid)
		for from, node := range g.nodes {
			for _, edge := range node.edges {
				paid[edge.to] = best(paid[edge.to], paid[from]+edge.price)
			}
		}
		if slices.Equal(paid, before) {
			return paid
		}
	}
	return nil
}

// figure returns a cost, or NaN if a mean converges too slowly to tell.
func (o *oracle) figure(cost *system.Cost) float64 {
	g, until, unbounded := o.product(cost), cost.Until != system.NoAtom, math.Inf(1)
	switch cost.Aggregate {
	case system.Max:
		if paid := g.relax(math.Max, -unbounded); paid != nil && (!until || !g.misses(false)) {
			return slices.Max(paid)
		}
		return unbounded
	case system.Min:
		least, free := unbounded, g.staying(func(_ int, edge toldEdge) bool { return !until && edge.price == 0 }, false)
		for node, paid := range g.relax(math.Min, unbounded) {
			if g.nodes[node].goal || !until && g.nodes[node].final || free[node] {
				least = min(least, paid)
			}
		}
		return least
	}
	uniform := cost.Aggregate == system.Mean
	if until && (uniform && g.strands() || !uniform && g.misses(true)) {
		return unbounded
	}
	return g.expect(uniform)
}

// strands reports whether some node of a product owes a goal and leads to none.
func (g *told) strands() bool {
	hopeful := make([]bool, len(g.nodes))
	for range g.nodes {
		for i, node := range g.nodes {
			hopeful[i] = node.goal || node.waiting || slices.ContainsFunc(node.edges, func(edge toldEdge) bool {
				return hopeful[edge.to]
			})
		}
	}
	return slices.Contains(hopeful, false)
}

func (g *told) expect(uniform bool) float64 {
	values := make([]float64, len(g.nodes))
	worth := func(edge *toldEdge) float64 { return edge.price + values[edge.to] }
	var games []func(func(*toldEdge) float64) float64
	for _, node := range g.nodes {
		games = append(games, play(node.edges, 0, uniform, func(a, b float64) float64 { return max(a, b) }))
	}
	var gains [2]float64 // in the third and the fourth quarter of the game
	const quarter = 200
	for turn := range 4 * quarter {
		gain := 0.0
		for i, game := range games {
			value := game(worth)
			values[i], gain = value, gain+value-values[i]
		}
		if gain < 1e-13 {
			return play(g.starts, 0, uniform, math.Max)(worth)
		}
		if turn >= 2*quarter {
			gains[turn/quarter-2] += gain
		}
	}
	if gains[1] > 0.98*gains[0] {
		return math.Inf(1)
	}
	return math.NaN()
}
