// Hsu and Huang's self-stabilizing matching: anonymous nodes pair off until no two
// neighbours are both single.
//
// A node accepts a proposal, or else makes one, and withdraws it if the other is
// taken (1992). It needs nodes to move one at a time.
param N = 4
param bug: enum {
    None,
    NoWithdraw,         // a proposal stands for ever
    Impatient,          // it is withdrawn before the other has answered
    ProposeWhileCourted // a node proposes rather than accept
} = None
require N >= 2

daemon central
fairness none

process Node[N] on complete {
    var partner: neighbors(self)? = any

    def courted = exists q in neighbors(self): q.partner == self
    def matched = partner != none && partner.partner == self
    def may_accept(q: Node) = partner == none && q.partner == self
    def may_propose(q: Node) = partner == none && q.partner == none && (!courted || bug == ProposeWhileCourted)
    def may_withdraw = partner != none && !matched && (partner.partner != none || bug == Impatient)

    action accept(q in neighbors(self)) when may_accept(q) { partner = q }
    action propose(q in neighbors(self)) when may_propose(q) { partner = q }
    action withdraw when may_withdraw && bug != NoWithdraw { partner = none }
}

def maximal = forall p in Node: p.matched || (p.partner == none && forall q in neighbors(p): q.partner != none)

stabilizes matching: maximal

const Small = N <= 6
invariant pairs_stay when Small: forall p in Node: old(p.matched) -> p.partner == old(p.partner)
final silent when Small: maximal
reachable spurned when Small && N >= 3: exists p in Node: p.may_withdraw

const Complete = edges == N * (N - 1) / 2
const Ring = N >= 3 && forall p in Node: len(neighbors(p)) == 2
const Line = diameter == N - 1
cost worst_steps when central && N >= 3 && (Complete || Small && (Ring || Line)): max(steps until maximal) ==
    (if Complete then N * N / 2 + N - 2 else if Ring then 3 * N - 4 else [4, 6, 9, 12][N - 3])
cost worst_rounds when central && Complete && N >= 3 && N <= 5: max(rounds until maximal) == N

test "complete graphs" { N = 3..5 }
test "rings" { N = 4..6; topology biring }
test "lines" { N = 3..6; topology line }
test "on a line several may move" { N = 4; topology line; daemon distributed }
test "on a triangle they may not" { N = 3; daemon distributed; fails matching }
test "nor may all" { N = 3; daemon synchronous; fails matching }
test "a proposal must be withdrawn" { N = 3; topology line; bug = NoWithdraw; fails matching }
test "but not too soon" { N = 2; bug = Impatient; fails matching }
test "accepting comes first" { N = 3; bug = ProposeWhileCourted; fails matching }
