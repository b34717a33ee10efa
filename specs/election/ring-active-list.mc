// The ring election with an active list: every node learns all live ids, and takes
// the highest as coordinator.
//
// The ring has already been closed around the failed coordinator. A node that hears
// of the election adds its own id ahead of the one that it relays, so its list is
// complete when its own id returns.
import "lib-ring.mc"

param N = 4
param bug: enum {
    None,
    BothCases, // as commonly printed: a first message also counts as a later one
    RelayFirst // a node sends its own id behind the one that woke it
} = None

message Elect(id: Node)

def must_start = starters == All || forall p in Node: p.state == Idle

process Node[N] on ring {
    var state: enum { Idle, Electing, Done } = Idle
    var active: set[Node] = {}
    var coordinator: Node? = none

    proc pass(member: Node) {
        state = Electing
        active += {member}
        send Elect(member) to next(self)
    }

    action notice when state == Idle && must_start { pass(id[self]) }
    optional action notice_too when state == Idle && !must_start { pass(id[self]) }

    on Elect(other) when state == Idle {
        if bug == RelayFirst { pass(other); pass(id[self]) } else { pass(id[self]); pass(other) }
        if bug == BothCases { pass(other) }
    }

    on Elect(other) when state == Electing {
        if other == id[self] {
            state = Done
            coordinator = max(active)
        } else {
            pass(other)
        }
    }
}

invariant full_list: forall p in Node: p.state == Done -> len(p.active) == N
invariant highest: forall p in Node: p.state == Done -> p.coordinator == N - 1
reachable elected: forall p in Node: p.state == Done
final all_know: forall p in Node: p.state == Done
temporal ends: terminates

// Every id goes round once, whoever starts.
cost worst: max(sent) == N * N
cost best: min(sent) == N * N
cost average: mean(sent) == N * N
cost duration: max(time) == (if starters == All then N else 2 * N - 1)

test "all notice the failure" { N = 2..4 }
test "any may notice it" { N = 2..4; starters = Any }
test "a message must not overtake another" { N = 2; network unordered; fails highest }
test "the own id must go first" { N = 2; starters = Any; bug = RelayFirst; fails highest }
test "the cases exclude each other" { N = 2; starters = Any; bug = BothCases; fails worst, unread }
