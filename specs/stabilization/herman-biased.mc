// Herman's ring with a biased coin in place of the fair one.
//
// A node with a token sets its bit with probability P/100. On a ring of three, all three
// tokens stay if all the coins agree, so recovery takes 1 / (3pq) steps, for p = P/100 and q = 1 - p.
param N = 7
param P = 37
require N % 2 == 1 && 0 <= P && P <= 100

daemon synchronous

process Node[N] on ring {
    var bit: bool = any

    action toss when has_token(self) {
        random heads in bool weight (if heads then P else 100 - P)
        bit = heads
    }
    action copy when !has_token(self) { bit = prev(self).bit }
}

def has_token(p: Node) = p.bit == prev(p).bit
def stable = count(p in Node: has_token(p)) == 1

almost_surely settles: eventually always stable
cost recovery: max_mean(steps until stable)
cost three when N == 3 && P % 100 != 0: max_mean(steps until stable) == 10000 / (3 * P * (100 - P))
probability at_once when N == 3: min(eventually stable within 1 steps) == 3 * P * (100 - P) / 10000

test "a ring of three" { N = 3; P = 1, 37, 50 }
test "a larger ring" { N = 7 }
test "a coin with one side" { N = 3; P = 100; fails settles }
