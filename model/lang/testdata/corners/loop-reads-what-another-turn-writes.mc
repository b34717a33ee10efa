var m: [P][P]bool = [[false for j in P] for i in P]
process P[3] symmetric {
    var d: bool = false
    action a(k in P) when !d { d = true; m[self][k] = true; for q in P { m[q][self] = m[self][q] } }
}
