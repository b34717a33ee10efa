// Obermarck's deadlock detection by path pushing: a site sends each chain of waits that
// enters and leaves it to the site where the chain goes on.
//
// There is no coordinator (1982). Textbooks draw such a chain as a cycle through a vertex
// that stands for all other sites. It is only a suspicion until it meets itself. To halve
// the traffic, a chain is sent only if its first job has a higher id than its last.
import "lib-snapshot.mc"

param id_rule = true
param bug: enum {
    None,
    NoForwarding,     // a chain that was received is never sent on
    DeclaresSuspicion // a chain that enters and leaves a site counts as a deadlock
} = None

// Only the ends of a chain matter, and who is on it.
message Chain(first: Job, last: Job, jobs: set[Job])

init { pick_graph() }

process Site[Sites] {
    var started = false
    var sees_cycle = false

    def enters(p: Job) = place[p] == self && exists s in neighbors(self): awaited_at(p, s)

    // A job waits for one other at most, so a chain never forks and is never sent twice.
    proc follow(first: Job, entry: Job, so_far: set[Job], may_send: bool) {
        let last = entry
        let jobs = so_far
        while place[last] == self && !(blocker[last] in jobs) {
            last = blocker[last]
            jobs += {last}
        }
        if place[last] == self {
            sees_cycle = true
        } else if place[last] != none {
            if bug == DeclaresSuspicion { sees_cycle = true }
            if may_send && (first > last || !id_rule) { send Chain(first, last, jobs) to place[last] }
        }
    }

    action start when !started {
        started = true
        sees_cycle = cyclic(local(self))
        for p in Job where enters(p) { follow(p, p, {p}, true) }
    }

    on Chain(first, last, jobs) when started { follow(first, last, jobs, bug != NoForwarding) }
}

def detectors = {s in Site: s.sees_cycle}
def declared = detectors != {}

// The id rule leaves a single detector only among fewer than four jobs.
invariant one_detector when id_rule && N < 4: len(detectors) <= 1
reachable two_detectors when !example && (N >= 4 || !id_rule): len(detectors) > 1
final textbook when example: detectors == (if id_rule then {Site[0]} else Site)

// At worst the jobs form one cycle that changes site at every step. On two sites, an odd
// cycle cannot.
const Crossings = if example then 2 else if Sites == 2 then N - N % 2 else N
cost messages: max(sent) == Crossings * (Crossings - 1) / (if id_rule then 2 else 1)

const Missed = if N == 4 && Sites == 3 then 732 else 12
cost found_despite_bug when bug == NoForwarding && (N == 3 && Sites == 3 || N == 4 && Sites <= 3):
    mean(steps(alarm)) == (Deadlocks - Missed) / Graphs

test "every graph on two sites" { N = 3..4; Sites = 2 }
test "every graph on three sites" { id_rule = true, false }
test "the textbook's example" { N = 5; Sites = 2; example = true; id_rule = true, false }
test "a cycle may cross three sites" { bug = NoForwarding; fails detected; holds found_despite_bug }
test "a chain is no cycle" { N = 4; Sites = 2; bug = DeclaresSuspicion; fails no_false_alarm }
