// Dijkstra's four-state machines: a line of nodes that settles on one privilege,
// each reading only its neighbours.
//
// A change of x travels up the line, and leaves `up` set behind it. From the top,
// the clearing of `up` travels back down (1974).
param N = 5
param bug: enum {
    None,
    NoUpOnCopy,   // a node that copies x leaves `up` as it was
    IgnoreUpAbove // a node clears `up` without waiting for the one above
} = None
require N >= 3

daemon central
fairness none

const Top = N - 1

process Node[N] on line {
    var x: bool = any
    // The two ends have only two states each.
    const Ups = if self == 0 then {true} else if self == Top then {false} else {false, true}
    var up: Ups = any

    def rises = self > 0 && x != Node[self - 1].x
    def falls = self < Top && up && x == Node[self + 1].x
        && (!Node[self + 1].up || (self > 0 && bug == IgnoreUpAbove))
    def privileges = count(held in [rises, falls]: held)

    action pass_up when rises {
        x = !x
        if self < Top && bug != NoUpOnCopy { up = true }
    }
    action pass_down when falls {
        if self == 0 { x = !x } else { up = false }
    }
}

// Privileges are counted by rule, not by node: a middle node may hold two.
def legitimate = sum(p in Node: p.privileges) == 1

stabilizes one_privilege: legitimate

const Tabulated = N <= 7
const Worst = if N == 3 then 2 else N * N - 3 * N + 3
reachable two_at_one_node when Tabulated: exists p in Node: p.privileges == 2
temporal circulates when Tabulated: forall p in Node: always eventually p.privileges > 0
cost worst_steps when Tabulated: max(steps until legitimate) == (if synchronous then [1, 3, 4, 5, 7][N - 3] else Worst)
cost worst_moves when Tabulated && distributed: max(moves until legitimate) == N * N - 3 * N + 3
cost worst_rounds when Tabulated && !synchronous: max(rounds until legitimate) == [1, 3, 4, 6, 7][N - 3]

test "one at a time" { N = 3..7 }
test "any set at a time" { N = 3..6; daemon distributed }
test "all at once" { N = 3..7; daemon synchronous }
test "copying must set up" { N = 3; bug = NoUpOnCopy; fails one_privilege }
test "the way down must wait" { N = 4; bug = IgnoreUpAbove; fails one_privilege }
