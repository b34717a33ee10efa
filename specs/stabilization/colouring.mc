// Self-stabilizing colouring: a node that shares its colour with a neighbour takes the
// highest colour that none of them has.
//
// Its degree plus one colours are always enough. A node that has moved is never in
// conflict again, provided that two neighbours never move at once.
param N = 4
param bug: enum {
    None,
    NextColour // a node takes the next colour, whether or not that is free
} = None
require N >= 2

daemon locally_central
fairness none
reads neighbors

process Node[N] symmetric on graphs {
    const Degree = len(neighbors(self))
    var colour: 0..Degree = any

    def taken_nearby(c: int) = exists q in neighbors(self): q.colour == c

    action recolour when taken_nearby(colour) {
        if bug == NextColour {
            colour = (colour + 1) % (Degree + 1)
        } else {
            colour = max({c in 0..Degree: !taken_nearby(c)})
        }
    }
}

def proper = forall p in Node: !p.taken_nearby(p.colour)

stabilizes coloured: proper

// Each node moves at most once, and the last to move has a neighbour that never does. From one
// colour everywhere, the nodes of a spanning tree can move from its leaves up to all but its root.
const Apart = central || locally_central
cost worst_moves when Apart: max(moves until proper) == N - 1
cost worst_rounds when Apart: max(rounds until proper) == 1

test "every connected graph" { N = 2..4 }
test "one at a time" { N = 3; daemon central }
test "neighbours may not move together" { N = 2; daemon distributed; fails coloured }
test "the colour must be free" { N = 3; topology complete; bug = NextColour; fails worst_moves }
