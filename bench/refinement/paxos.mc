// Single-decree Paxos on unordered links. Each proposer has one ballot, and
// proposes that ballot's number unless it hears of a vote.
param Proposers = 2
param Acceptors = 4
const Quorum = Acceptors / 2 + 1
import "consensus.mc" as Spec(Values = Proposers)

network unordered
deadlock allowed

type Ballot = 0..Proposers

message Prepare(ballot: Ballot)
message Promise(voted: Ballot, value: Ballot)
message Accept(ballot: Ballot, value: Ballot)
message Accepted

process Proposer[Proposers] {
    var phase: enum { Idle, Preparing, Proposing, Decided } = Idle
    var answers: 0..Quorum = 0
    var latest: Ballot = 0
    var proposal: Ballot = self + 1

    action begin when phase == Idle { phase = Preparing; send Prepare(self + 1) to Acceptor }

    on Promise(voted, value) {
        if phase == Preparing {
            if voted > latest { latest = voted; proposal = value }
            answers += 1
            if answers == Quorum {
                phase = Proposing
                answers = 0
                latest = 0
                send Accept(self + 1, proposal) to Acceptor
            }
        }
    }

    on Accepted {
        if phase == Proposing {
            answers += 1
            if answers == Quorum { phase = Decided }
        }
    }
}

process Acceptor[Acceptors] {
    var promised: Ballot = 0
    var vote_ballot: Ballot = 0
    var vote_value: Ballot = 0

    on Prepare(ballot) from p {
        if ballot > promised { promised = ballot; send Promise(vote_ballot, vote_value) to p }
    }

    on Accept(ballot, value) from p {
        if ballot >= promised {
            promised = ballot
            vote_ballot = ballot
            vote_value = value
            send Accepted to p
        }
    }
}

invariant plain: forall p, q in Proposer: p.phase == Decided && q.phase == Decided -> p.proposal == q.proposal
refines included: Spec with chosen = {p.proposal for p in Proposer: p.phase == Decided}
