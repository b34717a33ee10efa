// Floyd and Warshall's shortest paths between all pairs: allow one more inner node at
// a time.
//
// A round takes a pivot, and shortens every path that gains by going through it. The
// order of the pivots does not matter, but the pivot's loop must be the outermost.
// One search covers every connected graph with the given Weights.
import "lib-graphs.mc"

param N = 3
param Weights = {1, 3}
param bug: enum {
    None,
    ByLength,       // as commonly printed: each round allows one more hop
    PivotInnermost, // the loops run over u, v, pivot
    PivotMiddle,    // the loops run over u, pivot, v
    SkipsLast       // the last node is never the pivot
} = None
require N >= 2

def lengths(u: Vertex, v: Vertex) = Weights + {Infinity}

var d: [Vertex]Row = w
var todo: set[Vertex] = if bug == SkipsLast then 0..N-2 else 0..N-1

init { choose_graph(); d = w }

proc relax(u: Vertex, v: Vertex, pivot: Vertex) { d[u][v] = min(d[u][v], d[u][pivot] + d[pivot][v]) }

action round when todo != {} {
    choose i in todo where bug == None || i == min(todo)
    todo -= {i}
    for j, k in Vertex {
        if bug == PivotInnermost { relax(i, j, k) }
        else if bug == PivotMiddle { relax(i, k, j) }
        else { relax(j, k, i) }
    }
}

// Bellman's equations. With positive weights their one solution is the lightest paths
// whose inner nodes are all in `inner`.
def lightest(inner: set[Vertex]) = forall u, v in Vertex:
    d[u][v] == min(x in inner + {v} where x != u || u == v: plus(w[u][x], if x == v then 0 else d[x][v]))

invariant through_pivots: lightest(Vertex - todo)
invariant by_length when bug == ByLength: len(todo) < N -> (forall u, x, v in Vertex: d[u][v] <= w[u][x] + w[x][v])
final shortest: lightest(Vertex)
reachable shortcut when N >= 3: exists u, v in Vertex: d[u][v] < w[u][v]
temporal ends: terminates
cost pivots when bug == None: max(steps(round)) == N

// The share of the graphs on which a variant goes wrong.
var rejected = false
action reject when todo == {} && !rejected && !lightest(Vertex) { rejected = true }

const Graphs = [20, 624]
const Wrong = if bug == PivotInnermost then [0, 39] else if bug == PivotMiddle then [0, 104]
    else if bug == SkipsLast then [5, 189] else [0, 0]
cost wrong_share when N in 3..4 && Weights == {1, 3}: mean(steps(reject)) == Wrong[N - 3] / Graphs[N - 3]

test "every graph" { N = 2..4 }
test "a round does not add a hop" { bug = ByLength; fails by_length }
test "three nodes hide a wrong order of loops" { N = 3; bug = PivotInnermost, PivotMiddle; holds shortest }
test "four show it" { N = 4; bug = PivotInnermost, PivotMiddle; fails shortest; holds wrong_share }
test "every node must be a pivot" { N = 3..4; bug = SkipsLast; fails shortest; holds wrong_share }
