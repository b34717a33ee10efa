// Dijkstra's three-state machines: a line of nodes that settles on one privilege,
// with three states each however long it is.
//
// The privilege travels up the line and down again (1974). The top node also reads
// the bottom one, which is what lets it remove the last spare privilege.
param N = 5
param bug: enum {
    None,
    TopIgnoresBottom, // the top node reads only its neighbour
    BottomPlusOne     // the bottom node counts up
} = None
require N >= 3

daemon central
fairness none

const Top = N - 1
def after(x: int) = (x + 1) % 3

process Node[N] on biring {
    var x: 0..2 = any

    def bottom = self == 0 && after(x) == next(self).x
    def below = self > 0 && self < Top && after(x) == prev(self).x
    def above = self > 0 && self < Top && after(x) == next(self).x
    def top = self == Top && after(prev(self).x) != x && (prev(self).x == Node[0].x || bug == TopIgnoresBottom)
    def privileges = count(held in [bottom, below, above, top]: held)

    action turn_up when bottom { x = if bug == BottomPlusOne then after(x) else (x - 1) % 3 }
    action pass_up when below { x = prev(self).x }
    action pass_down when above { x = next(self).x }
    action turn_down when top { x = after(prev(self).x) }
}

// Privileges are counted by rule, not by node: a middle node may hold two.
def legitimate = sum(p in Node: p.privileges) == 1

stabilizes one_privilege: legitimate

const Tabulated = N <= 7
reachable two_at_one_node when Tabulated: exists p in Node: p.privileges == 2
temporal circulates when Tabulated: forall p in Node: always eventually p.privileges > 0
cost worst_steps when Tabulated:
    max(steps until legitimate) == (if synchronous then [1, 2, 5, 6, 8] else [2, 10, 22, 39, 57])[N - 3]
cost worst_moves when Tabulated && distributed: max(moves until legitimate) == [2, 11, 23, 40, 58][N - 3]
cost worst_rounds when Tabulated && !synchronous: max(rounds until legitimate) == [1, 3, 6, 9, 12][N - 3]

test "one at a time" { N = 3..7 }
test "any set at a time" { N = 3..6; daemon distributed }
test "all at once" { N = 3..7; daemon synchronous }
test "the top must read the bottom" { N = 3..4; bug = TopIgnoresBottom; fails one_privilege }
test "counting up works on short lines" { N = 3..4; bug = BottomPlusOne; holds one_privilege }
test "but not on longer ones" { N = 5; bug = BottomPlusOne; fails one_privilege }
