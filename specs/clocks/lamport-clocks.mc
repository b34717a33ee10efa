// Lamport's logical clocks: an event that may have caused another has the smaller
// stamp.
//
// Each event raises its process's counter, and a receipt first raises it to the stamp
// in the message. Here each process does any K events. Vector clocks ride along, only
// so that the properties can tell which event happened before which.
param N = 2
param K = 2
param bug: enum {
    None,
    IgnoresStamp, // a receipt is like any other event
    NoTick,       // it takes the maximum and adds nothing
    TicksFirst,   // it adds one before it takes the maximum
    TakesStamp    // it forgets its own clock
} = None
require N >= 2 && K >= 1

network unordered

type Vector = [Node](0..K)
type Stamp = 0..N*K
type Event = struct { at: Node, stamp: Stamp, past: Vector }

message Note(stamp: Stamp, past: Vector)

var events: set[Event] = {}

process Node[N] {
    var clock: Stamp = 0
    var past: Vector = [0 for p in Node]

    def busy = past[self] < K
    def after(t: int) =
        if bug == IgnoresStamp then clock + 1
        else if bug == NoTick then max(clock, t)
        else if bug == TicksFirst then max(clock + 1, t)
        else if bug == TakesStamp then t + 1
        else max(clock, t) + 1

    proc happen(stamp: int) {
        clock = stamp
        past[self] += 1
        events += {Event(self, clock, past)}
    }

    action work when busy { happen(clock + 1) }

    action tell(q in neighbors(self)) when busy {
        happen(clock + 1)
        send Note(clock, past) to q
    }

    on Note(t, theirs) when busy {
        past = [max(past[p], theirs[p]) for p in Node]
        happen(after(t))
    }

    on else {}
}

def before(a: Event, b: Event) = a != b && a.past[a.at] <= b.past[a.at]

invariant clock_condition: forall a, b in events: before(a, b) -> a.stamp < b.stamp
// So stamps, with the process to break ties, order all events.
invariant total_order: forall a, b in events: a.stamp == b.stamp && a.at == b.at -> a == b
// By induction, a stamp is the length of the longest causal chain that ends there.
invariant longest_chain: forall b in events:
    b.stamp == 1 + max(a in events: if before(a, b) then a.stamp else 0)
final all_happen: len(events) == N * K
temporal ends: terminates

// The type Stamp claims that none is larger.
reachable largest_stamp: exists e in events: e.stamp == N * K
reachable tie: exists a, b in events: a != b && a.stamp == b.stamp
reachable no_converse when K >= 2: exists a, b in events: a.stamp < b.stamp && !before(a, b)

test "two processes" { N = 2; K = 1..3 }
test "three processes" { N = 3; K = 2 }
test "a receipt must pass the stamp" { K = 1; bug = IgnoresStamp, NoTick, TicksFirst; fails clock_condition }
test "and its own clock" { K = 2; bug = TakesStamp; fails clock_condition }
