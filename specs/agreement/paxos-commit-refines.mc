// Paxos Commit implements transaction commit, as two-phase commit does.
//
// The mapping keeps the managers' states, and leaves out the leaders, the acceptors and
// all messages (Gray and Lamport, "Consensus on Transaction Commit", 2006).
import "paxos-commit.mc"
import "transaction-commit.mc" as Transaction(N = Managers)

refines commit_protocol: Transaction with state = state

test "one manager" { Managers = 1; Acceptors = 2 }
test "two managers" { Acceptors = 2; holds commit_protocol }
test "a new leader must adopt a reported vote" { bug = IgnoresVotes; Managers = 1; fails commit_protocol }
