// Every form of the language, at least once.
param N = 3
param Top: 1..9 = N
param bug: Bug = None
param Peers: set[int] = {1, 2}
param first: Node? = none
require N >= 2 && bug != Bug.Late

type Bug = enum { None, Late, Commit }
type Value = symmetric 2
type Vote = struct { ballot: 0..Top, value: Value? }
type Entry = struct {
    term: epoch
    low, high: int
}
type Slot = 0..Top
type Row = [Node]Slot?
const Quorum = N / 2 + 1
const Weights: [N][bool]int = [[i, 1] for i in 0..N-1]
const Least = -9223372036854775808

message Commit
message Ask(vote: Vote, from: Node, at: epoch)
message Reply(ok: bool, to: set[Node])

network unordered, lossy
faults dead=1, crash=N-2 of Node
daemon central
fairness strong

var owner: Client? = none
var rank: [Node]Node = [p for p in Node]
var seen = false
var byBug: [Bug]bool = [Late: true, None: false, Commit: false]
var maybe: ([bool]int)? = none
init { choose order in permutations(Node); rank = order; random b in bool; seen = b }

proc answer(q: Node, ok: bool) { send Reply(ok: ok, to: {}) to q }
def ahead(a, b: Entry): bool = a > b && a.term - b.term < 2
def quiet = len(network) == 0

process Client[N] symmetric {
    var wish: Value = any
    var peer: neighbors(self)? = any
    optional action grab when owner == none { owner = self; send Commit to Server }
    on Commit from Server { send Commit to neighbors(self) }
}

process Server {
    var state: enum { Idle, Server, Commit } = Idle
    var inbox: seq[Reply] = []
    on Commit from q { send Commit to q; state = Commit }
    on Reply(ok, _) from q in Node when ok { inbox += [Reply(ok, {q, 0})] }
    timeout action flush when inbox != [] { send head(inbox) to Node; inbox = tail(inbox)[:1] }
    optional timeout action call() { Server.state = Server; send Commit to Client }
}

process Node[N] on graph(0-1: Top, 1-2,) {
    const Others = Node - {self}
    type Phase = enum { Idle, Busy }
    durable var clock: epoch = if self == 0 then 1 else self
    var phase: Phase = Idle
    var parent: Node? = parent(self)
    var dist: [neighbors(self)]int = [weight(self, q) for q in neighbors(self)]
    var log: seq[Entry] = [(term: 0, low: 0, high: 1)]
    var waits: set[Node] = {}
    var row: Row = [none for _ in Node]
    var count: int = diameter + edges(Node)
    var best: Vote = Vote(0, none)

    def far(q: Node) = distance(self, q) > 1
    proc tick(by: 0..2) { clock = max(clock, clock + by, 1 + clock) }
    init { send Commit to children(self) }

    strong action ask(q in Others, v in Value) when phase in {Idle} && !far(q) {
        let vote = best
        vote.value = v
        let n: 0..N = 0
        while n < Quorum { n += 1 }
        for a, b in waits where a < b { waits -= {a} }
        send Ask(vote, self, clock) to (self + 1) % N
        send Commit to {parent, 0}
        waits += {parent}
        self.row[q] = n
        log[0].low -= abs(pow(2, n))
        tick(1)
        if parent in waits { return_to(parent) }
        else if n == 0 { require seen } else { assert sane: n > 0; assert true }
    }
    proc return_to(q: Node) { choose a, b in Node, c in 0..a: a != b; random d in 0..c where d != 1 }

    on Ask(vote, from, at) from q when at >= clock { answer(from, vote.ballot > best.ballot) }
    on else from q {}
    on recover { phase = Busy }
}

action reset(p in Node) when Idle != p.phase { p.phase = Idle; Node[0].waits = {} }

invariant acyclic: !exists p in Node: reaches(p, p, (x, y) => y in x.waits)
invariant climbs: !reaches(0, 2, (x, y in 0..N) => y == x + 1)
invariant monotone: forall p in Node: p.clock >= old(p.clock) && 0 in p.Others + {0}
invariant sums: sum(Ask(v, _, _) in network: v.ballot) + sum(rank) + sum(2 * p for p in Node: p > 0) <
    min(Peers) + max(p in Node where p.far(0): p.count) + count(Commit in link(Node[0], Server))
reachable mail: (exists Reply in network) && {p in Node: p.phase == Busy} in subsets(Node)
reachable lists: [p * q for p in Node for q in 0..p: p != q] == (let s = [1] in s + s)
reachable phases: forall f in Node.Phase: exists p in Node: p.phase == f
final done: quiet && rank == [p for p in Node] && Server.state == Commit
temporal live: forall p in Node, q in neighbors(p) where seen: p.phase == Busy leadsto faulty(q) until terminates
almost_surely ends: eventually (seen && quiet())
stabilizes calm: seen
bound short: forall p in Node: len(p.log) < 3
cost words: max(sent(Ask) from seen -> quiet until !seen) == unbounded
cost asks: max_mean(steps(ask)) <= 4 * N / 27
cost slow: min(time)

test "all" { N = 2..3, 5; Top = N + 1; Peers = 1..2, {}; network fifo; faults none; topology ring; fails sane, assert; holds unread }
