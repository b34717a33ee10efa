// Merlin and Segall's routing: improve a tree towards the destination in rounds, with
// no loop at any time.
//
// Node 0 starts a round. A node that hears from its parent tells its other neighbours
// its distance. When it has heard from all, it reports to the parent, and only then
// switches to the best of them. One search covers every tree to start from, on every
// connected graph with the given Weights.
import "lib-graphs.mc"

param N = 3
param Weights: set[int] = {1, 4} // or {} for the topology's own graph and weights
param Start: seq[int] = []       // the first parents of 1, 2, ..., or [] for every tree
param Needed = 0                 // the most rounds until the routes are best, if a test knows it
param bug: enum {
    None,
    WrongWeight,  // as commonly printed: it adds the weight from the destination to the sender
    SwitchAtOnce, // as commonly printed: the parent changes on receipt
    NoReport      // as commonly printed: nothing is sent to the parent
} = None
require N >= 2 && len(Start) in {0, N - 1}

network unordered

def lengths(u: Vertex, v: Vertex) =
    if !(v in neighbors(Node[u])) then {Infinity}
    else if Weights == {} then {weight(Node[u], Node[v])}
    else Weights + {Infinity}

message Distance(length: Length)

var rounds: 0..N-1 = 0 // that node 0 has completed
var open = false
// For the properties: the lightest path to node 0 of at most `rounds` hops.
var within: Row = [if v == 0 then 0 else Infinity for v in Vertex]

process Node[N] {
    var d: Length = if self == 0 then 0 else Infinity
    var father: Node? = none
    var best: Node? = none
    var heard: 0..N-1 = 0
    var told = false

    def links = {q in Node: adjacent(self, q)}

    action begin when self == 0 && !open && rounds < N - 1 {
        open = true
        send Distance(0) to links
    }

    on Distance when self == 0 {
        heard = (heard + 1) % len(links)
        if heard == 0 {
            open = false
            rounds += 1
            within = [min(x in Vertex: plus(w[v][x], within[x])) for v in Vertex]
        }
    }

    on Distance(theirs) from q when self != 0 {
        let offer = theirs + (if bug == WrongWeight then w[0][q] else w[self][q])
        if offer < d {
            d = offer
            best = q
            if bug == SwitchAtOnce { father = q }
        }
        if q == father && !told {
            told = true
            send Distance(d) to links - {q}
        }
        heard = (heard + 1) % len(links)
        if heard == 0 {
            if bug != NoReport { send Distance(d) to father }
            father = best
            told = false
        }
    }
}

def rooted = forall p in Node where p != 0: reaches(p, Node[0], (x, y) => x.father == y)

init {
    choose_graph()
    for p in Node where p != 0 {
        choose q in p.links where Start == [] || q == Start[p - 1]
        p.father = q
        p.best = q
    }
    require rooted
}

// Bellman's equations, with each parent on a shortest path.
def optimal = !open && (forall p in Node where p != 0:
    p.d == w[p][p.father] + p.father.d && p.d == min(q in p.links: w[p][q] + q.d))

invariant no_loop: rooted
invariant no_loop_ahead: forall p in Node: !reaches(p, p, (x, y) => x.best == y)
invariant hop_a_round: forall p in Node: p.d <= within[p]
invariant shortest: rounds == N - 1 -> optimal
invariant quiet_between: !open -> len(network) == 0
final rounds_complete: rounds == N - 1
reachable switching when edges >= N && Start == []: exists p in Node: p.best != p.father
temporal ends: terminates

// A round sends one message each way on each edge.
cost most: max(sent) == (N - 1) * 2 * edges
cost fewest: min(sent) == (N - 1) * 2 * (if Weights == {} then edges else N - 1)
cost needed when Needed > 0: max(steps(begin) until optimal) == Needed

test "every graph" { N = 2..3; Needed = 1 }
test "every graph of four" { N = 4; Needed = 3 }
test "a ring" { N = 4; Weights = {}; topology biring; Needed = 1 }
test "a ring with a long side" { N = 4; Weights = {}; topology graph(0-1, 1-2, 2-3, 0-3: 4); Needed = 1 }
test "a kite can need every round" {
    N = 4; Weights = {}; topology graph(0-1, 1-2, 2-3, 0-2: 3, 1-3: 4); Needed = 3
}
test "a better start needs fewer" {
    N = 4; Weights = {}; topology graph(0-1, 1-2, 2-3, 0-2: 3, 1-3: 4); Start = [0, 0, 1]; Needed = 2
}
test "the weight is that of the link" { bug = WrongWeight; fails shortest }
test "a parent that gets no report waits for ever" { bug = SwitchAtOnce, NoReport; fails rounds_complete; holds no_loop }
