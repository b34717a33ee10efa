// Garcia-Molina's bully election: a node challenges all higher ones, and takes over
// if none of them answers.
//
// It needs timeouts that never fire while a message is under way (1982). Even so, a
// node that restarts is a second coordinator for a while. A node's id is its number.
param N = 4
param detects: enum { Anyone, Lowest, RunnerUp } = Anyone // who notices a failed coordinator
param bug: enum {
    None,
    AnswersItself,   // as commonly printed: the answer goes to the one who answers
    NoSecondTimeout, // as commonly printed: after an answer, a node waits for ever
    HastyTimeout,    // a node may give up on answers that are under way
    ReturnsAtOnce,   // the top node announces itself as it restarts, without waiting
    ReturnsSilently  // a node that restarts takes itself for the coordinator
} = None
require N >= 2

faults crash=1

const Top = N - 1

message Election
message Answer
message Coordinator

process Node[N] {
    var state: enum { Normal, Electing, Waiting } = Normal
    var coordinator: Node = Top

    const Higher = {q in Node: q > self}
    const Watches = detects == Anyone || self == (if detects == Lowest then 0 else Top - 1)
    def orphan = Watches && state == Normal && faulty(coordinator)

    proc challenge() {
        state = Electing
        send Election to Higher
    }

    proc take_over() {
        state = Normal
        coordinator = self
        send Coordinator to {q in Node: q < self}
    }

    // A failure may be noticed at any moment, and is at the latest when all is quiet.
    optional action notice when orphan { challenge() }
    timeout action notice_late when orphan { challenge() }

    on Election from q {
        send Answer to (if bug == AnswersItself then self else q)
        if state == Normal { challenge() }
    }

    on Answer { if state == Electing { state = Waiting } }

    on Coordinator from q {
        state = Normal
        coordinator = q
    }

    timeout action no_answer when state == Electing { take_over() }
    action hurry when state == Electing && bug == HastyTimeout { take_over() }

    // This timeout is long enough for the higher nodes to finish their elections.
    timeout action no_announcement when state == Waiting && bug != NoSecondTimeout &&
        forall q in Higher: faulty(q) || q.state == Normal { challenge() }

    on recover {
        if bug == ReturnsSilently {
            coordinator = self
        } else if bug == ReturnsAtOnce && self == Top {
            take_over()
        } else {
            challenge()
        }
    }
}

def live = {p in Node: !faulty(p)}
def content(p: Node) = !faulty(p) && p.state == Normal && !faulty(p.coordinator)
def settled = forall p in live: content(p) && p.coordinator == max(live)

// The two invariants hold only while no node restarts.
invariant one_coordinator: count(p in Node: content(p) && p.coordinator == p) <= 1
invariant agreement: forall p, q in Node: content(p) && content(q) -> p.coordinator == q.coordinator
reachable replaced: forall p in Node where p != Top: content(p) && p.coordinator == Top - 1
final ends_settled: settled
temporal highest_wins: eventually always settled

// The cost of replacing the top node, if no other fault follows.
def top_failed = forall p in Node: faulty(p) == (p == Top) && p.state == Normal && p.coordinator == Top
cost best: min(sent from top_failed) == (if detects == Lowest then N * N - N - 1 else N - 1)
cost worst: max(sent from top_failed) ==
    (if detects == Lowest then N * N - N - 1 else if detects == RunnerUp then N - 1 else 2 * Top * Top - 1)

test "anyone notices" { N = 2..4 }
test "one node notices" { N = 4; detects = Lowest, RunnerUp }
test "order does not matter" { N = 3; network unordered }
test "crashes during the election" { N = 4; faults crash=3; holds one_coordinator, agreement, highest_wins }
test "restarts settle in the end" { N = 3; faults recover=2; holds highest_wins }
test "a restart makes two coordinators" { N = 2; faults recover=1; fails one_coordinator }
test "an answer must arrive in time" { N = 3; bug = AnswersItself, HastyTimeout; fails one_coordinator }
test "the one who answered may crash" { N = 3; faults crash=2; bug = NoSecondTimeout; fails highest_wins }
test "a restart needs an election" { N = 3; faults recover=1; bug = ReturnsAtOnce, ReturnsSilently; fails highest_wins }
