// A wait-for graph that stands still, spread over several sites. Each job waits for nobody,
// or for one other job at one site. The importing spec says when a deadlock is `declared`.
import "lib-graph.mc"

param N = 3
param Sites = 3
param example = false // the textbook's graph, in place of every graph
require N >= 2 && Sites >= 2
require example -> N == 5 && Sites == 2

type Place = 0..Sites-1

var blocker: [Job]Job? = [none for p in Job]
var place: [Job]Place? = [none for p in Job] // where the job waits

proc pick_graph() {
    for p in Job {
        if example {
            // Site 0 has 5 -> 1 -> 2 -> 3, and site 1 has 3 -> 4 -> 2.
            blocker[p] = [2, 3, 4, 2, 1][p - 1]
            place[p] = [0, 0, 1, 1, 0][p - 1]
        } else {
            choose q in Job
            if q != p {
                choose s in Place
                blocker[p] = q
                place[p] = s
            }
        }
    }
}

def awaited_at(p: Job, s: Place) = exists q in Job: blocker[q] == p && place[q] == s
def local(s: Place): Graph = [{q in Job: blocker[p] == q && place[p] == s} for p in Job]
def deadlocked = cyclic([{q in Job: blocker[p] == q} for p in Job])

// One alarm for a whole run, however many declare, so that its mean is a share of the graphs.
var alarmed = false
timeout action alarm when declared && !alarmed { alarmed = true }

invariant no_false_alarm: declared -> deadlocked
final detected: deadlocked -> declared
reachable across_sites: declared && forall s in Place: !cyclic(local(s))

// The graphs without a cycle are rooted forests, which Cayley's formula counts.
const Graphs = pow(1 + (N - 1) * Sites, N)
const Deadlocks = Graphs - pow(1 + N * Sites, N - 1)
cost found when !example && bug == None: mean(steps(alarm)) == Deadlocks / Graphs
