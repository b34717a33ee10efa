process P[2] {
    var c: epoch = 0
    var n: 0..3 = 0
    action a when n < 3 { c += 1; n += 1 }
    action b when n == 3 { n = 0; c -= 3 }
}
invariant x: P[0].c - P[1].c < 3
invariant y: P[1].c - P[0].c < 3
