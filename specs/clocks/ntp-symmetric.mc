// The symmetric mode of Mills's Network Time Protocol: four stamps bound the offset
// between two clocks.
//
// Each packet echoes when the last one from the other side left (t1) and arrived (t2),
// and says when it leaves itself (t3). With its own arrival (t4) that makes a round
// trip, whatever was lost or overtaken in between. Clocks count half ticks, and do not
// drift.
import "lib-delay.mc"

param M = 1      // packets from each peer
param T = Hi + 1 // they leave within this many ticks
param Offset = 2 // how many ticks peer 1 is ahead
param bug: enum {
    None,
    OwnLatest, // it takes its own latest departure for t1
    WrongSign  // it writes t4 - t3 in the offset
} = None
require M >= 1 && T > Hi

network unordered, lossy

const Tick = 2

type Sample = struct { offset: int, delay: int }
message Packet(t1: int?, t2: int?, t3: int, left: int)

process Peer[2] {
    var packets: 0..M = 0
    var latest: int? = none
    var origin: int? = none
    var received: int? = none
    var sample: Sample? = none

    const Ahead = Tick * Offset * self
    def clock = Tick * now + Ahead

    optional action transmit when packets < M && now < T && latest != clock {
        packets += 1
        latest = clock
        send Packet(origin, received, clock, now) to neighbors(self)
    }

    on Packet(echoed, t2, t3, left) when may_arrive(left) {
        let t4 = clock
        if echoed != none {
            let t1: int = if bug == OwnLatest then latest else echoed
            let back = if bug == WrongSign then t4 - t3 else t3 - t4
            sample = Sample(offset: (t2 - t1 + back) / 2, delay: (t4 - t1) - (t3 - t2))
        }
        origin = t3
        received = t4
    }
}

action tick when (now < T || len(network) > 0) && (forall Packet(_, _, _, left) in network: may_wait(left)) {
    now += 1
}

def informed = {p in Peer: p.sample != none}
def off_by(p: Peer) = abs(p.sample.offset - (Peer[1 - p].Ahead - p.Ahead))

// The true offset is within half the delay of the estimate, and nearer if Lo > 0.
invariant brackets: forall p in informed: off_by(p) <= p.sample.delay / 2 - Tick * Lo
invariant accurate: forall p in informed: off_by(p) <= Tick * Uncertainty / 2
reachable worst_error: exists p in informed: off_by(p) == Tick * Uncertainty / 2
reachable bracket_is_tight when Lo == 0 && Hi > 0:
    exists p in informed: p.sample.delay > 0 && off_by(p) == p.sample.delay / 2
temporal ends: terminates

cost messages: max(sent) == 2 * M

test "whoever is ahead" { Lo = 0; Hi = 1; Offset = -1, 0, 2; network unordered }
test "two packets each" { Lo = 0; Hi = 1; M = 2; network unordered }
test "loss and overtaking" { Lo = 0; Hi = 2; M = 2; T = 4 }
test "messages take time" { Lo = 1; Hi = 3; M = 2; T = 6 }
test "one packet needs no echo" { Lo = 0; Hi = 1; M = 1; bug = OwnLatest }
test "two packets do" { Lo = 0; Hi = 1; M = 2; bug = OwnLatest; fails brackets }
test "the way back counts against the offset" { Lo = 0; Hi = 1; bug = WrongSign; fails brackets }
