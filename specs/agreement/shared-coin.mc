// The shared coin of Aspnes and Herlihy, on which their randomized consensus rests.
//
// Each player tosses coins and adds them to a shared counter, until that is K * N away from
// its start (1990). Whatever the scheduler does, all are then likely to see the same side.
// The exact figures are those of the benchmark `consensus` of QComp.
param N = 2
param K = 2
require K >= 2

const Range = 2 * (K + 1) * N
var counter: 0..Range = (K + 1) * N

process Player[N] symmetric {
    var at: enum { Flip, Write, Check, Done } = Flip
    var coin = false

    action flip when at == Flip { random side in bool; coin = side; at = Write }
    action write when at == Write { counter += if coin then 1 else -1; coin = false; at = Check }
    action check when at == Check {
        at = if counter <= N || counter >= Range - N then Done else Flip
        coin = counter >= Range - N
    }
}

def finished = forall p in Player: p.at == Done
def all_heads = finished && forall p in Player: p.coin
def split = finished && exists p, q in Player: p.coin != q.coin

final ends: finished
almost_surely finishes: eventually finished
probability heads: min(eventually all_heads) >= (K - 1) / (2 * K)

const Tabled = N == 2 && (K == 2 || K == 4)
cost slowest when Tabled: max_mean(steps until finished) == (if K == 2 then 75 else 243)
cost quickest when N == 2 && K == 2: min_mean(steps until finished) == 48
cost four_players when N == 4 && K == 2: max_mean(steps until finished) == 363
probability disagree when Tabled: max(eventually split) == (if K == 2 then 13 / 120 else 251 / 4080)

test "two players" { K = 2, 4 }
test "four players" { N = 4; holds four_players, heads }
