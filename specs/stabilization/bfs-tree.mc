// A self-stabilizing breadth-first tree: each node points at a neighbour that is
// nearest to the root.
//
// A node takes its distance to be one more than the least that it sees, as in
// Huang and Chen's and in Dolev, Israeli and Moran's algorithms. Distances that are
// too small climb until the true ones overtake them; the cap of N - 1 ends that.
param N = 4
param bug: enum {
    None,
    DecreaseOnly,   // a distance never rises
    RootNeverResets // the root trusts its own
} = None
require N >= 2

daemon central
fairness none

process Node[N] on line {
    var d: 0..N-1 = any
    const Fathers = if self == 0 then {self} else neighbors(self)
    var father: Fathers = any

    def nearest = min(q in neighbors(self): q.d)
    def wanted = min(nearest + 1, N - 1)
    def wrong = if self == 0 then d != 0 else d != wanted || father.d != nearest

    action reset when self == 0 && wrong && bug != RootNeverResets { d = 0 }
    action adjust when self != 0 && wrong && (wanted <= d || bug != DecreaseOnly) {
        choose q in neighbors(self) where q.d == nearest
        d = wanted
        father = q
    }
}

def tree = forall p in Node: p.d == distance(0, p) && (p == 0 || p.father.d == p.d - 1)

stabilizes breadth_first: tree

const Small = N <= 5
invariant silent when Small: tree == (forall p in Node: !p.wrong)
reachable too_near when Small: exists p in Node: p.d < distance(0, p)

// The known figures are for a line from the root, a ring, and the complete graph.
const Line = edges == N - 1 && distance(0, N - 1) == N - 1
const Ring = forall p in Node: len(neighbors(p)) == 2
const Known = N >= 3 && (Small && (Line || Ring) || N == 4 && edges == 6)
const Steps = if Line then [6, 11, 22] else if Ring then [7, 13, 24] else [7, 16]
const Rounds = if Line then [2, 3, 4] else if Ring then [2, 3, 3] else [2, 2]
cost worst_steps when Known: max(steps until tree) == (if synchronous then Rounds else Steps)[N - 3]
cost worst_rounds when Known: max(rounds until tree) == Rounds[N - 3]

test "lines" { N = 3..5 }
test "rings" { N = 3..4; topology biring }
test "the complete graph" { N = 4; topology complete }
test "any set at a time" { N = 3..4; daemon distributed }
test "all at once" { N = 3..4; topology biring; daemon synchronous }
test "every graph of three" { N = 3; topology graphs; daemon distributed }
test "every value must be doubted" { N = 2; bug = DecreaseOnly, RootNeverResets; fails breadth_first }
