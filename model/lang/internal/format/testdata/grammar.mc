// Every form of the grammar, in the standard style. Only its syntax is right.
import "lib.mc"
import "other.mc" as Other(N = 3, Names = {"a", "é"})
module Inner(N = 2) {
    param N = 1
}

param N = 3 // processes
param Long: 0..N? = none
param bug: enum {
    None,
    Short,     // one
    LongerName // two
} = None
require N >= 2 && !(N in {4, 5}) || -N < -1

network unordered, lossy
faults crash=N-1 of Node, link=1
daemon central
fairness none
timeouts early
reads any
topology graph(0-1, 1-2: 2 * N)
topology digraph(0->1, 2*N->0: 3)
topology grid(2, N + 1)
topology "net.dot"
deadlock allowed

type Index = 0..2*(N+1)-len(s[N - 1:])
type Table = [N][0..1](0..N)
type Pairs = map[(int, bool)]seq[set[Node?]]
type Maybe = ([N]-1..1)?
type Few = [N]{1, 2}
type Key = symmetric N + 1
type Point = struct { x, y: int, label: string }
type Tall = struct {
    // A comment on a field.
    inner: struct {
        a: int
    }
    b: bool; c: bool
}
type Message = enum { Put(key: Key, a, b: int), Stop }

message Ping
message Pong(from, to: Node, hops: int)

const Empty: map[int]int = [:]
const Literals = ([1, 2], [1: -2, 3: 4], {}, (x: 1, y: 2), t.0.1, 1 .0, --1)
const Slices = s[:] + s[1:] + s[:n - 1] + s[i:j]
const Made = {x * x for x in S for y in T where x < y} & {x in S: x % 2 == 0}
const Listed = [k: v for (k, v) in m: k != v] with [1: 2] with (x: 3)
const Rows = [
    [1, 2],
    // A comment among items.
    [
        3,
        4,
    ],
]

durable var 名前: bool = any // wide
var café: int = 0            // narrow

def reaches_all = reaches(p, q, (a, b in Node) => linked(a, b)) && count(Ping in network) > sum(x in S where x > 0: x)
def one = the(p in Node: p.leads).id + max(x for x in S) + f(a: 1, b: 2)
def sign(n: int) =
    if n < 0 then -1
    else if n == 0 then 0
    else 1
def long(n: int) =
    if n < 0 then
        smaller(n)
    else
        greater(n)
def bound =
    let (a, b): (int, int) =
        pair() in
    a + b
def kind(m: Message) = match m { Put(_, a, b) => a + b, else => 0 }
def tall(m: Message?) =
    match m {
        Message.Put(k, _, _) => a &&
            b,
        none => false
        else => m is Stop
    }
def search(s: seq[int]): int? {
    for i in 0..len(s)-1 where i > 0 {
        if s[i] == 0 { continue } else if s[i] < 0 { break }
        return (i + 1) / 2
    }
    return none
}

proc nothing() {}
proc later() {
    // To be written.
}

object Register {
    var value = 0
    op read(): int { return value }
}

process Node[N + 1] symmetric on torus(2, 2) {
    init { choose x in S: x > 0; random y in [1, 2] weight y }

    optional strong action first(p, q in Node, Put(k, a, b) in sent) when p != q {
        let x: int = -1
        self.table[p].count += 1
        while x > 0 { x -= 1 }
        assert named: x == 0
        require x == 0
        send Pong(p, q, 0) to {p, q} - {self}
        invoke Register.read()
        respond (p, q)
        respond(p)
        respond
    }

    timeout action second
        when a &&
            b {
        if a {
            f()
        } else if b
            || c { // at a brace
            g(1,
                2)
        } else {
            return
        }
        if a { f() }
        // Before an else.
        else { g() }
    }

    on Pong(a, b, _) from q in Node when a != b {
        match m {
            Put(k, a, b) => {
                f()
            }
            Stop =>
                if a {
                    f()
                }
            else => g()
        }
    }
    on recover {}
    on else { x = 0 }
}

invariant nested:
    forall p in Node:
        exists q in Node where p != q:
            linked(p, q)
            && old(p.x) <= p.x
temporal live when N > 2: initially a -> always eventually (b until c) leadsto d
cost worst: max(sent(Other.Ping) from a until b) <= N * (N - 1) / 2
probability likely: min(eventually done within 3 steps) > 1 / 2
refines abstract: Other with x = y, Node.v = [p.v for p in Node]
linearizable atomic: Register

test "on one line" { N = 2..4, 6; bug = Short, N = 1; faults none; fails a, b }
test "on several" {
    N = 2; topology ring
    holds a,
        b
    fails c
}
