// Mattern's credit recovery, in which an active node adds arriving credit to its own.
//
// Every active node and every message holds a share of one credit, so the computation
// is over when all of it is back at node 0 (1989). Merging saves messages over
// mattern-credit-return, but a share can then be any binary fraction.
import "lib-credit.mc"

const merges = true

// At worst each Work message wakes a node. At best they all go to the same one.
cost worst: max(sent(Back)) == Budget + 1
cost best: min(sent(Back) until used_up) == min(Budget, 1) + 1

test "three nodes" { Budget = 1..4 }
test "other sizes" { N = 2, 4; Budget = 2 }
test "a share must not round down to nothing" { N = 2; Budget = 2; Units = 2; fails never_early; holds noticed }
test "credit must not grow" { N = 2; Budget = 1; bug = CopiesCredit; fails never_early }
test "credit must not vanish" { N = 2; Budget = 2; bug = DropsCredit; fails noticed }
test "a lost message stalls it" { N = 2; Budget = 1; network unordered, lossy; fails noticed }
