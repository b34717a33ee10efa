// Transaction commit: what every commit protocol must look like to its resource managers.
//
// A manager may commit once all have prepared, and may abort as long as none has committed.
// There are no messages and no coordinator: each step looks at all the managers at once
// (Gray and Lamport, "Consensus on Transaction Commit", 2006).
param N = 3
require N >= 1

type Manager = symmetric N

var state: [Manager]enum { Working, Prepared, Committed, Aborted } = [Working for m in Manager]

action prepare(m in Manager) when state[m] == Working { state[m] = Prepared }
action commit(m in Manager) when state[m] == Prepared && forall s in state: s in {Prepared, Committed} {
    state[m] = Committed
}
action abort(m in Manager) when state[m] in {Working, Prepared} && !(Committed in state) { state[m] = Aborted }

invariant consistent: !(Committed in state && Aborted in state)
final decided: forall s in state: s in {Committed, Aborted}
reachable commits: forall s in state: s == Committed

test "up to three managers" { N = 1..3 }
