// Mattern's credit recovery, in which an active node sends arriving credit straight back.
//
// Every active node and every message holds a share of one credit, so the computation
// is over when all of it is back at node 0 (1989). Unlike in mattern-credit-merge, shares
// are only ever halved, so a message need carry no more than an exponent.
import "lib-credit.mc"

const merges = false

invariant powers_of_two: forall p in Node: p.active -> exists k in 0..Budget: p.credit * pow(2, k) == Units

// The first share and that of each Work message go back on their own, on every run.
cost worst: max(sent(Back)) == Budget + 1
cost best: min(sent(Back) until used_up) == Budget + 1

test "three nodes" { Budget = 1..4 }
test "other sizes" { N = 2, 4; Budget = 2 }
test "credit must not grow" { N = 2; Budget = 1; bug = CopiesCredit; fails never_early }
test "credit must not vanish" { N = 2; Budget = 2; bug = DropsCredit; fails noticed }
