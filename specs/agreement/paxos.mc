// Single-decree Paxos: at most one value is chosen, whatever is delayed or crashes.
//
// A proposer first has a majority of acceptors promise to ignore lower ballots. It
// must then propose the value of the latest vote that they report, and is free to
// propose its own only if there is none (Lamport, 1998). Here each proposer has one
// ballot, and its own value is that ballot's number.
param N = 3 // acceptors
param Proposers = 2
param bug: enum {
    None,
    OwnValue,      // a proposer ignores the votes reported to it
    HalfQuorum,    // half of the acceptors, rounded down, are a quorum
    BrokenPromise, // an acceptor votes in any ballot
    Amnesia        // an acceptor keeps nothing through a crash
} = None
require N >= 2 && Proposers >= 1

network unordered

const Quorum = if bug == HalfQuorum then N / 2 else N / 2 + 1
type Ballot = 1..Proposers
type Vote = struct { ballot: Ballot, value: Ballot }

message Prepare(ballot: Ballot)
message Promise(latest: Vote?)
message Accept(vote: Vote)

// Who has ever cast each vote. No process reads this.
var voters: [Ballot]set[Acceptor] = [{} for b in Ballot]
var proposed: [Ballot]Ballot? = [none for b in Ballot]

process Proposer[Proposers] {
    const Mine = self + 1
    var asked = false
    var promises: 0..Quorum = 0
    var latest: Vote? = none

    action prepare when !asked { asked = true; send Prepare(Mine) to Acceptor }

    on Promise(reported) {
        if promises < Quorum {
            promises += 1
            if reported != none && (latest == none || reported.ballot > latest.ballot) { latest = reported }
            if promises == Quorum {
                let value = if latest == none || bug == OwnValue then Mine else latest.value
                proposed[Mine] = value
                send Accept(Vote(ballot: Mine, value: value)) to Acceptor
            }
        }
    }
}

process Acceptor[N] symmetric {
    durable var promised: 0..Proposers = 0
    durable var voted: Vote? = none

    on Prepare(ballot) from p {
        if ballot > promised { promised = ballot; send Promise(voted) to p }
    }

    on Accept(vote) {
        if vote.ballot >= promised || bug == BrokenPromise {
            promised = max(promised, vote.ballot)
            voted = vote
            voters[vote.ballot] += {self}
        }
    }

    on recover { if bug == Amnesia { promised = 0; voted = none } }
}

def chosen = {proposed[b] for b in Ballot: len(voters[b]) >= Quorum}

invariant agreement: len(chosen) <= 1
reachable adopted when Proposers >= 2: proposed[2] == 1
// Nobody outbids the highest ballot here. With retries, proposers could duel for ever.
temporal decides: eventually len(chosen) == 1
temporal ends: terminates
cost worst: max(sent) == 3 * N * Proposers

test "three acceptors" { Proposers = 1..2 }
test "four acceptors" { N = 4; holds agreement }
test "a minority may crash" { faults crash=1 of Acceptor; holds agreement, decides }
test "a majority may not" { Proposers = 1; faults crash=2 of Acceptor; holds agreement; fails decides }
test "acceptors may restart" { faults recover=1 of Acceptor; holds agreement }
test "if they remember" { faults recover=1 of Acceptor; bug = Amnesia; fails agreement }
test "messages may be lost" { network unordered, lossy; holds agreement }
test "each rule is needed" { bug = OwnValue, HalfQuorum, BrokenPromise; fails agreement }
