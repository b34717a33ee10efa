// LeLann's election on a one-way ring: every candidate's token goes all the way
// round, and the least candidate wins.
//
// Links keep their order, so a candidate has seen all other tokens by the time that
// its own returns (1977). A node that relays a token first never stands, and never
// learns who won.
import "lib-ring.mc"

param N = 4
param bug: enum {
    None,
    LateStart // a node may stand after it has relayed a token
} = None

message Token(id: Node)

def must_start = starters == All || forall p in Node: !p.stood

process Node[N] on ring {
    var state: enum { Asleep, Candidate, Leader, Lost } = Asleep
    var seen: set[Node] = {}

    def stood = seen != {}
    def may_stand = state == Asleep || (bug == LateStart && !stood)

    proc stand() {
        state = Candidate
        seen = {id[self]}
        send Token(id[self]) to next(self)
    }

    action wake when may_stand && must_start { stand() }
    optional action join when may_stand && !must_start { stand() }

    on Token(other) when state == Candidate || (!stood && starters == Any) {
        if other == id[self] {
            state = if min(seen) == id[self] then Leader else Lost
        } else {
            if stood { seen += {other} } else { state = Lost }
            send Token(other) to next(self)
        }
    }
}

def least = min(p in Node where p.stood: id[p])

invariant only_least: forall p in Node: p.state == Leader -> id[p] == least
reachable elected: exists p in Node: p.state == Leader
final least_wins: forall p in Node: p.state == (if id[p] == least then Leader else Lost)
temporal ends: terminates

// Each candidate costs N messages.
cost worst: max(sent) == N * N
cost best: min(sent) == (if starters == All then N * N else N)
cost average when starters == All: mean(sent) == N * N
cost duration: max(time) == (if starters == All then N else 2 * N - 1)

test "all start" { N = 2..4 }
test "any may start" { N = 2..4; starters = Any }
test "a token must not overtake another" { N = 2; network unordered; fails only_least, least_wins }
test "a relay must not stand later" { N = 2; starters = Any; bug = LateStart; fails only_least }
