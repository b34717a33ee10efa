// The Berkeley algorithm of Gusella and Zatti: with no source of true time, clocks
// agree on their average.
//
// A master polls the others and estimates how far each is ahead of it. It averages
// the estimates, leaving out wild ones, and tells each how much to add. This is one
// round, without drift.
import "lib-delay.mc"

param N = 3
param Wild = 0       // how many ticks more the last clock is ahead
param Threshold = 10 // estimates beyond this many ticks are left out
param bug: enum {
    None,
    SendsTime,  // it sends the time to set, which is stale when it arrives
    NoThreshold // it averages every clock
} = None
require N >= 2 && Threshold > Uncertainty
require Wild == 0 || Wild > Threshold + Uncertainty + 1

// Clocks count fractions of a tick, so that halves and averages are exact.
const Tick = 2 * N * (N - 1)
const Master = Node[0]

type Kind = enum { Poll, Report, Adjust }
message Packet(kind: Kind, value: int, left: int)

process Node[N] on star {
    var offset = 0
    var adjusted = false
    var polled: int? = none
    var ahead: [Node]int? = [none for p in Node]

    def clock = Tick * now + offset

    init {
        choose ticks in 0..1
        offset = Tick * (if self == N - 1 then ticks + Wild else ticks)
    }

    action poll when self == Master && polled == none {
        polled = clock
        ahead[self] = 0
        send Packet(Poll, 0, now) to neighbors(self)
    }

    on Packet(kind, value, left) from q when may_arrive(left) {
        if kind == Poll {
            send Packet(Report, clock, now) to q
        } else if kind == Report {
            ahead[q] = value + (clock - polled) / 2 - clock
        } else {
            offset += if bug == SendsTime then value - clock else value
            adjusted = true
        }
    }

    action average when !adjusted && !(none in ahead) {
        let sane = {p in Node: abs(ahead[p]) <= Tick * Threshold || bug == NoThreshold}
        let target = sum(p in sane: ahead[p] + 0) / len(sane)
        for p in neighbors(self) {
            send Packet(Adjust, if bug == SendsTime then clock + target else target - ahead[p], now) to p
            added += target - ahead[p]
        }
        offset += target
        added += target
        adjusted = true
    }
}

var added = 0 // the sum of all corrections, for the properties

action tick when len(network) > 0 && (forall Packet(_, _, left) in network: may_wait(left)) { now += 1 }

def done = forall p in Node: p.adjusted
def skew = max(p in Node: p.offset) - min(p in Node: p.offset)

// Each estimate is off by up to half the uncertainty, but for the master's own.
const Worst = Tick * Uncertainty / (if N == 2 then 2 else 1)
invariant agree: done -> skew <= Worst
reachable worst_skew: done && skew == Worst

invariant mean_kept when Wild == 0: added == 0
invariant among_the_good when Uncertainty == 0: done -> 0 <= Master.offset && Master.offset <= Tick
final all_adjust: done
temporal ends: terminates

cost messages: max(sent) == 3 * (N - 1)

test "messages may be instant" { N = 2..3; Lo = 0; Hi = 1..2 }
test "messages take time" { N = 2..3; Lo = 1; Hi = 1..3 }
test "four clocks" { N = 4; Lo = 0..1; Hi = 2 }
test "a wild clock is outvoted" { Hi = 1; Wild = 30 }
test "without a threshold it drags the rest along" { Hi = 1; Wild = 30; bug = NoThreshold; fails among_the_good }
test "a time is stale when it arrives" { N = 2; Hi = 1; bug = SendsTime; fails agree }
