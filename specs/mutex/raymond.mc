// Raymond's mutual exclusion on a tree: requests travel towards the token, which
// comes back along their path.
//
// Each node knows only which neighbour is nearer to the token, and asks once on behalf
// of all that queue behind it (1989). An entry costs up to twice the diameter. The
// O(log N) that is often quoted needs a shallow tree.
param N = 4
param Turns: int? = none // each node asks exactly so often; none: as it likes, for ever
param Only: int? = none  // no node but this one asks
param bug: enum {
    None,
    ClaimsLog,   // as commonly printed: an entry costs O(log N) messages, on any tree
    NoRecall,    // a node that passes the token on does not ask it back for its queue
    StaysHolder, // a node that passes the token on still points at itself
    AsksOnce,    // `asked` is never cleared
    NewestFirst  // the queue is a stack
} = None
require N >= 2

message Request
message Token

process Node[N] on line {
    var state: enum { Idle, Waiting, Inside } = Idle
    var holder: Node = if self == 0 then self else parent(self)
    var queue: seq[Node] = []
    var asked = false
    var turns: int = 0

    def may_ask = state == Idle && (Only == none || Only == self)

    // Every event ends with this.
    proc serve() {
        let held = holder == self
        if held && state != Inside && queue != [] {
            let first = head(queue)
            queue = tail(queue)
            if bug != AsksOnce { asked = false }
            if first == self {
                state = Inside
            } else {
                if bug != StaysHolder { holder = first }
                send Token to first
            }
        }
        if holder != self && queue != [] && !asked && !(bug == NoRecall && held) {
            asked = true
            send Request to holder
        }
    }

    proc enqueue(q: Node) {
        queue = if bug == NewestFirst then [q] + queue else queue + [q]
        serve()
    }

    proc ask() { state = Waiting; enqueue(self) }

    optional action request when may_ask && Turns == none { ask() }
    action take_turn when may_ask && Turns != none && turns < Turns { turns += 1; ask() }

    on Request from q { enqueue(q) }
    on Token { holder = self; serve() }
    action leave when state == Inside { state = Idle; serve() }
}

def has_token(p: Node) = p.holder == p || exists q in neighbors(p): count(Token in link(q, p)) > 0

invariant exclusion: count(p in Node: p.state == Inside) <= 1
invariant one_token: count(p in Node: p.holder == p) + count(Token in network) == 1
invariant leads_to_token: forall p, t in Node: has_token(t) && p != t -> reaches(p, t, (x, y) => x.holder == y)
invariant short_queues: forall p in Node: len(p.queue) <= len(neighbors(p)) + 1
reachable entered: Node[if Only == none then N - 1 else Only].state == Inside
final quiet: forall p in Node: p.state == Idle
temporal no_starvation: forall p in Node: p.state == Waiting leadsto p.state == Inside

// One request from one node.
const Lone = Turns == 1 && Only != none
cost lone when Lone: max(sent) == 2 * distance(0, Only)
cost logarithmic when Lone && bug == ClaimsLog: max(sent) <= 2 * count(k in 0..N: pow(2, k) < N)

// One request from each, with the token at the end of a path or the centre of a star.
const Path = exists p in Node: distance(0, p) == N - 1
const Star = len(neighbors(0)) == N - 1
const Each = Turns == 1 && Only == none && (Path || Star)
cost best when Each: min(sent) == (if Path then 2 * (N - 1) else 4 * N - 6)
cost worst when Each: max(sent) == (if Path then (N - 1) * (N + 2) else 4 * (N - 1))

test "paths" { N = 2..4 }
test "a star, with links in any order" { N = 3; topology star; network unordered }
test "once each on a path" { N = 3..4; Turns = 1; holds best, worst }
test "once each on a star" { N = 4; Turns = 1; topology star; holds best, worst }
test "a path is not logarithmic" { N = 5; Turns = 1; Only = 4; bug = ClaimsLog; fails logarithmic; holds lone }
test "two inside" { N = 2; bug = StaysHolder; fails exclusion }
test "starvation" { N = 3; bug = NoRecall, AsksOnce, NewestFirst; fails no_starvation }
