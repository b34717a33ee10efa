// Israeli and Jalfon's ring orientation: anonymous nodes come to agree on which
// way is forward.
//
// Two nodes that face each other make a token. A token turns each node that it
// passes its own way, and of two that meet, one is lost (1993). The rules are
// usually printed without saying that only one node may move at a time.
param N = 5
param bug: enum {
    None,
    NoFlip,      // a node takes a token without turning
    NoWait,      // it passes a token on before the sender has let go
    NoCollision, // tokens that meet both stay
    NoCreation   // nodes that face each other make no token
} = None
require N >= 3

daemon central
fairness none

process Node[N] on biring {
    var mode: enum { Idle, Sending, Receiving } = any
    var ahead: neighbors(self) = any

    def faces(q: Node) = ahead == q
    def offered(q: Node) = q.mode == Sending && q.faces(self)
    proc turn_from(q: Node) { ahead = min(neighbors(self) - {q}) }

    action accept(q in neighbors(self)) when mode == Idle && offered(q) {
        mode = Receiving
        if bug != NoFlip { turn_from(q) }
    }
    action let_go when mode == Sending && ahead.mode == Receiving && !ahead.faces(self) { mode = Idle }
    action pass_on(q in neighbors(self)) when mode == Receiving && !faces(q) && (!offered(q) || bug == NoWait) {
        mode = Sending
    }
    action collide when mode == Sending && offered(ahead) && bug != NoCollision {
        mode = Receiving
        turn_from(ahead)
    }
    action create when mode == Idle && ahead.mode == Idle && ahead.faces(self) && bug != NoCreation { mode = Sending }
}

// Tokens may go on circling after this holds, or there may be none left.
def oriented = forall p in Node: p.faces(next(p)) != next(p).faces(p)

stabilizes orientation: oriented
cost worst_steps when central: max(steps until oriented) == (3 * N * N - N) / 2 - 2

const Small = N <= 5
reachable clockwise when Small: forall p in Node: p.faces(next(p))
reachable anticlockwise when Small: forall p in Node: p.faces(prev(p))
cost worst_rounds when Small && central: max(rounds until oriented) == 5 * N - 8

test "small rings" { N = 3..6 }
test "not if neighbours move together" { N = 3..4; daemon distributed; fairness weak; fails orientation }
test "nor if all do" { N = 3..5; daemon synchronous; fails orientation }
test "every rule is needed" { N = 3; bug = NoFlip, NoWait, NoCollision, NoCreation; fairness weak; fails orientation }
