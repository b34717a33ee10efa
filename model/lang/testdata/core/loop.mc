// A loop keeps its local in a cell, and an invariant with old is checked after each edge.
var n: 0..7 = any

action round_down {
    let k: 0..7 = n
    while k % 3 != 0 { k -= 1 }
    n = k
}

invariant falls: n <= old(n)
