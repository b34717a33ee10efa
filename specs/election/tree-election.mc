// Election on a tree: a wave from the leaves gathers the least id, and a second
// wave spreads it.
//
// The wave needs every leaf to start, so the starters first wake the whole tree. A
// node reports to its last silent neighbour, and decides when that one reports back.
// A node's id is its number: `--topology trees` tries every placement of the ids.
param N = 4
param bug: enum {
    None,
    CountsHeard,  // as commonly printed: it reports when one neighbour has been heard
    NoBroadcast,  // as commonly printed: one token a node, so that only two decide
    TimeByHeight, // as commonly printed: the time bound with the height for the diameter
    NoWakeUp,     // a leaf takes part only if it starts by itself
    DropsEarly    // a token that comes before the wake-up is over is thrown away
} = None
require N >= 2

message WakeUp
message Token(least: Node)

def all_asleep = forall p in Node: !p.awake

process Node[N] on line {
    var awake = false
    var wakeups: int = 0
    var silent: set[Node] = neighbors(self)
    var reported_to: Node? = none
    var least: Node = self
    var state: enum { Undecided, Leader, Lost } = Undecided

    const Degree = len(neighbors(self))
    def ready = if bug == NoWakeUp then awake || Degree > 1 else wakeups == Degree
    def counted = if bug == CountsHeard then Degree - len(silent) else len(silent)
    def must_report = ready && reported_to == none && counted == 1 && silent != {}

    proc wake() {
        if !awake && bug != NoWakeUp { send WakeUp to neighbors(self) }
        awake = true
    }

    action start when all_asleep { wake() }
    optional action start_too when !awake && !all_asleep { wake() }
    on WakeUp { wakeups += 1; wake() }

    action report when must_report {
        reported_to = min(silent)
        send Token(least) to min(silent)
    }

    on Token(theirs) from q when ready && !must_report {
        silent -= {q}
        least = min(least, theirs)
        if q == reported_to {
            state = if least == self then Leader else Lost
            if bug != NoBroadcast { send Token(least) to neighbors(self) - {q} }
        }
    }

    on Token when bug == DropsEarly && !ready {}
}

invariant knows_least: forall p in Node: p.state != Undecided -> p.least == 0
reachable elected: exists p in Node: p.state == Leader
final least_wins: forall p in Node: p.state == (if p == 0 then Leader else Lost)
temporal ends: terminates

// Each edge carries a wake-up and a token in each direction.
cost worst: max(sent) == 4 * (N - 1)
cost best: min(sent) == 4 * (N - 1)

// The textbook's bound on the time holds, but is loose.
const Height = max(p in Node: distance(0, p))
cost time_bound: max(time) <= 3 * (if bug == TimeByHeight then Height else diameter) + 1
cost duration: max(time) == max(3, 2 * diameter)

test "paths" { N = 2..5 }
test "stars" { N = 3..4; topology star }
test "order does not matter" { N = 3; network unordered }
test "a cycle stalls it" { N = 3; topology complete; fails least_wins }
test "some never decide" { N = 3; bug = CountsHeard, NoBroadcast, NoWakeUp, DropsEarly; fails least_wins }
test "the height does not bound the time" {
    N = 5; topology graph(2-1, 1-0, 0-3, 3-4); bug = TimeByHeight
    fails time_bound
}
