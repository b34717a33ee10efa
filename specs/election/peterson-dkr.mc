// The election of Peterson and of Dolev, Klawe and Rodeh: O(N log N) messages at
// worst on a one-way ring.
//
// In each round an active node learns the identities of the two active nodes before
// it. It stays active only if the nearer one is the least of the three, and carries
// that identity from then on, so at least half drop out (both 1982). The node that
// gets its identity back only detects the winner, and announces it.
import "lib-ring.mc"

param N = 5
param bug: enum {
    None,
    DetectorLeads, // as commonly printed: the node that gets its identity back is leader
    AwaitsOwnId,   // as commonly printed: it waits for the id that it began with
    InvertedTest,  // as commonly printed: it drops out if the nearer identity is the least
    RelayOnly,     // as commonly printed: passive nodes do not read the announcement
    KeepsIdentity  // a survivor does not adopt the nearer identity
} = None

message One(id: Node)
message Two(id: Node)
message Smallest(id: Node)

process Node[N] on ring {
    var starts: bool = any
    var active = starts
    var expects: enum { First, Second, Echo, Nothing } = First
    var carried: Node = 0
    var nearer: Node? = none
    var winner: Node? = none

    def leader = if bug == DetectorLeads then active && winner != none else winner == id[self]

    init {
        require if starters == All then starts else exists p in Node: p.starts
        carried = id[self]
        if active { send One(carried) to next(self) }
    }

    on One(other) when expects == First {
        expects = Second
        if !active {
            send One(other) to next(self)
        } else if other == (if bug == AwaitsOwnId then id[self] else carried) {
            expects = Echo
            winner = other
            send Smallest(other) to next(self)
        } else {
            nearer = other
            send Two(other) to next(self)
        }
    }

    on Two(farther) when expects == Second {
        expects = First
        if !active {
            send Two(farther) to next(self)
        } else if (nearer < carried && nearer < farther) != (bug == InvertedTest) {
            if bug != InvertedTest && bug != KeepsIdentity { carried = nearer }
            send One(carried) to next(self)
        } else {
            active = false
        }
        nearer = none
    }

    on Smallest(least) when expects == Second && !active {
        expects = Nothing
        if bug != RelayOnly { winner = least }
        send Smallest(least) to next(self)
    }

    on Smallest when expects == Echo { expects = Nothing }
}

def least_starter = min(p in Node where p.starts: id[p])

invariant right_winner: forall p in Node: p.winner != none -> p.winner == least_starter
reachable elected: exists p in Node: p.leader
final least_wins: forall p in Node: p.expects == Nothing && p.leader == (id[p] == least_starter)
temporal ends: terminates

// A round costs 2 N messages, and there are at most floor(log2 N) + 1.
const Rounds = count(k in 0..N: pow(2, k) <= N)
cost worst: max(sent) == 2 * N * Rounds
cost best: min(sent) == (if starters == All then 4 * N else 2 * N)
// No closed form: these come from counting the rounds of every arrangement.
cost average when starters == All && N <= 7:
    mean(sent) == [8, 12, 56, 80, 172, 1862][N - 2] / [1, 1, 3, 3, 5, 45][N - 2]
// With the test inverted, a rising ring loses just one node a round.
cost quadratic when bug == InvertedTest: max(sent) == 2 * N * N

test "all start" { N = 2..5 }
test "any may start" { N = 2..4; starters = Any }
test "overtaking stalls it" { N = 3; network unordered; fails least_wins }
test "overtaking elects the wrong node" { N = 4; network unordered; fails right_winner }
test "the detector is not the winner" { N = 2; bug = DetectorLeads; fails least_wins }
test "nobody is elected" { N = 2; bug = AwaitsOwnId, RelayOnly; fails elected }
test "a survivor adopts the identity" { N = 2; bug = KeepsIdentity; fails right_winner }
test "the inverted test is right but slow" { N = 3..4; bug = InvertedTest; fails worst; holds least_wins, quadratic }
