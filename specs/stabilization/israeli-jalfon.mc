// Israeli and Jalfon's tokens take random walks on a ring, and merge when they meet.
//
// A node that has a token passes it to a neighbour of the coin's choosing (1990). Any start
// with at least one token comes to have exactly one, whichever node the daemon moves.
param N = 5
param bug: enum {
    None,
    LoadedCoins // an adversary calls each toss
} = None
require N >= 3

var tokens: set[0..N-1] = any

init { require tokens != {} }

action pass(p in tokens) when bug == None { random side in {-1, 1}; move(p, side) }
action cheat(p in tokens) when bug == LoadedCoins { choose side in {-1, 1}; move(p, side) }

proc move(p: 0..N-1, side: int) { tokens = tokens - {p} + {(p + N + side) % N} }

def stable = len(tokens) == 1

invariant never_more: 1 <= len(tokens) && len(tokens) <= old(len(tokens))
almost_surely settles: eventually always stable
almost_surely circulates: forall p in 0..N-1: always eventually p in tokens
cost recovery: max_mean(steps until stable) == N * (N - 1) / 2

test "small rings" { N = 3..6 }
test "the coins must be fair" { N = 4; bug = LoadedCoins; fails settles, circulates }
