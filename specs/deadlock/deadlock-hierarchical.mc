// Hierarchical deadlock detection: controllers form a tree over the sites, and each tells
// its parent which waits lead through its part of the system.
//
// A controller knows only the jobs that link one of its branches to some other site, and
// finds the cycles that no controller below it can see (Menasce and Muntz, 1979). The tree
// here is ((site 0, site 1), site 2) and so on.
import "lib-snapshot.mc"

param bug: enum {
    None,
    EdgesOnly,   // a controller reports edges where it should report paths
    AncestorOnly // a job is known where its sites' branches meet, but not on the way there
} = None

message Report(paths: Graph)

// The first controllers are the sites. Controller Sites + k - 1 joins site k to those before it.
const Root = 2 * Sites - 2
def above(c: Controller): Controller = if c < Sites then Sites + max(c, 1) - 1 else c + 1

def occurs(p: Job, s: Place) = place[p] == s || awaited_at(p, s)
def jobs_of(c: Controller) = let k = c - Sites + 1 in {p in Job: exists a, b in Place:
    a < b && a <= k && (if bug == AncestorOnly then k == b else k <= b) && occurs(p, a) && occurs(p, b)}

init { pick_graph() }

process Controller[Root + 1] {
    var graph: Graph = Empty
    var pending: 0..2 = if self < Sites then 0 else 2
    var sees_cycle = false

    def beyond(p: Job) = if bug == EdgesOnly then graph[p] else {q in Job: path(graph, p, q)}

    proc examine() {
        sees_cycle = cyclic(graph)
        if self != Root {
            let shared = jobs_of(above(self))
            send Report([beyond(p) & (if p in shared then shared else {}) for p in Job]) to above(self)
        }
    }

    init { if self < Sites { graph = local(self); examine() } }

    on Report(paths) {
        for p in Job { graph[p] += paths[p] }
        pending -= 1
        if pending == 0 { examine() }
    }
}

def declared = exists c in Controller: c.sees_cycle

final textbook when example: Controller[Root].graph == [{}, {3}, {2}, {}, {}]

// One report on each edge of the tree.
cost reports: max(sent) == 2 * (Sites - 1)

const Missed = if bug == AncestorOnly then 120 else if Sites == 2 then 12 else 48
cost found_despite_bug when N == 3 && (bug == EdgesOnly && Sites <= 3 || bug == AncestorOnly && Sites == 3):
    mean(steps(alarm)) == (Deadlocks - Missed) / Graphs

test "every graph of three jobs" { Sites = 2..3 }
test "every graph of four jobs" { N = 4; Sites = 2 }
test "the textbook's example" { N = 5; Sites = 2; example = true }
test "a path may lead through a local job" { Sites = 2..3; bug = EdgesOnly; fails detected; holds found_despite_bug }
test "controllers in between must pass it on" { bug = AncestorOnly; fails detected; holds found_despite_bug }
