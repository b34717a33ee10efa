// Cristian's clock synchronization: ask a time server, and add half the round trip.
//
// The client cannot know how the round trip was split, so it may be off by half the
// uncertainty in a delay. It never sets its clock, but runs it faster or slower until
// the correction is used up. Clocks count half ticks, and do not drift.
import "lib-delay.mc"

param bug: enum {
    None,
    NoDelay,   // it takes the server's time as it is
    WholeTrip, // it adds the whole round trip
    SetsClock  // it corrects the clock in one step
} = None

const Tick = 2

message Request(left: int)
message Reply(time: int, left: int)

process Server {
    on Request(left) when may_arrive(left) { send Reply(Tick * now, now) to Client }
}

process Client {
    var clock = 0
    var asked: int? = none
    var trip: int? = none
    var pending = 0 // the part of the correction that the clock has yet to absorb

    init { choose offset in -2..2; clock = Tick * offset }

    action ask when asked == none {
        asked = clock
        send Request(now) to Server
    }

    on Reply(time, left) when may_arrive(left) {
        trip = clock - asked
        let delay = if bug == NoDelay then 0 else if bug == WholeTrip then clock - asked else trip / 2
        if bug == SetsClock { clock = time + delay } else { pending = time + delay - clock }
    }
}

def may_tick = (forall Request(left) in network: may_wait(left)) && (forall Reply(_, left) in network: may_wait(left))

action tick when may_tick && (len(network) > 0 || Client.pending != 0) {
    let slew = max(-1, min(1, Client.pending))
    now += 1
    Client.clock += Tick + slew
    Client.pending -= slew
}

def answered = Client.trip != none
def off_by = abs(Client.clock + Client.pending - Tick * now)

// The client can work this bound out for itself.
invariant known_error: answered -> off_by <= Client.trip / 2 - Tick * Lo
invariant accurate: answered -> off_by <= Tick * Uncertainty / 2
reachable worst_error: answered && off_by == Tick * Uncertainty / 2

invariant never_back: Client.clock - old(Client.clock) >= now - old(now)
invariant absorbs: old(Client.pending) != 0 -> abs(Client.pending) == abs(old(Client.pending)) - (now - old(now))
final adjusted: answered && Client.pending == 0
temporal ends: terminates

cost messages: max(sent) == 2

test "messages may be instant" { Lo = 0; Hi = 1..2 }
test "messages take time" { Lo = 1; Hi = 1..3 }
test "half the trip is right" { Lo = 1; Hi = 1; bug = NoDelay, WholeTrip; fails accurate, known_error }
test "setting a fast clock turns it back" { bug = SetsClock; fails never_back; holds accurate }
test "a lost message leaves it unadjusted" { network lossy; fails adjusted }
