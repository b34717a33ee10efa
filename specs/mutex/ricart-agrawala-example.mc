// The classroom example of ricart-agrawala: of three nodes, two ask at once, with
// stamps 10 and 4.
//
// It is usually told as one run, in which the early node defers its reply to the late
// one. That is one schedule of many: the early node may have left before the other
// request arrives. In all of them it goes first, and eight messages are sent.
param bug: enum {
    None,
    NotAtOnce // the early node may hear the other request before it makes its own
} = None

network unordered

const Late: Node = 0  // P1 in the usual telling; P2 never asks
const Early: Node = 2 // P3

message Request(stamp: int)
message Reply

process Node[3] {
    var state: enum { Idle, Waiting, Inside, Done } = Idle
    var clock: int = [9, 0, 3][self]
    var stamp: int = 0
    var replies: int = 0
    var deferred: set[Node] = {}

    proc ask() {
        state = Waiting
        clock += 1
        stamp = clock
        send Request(stamp) to neighbors(self)
    }

    init { if self == Late || (self == Early && bug != NotAtOnce) { ask() } }
    action ask_later when self == Early && state == Idle { ask() }

    on Request(theirs) from q {
        clock = max(clock, theirs)
        if state == Inside || (state == Waiting && stamp < theirs) {
            deferred += {q}
        } else {
            send Reply to q
        }
    }

    on Reply { replies += 1 }

    action enter when state == Waiting && replies == 2 { state = Inside }

    action leave when state == Inside {
        state = Done
        send Reply to deferred
        deferred = {}
    }
}

invariant exclusion: count(p in Node: p.state == Inside) <= 1
invariant early_first: Late.state == Inside -> Early.state == Done
reachable as_told: Late in Early.deferred
reachable never_deferred: Early.state == Done && exists Request in link(Late, Early): true
final both_served: Early.state == Done && Late.state == Done
temporal ends: terminates

cost worst: max(sent) == 8
cost best: min(sent) == 8

test "every schedule" {}
test "links that keep their order" { network fifo; holds exclusion, early_first, as_told, both_served, worst, best }
test "both must ask before they hear" { bug = NotAtOnce; fails early_first; holds exclusion }
