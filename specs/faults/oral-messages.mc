// Lamport, Shostak and Pease's Byzantine generals, OM(1): the lieutenants tell each other
// what the commander told them, and follow the majority.
//
// It survives one traitor among four generals or more (1982). The rounds are synchronous:
// a timeout shows that a message is missing, and a missing message reads as Retreat.
param N = 4 // the commander and N - 1 lieutenants
param bug: enum {
    None,
    HastyTimeout // a lieutenant may give up on an order that is under way
} = None
require N >= 3

faults byzantine=1

type Plan = enum { Retreat, Attack }

message Order(plan: Plan)
message Relay(plan: Plan)

process Commander {
    var wish: Plan = any
    init { send Order(wish) to Lieutenant }
}

def loyal = {p in Lieutenant: !faulty(p)}
def second_round = forall p in loyal: p.told != none

process Lieutenant[N - 1] {
    var told: Plan? = none
    var awaited: set[Lieutenant] = neighbors(self)
    var attacks: 0..N-1 = 0

    def collecting = told != none && awaited != {}
    def decided = told != none && awaited == {}
    def decision = if 2 * attacks > N - 1 then Attack else Retreat

    proc relay(plan: Plan) {
        told = plan
        if plan == Attack { attacks += 1 }
        send Relay(plan) to neighbors(self)
    }

    on Order(plan) from Commander when told == none { relay(plan) }
    timeout action no_order when told == none { relay(Retreat) }
    action hurry when told == none && bug == HastyTimeout { relay(Retreat) }

    // Only the count matters, so it reads the relays in order.
    on Relay(plan) from q in Lieutenant when collecting && q == min(awaited) {
        awaited -= {q}
        if plan == Attack { attacks += 1 }
    }

    timeout action no_relay when collecting && second_round { awaited -= {min(awaited)} }
}

invariant agreement: forall p, q in loyal: p.decided && q.decided -> p.decision == q.decision
invariant validity: forall p in loyal: p.decided && !faulty(Commander) -> p.decision == Commander.wish
final all_decide: forall p in loyal: p.decided
temporal ends: eventually forall p in loyal: p.decided
reachable two_faced: exists p, q in loyal: p.decided && q.decided && p.told != q.told

cost messages: max(sent) == (N - 1) * (N - 1)

test "one traitor" { N = 4..5 }
test "three generals are too few" { N = 3; fails validity; holds agreement }
test "two traitors are too many" { N = 4..5; faults byzantine=2; fails agreement, validity }
test "the rounds must be synchronous" { faults none; bug = HastyTimeout; fails validity }
