var g: [P]0..2 = [0 for p in P]
var k: P = any
process P[3] { action a when g[self] < 2 { g[self] += 1 } }
invariant x: g[k] != 2 || sum(p in P: g[p]) > 2
