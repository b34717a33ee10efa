// Self-stabilizing colouring of a complete graph: a process whose colour is taken picks a free one.
param N = 8

process Node[N] symmetric {
    var colour: 1..N = any

    action recolour when exists q in neighbors(self): q.colour == colour {
        choose free in {c in 1..N: forall q in Node: q.colour != c}
        colour = free
    }
}

stabilizes settles: forall p in Node: forall q in neighbors(p): q.colour != p.colour
