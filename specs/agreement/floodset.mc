// FloodSet: in lock step, consensus under F crashes takes F + 1 rounds of messages.
//
// In each round every node sends all the values that it has seen. One of F + 1 rounds has no
// crash, and after it all nodes have seen the same.
param N = 3
param F = 1
param Rounds = F + 1
require N >= 2 && F >= 0 && Rounds >= 1

network synchronous
faults crash=F

message Seen(values: set[bool])

process Node[N] symmetric {
    var input: bool = any
    var seen: set[bool] = {input}
    var round = 0
    var decision: bool? = none

    on Seen(values) { seen += values }
    action flood when round < Rounds {
        round += 1
        send Seen(seen) to neighbors(self)
    }
    action decide when round == Rounds && decision == none { decision = seen == {true} }
}

def decided = forall p in Node: faulty(p) || p.decision != none

invariant agreement: forall p, q in Node where !faulty(p) && !faulty(q):
    p.decision == none || q.decision == none || p.decision == q.decision
invariant validity: forall p in Node: p.decision == none || exists q in Node: q.input == p.decision
final termination: decided

// The messages of the last round are received in one more step. Costs use no symmetry, so they are left to few nodes.
cost rounds_taken when N <= 3: max(rounds until decided) == Rounds + 1
cost messages when N <= 3: max(sent) == Rounds * N * (N - 1)

test "one crash" { N = 2..3 }
test "two crashes" { N = 4; F = 2 }
test "F rounds are too few" { N = 3..4; F = N - 2; Rounds = F; fails agreement }
test "unless only one node is sure to survive" { N = 3; F = 2; Rounds = F }
test "a lost message breaks it" { N = 2; F = 0; network lossy; fails agreement }
