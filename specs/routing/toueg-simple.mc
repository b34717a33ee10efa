// Toueg's simple algorithm: Floyd and Warshall's, with each node keeping its own row
// of the table.
//
// All nodes take the pivots in the same order, and the pivot broadcasts its row. The
// simple version does not say how, so here each node gets a message of its own. One
// search covers every connected graph with the given Weights.
import "lib-graphs.mc"

param N = 3
param Weights = {1, 3}
param bug: enum {
    None,
    Untagged,   // as commonly printed: it takes whichever row comes first for the pivot's
    HopIsPivot, // it routes to the pivot, which need not be a neighbour
    OwnOrder,   // each node starts with itself as the pivot
    OneReversed // node 0 takes the pivots in descending order
} = None
require N >= 2

network unordered

def lengths(u: Vertex, v: Vertex) = Weights + {Infinity}

init { choose_graph() }

message Table(row: Row)

process Node[N] {
    var round: 0..N = 0
    var d: Row = w[self]
    var hop: [Vertex]Vertex? = [none for v in Vertex]

    def pivot =
        if bug == OwnOrder then (self + round) % N
        else if bug == OneReversed && self == 0 then N - 1 - round
        else round

    init {
        d = w[self]
        for v in Vertex where adjacent(self, v) { hop[v] = v }
    }

    action broadcast when round < N && pivot == self {
        send Table(d) to neighbors(self)
        round += 1
    }

    // The row of a later pivot waits on its link.
    on Table(row) from q when round < N && pivot != self && (q == pivot || bug == Untagged) {
        for v in Vertex where d[pivot] + row[v] < d[v] {
            d[v] = d[pivot] + row[v]
            hop[v] = if bug == HopIsPivot then pivot else hop[pivot]
        }
        round += 1
    }
}

def via(p: Node, x: Vertex, v: Vertex) = plus(w[p][x], Node[x].d[v])

invariant no_loop: forall v in Vertex, p in Node: !reaches(p, p, (x, y) => x.hop[v] == y + 0)
final all_finish: forall p in Node: p.round == N
// Bellman's equations, whose one solution is the true distances.
final shortest: forall p in Node, v in Vertex:
    p.d[v] == (if p == v then 0 else min(x in Vertex where x != p: via(p, x, v)))
final routes: forall p in Node, v in Vertex where p != v: p.hop[v] != none && via(p, p.hop[v], v) == p.d[v]
reachable two_apart when N >= 3: exists p, q in Node: p.round == q.round + 2
temporal ends: terminates

cost worst: max(sent) == N * (N - 1)
cost best: min(sent) == N * (N - 1)

test "every graph" { N = 2..4 }
test "rows must not be mixed up" { bug = Untagged; fails shortest }
test "three nodes hide two mistakes" { N = 3; bug = HopIsPivot, OwnOrder; holds shortest, routes }
test "the pivot may be far away" { N = 4; Weights = {1}; bug = HopIsPivot; fails routes }
test "all must use one order" { N = 4; Weights = {1}; bug = OwnOrder; fails shortest }
test "or they may wait for each other" { bug = OneReversed; fails all_finish }
