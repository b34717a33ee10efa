// A self-stabilizing maximal independent set: a node leaves if a neighbour is in the set,
// and joins if none is.
//
// A node that has joined never leaves, so each moves at most twice. That needs a daemon
// that keeps neighbours from moving at once.
param N = 5
param bug: enum {
    None,
    NeverLeaves // two neighbours that start in the set stay in it
} = None
require N >= 2

daemon locally_central
fairness none
reads neighbors

process Node[N] on line {
    var member: bool = any

    def dominated = exists q in neighbors(self): q.member

    action join when !member && !dominated { member = true }
    action leave when member && dominated && bug != NeverLeaves { member = false }
}

def maximal_independent = forall p in Node: p.member != p.dominated

stabilizes settles: maximal_independent

// The first round ends all conflicts, and the second fills the gaps.
const Apart = central || locally_central
cost worst_rounds when Apart: max(rounds until maximal_independent) <= 2

// The figures for lines and rings match a separate search of all configurations, up to seven nodes.
const Complete = edges == N * (N - 1) / 2
const Ring = forall p in Node: len(neighbors(p)) == 2
const Line = diameter == N - 1
cost worst_moves when Apart && (Complete || N <= 7 && (Ring || Line)): max(moves until maximal_independent) ==
    (if Complete then N - 1 else if Ring then 3 * N / 2 - 2 else (3 * N - 3) / 2)

test "lines" { N = 2..7 }
test "rings" { N = 4..7; topology biring }
test "a complete graph" { N = 4; topology complete }
test "neighbours may not move together" { N = 2; daemon distributed; fails settles }
test "a node must be able to leave" { N = 2; bug = NeverLeaves; fails settles }
