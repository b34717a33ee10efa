// Awerbuch's synchronizer alpha: a node starts the next pulse when all its neighbours
// have said that they are safe.
//
// It is the fastest of the three, and sends the most. A neighbour may be a pulse ahead,
// so two of its announcements can be waiting.
import "lib-pulses.mc"

param bug: enum {
    None,
    FreeAcks,  // as commonly printed: a pulse costs two messages an edge, and no more
    NoAcks,    // a node says that it is safe at once
    Flags,     // it keeps a flag for each neighbour, not a count
    OneCounter // it counts announcements, whoever made them
} = None

message Safe

process Node[N] on line {
    var pulse: Pulse = 0
    var unacked: 0..N-1 = 0
    var announced = false
    var unused: [neighbors(self)]int = [0 for q in neighbors(self)]

    proc next_pulse() {
        pulse += 1
        announced = false
        if pulse <= K {
            choose some in subsets(neighbors(self))
            send Basic(pulse) to some
            if bug != NoAcks { unacked = len(some) }
        }
    }

    init { next_pulse() }

    on Basic from q { if bug != NoAcks { send Ack to q } }
    on Ack { unacked -= 1 }

    action announce when pulse <= K && unacked == 0 && !announced {
        announced = true
        send Safe to neighbors(self)
    }

    on Safe from q { unused[q] = if bug == Flags then 1 else unused[q] + 1 }

    def all_safe = if bug == OneCounter then sum(unused) >= len(unused) else min(unused) >= 1

    action advance when announced && all_safe {
        for q in neighbors(self) { unused[q] -= 1 }
        next_pulse()
    }
}

invariant two_waiting: forall p in Node: max(p.unused) <= 2

const Overhead = 2 * edges
cost best: min(sent) == K * Overhead
cost worst: max(sent) == K * (Basics + Overhead + (if bug == FreeAcks then 0 else Basics))
cost duration: max(time) == K * 3

test "paths" { N = 2..3 }
test "a triangle" { N = 3; topology complete }
test "acknowledgements count" { N = 2; bug = FreeAcks; fails worst }
test "Safe can overtake" { N = 2; bug = NoAcks; fails in_time }
test "but not on fifo links" { N = 3; bug = NoAcks; network fifo; holds in_time, in_step, all_finish }
test "a flag loses an announcement" { N = 2; bug = Flags; fails all_finish }
test "one counter does for one neighbour" { N = 2; bug = OneCounter; holds in_time, in_step, all_finish }
test "but not for two" { N = 3; bug = OneCounter; fails in_time }
