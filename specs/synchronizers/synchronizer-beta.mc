// Awerbuch's synchronizer beta: safety is gathered up a spanning tree, and the root
// sends the next pulse down it.
//
// It sends the least of the three, and is the slowest. The tree is the breadth-first
// one from node 0.
import "lib-pulses.mc"

param bug: enum {
    None,
    NoAcks,         // a node takes itself to be safe at once
    IgnoresChildren // it reports without waiting for its subtree
} = None

message Safe
message Next

process Node[N] on line {
    var pulse: Pulse = 0
    var unacked = 0
    var reported = false
    var awaited: set[Node] = {}

    proc next_pulse() {
        pulse += 1
        reported = false
        if bug != IgnoresChildren { awaited = children(self) }
        if pulse <= K {
            choose some in subsets(neighbors(self))
            send Basic(pulse) to some
            if bug != NoAcks { unacked += len(some) }
        }
    }

    proc release() {
        send Next to children(self)
        next_pulse()
    }

    init { next_pulse() }

    on Basic from q { if bug != NoAcks { send Ack to q } }
    on Ack { unacked -= 1 }

    action report when pulse <= K && unacked == 0 && awaited == {} && !reported {
        reported = true
        if self == 0 { release() } else { send Safe to parent(self) }
    }

    on Safe from q { awaited -= {q} }
    on Next { release() }
}

const Overhead = 2 * (N - 1)
const Height = max(p in Node: distance(0, p))
cost best: min(sent) == K * Overhead
cost worst: max(sent) == K * (Overhead + 2 * Basics)
cost duration: max(time) == K * (2 * Height + 2)

test "paths" { N = 2..3 }
test "a triangle" { N = 3; topology complete }
test "the root must wait" { N = 2; bug = IgnoresChildren; fails in_time }
test "Safe can overtake" { N = 2; bug = NoAcks; fails in_time }
test "but not on a fifo tree" { N = 3; bug = NoAcks; network fifo; holds in_time, in_step, all_finish }
test "an edge outside the tree needs Ack anyway" { N = 3; bug = NoAcks; network fifo; topology complete; fails in_time }
