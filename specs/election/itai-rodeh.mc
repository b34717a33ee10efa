// Itai and Rodeh's election on an anonymous ring of known size: candidates draw
// random ids, and those that tie for the least draw again at the next level.
//
// Without ids, no deterministic algorithm can elect a leader. This one may tie for
// ever, but ends with probability 1 (1981). A node knows its own token by the count
// of hops. Levels are epochs, so the check covers every level, with no cap.
param N = 3
param K = N                             // draws are from 1..K
param starters: enum { All, Any } = All // Any: each non-empty set of nodes
param bug: enum {
    None,
    LoserMarksTie, // as commonly printed: a beaten node clears the token's unique flag
    LoserKeepsId,  // as commonly printed: a beaten node takes the level but not the id
    IgnoresTie,    // an equal id leaves the flag set
    TrustsId,      // a node knows its token by level and id, not by hops
    ClaimsCertain  // the claim that every fair run elects a leader
} = None
require N >= 2 && K >= 1

message Token(level: epoch, id: 1..K, hops: int, unique: bool)
message Elected

process Node[N] on ring {
    var state: enum { Asleep, Drawing, Candidate, Leader, Lost } = Drawing
    var level: epoch = 0
    var id: 0..K = 0
    var stopped = false

    init { if starters == Any { choose start in {Asleep, Drawing}; state = start } }

    proc draw() {
        random drawn in 1..K
        state = Candidate
        level += 1
        id = drawn
        send Token(level, id, 1, true) to next(self)
    }

    // One rule under two names, so that a cost can count the levels.
    def ahead = forall p in Node: p.level <= level
    action open_level when state == Drawing && ahead { draw() }
    action join_level when state == Drawing && !ahead { draw() }

    on Token(l, i, hops, unique) when state != Drawing && state != Leader && !stopped {
        let same = l == level && i == id
        if state == Candidate && (if bug == TrustsId then same else hops == N) {
            state = if unique then Leader else Drawing
            if unique { send Elected to next(self) }
        } else if l > level || (l == level && i < id) {
            state = Lost
            level = l
            if bug != LoserKeepsId { id = i }
            send Token(l, i, hops + 1, unique && bug != LoserMarksTie) to next(self)
        } else if same {
            send Token(l, i, hops + 1, unique && bug == IgnoresTie) to next(self)
        }
    }

    on Elected when !stopped {
        stopped = true
        if state != Leader { send Elected to next(self) }
    }
}

init { require exists p in Node: p.state == Drawing }

def leaders = count(p in Node: p.state == Leader)
def done = leaders == 1 && forall p in Node: p.stopped

invariant one_leader: leaders <= 1
invariant one_lap: forall Token(_, _, hops, _) in network: hops <= N
reachable elected: leaders > 0
final never_stuck: done
almost_surely ends: eventually done
temporal always_ends when bug == ClaimsCertain: eventually done

cost worst: max(sent) == unbounded
// The winner's token and the announcement make a lap each. With enough values, all
// other tokens can die after one hop. With two, they all travel to the winner.
cost best when starters == Any || K >= N || K == 2: min(sent) ==
    2 * N + (if starters == Any then 0 else if K >= N then N - 1 else N * (N - 1) / 2)
// How likely a second level is: one minus the chance that the least draw is unique.
def tied = exists p in Node: p.state == Drawing && p.id != 0
def uneven = exists p, q in Node: p.level != q.level
cost second_level when starters == All: mean(steps(open_level) from tied until uneven) ==
    1 - N * sum(k in 0..K-1: pow(k, N - 1)) / pow(K, N)
// From the Markov chain on the number of candidates that tie for the least draw.
cost levels when starters == All && K == N && N <= 5:
    mean(steps(open_level)) == [2, 27, 8, 5825][N - 2] / [1, 16, 5, 3744][N - 2]

test "all start" { N = 2..3 }
test "any may start" { N = 2..3; starters = Any }
test "a coin is enough" { N = 3..4; K = 2 }
test "no choice, no leader" { N = 2; K = 1; fails ends }
test "ties can repeat for ever" { N = 2; bug = ClaimsCertain; fails always_ends }
test "marking ties on defeat elects nobody" { N = 3; bug = LoserMarksTie; fails elected, ends; holds one_leader }
test "a stale id drops the best token" { N = 4; K = 3; bug = LoserKeepsId; fails never_stuck }
test "so does the id of a non-starter" { N = 3; K = 2; starters = Any; bug = LoserKeepsId; fails never_stuck }
test "two leaders" { N = 2; bug = IgnoresTie, TrustsId; fails one_leader }
