message M
process P[2] {
    var n: 0..2 = 0
    action a when n == 0 { n = 1; send M to self }
    on M { n = 2 }
}
process W {
    var saw: bool = false
    action look when count(M in network) == 2 { saw = true }
}
reachable r: W.saw
