// Awerbuch's synchronizer gamma: beta within each cluster, and alpha between the
// clusters.
//
// A root that knows its cluster to be safe spreads the news down its tree, and across
// one preferred link to each adjacent cluster. Ready then gathers up the tree that all
// of those are safe too. Each node belongs to the nearest of the Roots.
import "lib-pulses.mc"

param Roots = {0, N - 1}
param bug: enum {
    None,
    NoAcks,       // a node takes itself to be safe at once
    NoLinks,      // adjacent clusters have no preferred link
    IgnoresReady, // a node does not wait for its subtree to be ready
    Flags         // it keeps a flag for each preferred link, not a count
} = None
require Roots != {} && (forall r in Roots: 0 <= r && r < N)

def depth(p: Node) = min(r in Roots: distance(r, p))
def root(p: Node) = min(r in Roots where distance(r, p) == depth(p): r)
def above(p: Node) = {q in neighbors(p): root(q) == root(p) && depth(q) < depth(p)}

// Of the edges between two clusters, the one with the greatest ends is preferred.
def rank(p: Node, q: Node) = N * max(p, q) + min(p, q)
def preferred(p: Node, q: Node) = root(p) != root(q) && bug != NoLinks &&
    (forall x in Node: forall y in neighbors(x): root(x) == root(p) && root(y) == root(q) -> rank(x, y) <= rank(p, q))

message Safe
message ClusterSafe
message Ready
message Next

process Node[N] on line {
    const Up = {q in above(self): q == min(above(self))} // empty at a root
    const Down = {q in neighbors(self): above(q) != {} && min(above(q)) == self}
    const Across = {q in neighbors(self): preferred(self, q)}

    var pulse: Pulse = 0
    var unacked = 0
    var phase: enum { Working, Reported, Spread, Waiting } = Working
    var awaited: set[Node] = {}
    var unused: [Node]int = [0 for q in Node]

    proc next_pulse() {
        pulse += 1
        phase = Working
        awaited = Down
        if pulse <= K {
            choose some in subsets(neighbors(self))
            send Basic(pulse) to some
            if bug != NoAcks { unacked += len(some) }
        }
    }

    proc spread() {
        phase = Spread
        if bug != IgnoresReady { awaited = Down }
        send ClusterSafe to Down + Across
    }

    proc release() {
        for q in Across { unused[q] -= 1 }
        send Next to Down
        next_pulse()
    }

    init { next_pulse() }

    on Basic from q { if bug != NoAcks { send Ack to q } }
    on Ack { unacked -= 1 }

    action report when pulse <= K && phase == Working && unacked == 0 && awaited == {} {
        if Up == {} { spread() } else { phase = Reported; send Safe to Up }
    }

    on Safe from q { awaited -= {q} }

    on ClusterSafe from q {
        if q in Up { spread() } else { unused[q] = if bug == Flags then 1 else unused[q] + 1 }
    }

    action ready when phase == Spread && awaited == {} && (forall q in Across: unused[q] >= 1) {
        if Up == {} { release() } else { phase = Waiting; send Ready to Up }
    }

    on Ready from q { awaited -= {q} }
    on Next { release() }
}

// Four messages on each edge of a tree, and one each way on a preferred link.
const Overhead = 4 * (N - len(Roots)) + sum(p in Node: len(p.Across))
const Height = max(p in Node: depth(p))
cost best: min(sent) == K * Overhead
cost worst: max(sent) == K * (Overhead + 2 * Basics)
cost time_bound: max(time) <= K * (4 * Height + 3)
cost duration when N == 4 && Roots == {0, 3} && distance(0, 3) == 3 && edges == 3: max(time) == K * 7

test "paths" { N = 2..4 }
test "a triangle" { N = 3; topology complete }
test "clusters must hear from each other" { N = 2; bug = NoLinks; fails in_time }
test "the root must wait for Ready" { N = 3; bug = IgnoresReady; fails in_time }
test "a flag loses an announcement" { N = 2; bug = Flags; fails all_finish }
test "fifo links do not replace Ack" { N = 3; bug = NoAcks; network fifo; topology complete; fails in_time }
