// Raft's leader election and log replication: an entry that is committed stays in
// every later leader's log, through crashes and restarts.
//
// A server votes once in each term, and only for a candidate whose log is at least
// as up to date as its own. The leader overwrites the followers' logs where they
// differ, and commits an entry of its own term once a majority has it (Ongaro and
// Ousterhout, 2014). An entry is just its term. Elections and requests have budgets,
// which makes the model finite.
param N = 3
param Elections = 2
param Requests = 2
param bug: enum {
    None,
    VoteTwice, // a server votes for everyone who asks
    AnyLog,    // a voter does not compare logs
    Amnesia    // a vote is not kept through a crash
} = None
require N >= 2 && Elections >= 1

type Term = 0..Elections
type Index = 0..Requests
// Of two logs, the more up to date has the greater tip.
type Tip = struct { term: Term, index: Index }

message RequestVote(term: Term, tip: Tip)
message Vote(term: Term)
message Append(term: Term, after: Tip, entries: seq[Term])
message Appended(term: Term, ok: bool, index: Index)

var elections: 0..Elections = 0
var requests: 0..Requests = 0
// History, which no server reads: who has led each term, what is committed, and since when.
var leaders: [Term]Server? = [none for t in Term]
var committed: seq[Term] = []
var committed_in: Term = 0

process Server[N] symmetric {
    durable var term: Term = 0
    durable var voted: Server? = none
    durable var log: seq[Term] = []
    var role: enum { Follower, Candidate, Leader } = Follower
    var votes: 0..N = 0
    var matched: [Server]Index = [0 for s in Server]

    def tip_at(i: Index) = Tip(term: if i == 0 then 0 else log[i - 1], index: i)
    def tip = tip_at(len(log))

    proc observe(theirs: Term) {
        if theirs > term {
            term = theirs
            voted = none
            role = Follower
            votes = 0
            matched = [0 for s in Server]
        }
    }

    optional action stand when role != Leader && elections < Elections {
        elections += 1
        observe(term + 1)
        role = Candidate
        voted = self
        votes = 1
        send RequestVote(term, tip) to neighbors(self)
    }

    on RequestVote(theirs, their_tip) from q {
        observe(theirs)
        if theirs == term && (voted == none || bug == VoteTwice) && (their_tip >= tip || bug == AnyLog) {
            voted = q
            send Vote(term) to q
        }
    }

    on Vote(theirs) {
        if role == Candidate && theirs == term {
            votes += 1
            if 2 * votes > N {
                assert one_leader: leaders[term] == none
                leaders[term] = self
                role = Leader
            }
        }
    }

    optional action request when role == Leader && requests < Requests {
        requests += 1
        send Append(term, tip, [term]) to neighbors(self)
        log += [term]
    }

    on Append(theirs, after, entries) from q {
        observe(theirs)
        if theirs == term {
            role = Follower
            let fits = after.index <= len(log) && tip_at(after.index) == after
            if fits {
                let agreed = log[:after.index] + entries
                if !prefix(agreed, log) { log = agreed }
                send Appended(term, true, len(agreed)) to q
            } else {
                send Appended(term, false, after.index - 1) to q
            }
        }
    }

    on Appended(theirs, ok, index) from q {
        if role == Leader && theirs == term {
            if !ok {
                send Append(term, tip_at(index), log[index:]) to q
            } else if index > matched[q] {
                matched[q] = index
                let copies = 1 + count(s in neighbors(self): matched[s] >= index)
                if 2 * copies > N && log[index - 1] == term { commit(log[:index]) }
            }
        }
    }

    proc commit(entries: seq[Term]) {
        assert consistent: prefix(entries, committed) || prefix(committed, entries)
        if len(entries) > len(committed) { committed = entries; committed_in = term }
    }

    on recover { if bug == Amnesia { voted = none } }
}

def prefix(a, b: seq[Term]) = len(a) <= len(b) && b[:len(a)] == a

invariant log_matching: forall p, q in Server, i in 1..min(len(p.log), len(q.log)):
    p.log[i - 1] == q.log[i - 1] -> p.log[:i] == q.log[:i]
invariant leader_completeness: forall p in Server:
    p.role == Leader && p.term >= committed_in -> prefix(committed, p.log)
reachable commits: len(committed) == Requests
// With no rival and no fault, the one candidate wins and all that it is asked is committed.
final settles when Elections == 1: elections == 0 || ((exists p in Server: p.role == Leader) && len(committed) == requests)
final ends: len(network) == 0
cost worst when Elections == 1: max(sent) == 2 * (N - 1) * (1 + Requests)

test "one leader" { Elections = 1; Requests = 1..2 }
test "a change of leader" { Elections = 2 }
test "two changes" { Elections = 3; Requests = 1 }
test "a crash and restart" { Requests = 1; faults recover=1; holds one_leader, consistent, log_matching, leader_completeness }
test "one vote a term" { bug = VoteTwice; Requests = 0; fails one_leader }
test "even across a crash" { bug = Amnesia; Requests = 0; faults recover=1; fails one_leader }
test "voters must compare logs" { bug = AnyLog; Requests = 1; fails leader_completeness }
