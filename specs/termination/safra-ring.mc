// Safra's termination detection: a token goes round a ring and adds up the messages
// that each node has sent and received.
//
// A sum of zero can mislead, because the nodes are counted at different moments. So a
// receipt turns a node black, and a black node spoils the round. Dijkstra wrote it up
// in EWD998 (1987). Any set of nodes may be active at first.
import "lib-computation.mc"

param root_waits = false // node 0 starts a round only while it is passive
param bug: enum {
    None,
    WakesItself,     // as commonly printed: an internal event makes a node active
    RootStaysBlack,  // as commonly printed: a new round does not whiten node 0
    TokenStaysBlack, // as commonly printed: nor the token
    DanglingElse,    // as commonly printed: only a wrong sum starts a new round
    PassesActive,    // an active node passes the token on
    NoCounter,       // colours alone
    NoColour,        // counters alone
    IgnoresRoot,     // node 0 overlooks its own colour
    BlackOnSend      // the sender turns black, and not the receiver
} = None

message Work
message Token(total: int, spoilt: bool)

var launched = false

process Node[N] {
    var active: bool = any
    var balance: int = 0 // sent less received
    var black = false

    def may_probe = self == 0 && !(root_waits && active)

    proc pass(total: int, spoilt: bool) {
        send Token(total, spoilt) to (self - 1) % N
        if self != 0 || bug != RootStaysBlack { black = false }
    }

    optional action work(q in neighbors(self)) when active && budget > 0 {
        budget -= 1
        balance += 1
        if bug == BlackOnSend { black = true }
        send Work to q
    }

    action rest when active { active = false }
    optional action stir when !active && bug == WakesItself { active = true }

    on Work {
        active = true
        balance -= 1
        if bug != NoColour && bug != BlackOnSend { black = true }
    }

    action launch when may_probe && !launched { launched = true; pass(0, false) }

    on Token(total, spoilt) when self != 0 && (!active || bug == PassesActive) {
        pass(total + balance, spoilt || black)
    }

    on Token(total, spoilt) when may_probe {
        let white = !spoilt && (!black || bug == IgnoresRoot)
        if !active && white && (total + balance == 0 || bug == NoCounter) {
            announced = true
        } else if white || bug != DanglingElse {
            pass(0, spoilt && bug == TokenStaysBlack)
        }
    }
}

invariant in_transit: sum(p in Node: p.balance) == count(Work in network)

// Safra's invariant, for a token on its way to t: either the nodes behind it are at
// rest and rightly counted, or this round is bound to fail.
invariant safra: forall t in Node: forall Token(total, spoilt) in link((t + 1) % N, t):
    (forall p in Node where p > t: !p.active) && total == sum(p in Node where p > t: p.balance)
    || total + sum(p in Node where p <= t: p.balance) > 0
    || (exists p in Node where p <= t: p.black)
    || spoilt

// After the end, the token finishes its round, whitens the ring in a second, and
// succeeds in a third. Before the end it may circle for ever.
cost delay: max(sent(Token) from terminated) == (if Budget == 0 then N else 3 * N - 2)
cost hops when !root_waits: max(sent(Token)) == unbounded

test "small rings" { N = 2..3; Budget = 0, 3 }
test "four nodes" { N = 4; Budget = 2 }
test "the root may wait until it is passive" { root_waits = true }
test "only a message may wake a node" { N = 2; Budget = 0; bug = WakesItself; fails never_early }
test "a failed round needs a fresh one" {
    N = 2; Budget = 1; bug = RootStaysBlack, TokenStaysBlack, DanglingElse
    fails noticed
}
test "false announcements" {
    N = 2; Budget = 2; bug = PassesActive, NoCounter, NoColour, IgnoresRoot, BlackOnSend
    fails never_early
}
