// Single-decree Paxos implements consensus.
//
// A value is proposed when its proposer starts a ballot, and chosen when a quorum has voted for it
// in one ballot. No process need know that it is: the mapping looks at all the votes at once.
import "paxos.mc"
import "consensus.mc" as Consensus(Values = Proposers)

refines consensus: Consensus with proposed = {p.Mine for p in Proposer: p.asked}, chosen = chosen

test "three acceptors" { N = 3 }
test "an acceptor must remember" { faults recover=1 of Acceptor; bug = Amnesia; fails consensus }
test "each rule is needed" { bug = OwnValue, HalfQuorum, BrokenPromise; fails consensus }
