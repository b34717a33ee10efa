// Fischer, Lynch and Paterson's consensus among nodes of which a minority is dead from
// the start.
//
// Each node points at the first L - 1 others that it hears from, and tells everyone so.
// It then follows the pointers until they lead nowhere new. If L is a majority, the graph
// has just one knot, a part that no pointer leaves, and all decide on its members (1985).
// Any fixed function of their inputs then gives consensus.
param N = 3
param L = N / 2 + 1 // at least this many are alive
param echo = false  // a node sends its name to itself too, and waits for L names
param bug: enum {
    None,
    WaitsForL,   // as commonly printed: it waits for L names from others
    DecidesKnown // it decides on all the nodes that it has learnt of
} = None
require 2 <= L && L <= N

network unordered
faults dead=1

const Wanted = if echo || bug == WaitsForL then L else L - 1

message Name
message List(names: set[Node])

process Node[N] {
    var points: [Node]set[Node] = [{} for q in Node] // empty until q's list is in
    var decision: set[Node] = {}

    def listening = len(points[self]) < Wanted
    def known = {q in Node: q == self || exists r in Node: q in points[r]}
    def missing = {q in known: points[q] == {}}
    def closure: [Node]set[Node] = [{b in Node: reaches(a, b, (x, y) => y in points[x])} for a in Node]
    def knot = let ahead = closure in {a in known: forall b in ahead[a]: a in ahead[b]}

    init { send Name to (if echo then Node else neighbors(self)) }

    on Name from q when listening {
        points[self] += {q}
        if !listening { send List(points[self]) to neighbors(self) }
    }

    // It needs all the missing lists, so it may as well read them in order.
    on List(names) from q when !listening && missing != {} && q == min(missing) { points[q] = names }

    action decide when !listening && missing == {} && decision == {} {
        decision = if bug == DecidesKnown then known else knot
    }

    on Name when decision != {} {}
    on List when decision != {} {}
}

def deciders = {p in Node: p.decision != {}}

invariant agreement: forall p, q in deciders: p.decision == q.decision
invariant live_quorum: forall p in deciders: len(p.decision) >= L && forall q in p.decision: !faulty(q)
final all_decide: forall p in Node: faulty(p) || p in deciders
reachable smallest_knot: exists p in Node: len(p.decision) == L
reachable largest_knot: exists p in Node: len(p.decision) == N
reachable outsider when L < N: exists p in deciders: !(p in p.decision)

// Each live node broadcasts twice.
cost messages: max(sent) == 2 * N * (N - 1) + (if echo then N else 0)

test "one dead of three" { echo = false, true }
test "one dead of four" { N = 4 }
test "a node counts itself" { bug = WaitsForL; fails all_decide; holds agreement, messages }
test "half is not enough" { N = 4; L = 2; faults none; fails agreement }
test "a majority must be alive" { faults dead=2; fails all_decide; holds agreement, live_quorum }
test "one later crash blocks it" { faults crash=1; fails all_decide }
test "only the knot is common knowledge" { bug = DecidesKnown; fails agreement }
