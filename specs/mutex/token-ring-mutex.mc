// Mutual exclusion by a token that circles a ring: only its holder may enter.
//
// A holder enters at most once before it passes the token on, so nobody waits for more
// than a lap (LeLann, 1977). Node 0 replaces a lost token, which is safe only if its
// timeout never fires while the old one exists.
param N = 4
param regenerates = true
param bug: enum {
    None,
    HastyTimeout, // node 0 may make a token whenever it has none
    KeepsToken,   // leaving does not pass the token on
    WaiterPasses  // a holder may pass the token although it wants to enter
} = None
require N >= 2

message Token

process Node[N] on ring {
    var state: enum { Idle, Waiting, Inside } = Idle
    var holding = self == 0

    proc hand_on() {
        holding = false
        send Token to next(self)
    }

    optional action request when state == Idle { state = Waiting }

    on Token { holding = true }

    action enter when holding && state == Waiting { state = Inside }
    action pass when holding && (state == Idle || (bug == WaiterPasses && state == Waiting)) { hand_on() }

    action leave when state == Inside {
        state = Idle
        if bug != KeepsToken { hand_on() }
    }

    timeout action regenerate when self == 0 && regenerates { holding = true }
    optional action hurry when self == 0 && !holding && bug == HastyTimeout { holding = true }
}

invariant exclusion: count(p in Node: p.state == Inside) <= 1
invariant one_token: count(p in Node: p.holding) + len(network) <= 1
reachable last_enters: Node[N - 1].state == Inside
temporal no_starvation: forall p in Node: p.state == Waiting leadsto p.state == Inside

// What happens while one node waits for the token, if the token is not lost.
cost overtaken: max(steps(enter) from Node[1].state == Waiting until Node[1].holding) == N - 1
cost hops: max(sent from Node[1].state == Waiting until Node[1].holding) == N - 1
// The token circles even if nobody wants it.
cost idling: max(sent until exists p in Node: p.state == Inside) == unbounded

test "small rings" { N = 2..5 }
test "a lost token starves everyone" { N = 2; network lossy; regenerates = false; fails no_starvation; holds exclusion }
test "a timeout replaces it" { N = 2..4; network lossy; holds exclusion, one_token, no_starvation, deadlock }
test "a hasty timeout makes a second token" { N = 2; bug = HastyTimeout; fails exclusion }
test "starvation" { N = 2; bug = KeepsToken, WaiterPasses; fails no_starvation }
