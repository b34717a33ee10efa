// The textbook's space-time diagram for Lamport's clocks, with its stamps and its
// concurrent events.
//
// Three processes follow fixed scripts. However their steps interleave, each event
// gets the same stamp and the same causal past.
param bug: enum {
    None,
    ByProcess // as commonly printed: concurrent only if their processes never communicate
} = None

network unordered

type Event = enum { p0, p1, p2, p3, p4, q0, q1, q2, q3, q4, r0, r1 }
type Arrow = struct { sent: Event, received: Event }

const Script: [Site]seq[Event] = [[p0, p1, p2, p3, p4], [q0, q1, q2, q3, q4], [r0, r1]]
const Arrows = {Arrow(p1, q2), Arrow(q1, p4), Arrow(r0, q4), Arrow(q3, r1)}
def site(e: Event): Site = if e < q0 then 0 else if e < r0 then 1 else 2

// Only the properties need `seen`, the events that the sender knows of.
message Note(arrives: Event, time: int, seen: set[Event])

var stamp: [Event]int = [0 for e in Event]
var past: [Event]set[Event] = [{} for e in Event]

process Site[3] {
    var todo: seq[Event] = Script[self]
    var clock = 0
    var known: set[Event] = {}

    proc happen() {
        let e = head(todo)
        todo = tail(todo)
        clock += 1
        stamp[e] = clock
        past[e] = known
        known += {e}
        for a in Arrows where a.sent == e { send Note(a.received, clock, known) to site(a.received) }
    }

    action step when todo != [] && (forall a in Arrows: a.received != head(todo)) { happen() }

    on Note(e, t, seen) when todo != [] && e == head(todo) {
        clock = max(clock, t)
        known += seen
        happen()
    }
}

def before(a: Event, b: Event) = a in past[b]
def heard(s: Site, t: Site) = exists e in s.known: site(e) == t
def concurrent(a: Event, b: Event) =
    if bug == ByProcess then !heard(site(a), site(b)) && !heard(site(b), site(a))
    else a != b && !before(a, b) && !before(b, a)

invariant clock_condition: forall a, b in Event: before(a, b) -> stamp[a] < stamp[b]
reachable transitive: before(p1, q4)
temporal ends: terminates

final stamps: stamp == [1, 2, 3, 4, 5, 1, 2, 3, 4, 5, 1, 5]
final ordered_pairs: sum(b in Event: len(past[b])) == 36
final concurrent_pairs when bug == None: sum(b in Event: count(a in Event: a < b && concurrent(a, b))) == 30
final examples: concurrent(q0, p2) && concurrent(r0, q3) && concurrent(r0, p3) && concurrent(q3, p3)

// The total order is by stamp, and then by process.
const Order = [p0, q0, r0, p1, q1, p2, q2, p3, q3, p4, q4, r1]
def key(e: Event) = [stamp[e], site(e) + 0]
final total_order: forall i in 1..len(Order)-1: key(Order[i - 1]) < key(Order[i])

cost messages: max(sent) == 4

test "the diagram" {}
test "processes that talk have concurrent events too" { bug = ByProcess; fails examples }
