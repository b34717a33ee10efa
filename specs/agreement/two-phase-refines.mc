// Two-phase commit implements transaction commit.
//
// The mapping keeps the managers' states, and leaves out the coordinator. So its steps
// change nothing that transaction commit sees.
import "two-phase.mc"
import "transaction-commit.mc" as Transaction(N = N)

refines commit_protocol: Transaction with state = [m.state for m in Manager]

test "two managers" { N = 2; liveness = true }
test "five managers" { N = 5 }
test "a failed coordinator only blocks it" { coordinator_fails = true; holds commit_protocol }
test "a manager commits before all have prepared" { bug = Majority; fails commit_protocol }
test "a prepared manager must wait" { N = 2; bug = GiveUp; fails commit_protocol }
