// Paxos Commit: a transaction commits or aborts everywhere, and no one coordinator can block it.
//
// Each resource manager's vote is decided by an instance of Paxos of its own, and all
// instances share the acceptors. The manager proposes its vote in ballot 0. A leader that
// tires of waiting starts a higher ballot, and proposes Aborted unless an acceptor reports
// a vote. The transaction commits if every instance chooses Prepared (Gray and Lamport,
// "Consensus on Transaction Commit", 2006).
//
// As in the paper's TLA+ spec, a message stays in one set for ever, which covers loss,
// delay and duplication, and any number of leaders may act. With two managers and
// --no-reduce there are 1,321,761 states, as TLC finds for that spec.
param Managers = 2
param Acceptors = 3
param LastBallot = 1
param bug: enum {
    None,
    IgnoresVotes,    // a new leader always proposes Aborted, as a coordinator that times out would
    AbortsOnProposal // a leader announces Abort once Aborted is proposed, which is safe only in ballot 0
} = None
require Managers >= 1 && Acceptors >= 1 && LastBallot >= 1

type Manager = symmetric Managers
type Acceptor = symmetric Acceptors
type Ballot = 0..LastBallot
type Value = enum { Prepared, Aborted }
type Vote = struct { ballot: Ballot, value: Value }
type Message = enum {
    Phase1a(instance: Manager, ballot: Ballot),
    Phase1b(instance: Manager, ballot: Ballot, by: Acceptor, latest: Vote?),
    Phase2a(instance: Manager, vote: Vote),
    Phase2b(instance: Manager, vote: Vote, by: Acceptor),
    Commit,
    Abort
}

const Majorities = {some in subsets(Acceptor): len(some) == Acceptors / 2 + 1}

var state: [Manager]enum { Working, Prepared, Committed, Aborted } = [Working for m in Manager]
var promised: [Manager][Acceptor]Ballot = [[0 for a in Acceptor] for m in Manager]
var voted: [Manager][Acceptor]Vote? = [[none for a in Acceptor] for m in Manager]
var sent: set[Message] = {}

// The resource managers.
action prepare(m in Manager) when state[m] == Working { state[m] = Prepared; sent += {Phase2a(m, Vote(0, Prepared))} }
action refuse(m in Manager) when state[m] == Working { state[m] = Aborted; sent += {Phase2a(m, Vote(0, Aborted))} }
action learn_commit(m in Manager) when Commit in sent { state[m] = Committed }
action learn_abort(m in Manager) when Abort in sent { state[m] = Aborted }

// The leaders.
action start_ballot(m in Manager, b in 1..LastBallot) { sent += {Phase1a(m, b)} }

action propose(m in Manager, b in 1..LastBallot, quorum in Majorities)
    when !(exists v in Value: Phase2a(m, Vote(b, v)) in sent) {
    let reports = {(a, latest) for Phase1b(i, c, a, latest) in sent: i == m && c == b && a in quorum}
    require len(reports) == len(quorum)
    let votes: set[Vote] = {latest for (_, latest) in reports: latest != none}
    let value: Value = if votes == {} || bug == IgnoresVotes then Aborted else max(votes).value
    sent += {Phase2a(m, Vote(b, value))}
}

action announce_commit when forall m in Manager: chosen(m, Prepared) { sent += {Commit} }
action announce_abort
    when exists m in Manager: chosen(m, Aborted) || (bug == AbortsOnProposal && proposed(m, Aborted)) {
    sent += {Abort}
}

// The acceptors.
action promise(a in Acceptor, Phase1a(m, b) in sent) when promised[m][a] < b {
    promised[m][a] = b
    sent += {Phase1b(m, b, a, voted[m][a])}
}

action accept(a in Acceptor, Phase2a(m, vote) in sent) when promised[m][a] <= vote.ballot {
    promised[m][a] = vote.ballot
    voted[m][a] = vote
    sent += {Phase2b(m, vote, a)}
}

def proposed(m: Manager, v: Value) = exists b in Ballot: Phase2a(m, Vote(b, v)) in sent
def chosen(m: Manager, v: Value) =
    exists b in Ballot, quorum in Majorities: forall a in quorum: Phase2b(m, Vote(b, v), a) in sent

invariant consistent: !(exists m, n in Manager: state[m] == Committed && state[n] == Aborted)
invariant one_outcome: !(Commit in sent && Abort in sent)
invariant unanimous: Commit in sent -> forall m in Manager: Phase2a(m, Vote(0, Prepared)) in sent
reachable commits: forall m in Manager: state[m] == Committed
// A manager that never votes does not block the decision.
reachable unblocked: Abort in sent && forall m in Manager: state[m] == Working

test "one manager" { Managers = 1; Acceptors = 2 }
test "two leaders" { Managers = 1; LastBallot = 2 }
// The defaults take a few seconds, so the test of two managers has an acceptor fewer.
test "two managers" { Acceptors = 2 }
test "a new leader must adopt a reported vote" { bug = IgnoresVotes; Managers = 1; fails one_outcome }
test "a proposal is not yet a decision" { bug = AbortsOnProposal; Managers = 1; LastBallot = 2; fails one_outcome }
