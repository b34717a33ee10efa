// Central deadlock detection: each site reports its wait-for graph to a coordinator, which
// looks for a cycle in their union.
//
// The reports are of different ages, so the union can show a cycle that never existed.
// The coordinator therefore pings every site, and believes only the edges that last
// until all have answered. Each site has one exclusive lock.
import "lib-graph.mc"

param N = 2
param Sites = 2
param Requests = 4 // the most lock requests in a run
param regime: enum {
    Free,
    OneQueue, // reports arrive in the order of their sending, even from different sites
    TwoPhase  // a job asks for no lock after it has released one
} = Free
param bug: enum {
    None,
    Naive // any cycle in the union is declared at once
} = None
require N >= 2 && Sites >= 2

message Report(graph: Graph)
message Ping
message Pong

var requests: 0..Requests = 0
var shrinking: set[Job] = {}
var queue: seq[Site] = []

def running = {p in Job: !Coordinator.declared && forall s in Site: !(p in s.waiters)}
def union(graphs: [Site]Graph): Graph = [{q for s in Site, q in graphs[s][p]} for p in Job]

process Site[Sites] {
    var holder: Job? = none
    var waiters: set[Job] = {}

    def local: Graph = [{q in Job: p in waiters && q == holder} for p in Job]

    proc report() {
        send Report(local) to Coordinator
        if regime == OneQueue { queue += [self] }
    }

    optional action request(p in running - shrinking) when holder != p && requests < Requests {
        requests += 1
        if holder == none { holder = p } else { waiters += {p}; report() }
    }

    optional action release when holder in running {
        if regime == TwoPhase { shrinking += {holder} }
        holder = none
        if waiters != {} {
            choose p in waiters
            holder = p
            waiters -= {p}
            report()
        }
    }

    on Ping { send Pong to Coordinator }
}

process Coordinator {
    var copy: [Site]Graph = [Empty for s in Site]
    var suspected: [Site]Graph = [Empty for s in Site]
    var pending: 0..Sites = 0
    var declared = false

    action suspect when !declared && pending == 0 && cyclic(union(copy)) {
        if bug == Naive {
            declared = true
        } else {
            suspected = copy
            pending = Sites
            send Ping to Site
        }
    }

    on Report(graph) from s when regime != OneQueue || s == head(queue) {
        if regime == OneQueue { queue = tail(queue) }
        copy[s] = graph
        for p in Job { suspected[s][p] = suspected[s][p] & graph[p] }
    }

    // A pong pushes its site's earlier reports ahead of it.
    on Pong {
        pending -= 1
        if pending == 0 {
            declared = cyclic(union(suspected))
            suspected = [Empty for s in Site]
        }
    }
}

def deadlocked = cyclic(union([s.local for s in Site]))

invariant no_false_alarm: Coordinator.declared -> deadlocked
temporal detected: deadlocked leadsto Coordinator.declared
final exact: Coordinator.declared == deadlocked
reachable alarm when Requests >= 4: Coordinator.declared
reachable phantom when Requests >= 4 && regime == Free: cyclic(union(Coordinator.copy)) && !deadlocked

// A report for each edge of the shortest cycle, and a ping and a pong for each site.
cost cheapest when Requests >= 4: min(sent until Coordinator.declared) == 2 + (if bug == Naive then 0 else 2 * Sites)

test "two jobs" { Requests = 4, 6 }
test "three jobs" { N = 3; Requests = 5 }
test "a new edge overtakes the removal of an old one" { bug = Naive; fails no_false_alarm }
test "that takes four requests" { bug = Naive; Requests = 3 }
test "either regime makes the pings needless" { Requests = 6; bug = Naive; regime = OneQueue, TwoPhase }
test "links must keep order" { Requests = 6; network unordered; fails no_false_alarm, detected }
