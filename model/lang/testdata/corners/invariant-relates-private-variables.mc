process P[2] {
    var n: 0..2 = 0
    action a when n < 2 { n += 1 }
}
invariant x: P[0].n - P[1].n != 2
invariant y: P[1].n - P[0].n != 2
