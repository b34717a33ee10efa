// Single-decree Paxos implements consensus.
//
// A value is proposed when its proposer starts a ballot, and chosen when a quorum has voted for it
// in one ballot. No process need know that it is: the mapping looks at all the votes at once.
import "paxos.mc"
import "consensus.mc" as Consensus(Values = Proposers)

refines consensus: Consensus with proposed = {p.Mine for p in Proposer: p.asked}, chosen = chosen

test "one proposer" { N = 2; Proposers = 1 }
test "two proposers" { holds consensus }
test "each rule is needed" { bug = OwnValue, HalfQuorum, BrokenPromise; fails consensus }
