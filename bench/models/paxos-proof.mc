// Single-decree Paxos, with the inductive invariant of Lamport's proof.
param A = 3
param B = 3
param V = 2
type Acceptor = 0..A-1
type Ballot = 0..B-1
type Value = 0..V-1
type Vote = struct { ballot: Ballot, value: Value }
type Message = enum {
    Prepare(ballot: Ballot),
    Promise(acceptor: Acceptor, ballot: Ballot, last: Vote?),
    Propose(ballot: Ballot, value: Value),
    Accept(acceptor: Acceptor, ballot: Ballot, value: Value)
}
const Quorums = {q in subsets(Acceptor): 2 * len(q) > A}
var promised: [Acceptor](-1..B-1) = [-1 for a in Acceptor]
var last: [Acceptor]Vote? = [none for a in Acceptor]
var msgs: set[Message] = {}

action prepare(b in Ballot) { msgs += {Prepare(b)} }
action promise(a in Acceptor, b in Ballot) when Prepare(b) in msgs && b > promised[a] {
    promised[a] = b
    msgs += {Promise(a, b, last[a])}
}
def told(a: Acceptor, b: Ballot) = exists Promise(x, c, l) in msgs: x == a && c == b
def shows_safe(q: set[Acceptor], b: Ballot, v: Value) = (forall a in q: told(a, b)) &&
    ((forall Promise(a, c, l) in msgs: a in q && c == b -> l == none) ||
        exists top in Ballot: (exists a in q: Promise(a, b, Vote(top, v)) in msgs) &&
            forall Promise(a, c, l) in msgs: a in q && c == b && l != none -> l.ballot <= top)
action propose(b in Ballot, v in Value)
    when !(exists w in Value: Propose(b, w) in msgs) && exists q in Quorums: shows_safe(q, b, v) {
    msgs += {Propose(b, v)}
}
action accept(a in Acceptor, b in Ballot, v in Value) when Propose(b, v) in msgs && b >= promised[a] {
    promised[a] = b
    last[a] = Vote(b, v)
    msgs += {Accept(a, b, v)}
}

def voted(a: Acceptor, b: Ballot) = exists v in Value: Accept(a, b, v) in msgs
def safe_at(b: Ballot, v: Value) = forall c in Ballot: c < b ->
    exists q in Quorums: forall a in q: Accept(a, c, v) in msgs || (promised[a] > c && !voted(a, c))
def chosen(v: Value) = exists b in Ballot, q in Quorums: forall a in q: Accept(a, b, v) in msgs
def agreement = forall v, w in Value: chosen(v) && chosen(w) -> v == w
def acceptors = forall a in Acceptor:
    (last[a] != none -> last[a].ballot <= promised[a] && Accept(a, last[a].ballot, last[a].value) in msgs) &&
    forall b in Ballot: voted(a, b) -> last[a] != none && b <= last[a].ballot
def messages = forall m in msgs: match m {
    Prepare(b) => true
    Promise(a, b, l) => b <= promised[a] && (l != none -> l.ballot < b && Accept(a, l.ballot, l.value) in msgs) &&
        forall c in Ballot: c < b && (l == none || c > l.ballot) -> !voted(a, c)
    Propose(b, v) => safe_at(b, v) && forall w in Value: Propose(b, w) in msgs -> w == v
    Accept(a, b, v) => Propose(b, v) in msgs
}
inductive proof: agreement && acceptors && messages
