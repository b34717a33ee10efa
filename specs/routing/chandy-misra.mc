// Chandy and Misra's shortest paths: a node that learns of a shorter way to the
// destination tells all its neighbours.
//
// The destination is node 0. Estimates only fall, so the messages die out, though no
// node learns when: that takes a detector such as dijkstra-scholten.
param N = 3
param Worst = 0 // the most messages on this graph, if a test knows it
param bug: enum {
    None,
    FirstWins,    // a node keeps the first route that it hears of
    AnnounceOnce, // it keeps later improvements to itself
    AcceptTies    // it switches to a route that is just as short
} = None
require N >= 2

network unordered

message Distance(length: int)

process Node[N] {
    var estimate: int? = none
    var hop: Node? = none

    action start when self == 0 && estimate == none {
        estimate = 0
        send Distance(0) to neighbors(self)
    }

    on Distance(d) from q {
        let offer = d + weight(self, q)
        if estimate == none || offer < estimate && bug != FirstWins {
            if estimate == none || bug != AnnounceOnce { send Distance(offer) to neighbors(self) }
            estimate = offer
            hop = q
        } else if offer == estimate && bug == AcceptTies {
            hop = q
        }
    }
}

invariant no_loop: forall p in Node: !reaches(p, p, (x, y) => x.hop == y)
invariant never_short: forall p in Node: p.estimate != none -> p.estimate >= distance(p, 0)
final shortest: forall p in Node: p.estimate == distance(p, 0)
final routes: forall p in Node where p != 0: weight(p, p.hop) + distance(p.hop, 0) == distance(p, 0)
temporal ends: terminates

reachable routed: forall p in Node: p.estimate != none
reachable detour when edges >= N: exists p in Node: p.estimate != none && p.estimate > distance(p, 0)

// With unit weights an estimate falls fewer than N times, so a link carries O(N)
// messages. The O(N^2) that is commonly printed is for all destinations together.
const Unit = forall p in Node: forall q in neighbors(p): weight(p, q) == 1
cost best: min(sent) == 2 * edges
cost worst: max(sent)
cost unit_bound when Unit: max(sent) <= 2 * edges * (N - 1)
cost clique when Unit && diameter == 1: max(sent) == (N - 1) * (1 + N * (N - 1) / 2)
cost known when Worst > 0: max(sent) == Worst

test "complete graphs" { N = 2..3 }
test "four nodes, on fifo links" { N = 4; network fifo }
test "a path" { N = 3; topology line; Worst = 4 }
test "a ring" { N = 4; topology biring; Worst = 10 }
test "a triangle with a long side" { N = 3; topology graph(0-1, 1-2, 0-2: 3); Worst = 10 }
test "a kite" { N = 4; topology graph(0-1, 1-2, 2-3, 0-2: 3, 1-3: 4); Worst = 22 }
test "fifo links save nothing" { N = 4; topology graph(0-1, 1-2, 2-3, 0-2: 3, 1-3: 4); Worst = 22; network fifo }
test "every improvement counts" {
    N = 3; topology graph(0-1, 1-2, 0-2: 3); bug = FirstWins, AnnounceOnce
    fails shortest
}
test "a link may be free" { N = 3; topology graph(0-1, 1-2: 0); Worst = 4 }
test "but then ties make a loop" { N = 3; topology graph(0-1, 1-2: 0); bug = AcceptTies; fails no_loop }
